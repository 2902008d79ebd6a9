//! Finds the submissions among the paths and commands that were named.

use std::io;
use std::path::{Path, PathBuf};

use super::NotGraded;
use crate::files::{Input, Role, role};
use crate::judge::{JudgeError, Language, Submission};

/// A file with one of these is somebody's solution, so a report must say what became of it.
const OTHER_LANGUAGES: &str =
    "kt kts cs swift ipynb rb ts php scala dart hs lua pl m d ml fs jl zig";

#[derive(Debug, thiserror::Error)]
pub(crate) enum SourcesError {
    #[error("{0} is a program, not a test: to grade it, type -s {0}")]
    ProgramAsTest(PathBuf),
    #[error("{path}: cannot read: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{0}: no {known} source in it", known = Language::names())]
    Empty(PathBuf),
    #[error(transparent)]
    Judge(#[from] JudgeError),
}

/// What a command line names.
pub(crate) struct Paths<'a> {
    pub tests: &'a mut Vec<PathBuf>,
    pub sources: &'a [PathBuf],
    pub commands: &'a [String],
}

#[derive(Default)]
pub(crate) struct Entrants {
    pub submissions: Vec<Submission>,
    pub not_graded: Vec<NotGraded>,
    /// Every file among the sources that is in no known language, a solution or not.
    pub unknown: Vec<PathBuf>,
}

impl Entrants {
    /// A shell turns `-s subs/*` into one `-s` and many tests, so sources are taken back from them.
    pub fn find(Paths { tests, sources, commands }: Paths) -> Result<Self, SourcesError> {
        let mut entrants = Self::default();
        let is_source = |path: &mut PathBuf| !path.is_dir() && Language::of(path).is_some();
        let strays: Vec<PathBuf> = tests.extract_if(.., is_source).collect();
        if let Some(stray) = strays.first() {
            if sources.is_empty() {
                return Err(SourcesError::ProgramAsTest(stray.clone()));
            }
            let others = tests.extract_if(.., |path| !path.is_dir() && role(path) == Role::Other);
            others.for_each(|path| entrants.add_unknown(path));
        }
        for path in sources.iter().chain(&strays) {
            if path.is_dir() {
                entrants.add_folder(path)?;
            } else {
                entrants.submissions.push(Submission::source(path)?);
            }
        }
        for command in commands {
            entrants.submissions.push(Submission::command(command)?);
        }
        Ok(entrants)
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), SourcesError> {
        let unreadable = |cause: io::Error| SourcesError::Unreadable { path: folder.into(), cause };
        let before = self.submissions.len();
        for Input { path, role, .. } in Input::walk(folder).map_err(unreadable)? {
            match Language::of(&path) {
                Some(language) => self.submissions.push(Submission::Source { path, language }),
                None if matches!(role, Role::Test | Role::Answer) => {}
                None => self.add_unknown(path),
            }
        }
        if self.submissions.len() == before {
            return Err(SourcesError::Empty(folder.into()));
        }
        Ok(())
    }

    fn add_unknown(&mut self, path: PathBuf) {
        let extension = path.extension().unwrap_or_default();
        if OTHER_LANGUAGES.split(' ').any(|other| extension.eq_ignore_ascii_case(other)) {
            self.not_graded.push(NotGraded {
                name: path.to_string_lossy().into_owned(),
                reason: "not in a known language: run it with -c".into(),
                is_error: false,
            });
        }
        self.unknown.push(path);
    }
}
