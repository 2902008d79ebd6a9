//! Python 3.

use std::path::Path;

use super::Recipe;
use crate::judge::crash::{Cause, Crash, line_after};
use crate::judge::protocol::Ending;
use crate::judge::source::Syntax;
use crate::judge::toolchain::{self, Toolchain};
use crate::judge::workshop::{BuildFailure, Workshop, command};
use crate::judge::{Judge, JudgeError, Limits};

pub(super) struct Python;

impl Recipe for Python {
    fn name(&self) -> &str {
        "Python"
    }

    fn extensions(&self) -> &[&str] {
        &["py"]
    }

    fn needs(&self) -> (&str, &str) {
        ("python3", "python3")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        let script = "import sys; print(sys.executable); print(sys.base_prefix)";
        toolchain::interpreter("python3", &["-c", script])
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        let arguments = format!("-W ignore -m py_compile {}", workshop.file);
        workshop.compile(judge, command(&workshop.toolchain.tool, &arguments))
    }

    fn command(&self, workshop: &Workshop, folder: &Path, _: Limits) -> Vec<String> {
        let mut words = command(&workshop.toolchain.tool, "-W ignore");
        words.extend(workshop.scripts(folder));
        words
    }

    /// A traceback is indented, and the first line that is not names the error.
    fn crash(&self, _: Ending, errors: &str, file: &str) -> Option<Crash> {
        let (_, traceback) = errors.rsplit_once("Traceback (most recent call last):\n")?;
        let frames: Vec<&str> =
            traceback.lines().take_while(|line| line.starts_with(' ')).collect();
        let error = traceback.lines().nth(frames.len())?;
        let place = format!("File \"{file}\", line ");
        let line = frames.iter().rev().find_map(|frame| line_after(frame, &place));
        let was_raised = frames.iter().any(|code| code.contains("raise MemoryError"));
        let cause = match error.split(':').next()? {
            "MemoryError" if !was_raised => Cause::OutOfMemory,
            "FileNotFoundError" => error
                .split('\'')
                .nth(1)
                .map_or(Cause::Other, |name| Cause::MissingFile(name.into())),
            _ => Cause::Other,
        };
        Some(Crash { error: error.into(), line, cause })
    }

    fn empty_program(&self) -> Option<&str> {
        Some("import copy\n")
    }

    fn syntax(&self) -> Syntax {
        Syntax { comments: &[("#", "\n")], ..Syntax::LIKE_C }
    }

    fn memory_mb(&self) -> u64 {
        1056
    }

    fn is_interpreted(&self) -> bool {
        true
    }
}
