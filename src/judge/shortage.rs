//! How a machine's shortages show in a compiler's or a program's failure.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::os;
use super::protocol::{Response, Shortage};

impl Shortage {
    /// The shortage behind an error of our own.
    pub fn behind(error: &io::Error) -> Option<Self> {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Some(Self::Disk),
            ErrorKind::WouldBlock => Some(Self::Processes),
            ErrorKind::FileTooLarge => Some(Self::FileSize),
            ErrorKind::OutOfMemory => Some(Self::Memory),
            _ => os::is_out_of_files(error).then_some(Self::OpenFiles),
        }
    }

    /// The shortage that a failed process complains of. A program can print anything, so it is
    /// believed only if the machine does have less to give than the process was promised.
    pub(super) fn reported(said: &str, folder: &Path, disk_bytes: u64) -> Option<Self> {
        let said = said.to_lowercase();
        let all = [Self::Disk, Self::Processes, Self::OpenFiles, Self::FileSize, Self::Memory];
        all.into_iter().find(|&shortage| {
            shortage.signs().iter().any(|sign| said.contains(sign))
                && os::is_short_of(shortage, folder, disk_bytes)
        })
    }

    fn signs(self) -> &'static [&'static str] {
        match self {
            // A linker that maps its output dies of a bus error on a full disk.
            Self::Disk => {
                &["no space left", "not enough space", "quota exceeded", "bus error", "sigbus"]
            }
            Self::Processes => &[
                "temporarily unavailable",
                "eagain",
                "cannot fork",
                "thread_create",
                "native thread",
                "new thread",
                "new os thread",
            ],
            Self::OpenFiles => &["too many open files", "emfile", "error 24"],
            Self::FileSize => &["sigxfsz", "file size limit", "file too large"],
            Self::Memory => &["memory", "bad_alloc", "could not reserve", "failed to map"],
        }
    }
}

impl From<io::Error> for Response {
    fn from(error: io::Error) -> Self {
        Shortage::behind(&error).map_or_else(|| Self::Failed(error.to_string()), Self::Shortage)
    }
}
