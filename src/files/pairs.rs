//! Sorts files into those that hold boards and those that hold their answers.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::PathBuf;

use super::names::pairing_key;
use super::{Input, Role};

/// A file of boards, with the files that state its answers.
pub(crate) struct TestFile {
    pub boards: Input,
    pub answers: Vec<Input>,
}

impl TestFile {
    /// A file that is named as an answer but answers nothing may well hold boards, so it is read.
    /// The `spare` files count only as answers.
    pub fn pair(mut files: Vec<Input>, spare: Vec<Input>) -> Vec<Self> {
        let is_answer = |file: &Input| file.role == Role::Answer;
        let tests = files.iter().filter(|file| !is_answer(file));
        let mut answers: HashMap<PathBuf, Vec<Input>> =
            tests.map(|it| (pairing_key(&it.path), Vec::new())).collect();
        let mut taken = HashSet::new();
        let mut take = |file: &Input| {
            let list = is_answer(file).then(|| answers.get_mut(&pairing_key(&file.path)));
            let Some(list) = list.flatten() else {
                return false;
            };
            if taken.insert(file.path.clone()) {
                list.push(file.clone());
            }
            true
        };
        files.retain(|file| !take(file));
        for file in &spare {
            take(file);
        }
        let with_answers = |boards: Input| {
            let answers = answers.get(&pairing_key(&boards.path)).cloned().unwrap_or_default();
            Self { boards, answers }
        };
        files.into_iter().map(with_answers).collect()
    }
}

/// The files of boards that these paths name.
pub(crate) fn find_boards(paths: &[PathBuf]) -> io::Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        if path.is_dir() {
            let mut files = Input::walk(path)?;
            files.retain(|file| file.role != Role::Other);
            inputs.extend(TestFile::pair(files, Vec::new()).into_iter().map(|test| test.boards));
        } else {
            inputs.push(Input::named(path));
        }
    }
    Ok(inputs)
}
