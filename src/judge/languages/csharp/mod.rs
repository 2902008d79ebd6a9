//! C#: with the .NET SDK, as on the real judge, or else with Mono.

mod dotnet;
mod mono;

use super::{Cause, Crash, Ending, NATIVE, Recipe, between, line_after, path_text};

/// What both compilers are given.
const OPTIONS: &str = "-optimize+ -unsafe -warn:0 -define:ONLINE_JUDGE,BOJ";

pub(super) const CSHARP: Recipe = Recipe {
    name: "C#",
    extensions: &["cs"],
    needs: ("dotnet", "the .NET SDK, or Mono's mcs"),
    toolchain: || Ok(dotnet::toolchain()?.or_else(mono::toolchain)),
    build: |build| match dotnet::Sdk::of(&build.toolchain) {
        Some(sdk) => sdk.build(build),
        None => mono::build(build),
    },
    command: |build, folder, _| {
        let is_mono = build.toolchain.tool.file_stem().is_some_and(|name| name != "dotnet");
        // Without `--debug`, Mono's stack traces have no lines.
        let (options, program) = if is_mono { ("--debug", "main.exe") } else { ("", "main.dll") };
        [build.tool(options), vec![path_text(folder.join(program))]].concat()
    },
    crash,
    empty_program: Some("class Empty { static void Main() { System.Console.Write(\"\"); } }\n"),
    memory_mb: 1040,
    overflows_slowly: true,
    ..NATIVE
};

fn crash(ending: Ending, errors: &str, file: &str) -> Option<Crash> {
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
    let line = [":line ", ":"].iter().find_map(|mark| line_after(report, &[file, mark].concat()));
    Some(Crash { error: error.into(), line, cause })
}
