//! Failures of the judge itself. A program's failure is a verdict, never one of these.

use std::io;
use std::path::PathBuf;

use super::{Language, Shortage};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum JudgeError {
    #[error("{language} submissions need `{tool}`, which is missing or broken: install {package}")]
    MissingTool { language: String, tool: String, package: &'static str },
    #[error("even an empty {language} program fails here ({cause}): {remedy}")]
    BrokenToolchain { language: String, cause: String, remedy: &'static str },
    #[error("{0}: not a source file in {known}: run it with -c", known = Language::names())]
    UnknownLanguage(PathBuf),
    #[error(
        "-c has no shell, so `{0}` would be only an argument: put the command inside {shell}",
        shell = if cfg!(windows) { "cmd /c \"...\"" } else { "sh -c \"...\"" }
    )]
    NeedsShell(&'static str),
    #[error("cannot split the command {0:?} into words: give a program, and close any quote")]
    BadCommand(String),
    #[error("cannot start `{program}`: {cause}")]
    CannotStart { program: String, cause: String },
    #[error("{path}: cannot read: {cause}")]
    Source { path: PathBuf, cause: String },
    #[error(transparent)]
    Shortage(#[from] Shortage),
    #[error("the machine is too busy to give a program any time: grade again when it is quieter")]
    Starved,
    #[error("the process that was watching it was ended from outside: grade it again")]
    WardenLost,
    #[error("the judge failed (its files go under {temporary}): {0}", temporary = if cfg!(windows) { "TMP" } else { "TMPDIR" })]
    Io(String),
}

impl From<io::Error> for JudgeError {
    fn from(error: io::Error) -> Self {
        Shortage::behind(&error).map_or_else(|| Self::Io(error.to_string()), Self::Shortage)
    }
}
