//! Mono's compiler and runtime.

use std::path::Path;

use super::OPTIONS;
use crate::judge::Judge;
use crate::judge::toolchain::Toolchain;
use crate::judge::workshop::{self, BuildFailure, Workshop, text};

const COMPILER: &str = "lib/mono/4.5/mcs.exe";

const OLD_COMPILER: &str = "It was compiled by Mono, which lacks most of what came after C# 6 and \
    .NET Framework 4. If it needs more, install the .NET SDK.";

pub(super) fn toolchain() -> Option<Toolchain> {
    let mut found = Toolchain::in_prefix(which::which("mono").ok()?.canonicalize().ok()?)?;
    found.readable.extend(["/etc/mono".into(), found.home.join("etc/mono")]);
    found.home.join(COMPILER).is_file().then_some(found)
}

pub(super) fn build(workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
    let Toolchain { tool, home, .. } = &workshop.toolchain;
    let arguments = format!("{OPTIONS} -debug -codepage:utf8 -out:main.exe {}", workshop.file);
    let words = [vec![text(tool)], workshop::command(home.join(COMPILER), &arguments)].concat();
    workshop.compile(judge, words).inspect_err(|_| workshop.hints.push(OLD_COMPILER.into()))
}

/// Without `--debug`, a stack trace has no lines.
pub(super) fn command(workshop: &Workshop, folder: &Path) -> Vec<String> {
    vec![text(&workshop.toolchain.tool), "--debug".into(), text(folder.join("main.exe"))]
}
