//! One source in a folder of its own: what a language's recipe is given to work with.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::command_line::command;
use super::folder::{self, Folder};
use super::os::{self, path_text};
use super::protocol::{Confinement, Ending, Orders, Request, WorkingFolder};
use super::source::Source;
use super::toolchain::Toolchain;
use super::warden_client::WardenClient;
use super::workspace::Workspace;
use super::{JudgeError, Language, MEGABYTE, Shortage};

const COMPILER_DISK_BYTES: u64 = 512 * MEGABYTE;

/// How a program is to differ when it is built again in order to be looked into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variant {
    /// Instead of the program's text. It should keep each line's number.
    pub text: Option<String>,
    /// The name and the text of each file to put beside the source.
    pub files: Vec<(String, String)>,
    /// Given to the compiler after its own. Name a file of `files` here to have it compiled.
    pub compiler_arguments: Vec<String>,
    /// One of `files` that the runtime starts instead, with the program as its argument.
    pub driver: Option<String>,
    /// Stop at the first bad access or undefined behaviour, and say where it was.
    pub sanitized: bool,
}

pub(super) struct Build {
    /// What it is built as, which a file's extension may belie.
    pub language: Language,
    pub source: Source,
    /// The name of our copy of the source.
    pub file: String,
    pub folder: Folder,
    pub workspace: Arc<Workspace>,
    pub toolchain: Toolchain,
    pub variant: Variant,
    pub stack_bytes: u64,
    /// Where it starts, in a language that has a choice.
    pub entry: String,
    pub hints: Vec<String>,
    /// What only the real judge would refuse, and has no bearing on a verdict here.
    pub formalities: Vec<String>,
}

pub(super) enum BuildFailure {
    /// The source is at fault, and this is all that the compiler said.
    Refused(String),
    /// The compiler is a script, and what it runs is out of reach.
    WrapperFailed(String),
    Judge(JudgeError),
}

impl<E: Into<JudgeError>> From<E> for BuildFailure {
    fn from(error: E) -> Self {
        Self::Judge(error.into())
    }
}

impl Build {
    pub fn write(&self, name: &str, text: &str) -> Result<(), JudgeError> {
        Ok(folder::place(self.folder.path(), name, text)?)
    }

    /// The name and the text of the source, and of each file that goes beside it.
    pub fn files(&self) -> Vec<(String, String)> {
        let mut files = self.variant.files.clone();
        files.push((self.file.clone(), self.source.text.clone()));
        files
    }

    /// Changes our copy, so that it does on this system what it would on the judge's.
    pub fn replace(&mut self, written: &str, meant: &str) -> Result<(), JudgeError> {
        self.source.text = self.source.text.replace(written, meant);
        self.write(&self.file, &self.source.text)
    }

    /// For an interpreter: the variant's driver, if it has one, and then the source.
    pub fn scripts(&self, folder: &Path) -> impl Iterator<Item = String> {
        let names = self.variant.driver.iter().chain([&self.file]);
        names.map(move |name| path_text(folder.join(name)))
    }

    /// The toolchain's tool, with arguments that hold no spaces.
    pub fn tool(&self, arguments: &str) -> Vec<String> {
        command(&self.toolchain.tool, arguments)
    }

    /// Runs a compiler, with the variant's arguments after its own.
    pub fn compile(&self, mut command: Vec<String>) -> Result<(), BuildFailure> {
        command.extend(self.variant.compiler_arguments.iter().cloned());
        self.run(command)
    }

    /// Runs a compiler that takes `-o`, and makes the program that a recipe runs by default.
    pub fn compile_native(&self, flags: &str) -> Result<(), BuildFailure> {
        let program = format!("main{EXE_SUFFIX}");
        self.compile(self.tool(&format!("{} -o {program} {flags}", self.file)))?;
        Ok(os::set_stack(&self.folder.path().join(program), self.stack_bytes)?)
    }

    /// Runs exactly this command in the folder, within a compiler's limits.
    pub fn run(&self, command: Vec<String>) -> Result<(), BuildFailure> {
        let mut variables = self.variables(self.folder.path());
        let mut writable: Vec<PathBuf> = Vec::new();
        if let Some(variable) = self.toolchain.cache_variable {
            let cache = self.workspace.path().join(variable);
            std::fs::create_dir(&cache).ok();
            variables.push((variable.into(), path_text(&cache)));
            writable.push(cache);
        }
        let readable = self.toolchain.readable.clone();
        let confinement =
            Confinement { readable, writable, disk_bytes: COMPILER_DISK_BYTES, processes: 512 };
        let orders = Orders {
            command,
            folder: WorkingFolder::Build(self.folder.path().into()),
            variables,
            confinement: self.workspace.confined.then_some(confinement),
            cpu: Duration::from_secs(60),
            wall: Duration::from_secs(120),
            memory_kb: 2 << 20,
            stack_bytes: 64 * MEGABYTE,
        };
        let _shared = self.workspace.share_machine();
        let run = WardenClient::start(&orders)?.ask(&Request::default())?;
        let run = run.ok_or(JudgeError::WardenLost)?;
        let said = run.errors + &run.output;
        let said = match run.ending {
            Ending::Exited(0) => return Ok(()),
            Ending::Exited(_) if !said.is_empty() => said,
            ending => format!("compiler: {ending}\n{said}"),
        };
        match Shortage::reported(&said, self.workspace.path(), COMPILER_DISK_BYTES) {
            Some(shortage) => Err(shortage.into()),
            // A shell ends with these codes when it cannot run a program.
            None if matches!(run.ending, Ending::Exited(126 | 127)) => {
                Err(BuildFailure::WrapperFailed(said))
            }
            None => Err(BuildFailure::Refused(said)),
        }
    }

    /// The whole environment of a compiler or a program that works in `folder`, confined or not.
    pub fn variables(&self, folder: &Path) -> Vec<(String, String)> {
        let Toolchain { tool, home, wrapped, variables: own, .. } = &self.toolchain;
        let wrapped = wrapped.as_deref().and_then(Path::parent).map(Path::to_owned);
        let folders = wrapped.into_iter().chain([home.join("bin")]).chain(os::search_path());
        let common = [
            // Java reads names of files and classes in the locale's encoding.
            ("LC_ALL", "C.UTF-8".to_owned()),
            ("TMPDIR", path_text(folder)),
            ("HOME", path_text(folder)),
            ("PATH", path_text(std::env::join_paths(folders).unwrap_or_default())),
        ];
        let common = common.into_iter().map(|(name, value)| (name.to_owned(), value));
        let own = own.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
        common.chain(os::variables(tool, folder)).chain(own).collect()
    }

    /// A compiler's or a runtime's words, with the author's name for the file instead of ours.
    pub fn in_authors_terms(&self, said: &str) -> String {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let mut pieces = said.split(&self.file);
        let mut renamed = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let is_other = renamed.ends_with(is_in_name) || piece.starts_with(is_in_name);
            renamed.extend([if is_other { &self.file } else { &self.source.name }, piece]);
        }
        renamed
    }
}
