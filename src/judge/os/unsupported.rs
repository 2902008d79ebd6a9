//! The back end of a system on which programs cannot be run, and the contract for the others.

use std::convert::Infallible;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Event, Exit, Streams, Usage};
use crate::judge::protocol::Orders;
use crate::judge::{JudgeError, Shortage};

pub(in crate::judge) const CAN_RUN_PROGRAMS: bool = false;

/// Lives in a warden, whose folder and environment are already the program's.
pub(in crate::judge) struct Launcher(Infallible);

impl Launcher {
    /// Takes this process out of the terminal's reach, and readies the limits and the confinement.
    pub fn new(_: &Orders) -> io::Result<Self> {
        Err(io::Error::other(JudgeError::Unsupported))
    }

    /// Starts the program with a regular file of these bytes as its standard input.
    pub fn start(&mut self, _input: &[u8]) -> io::Result<Running<'_>> {
        match self.0 {}
    }
}

pub(in crate::judge) struct Running<'a>(&'a Launcher);

impl Running<'_> {
    /// Waits for the program itself, not for its pipes, and takes a bounded amount of its output.
    pub fn wait(&mut self, _most: Duration, _: &mut Streams) -> io::Result<Event> {
        match self.0.0 {}
    }

    /// `None` if the system does not show it.
    pub fn measure(&self) -> Option<Usage> {
        match self.0.0 {}
    }

    /// Ends the program and all its descendants, and takes the rest of the output.
    pub fn finish(self, _: &mut Streams) -> io::Result<Exit> {
        match self.0.0 {}
    }
}

/// What cannot be denied to a confined program, if anything.
pub(in crate::judge) fn confinement_gaps() -> Option<&'static str> {
    Some("only Linux has Landlock, so submissions can do whatever you can")
}

/// Lifts what it can of the caller's limits, for wardens to inherit.
pub(in crate::judge) fn lift_limits() {}

/// A note for each limit that cannot be held or granted.
pub(in crate::judge) fn limit_gaps(_stack_bytes: u64) -> Vec<String> {
    Vec::new()
}

/// Whether the machine has less of something than a process in this folder is promised.
pub(in crate::judge) fn is_short_of(_: Shortage, _folder: &Path, _disk_bytes: u64) -> bool {
    false
}

pub(in crate::judge) fn is_out_of_files(_: &io::Error) -> bool {
    false
}

/// Where a confined program looks for the system's tools.
pub(in crate::judge) fn search_path() -> Vec<PathBuf> {
    Vec::new()
}

pub(in crate::judge) fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}

pub(in crate::judge) fn size_on_disk(metadata: &Metadata) -> u64 {
    metadata.len()
}

/// Undoes whatever keeps a folder's owner from listing and emptying it.
pub(in crate::judge) fn unlock(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// The signals that ask the grader to end, and after which it should clean up.
pub(crate) fn ending_signals() -> Vec<i32> {
    vec![signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM]
}
