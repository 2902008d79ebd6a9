//! Linux, and with fewer promises any other Unix.

// The filter lists the system calls of these two processors.
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod confine;
mod family;
#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "launch_elsewhere.rs"
)]
mod launch;
mod limits;
#[cfg_attr(target_os = "macos", path = "measure_macos.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "measure_elsewhere.rs")]
mod measure;
mod process;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod seccomp;
mod signals;

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::io::Errno;

use crate::judge::protocol::Ending;
pub(in crate::judge) use launch::{confinement_gaps, nameless_bytes};
pub(in crate::judge) use limits::{is_short_of, lift_limits, limit_gaps, most_stack_bytes};
pub(in crate::judge) use process::{Launcher, Running};
pub(crate) use signals::listen_for_endings;
pub(in crate::judge) use signals::signal_name;

/// What makes the system's C library more like the judge's.
pub(in crate::judge) const C_FLAGS: &str = "";

pub(in crate::judge) fn is_out_of_files(error: &io::Error) -> bool {
    matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE))
}

/// Where a confined program looks for the system's tools.
pub(in crate::judge) fn search_path() -> Vec<PathBuf> {
    ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from).into()
}

pub(in crate::judge) fn find_tool(name: &Path) -> Option<PathBuf> {
    which::which(name).ok()
}

/// What the system adds to the environment of a tool, or of its programs, at work in a folder.
pub(in crate::judge) fn variables(_tool: &Path, _folder: &Path) -> Vec<(String, String)> {
    Vec::new()
}

/// For a system on which a program's stack is fixed when it is built. Here it is a limit.
pub(in crate::judge) fn set_stack(_executable: &Path, _bytes: u64) -> io::Result<()> {
    Ok(())
}

/// Whether a runtime that gives up ends like this.
pub(in crate::judge) fn may_be_abort(ending: Ending) -> bool {
    matches!(ending, Ending::Signalled(_))
}

pub(in crate::judge) fn size_on_disk(metadata: &Metadata) -> u64 {
    metadata.blocks() * 512
}

/// Undoes whatever keeps a folder's owner from listing and emptying it.
pub(in crate::judge) fn unlock(folder: &Path) -> io::Result<()> {
    if fs::metadata(folder)?.mode() & 0o700 == 0o700 {
        return Ok(());
    }
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}
