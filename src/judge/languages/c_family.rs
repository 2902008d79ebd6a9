//! What C and C++ share: GCC or Clang, the judge's flags, and the sanitizers.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{
    Build, BuildFailure, Cause, Crash, Ending, Found, Toolchain, ask, between, line_after, os,
};

/// Leaks are no fault here, and a failed assertion should say where it was too.
const VARIABLES: &[(&str, &str)] = &[
    ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0"),
    ("UBSAN_OPTIONS", "print_stacktrace=0"),
];

/// Unoptimised, so that it compiles quickly and no bad access is optimised away.
const SANITIZED: &str = "-O0 -g1 -fsanitize=address,undefined -fno-sanitize=vptr \
                         -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

const CLANG_CAVEAT: &str = "It was compiled by Clang, but the real judge uses GCC, which accepts \
    more. To be sure, install GCC.";

/// GCC if there is one, and else Clang. On a Mac `gcc` is Clang, and Homebrew's GCC is `gcc-14`.
pub(super) fn toolchain([gcc, clang, system]: [&str; 3]) -> Found {
    let numbered = (9..=30).rev().map(|version| format!("{gcc}-{version}"));
    let names = [gcc.to_owned()].into_iter().chain(numbered).chain([clang.into(), system.into()]);
    let mut chosen = None;
    for name in names {
        let Some(tool) = os::find_tool(name.as_ref()) else { continue };
        let is_clang = ask(&tool, &["--version"])?.is_some_and(|[said, _]| said.contains("clang"));
        if !is_clang || chosen.is_none() {
            chosen = Toolchain::in_prefix(std::path::absolute(tool)?).map(|found| Toolchain {
                variables: VARIABLES,
                caveat: is_clang.then(|| CLANG_CAVEAT.into()),
                ..found
            });
        }
        if !is_clang {
            break;
        }
    }
    let Some(mut toolchain) = chosen else { return Ok(None) };
    let mut start = [0; 2];
    File::open(&toolchain.tool).and_then(|mut file| file.read_exact(&mut start)).ok();
    if &start == b"#!"
        && let Some([_, said]) = ask(&toolchain.tool, &["-v", "-E", "-x", "c", "-"])?
    {
        add_wrapped(&mut toolchain, &said, clang);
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

pub(super) fn compile(build: &mut Build, flags: &str) -> Result<(), BuildFailure> {
    if cfg!(windows) {
        // The judge has no such command, so there it prints no prompt.
        for command in ["pause", "PAUSE", "cls"] {
            build.replace(&format!("system(\"{command}\")"), "system(\"rem\")")?;
        }
    }
    let with = |more: &str| {
        build.compile_native(&format!(
            "-pipe {flags} -DONLINE_JUDGE -DBOJ -w -lm {more} {}",
            os::C_FLAGS
        ))
    };
    if build.variant.sanitized {
        return with(SANITIZED);
    }
    let compiled = match with("-O2 -static") {
        // Not every system has static libraries.
        Err(BuildFailure::Refused(said)) if is_link_error(&said) => with("-O2"),
        compiled => compiled,
    };
    let Err(BuildFailure::Refused(said)) = compiled else {
        return compiled;
    };
    Err(BuildFailure::Refused(match undefined_name(&said) {
        Some(name) => format!("link error: `{name}` is never defined\n{said}"),
        // A linker gives its reason first, and only a summary as its `error:`.
        None if is_link_error(&said) => said,
        None => from_first_error(&said, &build.file),
    }))
}

/// Only the start of a message is shown, and GCC may list dozens of headers and templates before
/// its error. Of those, the author's own line that led there is kept, after the error.
fn from_first_error(said: &str, file: &str) -> String {
    let is_quoted_source = |line: &&&str| line.starts_with(' ');
    let lines: Vec<&str> = said.lines().collect();
    let first = lines.iter().position(|line| !is_quoted_source(&line) && line.contains(" error: "));
    let (before, from_error) = lines.split_at(first.unwrap_or(0));
    let mut kept = from_error.to_vec();
    if let Some(origin) =
        before.iter().rfind(|line| line.starts_with(file) && line.contains("required from"))
    {
        let quoted = kept[1..].iter().take_while(is_quoted_source).count();
        kept.insert(1 + quoted, origin);
    }
    kept.join("\n")
}

pub(super) fn is_link_error(said: &str) -> bool {
    ["ld returned 1", "linker command failed"].iter().any(|words| said.contains(words))
}

/// In the words of GNU's linker, LLVM's or Apple's.
fn undefined_name(said: &str) -> Option<&str> {
    let name = between(said, "undefined reference to `", "'")
        .or_else(|| between(said, "undefined symbol: ", "\n"))
        .or_else(|| {
            between(said, ":\n  \"", "\", referenced").map(|name| name.trim_start_matches('_'))
        })?;
    Some(if name.starts_with("WinMain") { "main" } else { name })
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

/// In the words of the GNU C library, or else of Apple's and Microsoft's.
fn assertion(errors: &str, file: &str) -> Option<Crash> {
    let is_report =
        |line: &&str| line.contains(": Assertion ") || line.starts_with("Assertion failed: ");
    let report = errors.lines().rfind(is_report)?;
    let error = report[report.find("Assertion ")?..].trim_end_matches('.');
    let error = error.split(", function ").next()?.split(", file ").next()?.to_owned();
    let line =
        [":", ", line "].iter().find_map(|mark| line_after(report, &format!("{file}{mark}")));
    Some(Crash { error, line, cause: Cause::Other })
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
