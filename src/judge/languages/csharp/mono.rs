//! Mono's compiler and runtime.

use super::OPTIONS;
use crate::judge::languages::{Build, BuildFailure, Toolchain, command};

const COMPILER: &str = "lib/mono/4.5/mcs.exe";

const CAVEAT: &str = "It was compiled by Mono, which lacks most of what came after C# 6 and \
    .NET Framework 4. If it needs more, install the .NET SDK.";

pub(super) fn toolchain() -> Option<Toolchain> {
    let mut found = Toolchain::in_prefix(dunce::canonicalize(which::which("mono").ok()?).ok()?)?;
    found.readable.extend(["/etc/mono".into(), found.home.join("etc/mono")]);
    // A confined program has no shared memory.
    found.variables = &[("MONO_DISABLE_SHARED_AREA", "1")];
    found.caveat = Some(CAVEAT.into());
    found.home.join(COMPILER).is_file().then_some(found)
}

pub(super) fn build(build: &Build) -> Result<(), BuildFailure> {
    let arguments = format!("{OPTIONS} -debug -codepage:utf8 -out:main.exe {}", build.file);
    build.compile(
        [build.tool(""), command(build.toolchain.home.join(COMPILER), &arguments)].concat(),
    )
}
