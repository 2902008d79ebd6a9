//! What the user asks to have run: a source file, or a command of their own.

use std::path::{Path, PathBuf};

use super::command_line::words_of;
use super::{JudgeError, Language};
use crate::files::Input;

pub(crate) enum Submission {
    Source { file: Input, language: Language },
    Command { line: String, words: Vec<String> },
}

impl Submission {
    /// A file that the user named, which must exist and be in a built-in language or one of the
    /// user's own `recipes`.
    pub fn source(path: &Path, recipes: &[Language]) -> Result<Self, JudgeError> {
        path.metadata()
            .map_err(|cause| JudgeError::Source { path: path.into(), cause: cause.to_string() })?;
        let language =
            Language::of(path, recipes).ok_or_else(|| JudgeError::UnknownLanguage(path.into()))?;
        Ok(Self::Source { file: Input::named(path), language })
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

    /// Its source, and each word of its command or its recipe, since any may name a file that is run.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Command { words, .. } => words.iter().map(PathBuf::from).collect(),
            Self::Source { file, language } => {
                let words = language.own_commands().iter().flatten();
                words.map(PathBuf::from).chain([file.path.clone()]).collect()
            }
        }
    }

    pub fn language(&self) -> Option<&Language> {
        if let Self::Source { language, .. } = self { Some(language) } else { None }
    }
}
