//! Finds test files, each with its answer files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::archive;
use crate::files::{Input, Role, TestFile};

#[derive(Debug, thiserror::Error)]
pub(crate) enum TestsError {
    #[error("{path}: cannot read: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}: no test files in it (to grade the programs in a folder, put -s before it)")]
    Empty(PathBuf),
}

pub(crate) fn find_tests(paths: &[PathBuf]) -> Result<Vec<TestFile>, TestsError> {
    let (mut files, mut neighbours, mut listed) = (Vec::new(), Vec::new(), HashSet::new());
    for path in paths {
        let unreadable = |cause: io::Error| TestsError::Unreadable { path: path.clone(), cause };
        let is_zip = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
        if path.is_dir() || is_zip {
            let found = if path.is_dir() { Input::walk(path) } else { archive::members(path) };
            let mut found = found.map_err(unreadable)?;
            found.retain(|file| file.role != Role::Other);
            if found.is_empty() {
                return Err(TestsError::Empty(path.clone()));
            }
            files.extend(found);
        } else {
            let file = Input::named(path);
            let folder = path.parent().unwrap_or(Path::new(""));
            if !file.is_stdin() {
                path.metadata().map_err(unreadable)?;
                if listed.insert(folder) {
                    neighbours.extend(answers_in(folder));
                }
            }
            files.push(file);
        }
    }
    Ok(TestFile::pair(files, neighbours))
}

/// The answer files beside a file that was named on its own.
fn answers_in(folder: &Path) -> Vec<Input> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let files = entries.map(|entry| Input::named(&folder.join(entry.file_name())));
    files.filter(|file| file.role == Role::Answer && file.path.is_file()).collect()
}
