//! Compiling and running one program under limits.
//!
//! Programs are not started by the grader but by a *warden*: a second, small copy of this binary.
//! A child's peak memory includes that of the process that forked it, forking a large process is
//! slow, and only an ancestor of its own can tell one run's orphans from another's.

mod build;
mod error;
mod java;
mod language;
mod link;
mod outcome;
mod protocol;
mod runner;
mod source;
mod toolchain;
#[cfg(unix)]
mod warden;

use std::path::{Path, PathBuf};
use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use tempfile::TempDir;

pub(crate) use build::{Built, Program, Submission};
pub(crate) use error::JudgeError;
pub(crate) use language::Language;
pub(crate) use link::{WARDEN_COMMAND, dismiss_wardens};
pub(crate) use outcome::{Outcome, Verdict};
pub(crate) use protocol::INPUT_FILE;
pub(crate) use runner::Runner;
use toolchain::Toolchains;
#[cfg(target_os = "linux")]
pub(crate) use warden::confinement_gaps;
#[cfg(unix)]
pub(crate) use warden::serve;

/// What a program may use for one board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub cpu: Duration,
    pub memory_kb: u64,
}

pub(crate) struct Judge {
    limits: Limits,
    confined: bool,
    toolchains: Toolchains,
    /// Holds every build and scratch folder.
    root: TempDir,
    folders_made: AtomicUsize,
    /// Shared by ordinary runs, and taken whole by one that must run alone.
    machine: RwLock<()>,
}

impl Judge {
    /// A judge for these submissions. It fails now, not halfway, if a compiler is missing.
    pub fn new(
        submissions: &[Submission],
        limits: Limits,
        confined: bool,
    ) -> Result<Self, JudgeError> {
        if cfg!(not(unix)) {
            return Err(JudgeError::Unsupported);
        }
        let toolchains = Toolchains::find(submissions.iter().filter_map(Submission::language))?;
        let temporary = std::path::absolute(std::env::temp_dir())?;
        let root = tempfile::Builder::new().prefix("teenshark-").tempdir_in(temporary)?;
        let (folders_made, machine) = Default::default();
        Ok(Self { limits, confined, toolchains, root, folders_made, machine })
    }

    /// The folder to remove if the process is interrupted.
    pub fn folder(&self) -> &Path {
        self.root.path()
    }

    fn new_folder(&self) -> Result<PathBuf, JudgeError> {
        let folder = self.folder().join(self.folders_made.fetch_add(1, Relaxed).to_string());
        std::fs::create_dir(&folder)?;
        Ok(folder)
    }
}

#[cfg(not(unix))]
pub(crate) fn serve() -> std::io::Result<()> {
    Err(std::io::Error::other(JudgeError::Unsupported))
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn confinement_gaps() -> Option<&'static str> {
    Some("only Linux has Landlock, so submissions can do whatever you can")
}
