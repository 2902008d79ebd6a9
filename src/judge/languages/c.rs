//! C, as the judge's GCC takes it.

use super::{NATIVE, Recipe, Syntax, c_family};

/// GCC 14 and Clang 16 refuse what the judge's older compiler only warns of.
const FLAGS: &str = "-std=gnu11 -fpermissive -Wno-implicit-function-declaration -Wno-implicit-int \
                     -Wno-int-conversion -Wno-incompatible-pointer-types -Wno-return-type";

pub(super) const C: Recipe = Recipe {
    name: "C",
    extensions: &["c"],
    needs: ("gcc", "gcc or clang"),
    toolchain: || c_family::toolchain(["gcc", "clang", "cc"]),
    build: |build| c_family::compile(build, FLAGS),
    crash: c_family::crash,
    empty_program: Some("#include <stdio.h>\nint main(void) { return 0; }\n"),
    syntax: Some(Syntax::C),
    has_sanitizers: true,
    ..NATIVE
};
