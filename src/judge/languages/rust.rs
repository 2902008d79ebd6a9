//! Rust.

use super::{Cause, Crash, Ending, NATIVE, Recipe, between, line_after, toolchain};

pub(super) const RUST: Recipe = Recipe {
    name: "Rust",
    extensions: &["rs"],
    needs: ("rustc", "Rust with rustup"),
    toolchain: || toolchain::with_home("rustc", &["--print", "sysroot"]),
    build: |build| build.compile_native("--edition 2021 -O -A warnings"),
    crash,
    empty_program: Some("fn main() {}\n"),
    ..NATIVE
};

fn crash(ending: Ending, errors: &str, file: &str) -> Option<Crash> {
    if let Ending::Signalled(_) = ending {
        let bytes = between(errors, "memory allocation of ", " bytes failed")?;
        let error = format!("an allocation of {bytes} bytes failed");
        return Some(Crash { error, line: None, cause: Cause::OutOfMemory });
    }
    let (place, message) = errors.split_once(" panicked at ")?.1.split_once('\n')?;
    let error = format!("panic: {}", message.lines().next()?);
    Some(Crash { error, line: line_after(place, &format!("{file}:")), cause: Cause::Other })
}
