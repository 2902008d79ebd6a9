//! All that differs by system. Both back ends have the same items, and the one for Unix says what
//! each must do.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

use std::fmt;
use std::path::Path;
use std::time::Duration;

pub(crate) use system::listen_for_endings;
pub(super) use system::{
    C_FLAGS, Launcher, Running, confinement_gaps, find_tool, is_out_of_files, is_short_of,
    lift_limits, limit_gaps, may_be_abort, most_stack_bytes, nameless_bytes, search_path,
    set_stack, signal_name, size_on_disk, unlock, variables,
};

use super::protocol::Ending;

/// What a confined program may run at once.
pub(super) const MOST_THREADS: u64 = 1024;

/// A program and all its descendants, at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub processes: usize,
    pub threads: u64,
    pub cpu: Duration,
    pub memory_kb: u64,
    /// No thread is running, or waiting for a processor or the disk.
    pub is_asleep: bool,
}

/// What a program has written so far.
#[derive(Default)]
pub(super) struct Streams {
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// Why a wait is over.
pub(super) enum Event {
    Exited,
    /// The grader has closed the warden's input, or the warden was told to end.
    Dismissed,
    /// The time is up, or there was output to take.
    StillRunning,
}

/// The system's own account of a program that has ended.
pub(super) struct Exit {
    pub ending: Ending,
    pub cpu: Duration,
    pub memory_kb: u64,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "exited with code {code}"),
            Self::Signalled(signal) => write!(f, "killed by {}", signal_name(signal)),
            Self::Stopped(breach) => {
                write!(f, "stopped at its limit ({})", format!("{breach:?}").to_lowercase())
            }
        }
    }
}

pub(super) fn path_text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into_owned()
}
