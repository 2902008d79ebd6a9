//! Compiling and running one program under limits.
//!
//! Programs are not started by the grader but by a *warden*: a second, small copy of this binary.
//! A child's peak memory includes that of the process that forked it, forking a large process is
//! slow, and only an ancestor of its own can tell one run's orphans from another's.
//!
//! All that is known about a language is in its file under `languages`, and all that differs by
//! system is behind `os`. Trouble of the machine's is a [`JudgeError`], never a [`Verdict`].

mod build;
mod crash;
mod error;
mod folder;
mod languages;
mod os;
mod outcome;
mod program;
mod protocol;
mod runner;
mod shortage;
mod source;
mod submission;
mod toolchain;
mod warden;
mod warden_client;
mod warm;
mod workshop;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, RwLock};
use std::time::Duration;

pub(crate) use build::{Built, Variant};
pub(crate) use error::JudgeError;
use folder::Folder;
pub(crate) use folder::remove_tree;
use languages::PerLanguage;
pub(crate) use languages::{JavaFiles, Language};
pub(crate) use os::listen_for_endings;
pub(crate) use outcome::{Outcome, Verdict};
pub(crate) use program::{Habits, Program};
pub(crate) use protocol::Ending;
pub(crate) use runner::Runner;
pub(crate) use shortage::Shortage;
pub(crate) use source::Literal;
pub(crate) use submission::Submission;
use toolchain::Toolchain;
pub(crate) use warden::serve;
pub(crate) use warden_client::{WARDEN_COMMAND, dismiss_wardens};

const MEGABYTE: u64 = 1 << 20;

/// What the user asks of the judge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub cpu: Duration,
    /// Absent for the real judge's allowance for each language.
    pub memory_mb: Option<u64>,
    pub confined: bool,
}

/// What a program may use for one board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub cpu: Duration,
    pub memory_mb: u64,
    pub stack_mb: u64,
}

pub(crate) struct Judge {
    settings: Settings,
    toolchains: PerLanguage<OnceLock<Result<Toolchain, JudgeError>>>,
    /// Whether a program that does nothing can be built and run. Tried after a first failure.
    controls: PerLanguage<OnceLock<Result<(), JudgeError>>>,
    /// Holds every build and scratch folder.
    root: Folder,
    folders_made: AtomicUsize,
    /// Shared by ordinary runs, and taken whole by one that must run alone.
    machine: RwLock<()>,
}

impl Judge {
    pub fn new(settings: Settings) -> Result<Self, JudgeError> {
        os::lift_limits();
        let (toolchains, controls, folders_made, machine) = Default::default();
        let root = Folder::temporary()?;
        Ok(Self { settings, toolchains, controls, root, folders_made, machine })
    }

    /// The folder to remove if the process is interrupted.
    pub fn folder(&self) -> &Path {
        self.root.path()
    }

    /// The limits for a program in this language, or for a command.
    pub fn limits(&self, language: Option<Language>) -> Limits {
        // The C library gives every thread this much address space, so it cannot be boundless.
        const MOST_STACK_MB: u64 = 2048;
        let allowance =
            language.map_or(languages::USUAL_MEMORY_MB, |known| known.recipe().memory_mb());
        let memory_mb = self.settings.memory_mb.unwrap_or(allowance);
        Limits { cpu: self.settings.cpu, memory_mb, stack_mb: memory_mb.min(MOST_STACK_MB) }
    }

    /// Each promise that this machine cannot keep for these submissions, as a note to the user.
    pub fn caveats(&self, submissions: &[Submission]) -> Vec<String> {
        let languages = || submissions.iter().map(Submission::language);
        let confines = self.settings.confined && languages().any(|language| language.is_some());
        let gaps = confines.then(os::confinement_gaps).flatten();
        let stack_mb = languages().map(|language| self.limits(language).stack_mb).max();
        let gaps = gaps.map(|gaps| format!("confinement is incomplete: {gaps}"));
        gaps.into_iter().chain(os::limit_gaps(stack_mb.unwrap_or(0) * MEGABYTE)).collect()
    }

    fn toolchain(&self, language: Language) -> Result<Toolchain, JudgeError> {
        self.toolchains.of(language).get_or_init(|| language.find_toolchain()).clone()
    }

    fn new_folder(&self) -> Result<Folder, JudgeError> {
        let name = self.folders_made.fetch_add(1, Relaxed).to_string();
        Ok(Folder::create(self.folder().join(name))?)
    }
}
