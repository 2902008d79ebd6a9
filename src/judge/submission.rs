//! What the user asks to have run: a source file, or a command of their own.

use std::path::Path;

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
        let Some(language) = Language::of(path, recipes) else {
            return Err(JudgeError::UnknownLanguage {
                path: path.into(),
                known: Language::names(),
            });
        };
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

    /// A source's file. A command has none.
    pub fn paths(&self) -> Vec<&Path> {
        if let Self::Source { file, .. } = self { vec![&file.path] } else { Vec::new() }
    }

    pub fn language(&self) -> Option<&Language> {
        if let Self::Source { language, .. } = self { Some(language) } else { None }
    }
}
