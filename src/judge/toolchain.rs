//! Finds each language's real compiler or interpreter, and the files that it needs.
//!
//! What is on the `PATH` is often a version manager's shim. It is slow, and under confinement it
//! fails or quietly runs another version. So each tool is asked, once, where it really lives.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{JudgeError, Language};

/// What a toolchain needs of a prefix that it shares, such as `/usr` or `~/.local`.
pub(super) const PREFIX_PARTS: [&str; 9] = [
    "bin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "ssl",
    "pyvenv.cfg",
    "x86_64-conda-linux-gnu",
];

#[derive(Clone, Debug)]
pub(super) struct Toolchain {
    pub tool: PathBuf,
    pub home: PathBuf,
    pub readable: Vec<PathBuf>,
}

pub(super) struct Toolchains(BTreeMap<Language, Toolchain>);

impl Toolchains {
    pub fn find(languages: impl Iterator<Item = Language>) -> Result<Self, JudgeError> {
        let mut found = BTreeMap::new();
        for language in languages.collect::<BTreeSet<Language>>() {
            found.insert(language, Toolchain::find(language)?);
        }
        Ok(Self(found))
    }

    /// Looks for one that was not expected, as when a `.c` file turns out to be C++.
    pub fn get(&self, language: Language) -> Result<Toolchain, JudgeError> {
        self.0.get(&language).cloned().map_or_else(|| Toolchain::find(language), Ok)
    }
}

impl Toolchain {
    fn find(language: Language) -> Result<Self, JudgeError> {
        let (tool, package, found) = match language {
            Language::C => ("gcc", "gcc or clang", on_path(&["gcc", "clang", "cc"])),
            Language::Cpp => ("g++", "g++ or clang", on_path(&["g++", "clang++", "c++"])),
            Language::Java => ("javac", "a JDK, such as default-jdk", java()),
            Language::Python => {
                let script = "import sys; print(sys.executable); print(sys.base_prefix)";
                ("python3", "python3", interpreter("python3", &["-c", script]))
            }
            Language::JavaScript => {
                ("node", "nodejs", interpreter("node", &["-p", "process.execPath"]))
            }
            Language::Rust => {
                ("rustc", "Rust with rustup", own_home("rustc", &["--print", "sysroot"]))
            }
            Language::Go => ("go", "golang", own_home("go", &["env", "GOROOT"])),
        };
        found.ok_or(JudgeError::MissingTool { language: language.recipe().name, tool, package })
    }

    /// A tool in the `bin` folder of a prefix that holds other things too.
    fn in_prefix(tool: PathBuf, other_prefixes: Vec<PathBuf>) -> Option<Self> {
        let real = tool.canonicalize().ok()?;
        let prefix = |tool: &Path| Some(tool.parent()?.parent()?.to_owned());
        let home = prefix(&tool)?;
        let prefixes = [home.clone(), prefix(&real)?].into_iter().chain(other_prefixes);
        let parts = prefixes.flat_map(|prefix| PREFIX_PARTS.map(|part| prefix.join(part)));
        Some(Self { tool, home, readable: parts.chain([real]).collect() })
    }

    /// A tool that has a whole folder to itself.
    fn in_home(home: PathBuf, tool: &str) -> Option<Self> {
        let tool = Some(home.join("bin").join(tool)).filter(|tool| tool.is_file())?;
        Some(Self { tool, readable: vec![home.clone()], home })
    }
}

fn on_path(names: &[&str]) -> Option<Toolchain> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let mut candidates = names.iter().flat_map(|name| folders.iter().map(move |it| it.join(name)));
    let tool = candidates.find(|candidate| candidate.is_file())?;
    Toolchain::in_prefix(std::path::absolute(tool).ok()?, Vec::new())
}

/// What a tool prints, on standard output and then on standard error.
fn ask(tool: &str, arguments: &[&str]) -> Option<[String; 2]> {
    let output = Command::new(tool).args(arguments).stdin(Stdio::null()).output().ok()?;
    let text =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    output.status.success().then_some(text)
}

fn interpreter(tool: &str, arguments: &[&str]) -> Option<Toolchain> {
    let [output, _] = ask(tool, arguments)?;
    let mut paths = output.lines().map(PathBuf::from);
    Toolchain::in_prefix(paths.next()?, paths.collect())
}

fn own_home(tool: &str, arguments: &[&str]) -> Option<Toolchain> {
    let [output, _] = ask(tool, arguments)?;
    Toolchain::in_home(output.trim().into(), tool)
}

fn java() -> Option<Toolchain> {
    let [_, settings] = ask("java", &["-XshowSettings:properties", "-version"])?;
    let home =
        Path::new(settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?);
    // Up to Java 8, the runtime is a folder inside the kit.
    let kit = home.ancestors().take(2).find(|kit| kit.join("bin/javac").is_file())?;
    let mut toolchain = Toolchain::in_home(kit.to_owned(), "java")?;
    // Distributions move its configuration out to /etc.
    let configuration = std::fs::read_dir("/etc").into_iter().flatten().flatten();
    let configuration =
        configuration.filter(|it| it.file_name().to_string_lossy().starts_with("java"));
    toolchain.readable.extend(configuration.map(|entry| entry.path()));
    Some(toolchain)
}
