//! JavaScript, run by Node.

use std::path::Path;

use super::Recipe;
use crate::judge::crash::{Cause, Crash, between, line_after};
use crate::judge::protocol::Ending;
use crate::judge::source::Syntax;
use crate::judge::toolchain::{self, Toolchain};
use crate::judge::workshop::{BuildFailure, Workshop, command};
use crate::judge::{Judge, JudgeError, Limits, os};

/// The real judge's.
const STACK_KB: u64 = 65536;

pub(super) struct JavaScript;

impl Recipe for JavaScript {
    fn name(&self) -> &str {
        "JavaScript"
    }

    fn extensions(&self) -> &[&str] {
        &["js"]
    }

    fn needs(&self) -> (&str, &str) {
        ("node", "nodejs")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        toolchain::interpreter("node", &["-p", "process.execPath"])
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        if !os::HAS_DEV_STDIN {
            // Node takes a descriptor wherever it takes the path of a file to read.
            for quote in self.syntax().quotes.chars() {
                workshop.text = workshop.text.replace(&format!("{quote}/dev/stdin{quote}"), "0");
            }
            workshop.write(&workshop.file, &workshop.text)?;
        }
        let arguments = format!("--check {}", workshop.file);
        workshop.compile(judge, command(&workshop.toolchain.tool, &arguments))
    }

    fn command(&self, workshop: &Workshop, folder: &Path, limits: Limits) -> Vec<String> {
        // Node does not look at the real stack, and dies without a word if that ends first.
        let stack_kb = STACK_KB.min(limits.stack_mb * 1024 / 2);
        let mut words = command(&workshop.toolchain.tool, &format!("--stack-size={stack_kb}"));
        words.extend(workshop.scripts(folder));
        words
    }

    /// Node quotes the line that threw, puts a caret under it, and then names the error.
    fn crash(&self, ending: Ending, errors: &str, file: &str) -> Option<Crash> {
        const FULL: &str = "JavaScript heap out of memory";
        if os::may_be_abort(ending) && errors.contains(FULL) {
            return Some(Crash { error: FULL.into(), line: None, cause: Cause::OutOfMemory });
        }
        let (quotation, report) = errors
            .rsplit_once("^\n")
            .filter(|_| errors.contains("\nNode.js v") || errors.contains("\n    at "))?;
        let error = report.lines().find(|line| !line.is_empty())?;
        let place = format!("{file}:");
        let line = line_after(report, &place).or_else(|| line_after(quotation, &place));
        let cause = match between(error, "ENOENT: no such file or directory, open '", "'") {
            Some(name) => Cause::MissingFile(name.into()),
            None if error == "RangeError: Array buffer allocation failed" => Cause::OutOfMemory,
            None if error == "RangeError: Maximum call stack size exceeded" => Cause::StackOverflow,
            None => Cause::Other,
        };
        Some(Crash { error: error.into(), line, cause })
    }

    fn empty_program(&self) -> Option<&str> {
        Some("require('fs');\n")
    }

    fn syntax(&self) -> Syntax {
        Syntax { quotes: "\"'`", ..Syntax::LIKE_C }
    }

    fn memory_mb(&self) -> u64 {
        1024
    }

    fn is_interpreted(&self) -> bool {
        true
    }

    fn overflows_slowly(&self) -> bool {
        true
    }
}
