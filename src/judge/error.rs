//! Failures of the judge itself. A program's failure is a verdict, never one of these.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub(crate) enum JudgeError {
    #[error(
        "running submissions is not supported here: it needs Linux or another Unix, such as WSL"
    )]
    Unsupported,
    #[error("{language} submissions need `{tool}`, which is missing or broken: install {package}")]
    MissingTool { language: &'static str, tool: &'static str, package: &'static str },
    #[error(
        "{0}: not a source file in C, C++, Java, Python, JavaScript, Rust or Go: run it with -c"
    )]
    UnknownLanguage(PathBuf),
    #[error("cannot split the command {0:?} into words: give a program, and close any quote")]
    BadCommand(String),
    #[error("cannot start `{program}`: {cause}")]
    CannotStart { program: String, cause: String },
    #[error("{path}: cannot read: {cause}")]
    Source { path: PathBuf, cause: io::Error },
    #[error("the judge failed (its files go under TMPDIR): {0}")]
    Io(#[from] io::Error),
}
