//! C, as the judge's GCC takes it.

use super::cpp::Cpp;
use super::{Language, Recipe, c_family};
use crate::judge::crash::Crash;
use crate::judge::protocol::Ending;
use crate::judge::toolchain::Toolchain;
use crate::judge::workshop::{BuildFailure, Workshop};
use crate::judge::{Judge, JudgeError};

/// GCC 14 and Clang 16 refuse what the judge's older compiler only warns of.
const FLAGS: &str = "-std=gnu11 -fpermissive -Wno-implicit-function-declaration -Wno-implicit-int \
                     -Wno-int-conversion -Wno-incompatible-pointer-types -Wno-return-type";

pub(super) struct C;

impl Recipe for C {
    fn name(&self) -> &str {
        "C"
    }

    fn extensions(&self) -> &[&str] {
        &["c"]
    }

    fn needs(&self) -> (&str, &str) {
        ("gcc", "gcc or clang")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        c_family::toolchain(["gcc", "clang", "cc"])
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        c_family::compile(workshop, judge, FLAGS)
    }

    fn crash(&self, ending: Ending, errors: &str, file: &str) -> Option<Crash> {
        c_family::crash(ending, errors, file)
    }

    fn empty_program(&self) -> Option<&str> {
        Some("#include <stdio.h>\nint main(void) { return 0; }\n")
    }

    fn has_sanitizers(&self) -> bool {
        true
    }

    fn mistaken_for(&self, text: &str) -> Option<(Language, &'static str)> {
        let signs = ["namespace", "std::", "<iostream>", "<cstdio>"];
        let hint = "This is C++ in a file named .c: submit it as C++.";
        signs.iter().any(|sign| text.contains(sign)).then_some((Language(&Cpp), hint))
    }

    fn variables(&self) -> &[(&str, &str)] {
        c_family::VARIABLES
    }
}
