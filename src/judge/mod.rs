//! Compiling and running one program under limits.
//!
//! Programs are not started by the grader but by a *warden*: a second, small copy of this binary.
//! A child's peak memory includes that of the process that forked it, forking a large process is
//! slow, and only an ancestor of its own can tell one run's orphans from another's.
//!
//! A [`Submission`] is compiled into a [`Program`] by the recipe of its [`Language`]. A [`Runner`]
//! sends boards to a pool of wardens, and turns what they observe into an [`Outcome`]. All that
//! differs by system is behind `os`. The machine's trouble is a [`JudgeError`], never a [`Verdict`].

mod build;
mod command_line;
mod compile;
mod crash;
mod error;
mod folder;
mod languages;
mod os;
mod outcome;
mod pool;
mod program;
mod protocol;
mod runner;
mod shortage;
mod source;
mod submission;
mod syntax;
mod toolchain;
mod warden;
mod warden_client;
mod warm;
mod workspace;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use build::Variant;
pub(crate) use compile::Built;
pub(crate) use error::JudgeError;
pub(crate) use folder::{Folder, remove_tree};
pub(crate) use languages::{Language, Notebook};
pub(crate) use os::listen_for_endings;
pub(crate) use outcome::{Outcome, Verdict, tokens, without_label};
pub(crate) use program::{LocalIo, OfferedFile, Program, SAMPLES};
pub(crate) use protocol::{Ending, Limits, Observation, Shortage};
pub(crate) use runner::Runner;
pub(crate) use source::{MOST_SOURCE_BYTES, read_text};
pub(crate) use submission::Submission;
pub(crate) use syntax::{Syntax, nodes};
pub(crate) use warden::serve;
pub(crate) use warden_client::{WARDEN_COMMAND, dismiss_wardens};
use workspace::Workspace;

pub(crate) const MEGABYTE: u64 = 1 << 20;

/// What the user asks of the judge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub cpu: Duration,
    /// Absent for the real judge's allowance for each language.
    pub memory_mb: Option<u64>,
    pub confined: bool,
    /// Whether `LOCAL` counts as `AC`.
    pub allows_local_io: bool,
}

pub(crate) struct Judge {
    settings: Settings,
    workspace: Arc<Workspace>,
}

impl Judge {
    pub fn new(settings: Settings) -> Result<Self, JudgeError> {
        os::lift_limits();
        Ok(Self { settings, workspace: Arc::new(Workspace::new(settings.confined)?) })
    }

    /// Whether this machine can keep a submission from other files and programs.
    pub fn can_confine() -> bool {
        os::confinement_gaps().is_none()
    }

    /// The folder to remove if the process is interrupted.
    pub fn folder(&self) -> &Path {
        self.workspace.path()
    }

    /// The limits for a program in this language, or for a command.
    pub fn limits(&self, language: Option<&Language>) -> Limits {
        // The C library gives every thread this much address space, so it cannot be boundless.
        const MOST_STACK_MB: u64 = 2048;
        let recipe = language.map_or(&languages::NATIVE, Language::recipe);
        let memory_mb = self.settings.memory_mb.unwrap_or(recipe.memory_mb);
        let stack_mb = memory_mb.min(MOST_STACK_MB);
        Limits { cpu: self.settings.cpu, memory_mb, stack_mb, disk_mb: 16 }
    }

    /// Each promise that this machine cannot keep for these submissions, as a note to the user.
    pub fn caveats(&self, submissions: &[Submission]) -> Vec<String> {
        let languages = || submissions.iter().map(Submission::language);
        let stack_mb = languages().map(|language| self.limits(language).stack_mb).max();
        let mut notes = os::limit_gaps(stack_mb.unwrap_or(0) * MEGABYTE);
        if self.settings.confined
            && languages().any(|language| language.is_some())
            && let Some(gaps) = os::confinement_gaps()
        {
            notes.insert(0, format!("confinement is incomplete: {gaps}"));
        }
        notes
    }
}
