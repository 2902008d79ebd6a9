//! Finds test files, and pairs each with its answer files.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::archive;
use crate::format::{Input, Role, pairing_key, role};

#[derive(Debug, thiserror::Error)]
pub(crate) enum TestsError {
    #[error("{path}: cannot read: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}: no test files in it (to grade the programs in a folder, put -s before it)")]
    Empty(PathBuf),
}

pub(crate) struct TestFiles {
    /// Each file of boards, with the files that state its answers.
    pub tests: Vec<(Input, Vec<Input>)>,
    /// Answer files in a folder that belong to no test.
    pub orphans: Vec<Input>,
}

impl TestFiles {
    pub fn find(paths: &[PathBuf]) -> Result<Self, TestsError> {
        let (mut inputs, mut answers, mut listed) = (Vec::new(), Vec::new(), HashSet::new());
        let mut neighbours = Vec::new();
        for path in paths {
            let unreadable =
                |cause: io::Error| TestsError::Unreadable { path: path.clone(), cause };
            let is_zip = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"));
            if path.is_dir() || is_zip {
                let found = if path.is_dir() { Input::walk(path) } else { archive::members(path) };
                let found = found.map_err(unreadable)?;
                if found.iter().all(|(_, role)| matches!(role, Role::Other | Role::Hidden)) {
                    return Err(TestsError::Empty(path.clone()));
                }
                for (input, role) in found {
                    match role {
                        Role::Test | Role::Data => inputs.push(input),
                        Role::Answer => answers.push(input),
                        Role::Other | Role::Hidden => {}
                    }
                }
            } else {
                let input = Input::named(path);
                if !input.is_stdin() {
                    path.metadata().map_err(unreadable)?;
                    let folder = path.parent().unwrap_or(Path::new(""));
                    neighbours.extend(
                        listed.insert(folder).then(|| answers_in(folder)).into_iter().flatten(),
                    );
                }
                inputs.push(input);
            }
        }
        Ok(Self::pair(inputs, answers, neighbours))
    }

    fn pair(mut inputs: Vec<Input>, mut answers: Vec<Input>, neighbours: Vec<Input>) -> Self {
        // `tests/*` names the answer files too. A named file that answers nothing may hold boards.
        let tests = inputs.iter().filter(|input| !is_answer(&input.path));
        let keys: HashSet<PathBuf> = tests.map(|input| pairing_key(&input.path)).collect();
        inputs
            .retain(|input| !(is_answer(&input.path) && keys.contains(&pairing_key(&input.path))));
        let orphans = answers.extract_if(.., |it| !keys.contains(&pairing_key(&it.path))).collect();
        let mut by_key: BTreeMap<PathBuf, Vec<Input>> = BTreeMap::new();
        for answer in answers.into_iter().chain(neighbours) {
            by_key.entry(pairing_key(&answer.path)).or_default().push(answer);
        }
        let with_answers = |input: Input| {
            let answers = by_key.get(&pairing_key(&input.path)).filter(|_| !is_answer(&input.path));
            (input, answers.cloned().unwrap_or_default())
        };
        Self { tests: inputs.into_iter().map(with_answers).collect(), orphans }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Input> {
        self.tests.iter().flat_map(|(input, answers)| answers.iter().chain([input]))
    }
}

fn is_answer(path: &Path) -> bool {
    path.file_name().is_some_and(|name| role(name.as_ref()) == Role::Answer)
}

/// The answer files beside a file that was named on its own.
fn answers_in(folder: &Path) -> Vec<Input> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let paths = entries.map(|entry| folder.join(entry.file_name()));
    paths.filter(|path| is_answer(path) && path.is_file()).map(|path| Input::named(&path)).collect()
}
