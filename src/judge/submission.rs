//! What the user asks to have run: a source file, or a command of their own.

use std::path::{Path, PathBuf};

use super::{JudgeError, Language};

#[derive(Clone, Debug)]
pub(crate) enum Submission {
    Source { path: PathBuf, language: Language },
    Command { line: String, words: Vec<String> },
}

impl Submission {
    /// A file that the user named, which must exist and be in a known language.
    pub fn source(path: &Path) -> Result<Self, JudgeError> {
        path.metadata()
            .map_err(|cause| JudgeError::Source { path: path.into(), cause: cause.to_string() })?;
        let language =
            Language::of(path).ok_or_else(|| JudgeError::UnknownLanguage(path.into()))?;
        Ok(Self::Source { path: path.into(), language })
    }

    pub fn command(line: &str) -> Result<Self, JudgeError> {
        let words = shlex::split(line).filter(|words| !words.is_empty());
        Ok(Self::Command {
            line: line.into(),
            words: words.ok_or_else(|| JudgeError::BadCommand(line.into()))?,
        })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Source { path, .. } => path.to_string_lossy().into_owned(),
            Self::Command { line, .. } => line.clone(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Source { path, .. } => Some(path),
            Self::Command { .. } => None,
        }
    }

    pub fn language(&self) -> Option<Language> {
        match self {
            Self::Source { language, .. } => Some(*language),
            Self::Command { .. } => None,
        }
    }
}
