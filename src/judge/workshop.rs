//! The folder in which one source is built: what a language's recipe is given to work with.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::Duration;

use super::folder::{self, Folder};
use super::protocol::{Confinement, Ending, Orders, Place, Request};
use super::toolchain::Toolchain;
use super::warden_client::WardenClient;
use super::{Judge, JudgeError, Language, MEGABYTE, Shortage, Variant, os};

const COMPILER_DISK: u64 = 512 * MEGABYTE;

pub(super) struct Workshop {
    pub language: Language,
    pub toolchain: Toolchain,
    pub folder: Folder,
    /// Our copy of the source, and the name that it has in the folder.
    pub text: String,
    pub file: String,
    pub authors_file: String,
    pub variant: Variant,
    /// The version of the language that it needs, if not the usual one. Variants inherit it.
    pub dialect: Option<&'static str>,
    /// Where it starts, in a language that has a choice.
    pub entry: String,
    /// What the real judge would refuse.
    pub hints: Vec<String>,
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

pub(super) fn text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into_owned()
}

/// A command line, from a program and arguments that hold no spaces.
pub(super) fn command(program: impl AsRef<Path>, arguments: &str) -> Vec<String> {
    [text(program)].into_iter().chain(arguments.split_whitespace().map(String::from)).collect()
}

impl Workshop {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), JudgeError> {
        Ok(folder::place(self.folder.path(), name, text)?)
    }

    /// For an interpreter: the variant's driver, if it has one, and then the source.
    pub fn scripts(&self, folder: &Path) -> impl Iterator<Item = String> {
        self.variant.driver.iter().chain([&self.file]).map(move |name| text(folder.join(name)))
    }

    /// Runs a compiler in the folder, with the variant's arguments after its own.
    pub fn compile(&self, judge: &Judge, mut command: Vec<String>) -> Result<(), BuildFailure> {
        command.extend(self.variant.compiler_arguments.iter().cloned());
        let mut variables = self.variables(self.folder.path(), judge);
        let mut writable = Vec::new();
        if let Some(variable) = self.language.recipe().cache_variable() {
            let cache = judge.folder().join(variable);
            std::fs::create_dir(&cache).ok();
            variables.push((variable.into(), text(&cache)));
            writable.push(cache);
        }
        let readable = self.toolchain.readable.clone();
        let confinement =
            Confinement { readable, writable, disk_bytes: COMPILER_DISK, processes: 512 };
        let orders = Orders {
            command,
            place: Place::Build(self.folder.path().into()),
            variables,
            confinement: judge.settings.confined.then_some(confinement),
            cpu: Duration::from_secs(60),
            wall: Duration::from_secs(120),
            memory_kb: 2 << 20,
            stack_bytes: 64 * MEGABYTE,
        };
        let _shared = judge.machine.read().unwrap_or_else(PoisonError::into_inner);
        let run = WardenClient::start(&orders)?.run(&Request::default())?;
        if run.ending == Ending::Exited(0) {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&[run.errors, run.output].concat()).into_owned();
        let said = match run.ending {
            Ending::Exited(_) if !said.is_empty() => said,
            ending => format!("compiler: {ending}\n{said}"),
        };
        if let Some(shortage) = Shortage::reported(&said, judge.folder(), COMPILER_DISK) {
            return Err(shortage.into());
        }
        // A shell ends with these codes when it cannot run a program.
        let is_wrapper = matches!(run.ending, Ending::Exited(126 | 127));
        Err(if is_wrapper {
            BuildFailure::WrapperFailed(said)
        } else {
            BuildFailure::Refused(said)
        })
    }

    /// Runs a compiler that takes `-o`, and makes the program that a recipe runs by default.
    pub fn compile_native(
        &self,
        judge: &Judge,
        before: &str,
        after: &str,
    ) -> Result<(), BuildFailure> {
        let program = format!("main{}", std::env::consts::EXE_SUFFIX);
        let arguments = format!("{before} -o {program} {after}");
        self.compile(judge, command(&self.toolchain.tool, &arguments))?;
        let stack_bytes = judge.limits(Some(self.language)).stack_mb * MEGABYTE;
        Ok(os::set_stack(&self.path(&program), stack_bytes)?)
    }

    /// The environment of a compiler or a program that works in `folder`.
    pub fn variables(&self, folder: &Path, judge: &Judge) -> Vec<(String, String)> {
        // Java reads names of files and classes in the locale's encoding.
        let mut variables = vec![("LC_ALL", "C.UTF-8".to_owned()), ("TMPDIR", text(folder))];
        if judge.settings.confined {
            let Toolchain { home, wrapped, .. } = &self.toolchain;
            let wrapped = wrapped.as_deref().and_then(Path::parent).map(Path::to_owned);
            let folders = wrapped.into_iter().chain([home.join("bin")]).chain(os::search_path());
            let path = std::env::join_paths(folders).unwrap_or_default();
            variables.extend([("HOME", text(folder)), ("PATH", text(path))]);
        }
        let own = self
            .language
            .recipe()
            .variables()
            .iter()
            .map(|&(name, value)| (name, value.to_owned()));
        let owned = |(name, value): (&str, String)| (name.to_owned(), value);
        let system = os::variables(&self.toolchain.tool, folder);
        variables.into_iter().map(owned).chain(system).chain(own.map(owned)).collect()
    }

    /// A compiler's or a runtime's words, with the author's name for the file instead of ours.
    pub fn in_authors_terms(&self, said: &str) -> String {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let mut pieces = said.split(&self.file);
        let mut renamed = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let is_other = renamed.ends_with(is_in_name) || piece.starts_with(is_in_name);
            renamed.extend([if is_other { &self.file } else { &self.authors_file }, piece]);
        }
        renamed
    }
}

/// Takes a temporary folder out of the paths in a message. It means nothing to the author, and
/// differs from run to run.
pub(super) fn without_folder(said: &str, folder: &Path) -> String {
    said.replace(&text(folder.join("")), "")
}
