//! C++17, or another of the judge's standards for a source that needs it.

use super::{Build, BuildFailure, NATIVE, Recipe, Syntax, c_family};

/// In the order in which they are tried, each spelt as the most compilers know it.
const STANDARDS: [(&str, &str); 4] =
    [("gnu++17", "C++17"), ("gnu++2a", "C++20"), ("gnu++14", "C++14"), ("gnu++2b", "C++23")];

/// Clang refuses what GCC only warns of.
const FLAGS: &str = "-idirafter include -Wno-narrowing -Wno-register";

/// Only GCC's library has this header. Ours is searched last, so it stands in only for libc++.
const EVERYTHING: &str = "bits/stdc++.h";
const STANDARD_HEADERS: &str = "algorithm array bit bitset cassert cctype cfloat chrono cinttypes \
    climits cmath complex cstddef cstdint cstdio cstdlib cstring ctime deque forward_list fstream \
    functional iomanip iostream iterator limits list map memory numeric optional queue random \
    ranges regex set span sstream stack stdexcept string string_view tuple type_traits \
    unordered_map unordered_set utility valarray variant vector";

pub(super) const CPP: Recipe = Recipe {
    name: "C++",
    extensions: &["cpp", "cc", "cxx", "c++"],
    needs: ("g++", "g++ or clang"),
    toolchain: || c_family::toolchain(["g++", "clang++", "c++"]),
    build,
    crash: c_family::crash,
    empty_program: Some("#include <cstdio>\nint main() { delete new int; }\n"),
    syntax: Some(Syntax::Cpp),
    has_sanitizers: true,
    ..NATIVE
};

fn build(build: &mut Build) -> Result<(), BuildFailure> {
    let include = |name: &str| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let header: String = STANDARD_HEADERS.split(' ').map(include).collect();
    build.write(&format!("include/{EVERYTHING}"), &header)?;
    if let Some(standard) = build.source.standard {
        return c_family::compile(build, &format!("-std={standard} {FLAGS}"));
    }
    // The first standard that refuses the source, though the compiler has it, and what it said.
    let mut refusal: Option<(&str, String)> = None;
    let mut last_said = String::new();
    for (standard, name) in STANDARDS {
        let flags = format!("-std={standard} {FLAGS}");
        match c_family::compile(build, &flags) {
            Ok(()) => {
                build.source.standard = Some(standard);
                if let Some((refused, _)) = refusal {
                    build
                        .hints
                        .push(format!("It does not compile as {refused}: submit it as {name}."));
                }
                return Ok(());
            }
            Err(BuildFailure::Refused(said)) if !c_family::is_link_error(&said) => {
                if refusal.is_none() && has_standard(build, &flags)? {
                    refusal = Some((name, said.clone()));
                }
                last_said = said;
            }
            failure => return failure,
        }
    }
    let (name, said) = refusal.unwrap_or((STANDARDS[0].1, last_said));
    if name != STANDARDS[0].1 {
        let hint = "This compiler cannot build C++17, as the real judge can: if the source needs \
                    that, install a newer GCC.";
        build.hints.push(hint.into());
    }
    Err(BuildFailure::Refused(said))
}

/// Dev-C++ knows no C++17, and in MinGW 8.1 the header of everything does not compile under it.
fn has_standard(build: &Build, flags: &str) -> Result<bool, BuildFailure> {
    let include =
        build.source.text.contains(EVERYTHING).then(|| format!("#include <{EVERYTHING}>"));
    build.write("teenshark_empty.cpp", &include.unwrap_or_default())?;
    match build.run(build.tool(&format!("{flags} -w -fsyntax-only teenshark_empty.cpp"))) {
        Err(BuildFailure::Refused(_)) => Ok(false),
        checked => checked.map(|()| true),
    }
}
