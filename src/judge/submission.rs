//! What the user asks to have run: a source file, or a command of their own.

use std::path::Path;

use super::languages::{Companion, JavaFiles};
use super::{JudgeError, Language};
use crate::files::Input;

#[derive(Clone, Debug)]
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
        let language =
            Language::of(path, recipes).ok_or_else(|| JudgeError::UnknownLanguage(path.into()))?;
        Ok(Self::found(Input::named(path), language, &JavaFiles::beside(path)))
    }

    /// A file of a folder or a zip, with whichever of its `neighbours` belong to it.
    pub fn found(file: Input, language: Language, neighbours: &JavaFiles) -> Self {
        Self::Source { companions: neighbours.needed_by(&file.path), file, language }
    }

    pub fn command(line: &str) -> Result<Self, JudgeError> {
        let words = words_of(line).ok_or_else(|| JudgeError::BadCommand(line.into()))?;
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

/// What a backslash means in a command line.
#[derive(Clone, Copy)]
enum Backslash {
    Escapes,
    PartsFolders,
}

/// The words of a command line. `None` if it has none, or leaves a quote open.
pub(super) fn words_of(line: &str) -> Option<Vec<String>> {
    split(line, if cfg!(windows) { Backslash::PartsFolders } else { Backslash::Escapes })
}

fn split(line: &str, backslash: Backslash) -> Option<Vec<String>> {
    let words = match backslash {
        Backslash::Escapes => shlex::split(line)?,
        // No command line can hold a NUL, so that stands in while the line is split.
        Backslash::PartsFolders => {
            let words = shlex::split(&line.replace('\\', "\0"))?;
            words.iter().map(|word| word.replace('\0', "\\")).collect()
        }
    };
    (!words.is_empty()).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes_however_it_is_quoted() {
        let line = r#".\a.exe "C:\My Files\" '\\server\b c' C:\new"#;
        let words = [r".\a.exe", r"C:\My Files\", r"\\server\b c", r"C:\new"];
        assert_eq!(split(line, Backslash::PartsFolders).unwrap(), words);
        assert_eq!(split(r"my\ solver", Backslash::Escapes).unwrap(), ["my solver"]);
        assert_eq!(split(r#""C:\open"#, Backslash::PartsFolders), None);
    }
}
