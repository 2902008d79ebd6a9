//! C#, compiled and run by Mono.

use std::path::Path;

use super::Recipe;
use crate::judge::crash::{Cause, Crash, between, line_after};
use crate::judge::protocol::Ending;
use crate::judge::toolchain::Toolchain;
use crate::judge::workshop::{BuildFailure, Workshop, command, text};
use crate::judge::{Judge, JudgeError, Limits};

const COMPILER: &str = "lib/mono/4.5/mcs.exe";

const OLD_COMPILER: &str = "It was compiled by Mono, which lacks most of what came after C# 6 and \
    .NET Framework 4. If it needs a newer .NET, build it yourself and grade it with -c.";

pub(super) struct CSharp;

impl Recipe for CSharp {
    fn name(&self) -> &str {
        "C#"
    }

    fn extensions(&self) -> &[&str] {
        &["cs"]
    }

    fn needs(&self) -> (&str, &str) {
        ("mcs", "Mono, such as mono-mcs")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        let mono = which::which("mono").ok().and_then(|mono| mono.canonicalize().ok());
        let toolchain = mono.and_then(Toolchain::in_prefix);
        Ok(toolchain.filter(|found| found.home.join(COMPILER).is_file()).map(|mut found| {
            found.readable.extend(["/etc/mono".into(), found.home.join("etc/mono")]);
            found
        }))
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        let Toolchain { tool, home, .. } = &workshop.toolchain;
        let arguments = format!(
            "-optimize+ -debug -unsafe -warn:0 -codepage:utf8 -define:ONLINE_JUDGE,BOJ -out:main.exe {}",
            workshop.file
        );
        let words = [vec![text(tool)], command(home.join(COMPILER), &arguments)].concat();
        workshop.compile(judge, words).inspect_err(|_| workshop.hints.push(OLD_COMPILER.into()))
    }

    /// Without `--debug`, a stack trace has no lines.
    fn command(&self, workshop: &Workshop, folder: &Path, _: Limits) -> Vec<String> {
        vec![text(&workshop.toolchain.tool), "--debug".into(), text(folder.join("main.exe"))]
    }

    fn crash(&self, _: Ending, errors: &str, file: &str) -> Option<Crash> {
        let (_, report) = errors.rsplit_once("FATAL UNHANDLED EXCEPTION: ")?;
        // An error in a static initialiser comes wrapped in one that says nothing.
        let error = report.lines().next()?.rsplit(" ---> ").next()?;
        let cause = match error.split(':').next()? {
            "System.OutOfMemoryException" => Cause::OutOfMemory,
            "System.StackOverflowException" => Cause::StackOverflow,
            "System.IO.FileNotFoundException" => between(error, "\"", "\"")
                .map_or(Cause::Other, |name| Cause::MissingFile(name.into())),
            _ => Cause::Other,
        };
        Some(Crash { error: error.into(), line: line_after(report, &format!("{file}:")), cause })
    }

    fn empty_program(&self) -> Option<&str> {
        Some("class Empty { static void Main() { System.Console.Write(\"\"); } }\n")
    }

    fn memory_mb(&self) -> u64 {
        1040
    }

    fn overflows_slowly(&self) -> bool {
        true
    }

    /// Mono would otherwise keep its counters in `/dev/shm`.
    fn variables(&self) -> &[(&str, &str)] {
        &[("MONO_DISABLE_SHARED_AREA", "1")]
    }
}
