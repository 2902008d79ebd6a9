//! Python 3.

use super::{Cause, Crash, Ending, NATIVE, Recipe, Syntax, WarmDriver, line_after, toolchain};

/// Windows has a `python3` that only advertises its store. Python's installer makes the other two.
const NAMES: [&str; 3] = ["python3", "py", "python"];

/// Prints what [`toolchain::interpreter`] reads. Python 2 fails on it. The library is listed
/// without the modules that the judge's 3.13 no longer has, which editors import unasked.
const DESCRIBE: &str = r#"
import pkgutil, sys
print(sys.executable)
print(sys.base_prefix)
modules = {*sys.builtin_module_names, *(module[1] for module in pkgutil.iter_modules())}
removed = """aifc asynchat asyncore audioop cgi cgitb chunk crypt distutils imghdr imp lib2to3 mailcap
    msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib"""
print(*modules.difference(removed.split()))
older = "This is Python %d.%d, and the real judge had 3.13." % sys.version_info[:2]
print(older if sys.version_info < (3, 13) else "")
"#;

/// What Python has gained since 3.7 that a solution may use. An error quotes the name that is
/// missing, and `list[int]` or `int | None` fails with `'type'`.
const NEWER_NAMES: &str = "batched pairwise cache cached_property comb perm prod isqrt dist lcm \
    cbrt exp2 sumprod fma removeprefix removesuffix bit_count graphlib tomllib \
    StrEnum Final Literal Protocol TypedDict Annotated TypeAlias Self Never override type";

pub(super) const PYTHON: Recipe = Recipe {
    name: "Python",
    extensions: &["py", "pyw", "python", "pypy"],
    needs: ("python3", "python3"),
    // With -I and -S, only the standard library is on its path.
    toolchain: || toolchain::interpreter(&NAMES, &["-X", "utf8", "-I", "-S", "-c", DESCRIBE]),
    build: |build| build.compile(build.tool(&format!("-S -W ignore -m py_compile {}", build.file))),
    command: |build, folder, _| {
        build.tool("-W ignore").into_iter().chain(build.scripts(folder)).collect()
    },
    may_compile_elsewhere: may_be_newer_syntax,
    crash,
    empty_program: Some("import copy\n"),
    syntax: Some(Syntax::Python),
    memory_mb: 1056,
    is_interpreted: true,
    // Each start draws a new hash seed, so a bug that hangs on the order of a set still shows.
    warm_driver: Some(WarmDriver {
        file: "teenshark_driver.py",
        text: include_str!("drivers/teenshark_driver.py"),
        boards: 20,
    }),
    ..NATIVE
};

/// Our grammar knows the newest syntax. It is also lax, so the error must be a parser's.
fn may_be_newer_syntax(text: &str, said: &str) -> bool {
    ["invalid syntax", "expected '('", "f-string"].iter().any(|words| said.contains(words))
        && !Syntax::Python.parse(text).root_node().has_error()
}

/// A traceback is indented, and the first line that is not names the error.
fn crash(_: Ending, errors: &str, file: &str) -> Option<Crash> {
    let (_, traceback) = errors.rsplit_once("Traceback (most recent call last):\n")?;
    let frames: Vec<&str> = traceback.lines().take_while(|line| line.starts_with(' ')).collect();
    let error = traceback.lines().nth(frames.len())?;
    let place = format!("File \"{file}\", line ");
    let line = frames.iter().rev().find_map(|frame| line_after(frame, &place));
    let was_raised = frames.iter().any(|code| code.contains("raise MemoryError"));
    let is_newer = NEWER_NAMES.split(' ').any(|name| error.contains(&format!("'{name}'")));
    let cause = match error.split(':').next()? {
        "MemoryError" if !was_raised => Cause::OutOfMemory,
        "ImportError" | "ModuleNotFoundError" | "AttributeError" | "TypeError" if is_newer => {
            Cause::Unsupported
        }
        "FileNotFoundError" => {
            error.split('\'').nth(1).map_or(Cause::Other, |name| Cause::MissingFile(name.into()))
        }
        _ => Cause::Other,
    };
    Some(Crash { error: error.into(), line, cause })
}
