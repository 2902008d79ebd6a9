//! Finds the files of boards that some paths name, each with its answer files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::names::{is_hidden, is_housekeeping};
use super::{Input, Role, TestFile, archive};

#[derive(Debug, thiserror::Error)]
pub(crate) enum FindError {
    #[error("{path}: cannot read: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}: no test files in it (to grade the programs in a folder, put -s before it)")]
    Empty(PathBuf),
}

/// For `solve`, which reads no answers. A path that cannot be read is an error in its place.
pub(crate) fn find_boards(paths: &[PathBuf], encoding: Option<&'static Encoding>) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in paths {
        match files_in(path, encoding) {
            None => inputs.push(Input::named(path)),
            Some(Err(cause)) => inputs.push(Input::unreadable(path, &cause)),
            Some(Ok(files)) => {
                for TestFile { boards, answers } in TestFile::pair(files, Vec::new()) {
                    inputs.push(boards);
                    inputs.extend(
                        answers
                            .into_iter()
                            .filter_map(|file| file.left_out("it is named as an answer")),
                    );
                }
            }
        }
    }
    inputs
}

pub(crate) fn find_tests(
    paths: &[PathBuf],
    encoding: Option<&'static Encoding>,
) -> Result<Vec<TestFile>, FindError> {
    let mut files = Vec::new();
    let mut neighbours = Vec::new();
    let mut listed = HashSet::new();
    for path in paths {
        let unreadable = |cause: io::Error| FindError::Unreadable { path: path.clone(), cause };
        if let Some(found) = files_in(path, encoding) {
            let found = found.map_err(unreadable)?;
            if found.is_empty() {
                return Err(FindError::Empty(path.clone()));
            }
            files.extend(found);
        } else {
            let mut file = Input::named(path);
            let folder = path.parent().unwrap_or(Path::new(""));
            if !file.is_stdin() {
                path.metadata().map_err(unreadable)?;
                if listed.insert(folder) {
                    neighbours.extend(answers_beside(path));
                }
            }
            // Whatever its name says, it was asked for.
            if file.role == Role::Other {
                file.role = Role::Data;
            }
            files.push(file);
        }
    }
    Ok(TestFile::pair(files, neighbours))
}

/// The files of a folder or a zip that are not hidden. `None` for any other path.
pub(crate) fn find_sources(
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> Option<io::Result<Vec<Input>>> {
    if path.is_dir() {
        return Some(Input::walk(path, is_hidden));
    }
    if !is_zip(path) {
        return None;
    }
    let is_shown = |file: &Input| !is_hidden_in(path, file);
    Some(
        archive::members(path, encoding)
            .map(|members| members.into_iter().filter(is_shown).collect()),
    )
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

fn is_hidden_in(folder: &Path, file: &Input) -> bool {
    file.path.strip_prefix(folder).is_ok_and(|inside| inside.iter().any(is_hidden))
}

/// What may be boards or answers in a folder or a zip. `None` for any other path.
fn files_in(path: &Path, encoding: Option<&'static Encoding>) -> Option<io::Result<Vec<Input>>> {
    let files = if path.is_dir() {
        Input::walk(path, is_housekeeping)
    } else if is_zip(path) {
        archive::members(path, encoding)
    } else {
        return None;
    };
    let sift = |file: Input| match file.role {
        _ if is_hidden_in(path, &file) => file.left_out("it is hidden"),
        Role::Other => file.left_out("it is named as a document or a program"),
        _ => Some(file),
    };
    Some(files.map(|files| files.into_iter().filter_map(sift).collect()))
}

/// The answer files beside a file that was named on its own.
fn answers_beside(path: &Path) -> impl Iterator<Item = Input> {
    Input::beside(path).into_iter().filter(|file| file.role == Role::Answer)
}
