//! What C and C++ share: GCC or Clang, the judge's flags, and the sanitizers.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::judge::crash::{Cause, Crash, between, line_after};
use crate::judge::protocol::Ending;
use crate::judge::toolchain::{Toolchain, ask};
use crate::judge::workshop::{BuildFailure, Workshop};
use crate::judge::{Judge, JudgeError, os};

/// Leaks are no fault here, and a failed assertion should say where it was too.
pub(super) const VARIABLES: &[(&str, &str)] = &[
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0"),
    ("UBSAN_OPTIONS", "print_stacktrace=0"),
];

/// Unoptimised, so that it compiles quickly and no bad access is optimised away.
const SANITIZED: &str = "-O0 -g1 -fsanitize=address,undefined -fno-sanitize=vptr \
                         -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

/// The first of these compilers that is installed.
pub(super) fn toolchain(names: [&str; 3]) -> Result<Option<Toolchain>, JudgeError> {
    let tool =
        names.iter().find_map(|name| std::path::absolute(os::find_tool(name.as_ref())?).ok());
    let Some(mut toolchain) = tool.and_then(Toolchain::in_prefix) else {
        return Ok(None);
    };
    let mut start = [0; 2];
    File::open(&toolchain.tool).and_then(|mut file| file.read_exact(&mut start)).ok();
    if &start == b"#!"
        && let Some([_, said]) = ask(&toolchain.tool, &["-v", "-E", "-x", "c", "-"])?
    {
        add_wrapped(&mut toolchain, &said, names[1]);
    }
    Ok(Some(toolchain))
}

/// Lets a wrapper script reach the compiler behind it, going by what that says of itself. The
/// script stays in use, since it may add flags that the compiler needs.
fn add_wrapped(toolchain: &mut Toolchain, said: &str, clang: &str) {
    let after = |label: &str| said.lines().find_map(|line| line.strip_prefix(label));
    let gcc = after("COLLECT_GCC=").and_then(|name| which::which(name).ok());
    let wrapped = gcc.or_else(|| Some(Path::new(after("InstalledDir: ")?).join(clang)));
    if let Some(wrapped) = wrapped.and_then(Toolchain::in_prefix) {
        toolchain.readable.extend(wrapped.readable);
        toolchain.wrapped = Some(wrapped.tool);
    }
    let headers = between(said, "<...> search starts here:", "End of search list").unwrap_or("");
    let lists = ["COMPILER_PATH=", "LIBRARY_PATH="].into_iter().filter_map(after);
    let folders = lists.flat_map(std::env::split_paths);
    let folders = folders.chain(headers.lines().map(|line| PathBuf::from(line.trim())));
    toolchain.readable.extend(folders.filter(|folder| folder.is_absolute()));
}

pub(super) fn compile(workshop: &Workshop, judge: &Judge, flags: &str) -> Result<(), BuildFailure> {
    let with = |more: &str| {
        let flags = format!("-pipe {flags} -DONLINE_JUDGE -DBOJ -w -lm {more} {}", os::C_FLAGS);
        workshop.compile_native(judge, &workshop.file, &flags)
    };
    if workshop.variant.sanitized {
        return with(SANITIZED);
    }
    match with("-O2 -static") {
        // Not every system has static libraries.
        Err(BuildFailure::Refused(said)) if is_linkers(&said) => with("-O2"),
        compiled => compiled,
    }
}

fn is_linkers(said: &str) -> bool {
    ["cannot find -l", "unable to find library", "ld: library", "linker command failed"]
        .iter()
        .any(|words| said.contains(words))
}

pub(super) fn crash(ending: Ending, errors: &str, file: &str) -> Option<Crash> {
    let abort = || uncaught_exception(errors).or_else(|| assertion(errors, file));
    sanitizer_report(errors, file).or_else(|| abort().filter(|_| os::may_be_abort(ending)))
}

/// In the words of libstdc++, or else of libc++.
fn uncaught_exception(errors: &str) -> Option<Crash> {
    let name = between(errors, "terminate called after throwing an instance of '", "'")
        .or_else(|| between(errors, "uncaught exception of type ", ": "))?;
    let cause = if name == "std::bad_alloc" { Cause::OutOfMemory } else { Cause::Other };
    Some(Crash { error: format!("uncaught {name}"), line: None, cause })
}

fn assertion(errors: &str, file: &str) -> Option<Crash> {
    let report = errors.lines().rfind(|line| line.contains(": Assertion "))?;
    let error = report[report.find("Assertion ")?..].trim_end_matches('.').to_owned();
    Some(Crash { error, line: line_after(report, &format!("{file}:")), cause: Cause::Other })
}

fn sanitizer_report(errors: &str, file: &str) -> Option<Crash> {
    let place = format!("{file}:");
    let (error, report) = match errors.lines().find(|line| line.contains(": runtime error: ")) {
        Some(report) => {
            let error = report.split_once(": runtime error: ")?.1;
            // An address differs from run to run, and tells the author nothing.
            let words = error.split(' ').filter(|word| !word.starts_with("0x"));
            (words.collect::<Vec<&str>>().join(" "), report)
        }
        None => {
            let (before, report) = errors.split_once("ERROR: AddressSanitizer: ")?;
            let error = match report.split([' ', ':', '\n']).next()? {
                "ABRT" if before.contains("__n < this->size()") => "an index out of bounds".into(),
                "ABRT" => uncaught_exception(before).or_else(|| assertion(before, file))?.error,
                "SEGV" => "an access to memory that is not the program's".into(),
                "FPE" => "a division by zero".into(),
                kind => kind.replace('-', " "),
            };
            (error, report)
        }
    };
    Some(Crash { error, line: line_after(report, &place), cause: Cause::Other })
}
