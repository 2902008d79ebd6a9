//! What the user asks to have run: a source file, or a command of their own.

use std::path::Path;

use super::command_line::words_of;
use super::source::Companion;
use super::{JudgeError, Language, Neighbours};
use crate::files::Input;

pub(crate) enum Submission {
    Source { file: Input, language: Language, companions: Vec<Companion> },
    Command { line: String, words: Vec<String> },
}

impl Submission {
    /// A file that the user named, which must exist and be in a built-in language or one of the
    /// user's own `recipes`.
    pub fn source(path: &Path, recipes: &[Language]) -> Result<Self, JudgeError> {
        path.metadata()
            .map_err(|cause| JudgeError::Source { path: path.into(), cause: cause.to_string() })?;
        let Some(language) = Language::of(path, recipes) else {
            return Err(JudgeError::UnknownLanguage {
                path: path.into(),
                known: Language::names(),
            });
        };
        Ok(Self::found(Input::named(path), language, &Neighbours::beside(path)))
    }

    /// A file of a folder or a zip, with whichever of its `neighbours` belong to it.
    pub fn found(file: Input, language: Language, neighbours: &Neighbours) -> Self {
        Self::Source { companions: neighbours.needed_by(&file, language), file, language }
    }

    pub fn command(line: &str) -> Result<Self, JudgeError> {
        let words = words_of(line).ok_or_else(|| JudgeError::BadCommand(line.into()))?;
        for operator in ["|", ">", "<", "&&", "&", ";", "$("] {
            // Spaces around it make more words, unless it is quoted or escaped.
            let bare = line.replace(&format!("\\{operator}"), "_");
            let count = |line: &str| words_of(line).map(|words| words.len());
            if count(&bare.replace(operator, " _ _ ")) != count(&bare) {
                return Err(JudgeError::NeedsShell(operator));
            }
        }
        Ok(Self::Command { line: line.into(), words })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Source { file, .. } => file.name(),
            Self::Command { line, .. } => line.clone(),
        }
    }

    /// Its own file and then its companions. A command has none.
    pub fn paths(&self) -> Vec<&Path> {
        let Self::Source { file, companions, .. } = self else {
            return Vec::new();
        };
        let others = companions.iter().map(|companion| companion.path.as_path());
        [file.path.as_path()].into_iter().chain(others).collect()
    }

    pub fn language(&self) -> Option<Language> {
        match self {
            Self::Source { language, .. } => Some(*language),
            Self::Command { .. } => None,
        }
    }
}
