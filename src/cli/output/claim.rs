//! One run's hold on a folder of tests: a lock on the file [`UNFINISHED`]. The system drops the lock
//! of a run that is killed but leaves the file, which tells `grade` that the set may not be whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use same_file::Handle;

use crate::cli::interrupt;
use crate::files::UNFINISHED;

/// The folder, inside the claimed one, for the run's drafts.
pub(super) const DRAFTS: &str = ".teenshark-drafts";

pub(super) struct Claim {
    folder: PathBuf,
    lock: Handle,
    /// Then the file stays, until some run has written a whole set.
    pub is_set_broken: bool,
}

impl Claim {
    pub fn of(folder: &Path) -> anyhow::Result<Self> {
        let cannot_write = || format!("{}: cannot write", folder.display());
        let path = folder.join(UNFINISHED);
        fs::create_dir_all(folder).with_context(cannot_write)?;
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let lock = file.and_then(Handle::from_file).with_context(cannot_write)?;
        // A run that has just finished removes the file, perhaps after we have opened it.
        if matches!(lock.as_file().try_lock(), Err(TryLockError::WouldBlock))
            || !Handle::from_path(&path).is_ok_and(|named| named == lock)
        {
            bail!("{}: another run is writing tests there: write elsewhere", folder.display());
        }
        // Only a run that holds the lock writes in the file, so text in it is a killed run's.
        let is_set_broken = lock.as_file().metadata()?.len() > 0;
        let mut claim = Self { folder: folder.into(), lock, is_set_broken };
        let drafts = folder.join(DRAFTS);
        if drafts.exists() {
            fs::remove_dir_all(&drafts).with_context(cannot_write)?;
        }
        interrupt::guarded(|| io::Result::Ok(drafts), PathBuf::as_path)?;
        if !is_set_broken {
            interrupt::guarded(|| io::Result::Ok(path), PathBuf::as_path)?;
        }
        let notice = b"teenshark has not finished writing these tests.\n";
        claim.lock.as_file_mut().write_all(notice).with_context(cannot_write)?;
        Ok(claim)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        fs::remove_dir_all(self.folder.join(DRAFTS)).ok();
        if !self.is_set_broken {
            fs::remove_file(self.folder.join(UNFINISHED)).ok();
        }
    }
}
