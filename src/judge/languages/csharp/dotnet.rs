//! The .NET SDK. Its compiler is run directly: `dotnet build` needs a project, a writable home and
//! often the network, and takes several times as long.

use std::path::{Path, PathBuf};

use super::OPTIONS;
use crate::judge::languages::{
    Build, BuildFailure, Cause, Crash, Ending, Found, Toolchain, ask, between, command, path_text,
};

const VARIABLES: &[(&str, &str)] = &[
    // These would need a socket, and a file far over the limit on size.
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_EnableWriteXorExecute", "0"),
    // Without this, .NET does not start where ICU is not installed.
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
];

/// What a new console project imports unasked.
const IMPORTS: [&str; 5] =
    ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading"];

/// `dotnet` on the `PATH` may be a link or a script, so it is asked where its SDKs are.
pub(super) fn toolchain() -> Found {
    let found = ask("dotnet", &["--list-sdks"])?.and_then(|[listed, _]| {
        let home = Path::new(between(&listed, "[", "]")?).parent()?;
        let mut found = Toolchain {
            tool: which::which(home.join("dotnet")).ok()?,
            home: home.into(),
            readable: vec![home.into()],
            variables: VARIABLES,
            ..Toolchain::default()
        };
        // In a prefix's `lib/dotnet`, it uses that prefix's other libraries.
        if home.ends_with("lib/dotnet") {
            found.add_prefix(home.ancestors().nth(2)?);
        }
        Some(found)
    });
    Ok(found.filter(|found| Sdk::of(found).is_some()))
}

/// The newest that is installed.
pub(super) struct Sdk {
    compiler: PathBuf,
    /// The runtime's version, and its libraries.
    version: String,
    libraries: Vec<PathBuf>,
}

impl Sdk {
    pub fn of(Toolchain { home, .. }: &Toolchain) -> Option<Self> {
        let compilers = entries(&home.join("sdk"));
        let mut compilers = compilers.iter().map(|sdk| sdk.join("Roslyn/bincore/csc.dll"));
        let pack = entries(&home.join("packs/Microsoft.NETCore.App.Ref")).pop()?;
        let mut libraries = entries(&entries(&pack.join("ref")).pop()?);
        libraries.retain(|file| file.extension().is_some_and(|extension| extension == "dll"));
        Some(Self {
            compiler: compilers.rfind(|compiler| compiler.is_file())?,
            version: path_text(pack.file_name()?),
            libraries,
        })
    }

    pub fn build(&self, build: &Build) -> Result<(), BuildFailure> {
        let framework =
            serde_json::json!({"name": "Microsoft.NETCore.App", "version": self.version});
        let settings = serde_json::json!({"runtimeOptions": {"framework": framework}});
        build.write("main.runtimeconfig.json", &settings.to_string())?;
        let references = self.libraries.iter().map(|file| format!("-r:\"{}\"\n", path_text(file)));
        build.write("libraries.rsp", &references.collect::<String>())?;
        let imports = IMPORTS.map(|name| format!("global using {name};\n"));
        build.write("imports.cs", &imports.concat())?;

        let compile = |more: &str| {
            let arguments = format!(
                "{OPTIONS} -nologo -debug:embedded @libraries.rsp -out:main.dll {} {more}",
                build.file
            );
            let compiler = command(&self.compiler, &arguments);
            build.compile([build.tool(""), compiler].concat())
        };
        // A source that was written without those imports may clash with them.
        match compile("imports.cs") {
            Err(refused @ BuildFailure::Refused(_)) => compile("").map_err(|_| refused),
            built => built,
        }
    }
}

/// In the order of their versions.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let found = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = found.map(|entry| entry.path()).collect();
    alphanumeric_sort::sort_path_slice(&mut paths);
    paths
}

/// The runtime aborts on these without an exception, and so without a line.
pub(super) fn fatal_error(ending: Ending, errors: &str) -> Option<Crash> {
    let known = [("Stack overflow.", Cause::StackOverflow), ("Out of memory.", Cause::OutOfMemory)];
    let is_said = |(words, _): &(&str, Cause)| errors.lines().any(|line| line == *words);
    let (words, cause) = known.into_iter().find(is_said)?;
    let error = words.trim_end_matches('.').into();
    (!matches!(ending, Ending::Exited(_))).then_some(Crash { error, line: None, cause })
}
