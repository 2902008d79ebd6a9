//! Go.

use std::env::consts::EXE_SUFFIX;

use super::{
    Cause, Crash, Ending, Found, NATIVE, Recipe, Toolchain, between, line_after, toolchain,
};

pub(super) const GO: Recipe = Recipe {
    name: "Go",
    extensions: &["go"],
    needs: ("go", "golang"),
    toolchain: find,
    build: |build| build.compile(build.tool(&format!("build -o main{EXE_SUFFIX} {}", build.file))),
    crash,
    empty_program: Some("package main\nfunc main() {}\n"),
    ..NATIVE
};

fn find() -> Found {
    Ok(toolchain::with_home("go", &["env", "GOROOT"])?.map(|found| Toolchain {
        variables: &[("CGO_ENABLED", "0")],
        // Go would otherwise compile its standard library again for every submission.
        cache_variable: Some("GOCACHE"),
        ..found
    }))
}

fn crash(_: Ending, errors: &str, file: &str) -> Option<Crash> {
    let (before, frames) = errors.split_once("\ngoroutine ")?;
    let is_heading = |line: &&str| line.starts_with("panic: ") || line.starts_with("fatal error: ");
    let error = before.lines().rfind(is_heading)?;
    let missing = [": no such file", ": The system cannot find"];
    let cause = match missing.iter().find_map(|words| between(error, "open ", words)) {
        Some(name) => Cause::MissingFile(name.into()),
        None if error.starts_with("fatal") && error.contains("out of memory") => Cause::OutOfMemory,
        None => Cause::Other,
    };
    Some(Crash { error: error.into(), line: line_after(frames, &format!("{file}:")), cause })
}
