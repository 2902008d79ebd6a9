//! C++17, or C++20 for a source that needs it.

use super::{Recipe, c_family};
use crate::judge::crash::Crash;
use crate::judge::protocol::Ending;
use crate::judge::toolchain::Toolchain;
use crate::judge::workshop::{BuildFailure, Workshop};
use crate::judge::{Judge, JudgeError};

const USUAL: &str = "gnu++17";
const NEWER: &str = "gnu++20";

/// Only GCC's library has this header. Ours is searched last, so it stands in only for libc++.
const EVERYTHING: &str = "bits/stdc++.h";
const STANDARD_HEADERS: &str = "algorithm array bit bitset cassert cctype cfloat chrono cinttypes \
    climits cmath complex cstddef cstdint cstdio cstdlib cstring ctime deque forward_list fstream \
    functional iomanip iostream iterator limits list map memory numeric optional queue random \
    ranges regex set span sstream stack stdexcept string string_view tuple type_traits \
    unordered_map unordered_set utility valarray variant vector";

pub(super) struct Cpp;

impl Recipe for Cpp {
    fn name(&self) -> &str {
        "C++"
    }

    fn extensions(&self) -> &[&str] {
        &["cpp", "cc", "cxx", "c++"]
    }

    fn needs(&self) -> (&str, &str) {
        ("g++", "g++ or clang")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        c_family::toolchain(["g++", "clang++", "c++"])
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        if workshop.text.contains(EVERYTHING) {
            let include =
                |name: &str| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
            let header: String = STANDARD_HEADERS.split(' ').map(include).collect();
            workshop.write(&format!("include/{EVERYTHING}"), &header)?;
        }
        let compile = |workshop: &Workshop, standard: &str| {
            c_family::compile(workshop, judge, &format!("-std={standard} -idirafter include"))
        };
        match compile(workshop, workshop.dialect.unwrap_or(USUAL)) {
            Err(BuildFailure::Refused(said)) if workshop.dialect.is_none() => {
                match compile(workshop, NEWER) {
                    Err(BuildFailure::Refused(_)) => return Err(BuildFailure::Refused(said)),
                    compiled => compiled?,
                }
                workshop.dialect = Some(NEWER);
                workshop.hints.push("It does not compile as C++17: submit it as C++20.".into());
                Ok(())
            }
            compiled => compiled,
        }
    }

    fn crash(&self, ending: Ending, errors: &str, file: &str) -> Option<Crash> {
        c_family::crash(ending, errors, file)
    }

    fn empty_program(&self) -> Option<&str> {
        Some("#include <cstdio>\nint main() { delete new int; }\n")
    }

    fn has_sanitizers(&self) -> bool {
        true
    }

    fn variables(&self) -> &[(&str, &str)] {
        c_family::VARIABLES
    }
}
