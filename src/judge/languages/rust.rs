//! Rust.

use super::Recipe;
use crate::judge::crash::{Cause, Crash, between, line_after};
use crate::judge::protocol::Ending;
use crate::judge::source::Syntax;
use crate::judge::toolchain::{self, Toolchain};
use crate::judge::workshop::{BuildFailure, Workshop};
use crate::judge::{Judge, JudgeError};

pub(super) struct Rust;

impl Recipe for Rust {
    fn name(&self) -> &str {
        "Rust"
    }

    fn extensions(&self) -> &[&str] {
        &["rs"]
    }

    fn needs(&self) -> (&str, &str) {
        ("rustc", "Rust with rustup")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        toolchain::with_home("rustc", &["--print", "sysroot"])
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        workshop.compile_native(judge, "--edition 2021 -O -A warnings", &workshop.file)
    }

    fn crash(&self, ending: Ending, errors: &str, file: &str) -> Option<Crash> {
        if let Ending::Signalled(_) = ending {
            let bytes = between(errors, "memory allocation of ", " bytes failed")?;
            let error = format!("an allocation of {bytes} bytes failed");
            return Some(Crash { error, line: None, cause: Cause::OutOfMemory });
        }
        let (place, message) = errors.split_once(" panicked at ")?.1.split_once('\n')?;
        let error = format!("panic: {}", message.lines().next()?);
        Some(Crash { error, line: line_after(place, &format!("{file}:")), cause: Cause::Other })
    }

    fn empty_program(&self) -> Option<&str> {
        Some("fn main() {}\n")
    }

    /// An apostrophe mostly starts a lifetime.
    fn syntax(&self) -> Syntax {
        Syntax { quotes: "\"", ..Syntax::LIKE_C }
    }
}
