//! Go.

use std::env::consts::EXE_SUFFIX;

use super::Recipe;
use crate::judge::crash::{Cause, Crash, between, line_after};
use crate::judge::protocol::Ending;
use crate::judge::source::Syntax;
use crate::judge::toolchain::{self, Toolchain};
use crate::judge::workshop::{BuildFailure, Workshop, command};
use crate::judge::{Judge, JudgeError};

pub(super) struct Go;

impl Recipe for Go {
    fn name(&self) -> &str {
        "Go"
    }

    fn extensions(&self) -> &[&str] {
        &["go"]
    }

    fn needs(&self) -> (&str, &str) {
        ("go", "golang")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        toolchain::with_home("go", &["env", "GOROOT"])
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        let arguments = format!("build -o main{EXE_SUFFIX} {}", workshop.file);
        workshop.compile(judge, command(&workshop.toolchain.tool, &arguments))
    }

    fn crash(&self, _: Ending, errors: &str, file: &str) -> Option<Crash> {
        let (before, frames) = errors.split_once("\ngoroutine ")?;
        let is_heading =
            |line: &&str| line.starts_with("panic: ") || line.starts_with("fatal error: ");
        let error = before.lines().rfind(is_heading)?;
        let missing = [": no such file", ": The system cannot find"];
        let cause = match missing.iter().find_map(|words| between(error, "open ", words)) {
            Some(name) => Cause::MissingFile(name.into()),
            None if error.starts_with("fatal") && error.contains("out of memory") => {
                Cause::OutOfMemory
            }
            None => Cause::Other,
        };
        Some(Crash { error: error.into(), line: line_after(frames, &format!("{file}:")), cause })
    }

    fn empty_program(&self) -> Option<&str> {
        Some("package main\nfunc main() {}\n")
    }

    fn syntax(&self) -> Syntax {
        Syntax { quotes: "\"'`", ..Syntax::LIKE_C }
    }

    fn variables(&self) -> &[(&str, &str)] {
        &[("CGO_ENABLED", "0")]
    }

    /// Go would otherwise compile its standard library again for every submission.
    fn cache_variable(&self) -> Option<&'static str> {
        Some("GOCACHE")
    }
}
