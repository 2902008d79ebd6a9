//! A language's real compiler or interpreter, and the files that it needs.
//!
//! What is on the `PATH` is often a version manager's shim. It is slow, and under confinement it
//! fails or quietly runs another version. So each tool is asked, once, where it really lives.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{JudgeError, Shortage, os};

/// What a toolchain needs of a prefix that it shares, such as `/usr` or `~/.local`.
pub(super) const PREFIX_PARTS: [&str; 10] = [
    "bin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "ssl",
    "pyvenv.cfg",
    "x86_64-conda-linux-gnu",
    "aarch64-conda-linux-gnu",
];

#[derive(Clone, Debug, Default)]
pub(super) struct Toolchain {
    pub tool: PathBuf,
    /// The program that `tool` runs in the end, if `tool` is a script.
    pub wrapped: Option<PathBuf>,
    pub home: PathBuf,
    pub readable: Vec<PathBuf>,
    /// For the environment of the compiler and of its programs.
    pub variables: &'static [(&'static str, &'static str)],
    /// A variable through which the compiler is given a folder that all its builds share.
    pub cache_variable: Option<&'static str>,
    /// The major version, where a recipe goes by it.
    pub version: u32,
    /// The modules of the standard library, where an interpreter can list them.
    pub library: Vec<String>,
    /// How it accepts less than the real judge's does. Said to whoever may have met that.
    pub caveat: Option<String>,
}

/// `None` if the toolchain is not installed.
pub(super) type Found = Result<Option<Toolchain>, JudgeError>;

impl Toolchain {
    /// A tool in the `bin` folder of a prefix that holds other things too.
    pub fn in_prefix(tool: PathBuf) -> Option<Self> {
        // Python from the Microsoft Store is an alias, which can be run but not resolved.
        let real = dunce::canonicalize(&tool).unwrap_or_else(|_| tool.clone());
        let prefix = |tool: &Path| Some(tool.parent()?.parent()?.to_owned());
        let mut toolchain = Self { home: prefix(&tool)?, ..Self::default() };
        toolchain.add_prefix(&prefix(&tool)?);
        toolchain.add_prefix(&prefix(&real)?);
        toolchain.readable.push(real);
        toolchain.tool = tool;
        Some(toolchain)
    }

    /// A tool that has a whole folder to itself.
    pub fn in_home(home: PathBuf, tool: &str) -> Option<Self> {
        let tool = which::which(home.join("bin").join(tool)).ok()?;
        let readable = homebrew(&home).chain([home.clone()]).collect();
        Some(Self { tool, readable, home, ..Self::default() })
    }

    pub fn add_prefix(&mut self, prefix: &Path) {
        self.readable.extend(PREFIX_PARTS.map(|part| prefix.join(part)));
        self.readable.extend(homebrew(prefix));
    }
}

/// Homebrew keeps each package in a folder of its `Cellar`, and they use each other through links.
fn homebrew(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let real = path.canonicalize().unwrap_or_default();
    let cellar = real.ancestors().find(|folder| folder.ends_with("Cellar")).map(Path::to_owned);
    let parts = |cellar: PathBuf| {
        ["Cellar", "opt", "bin", "lib", "include"].map(|part| cellar.with_file_name(part))
    };
    cellar.into_iter().flat_map(parts)
}

/// What a tool prints, on standard output and then on standard error. `None` if it is missing or
/// broken.
pub(super) fn ask(
    tool: impl AsRef<OsStr>,
    arguments: &[&str],
) -> Result<Option<[String; 2]>, JudgeError> {
    let Some(tool) = os::find_tool(tool.as_ref().as_ref()) else {
        return Ok(None);
    };
    let mut command = Command::new(&tool);
    command.envs(os::variables(&tool, &std::env::temp_dir()));
    let output = match command.args(arguments).stdin(Stdio::null()).output() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
            return Ok(None);
        }
        output => output?,
    };
    let text =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() {
        return Ok(Some(text));
    }
    let shortage = Shortage::reported(&text.concat(), &std::env::temp_dir(), super::MEGABYTE);
    shortage.map_or(Ok(None), |shortage| Err(shortage.into()))
}

/// The first of these interpreters that can print four lines: its own path, another prefix that it
/// uses, its standard library's modules, and its caveat.
pub(super) fn interpreter(names: &[&str], arguments: &[&str]) -> Found {
    for name in names {
        if let Some([output, _]) = ask(name, arguments)?
            && let [tool, prefix, library, caveat] = output.lines().collect::<Vec<&str>>()[..]
            && let Some(mut toolchain) = Toolchain::in_prefix(tool.into())
        {
            toolchain.add_prefix(Path::new(prefix));
            toolchain.library = library.split(' ').map(String::from).collect();
            toolchain.caveat = Some(caveat.to_owned()).filter(|caveat| !caveat.is_empty());
            return Ok(Some(toolchain));
        }
    }
    Ok(None)
}

/// A compiler that prints the folder that it has to itself.
pub(super) fn with_home(tool: &str, arguments: &[&str]) -> Found {
    Ok(ask(tool, arguments)?.and_then(|[output, _]| Toolchain::in_home(output.trim().into(), tool)))
}
