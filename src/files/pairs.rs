//! Sorts files into those that hold boards and those that hold their answers.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::input::Provenance;
use super::names::{FileName, answer_path};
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
        let [test, answers] = [&self.path, &path].map(|path| FileName::of(path));
        let is_paired = answers.role == Role::Answer
            && test.role != Role::Answer
            && answers.keys.iter().any(|key| test.keys.contains(key));
        (self.is_on_disk() && is_paired).then_some(path)
    }
}

impl TestFile {
    /// A file that is named as an answer but answers nothing may well hold boards, so it is read.
    /// The `spare` files count only as answers.
    pub(super) fn pair(files: Vec<Input>, spare: Vec<Input>) -> Vec<Self> {
        let names: Vec<FileName> = files.iter().map(|file| FileName::of(&file.path)).collect();
        let mut tests_by_key: HashMap<&str, Vec<usize>> = HashMap::new();
        for (at, (file, name)) in files.iter().zip(&names).enumerate() {
            let is_test = match name.role {
                _ if matches!(file.provenance, Provenance::LeftOut(_)) => false,
                Role::Test | Role::Data => true,
                Role::Other => file.provenance == Provenance::Wanted,
                Role::Answer => false,
            };
            for key in name.keys.iter().filter(|_| is_test) {
                tests_by_key.entry(key).or_default().push(at);
            }
        }
        let mut answers = vec![Vec::new(); files.len()];
        let mut taken = HashSet::new();
        let mut take = |file: &Input, name: &FileName| {
            let is_other = |at: &&usize| files[**at].path != file.path;
            let tests_of = |key: &String| {
                tests_by_key.get(&key[..]).filter(|tests| tests.iter().any(|at| is_other(&at)))
            };
            let tests = match name.role {
                _ if matches!(file.provenance, Provenance::LeftOut(_)) => None,
                Role::Answer => name.keys.iter().find_map(tests_of),
                Role::Data | Role::Other => {
                    tests_of(name.stem()).filter(|_| file.holds_only_answers())
                }
                Role::Test => None,
            };
            // A path is one file on a disk, but a zip can hold two of a name.
            if tests.is_some() && (taken.insert(file.path.clone()) || !file.is_on_disk()) {
                for &at in tests.into_iter().flatten().filter(is_other) {
                    answers[at].push(file.clone());
                }
            }
            tests.is_some()
        };
        let is_taken: Vec<bool> = files.iter().zip(&names).map(|(f, name)| take(f, name)).collect();
        for file in &spare {
            take(file, &FileName::of(&file.path));
        }
        let mut tests = Vec::new();
        for (at, (mut boards, answers)) in files.into_iter().zip(answers).enumerate() {
            match (boards.provenance, names[at].role) {
                _ if is_taken[at] => continue,
                (Provenance::Found, Role::Test) => boards.provenance = Provenance::Wanted,
                (Provenance::Found, Role::Other) => {
                    let stand_in = boards.left_out("it is named as a document or a program");
                    tests.extend(stand_in.map(|boards| Self { boards, answers }));
                    continue;
                }
                _ => {}
            }
            tests.push(Self { boards, answers });
        }
        tests
    }
}
