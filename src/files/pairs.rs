//! Sorts files into those that hold boards and those that hold their answers.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::names::{answer_path, pairing_keys, role};
use super::{Input, Role};

/// A file of boards, with the files that state its answers.
pub(crate) struct TestFile {
    pub boards: Input,
    pub answers: Vec<Input>,
}

impl Input {
    /// A place for a new answer file, at which it would be found. A zip or a pipe has none.
    pub fn place_for_answers(&self) -> Option<PathBuf> {
        let path = answer_path(&self.path);
        let is_paired = role(&path) == Role::Answer
            && self.role != Role::Answer
            && pairing_keys(&path).last() == pairing_keys(&self.path).last();
        (self.is_on_disk() && is_paired).then_some(path)
    }
}

impl TestFile {
    /// A file that is named as an answer but answers nothing may well hold boards, so it is read.
    /// The `spare` files count only as answers.
    pub(super) fn pair(mut files: Vec<Input>, spare: Vec<Input>) -> Vec<Self> {
        let is_test = |file: &&Input| matches!(file.role, Role::Test | Role::Data);
        let keys = files.iter().filter(is_test).flat_map(|file| pairing_keys(&file.path));
        let mut answers: HashMap<PathBuf, Vec<Input>> = keys.map(|key| (key, Vec::new())).collect();
        let mut taken = HashSet::new();
        let mut take = |file: &Input| {
            if file.role != Role::Answer {
                return false;
            }
            let mut keys = pairing_keys(&file.path).into_iter();
            let Some(key) = keys.find(|key| answers.contains_key(key)) else { return false };
            // A path is one file on a disk, but a zip can hold two of a name.
            if taken.insert(file.path.clone()) || !file.is_on_disk() {
                answers.entry(key).or_default().push(file.clone());
            }
            true
        };
        files.retain(|file| !take(file));
        for file in &spare {
            take(file);
        }
        let with_answers = |boards: Input| {
            if !is_test(&&boards) {
                return Self { answers: Vec::new(), boards };
            }
            let lists = pairing_keys(&boards.path).into_iter().filter_map(|key| answers.get(&key));
            Self { answers: lists.flatten().cloned().collect(), boards }
        };
        files.into_iter().map(with_answers).collect()
    }
}
