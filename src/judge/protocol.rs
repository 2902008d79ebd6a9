//! What the grader and a warden say to each other.
//!
//! The grader sends the [`Orders`], then any number of [`Request`]s, as JSON lines. The warden
//! answers each with a [`Response`] line, and ends when its input does.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What a program may use for one board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub cpu: Duration,
    pub memory_mb: u64,
    pub stack_mb: u64,
    /// All its files together, when it is confined. Its input is one of them.
    pub disk_mb: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Orders {
    pub command: Vec<String>,
    pub folder: WorkingFolder,
    /// The whole environment. A command that runs in the caller's folder has the caller's.
    #[serde(skip)]
    pub variables: Vec<(String, String)>,
    pub confinement: Option<Confinement>,
    pub cpu: Duration,
    /// Time spent running or asleep. Time spent waiting for a processor does not count.
    pub wall: Duration,
    pub memory_kb: u64,
    pub stack_bytes: u64,
}

/// Where a program runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum WorkingFolder {
    Callers,
    /// Emptied after every run, and reused, because making a folder costs as much as a run.
    Scratch(PathBuf),
    /// Left as the compiler leaves it.
    Build(PathBuf),
}

impl WorkingFolder {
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

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Request {
    pub input: String,
    /// The name and the text of each file to put in the scratch folder first.
    pub files: Vec<(String, String)>,
    /// A file to bring back from the scratch folder.
    pub keep: Option<String>,
    /// The command is a warm driver, which stays alive for this request and all later ones.
    pub warm: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exited(i32),
    Signalled(i32),
    Stopped(Breach),
}

/// The limit for which a program was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Breach {
    Cpu,
    /// It was seen to be asleep for much of its time.
    Sleep,
    /// Its time passed on a system that does not show what it was doing.
    Clock,
    Memory,
    Output,
    Disk,
    Processes,
}

/// All that was seen of one run, before any verdict. What is not UTF-8 has replacement characters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Observation {
    pub ending: Ending,
    pub cpu: Duration,
    /// From its start to its end, on the clock.
    pub wall: Duration,
    pub memory_kb: u64,
    /// The name of a file that it made in its scratch folder.
    pub wrote: Option<String>,
    /// Standard output. A program is stopped soon after 4 MB.
    pub output: String,
    /// Standard error: all of it, or its first and last 256 kB.
    pub errors: String,
    /// Up to 16 MB of the file that was asked for. Empty if it left none.
    pub kept: String,
}

/// What a machine can run short of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum Shortage {
    #[error("the temporary folder is full: free some space, or point {} elsewhere", if cfg!(windows) { "TMP" } else { "TMPDIR" })]
    Disk,
    #[error("too few processes are allowed: raise `ulimit -u`, or lower -j")]
    Processes,
    #[error("too few open files are allowed: raise `ulimit -n`, or lower -j")]
    OpenFiles,
    #[error("only small files are allowed: raise `ulimit -f`")]
    FileSize,
    #[error("too little memory is allowed: raise `ulimit -v` and `ulimit -d`")]
    Memory,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Response {
    /// Waiting for a request, with no run to tell of.
    Ready,
    Ran(Observation),
    Shortage(Shortage),
    /// The machine gave the program next to no time.
    Starved,
    Failed(String),
}

/// Sends a line in one write, so that the other side is woken once.
pub(super) fn send(message: &impl Serialize, pipe: &mut impl Write) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    pipe.write_all(&line)
}
