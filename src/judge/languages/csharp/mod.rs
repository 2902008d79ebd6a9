//! C#: with the .NET SDK, as on the real judge, or else with Mono.

mod dotnet;
mod mono;

use std::path::Path;

use super::Recipe;
use crate::judge::crash::{Cause, Crash, between, line_after};
use crate::judge::protocol::Ending;
use crate::judge::toolchain::Toolchain;
use crate::judge::workshop::{BuildFailure, Workshop};
use crate::judge::{Judge, JudgeError, Limits};

/// What both compilers are given.
const OPTIONS: &str = "-optimize+ -unsafe -warn:0 -define:ONLINE_JUDGE,BOJ";

pub(super) struct CSharp;

impl Recipe for CSharp {
    fn name(&self) -> &str {
        "C#"
    }

    fn extensions(&self) -> &[&str] {
        &["cs"]
    }

    fn needs(&self) -> (&str, &str) {
        ("dotnet", "the .NET SDK, or Mono's mcs")
    }

    fn toolchain(&self) -> Result<Option<Toolchain>, JudgeError> {
        Ok(dotnet::toolchain()?.or_else(mono::toolchain))
    }

    fn build(&self, workshop: &mut Workshop, judge: &Judge) -> Result<(), BuildFailure> {
        match dotnet::Sdk::of(&workshop.toolchain) {
            Some(sdk) => sdk.build(workshop, judge),
            None => mono::build(workshop, judge),
        }
    }

    fn command(&self, workshop: &Workshop, folder: &Path, _: Limits) -> Vec<String> {
        if workshop.toolchain.tool.file_stem().is_some_and(|name| name == "dotnet") {
            dotnet::command(workshop, folder)
        } else {
            mono::command(workshop, folder)
        }
    }

    fn crash(&self, ending: Ending, errors: &str, file: &str) -> Option<Crash> {
        let starts = ["Unhandled exception. ", "FATAL UNHANDLED EXCEPTION: "];
        let Some((_, report)) = starts.iter().find_map(|start| errors.rsplit_once(start)) else {
            return dotnet::fatal_error(ending, errors);
        };
        // An error in a static initialiser comes wrapped in one that says nothing.
        let error = report.rsplit(" ---> ").next()?.lines().next()?;
        let cause = match error.split(':').next()? {
            "System.OutOfMemoryException" => Cause::OutOfMemory,
            "System.StackOverflowException" => Cause::StackOverflow,
            "System.IO.FileNotFoundException" | "System.IO.DirectoryNotFoundException" => {
                let name = between(error, "\"", "\"").or_else(|| between(error, "'", "'"));
                name.map_or(Cause::Other, |name| Cause::MissingFile(name.into()))
            }
            _ => Cause::Other,
        };
        let line =
            [":line ", ":"].iter().find_map(|mark| line_after(report, &[file, mark].concat()));
        Some(Crash { error: error.into(), line, cause })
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

    fn variables(&self) -> &[(&str, &str)] {
        &[
            // These would need shared memory, a socket, and a file far over the limit on size.
            ("MONO_DISABLE_SHARED_AREA", "1"),
            ("DOTNET_EnableDiagnostics", "0"),
            ("DOTNET_EnableWriteXorExecute", "0"),
            // Without this, .NET does not start where ICU is not installed.
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ]
    }
}
