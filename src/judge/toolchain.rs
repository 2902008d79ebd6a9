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

#[derive(Clone, Debug)]
pub(super) struct Toolchain {
    pub tool: PathBuf,
    /// The program that `tool` runs in the end, if `tool` is a script.
    pub wrapped: Option<PathBuf>,
    pub home: PathBuf,
    pub readable: Vec<PathBuf>,
}

impl Toolchain {
    /// A tool in the `bin` folder of a prefix that holds other things too.
    pub fn in_prefix(tool: PathBuf) -> Option<Self> {
        let real = tool.canonicalize().ok()?;
        let prefix = |tool: &Path| Some(tool.parent()?.parent()?.to_owned());
        let (home, real_home) = (prefix(&tool)?, prefix(&real)?);
        let mut toolchain = Self { tool, wrapped: None, home: home.clone(), readable: vec![real] };
        [home, real_home].iter().for_each(|prefix| toolchain.add_prefix(prefix));
        Some(toolchain)
    }

    /// A tool that has a whole folder to itself.
    pub fn in_home(home: PathBuf, tool: &str) -> Option<Self> {
        let tool = which::which(home.join("bin").join(tool)).ok()?;
        let readable = homebrew(&home).chain([home.clone()]).collect();
        Some(Self { tool, wrapped: None, readable, home })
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

/// An interpreter that prints its own path, and then any other prefixes that it uses.
pub(super) fn interpreter(tool: &str, arguments: &[&str]) -> Result<Option<Toolchain>, JudgeError> {
    let mut names = [tool].into_iter().chain(os::other_names(tool).iter().copied());
    let said = names.find_map(|name| ask(name, arguments).transpose()).transpose()?;
    Ok(said.and_then(|[output, _]| {
        let mut paths = output.lines().map(PathBuf::from);
        let mut toolchain = Toolchain::in_prefix(paths.next()?)?;
        paths.for_each(|prefix| toolchain.add_prefix(&prefix));
        Some(toolchain)
    }))
}

/// A compiler that prints the folder that it has to itself.
pub(super) fn with_home(tool: &str, arguments: &[&str]) -> Result<Option<Toolchain>, JudgeError> {
    Ok(ask(tool, arguments)?.and_then(|[output, _]| Toolchain::in_home(output.trim().into(), tool)))
}
