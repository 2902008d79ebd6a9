//! What the grader and a warden say to each other, as JSON lines.
//!
//! The grader sends the [`Orders`], then any number of [`Request`]s. The warden answers each line
//! with a `Result`, and ends when its input does.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The file in which a board is also offered.
pub(crate) const INPUT_FILE: &str = "input.txt";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Orders {
    pub command: Vec<String>,
    pub folder: Folder,
    /// Set on top of the user's environment, or instead of it under confinement.
    #[serde(skip)]
    pub variables: Vec<(String, String)>,
    pub confinement: Option<Confinement>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kb: u64,
}

/// Where a program runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Folder {
    Callers,
    /// Emptied after every run.
    Scratch(PathBuf),
    /// Left as the compiler leaves it.
    Build(PathBuf),
}

impl Folder {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Callers => None,
            Self::Scratch(path) | Self::Build(path) => Some(path),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Confinement {
    /// Besides the system's own files.
    pub readable: Vec<PathBuf>,
    /// Besides the folder that it runs in.
    pub writable: Vec<PathBuf>,
    pub disk_bytes: u64,
    pub processes: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub input: String,
    pub offer_file: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Ending {
    Exited(i32),
    Signalled(i32),
    Stopped(Breach),
    /// The program took its warden down with it.
    Lost,
}

/// The limit for which a program was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Breach {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Processes,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Run {
    pub ending: Ending,
    /// The tokens of standard output with single spaces between, the middle cut out if long.
    pub output: String,
    /// A compiler's first message matters, and a crashed program's last.
    pub errors_start: String,
    pub errors_end: String,
    pub cpu: Duration,
    pub memory_kb: u64,
    /// A file that it left in its scratch folder.
    pub wrote: Option<String>,
}

impl Run {
    pub fn silent(ending: Ending) -> Self {
        let (output, errors_start, errors_end, cpu, memory_kb, wrote) = Default::default();
        Self { ending, output, errors_start, errors_end, cpu, memory_kb, wrote }
    }
}
