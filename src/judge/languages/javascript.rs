//! JavaScript, run by Node.

use std::path::Path;

use super::{
    Build, BuildFailure, Cause, Crash, Ending, Limits, NATIVE, Recipe, Syntax, between, line_after,
    os, toolchain,
};
use crate::judge::program::STDIN_FILE;

/// The real judge's.
const STACK_KB: u64 = 65536;

/// Prints what [`toolchain::interpreter`] reads.
const DESCRIBE: &str = "[process.execPath, path.dirname(path.dirname(process.execPath)), \
                        require('module').builtinModules.join(' '), ''].join('\\n')";

pub(super) const JAVASCRIPT: Recipe = Recipe {
    name: "JavaScript",
    extensions: &["js"],
    needs: ("node", "nodejs"),
    toolchain: || toolchain::interpreter(&["node"], &["-p", DESCRIBE]),
    build,
    command,
    crash,
    empty_program: Some("require('fs');\n"),
    syntax: Some(Syntax::JavaScript),
    memory_mb: 1024,
    is_interpreted: true,
    overflows_slowly: true,
    ..NATIVE
};

fn build(build: &mut Build) -> Result<(), BuildFailure> {
    if !cfg!(target_os = "linux") {
        // People ask this to choose between standard input and a file of their own.
        build.replace("process.platform", "'linux'")?;
    }
    if cfg!(windows) {
        build.replace("/dev/stdin", &format!("./{STDIN_FILE}"))?;
    }
    // Node passes a `.js` file unchecked once it looks like a module, so the extension says which.
    let is_module = |said: &str| {
        ["outside a module", "'export'", "await"].iter().any(|sign| said.contains(sign))
    };
    match check_as(build, "main.cjs") {
        Err(BuildFailure::Refused(said)) if is_module(&said) => check_as(build, "main.mjs"),
        checked => checked,
    }
}

fn check_as(build: &mut Build, file: &str) -> Result<(), BuildFailure> {
    build.file = file.into();
    build.write(file, &build.source.text)?;
    build.compile(build.tool(&format!("--check {file}")))
}

fn command(build: &Build, folder: &Path, limits: Limits) -> Vec<String> {
    // Node does not look at the real stack, and dies without a word if that ends first.
    let real_kb = (limits.stack_mb * 1024).min(os::most_stack_bytes() / 1024);
    let flag = format!("--stack-size={}", STACK_KB.min(real_kb / 2));
    build.tool(&flag).into_iter().chain(build.scripts(folder)).collect()
}

/// Node quotes the line that threw, puts a caret under it, and then names the error.
fn crash(ending: Ending, errors: &str, file: &str) -> Option<Crash> {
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
