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

const NOTICE: &str = "teenshark has not finished writing these tests, from number ";

pub(super) struct Claim {
    folder: PathBuf,
    lock: Handle,
    /// Then the file stays, until some run has written a whole set.
    pub is_set_broken: bool,
    /// An earlier run was killed while it wrote tests that this one does not write.
    pub stays_broken: bool,
}

impl Claim {
    /// `first` is the number from which on this run replaces all the tests.
    pub fn of(folder: &Path, first: u64) -> anyhow::Result<Self> {
        let cannot_write = || format!("{}: cannot write", folder.display());
        let path = folder.join(UNFINISHED);
        fs::create_dir_all(folder).with_context(cannot_write)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut lock = file.and_then(Handle::from_file).with_context(cannot_write)?;
        // A run that has just finished removes the file, perhaps after we have opened it.
        if matches!(lock.as_file().try_lock(), Err(TryLockError::WouldBlock))
            || !Handle::from_path(&path).is_ok_and(|named| named == lock)
        {
            bail!("{}: another run is writing tests there: write elsewhere", folder.display());
        }
        // Only a run that holds the lock writes in the file, so each line in it is a killed run's.
        let notices = io::read_to_string(lock.as_file_mut()).with_context(cannot_write)?;
        let is_set_broken = !notices.is_empty();
        let mut firsts = notices.lines().filter_map(|line| line.strip_prefix(NOTICE)?.parse().ok());
        let stays_broken = firsts.any(|killed: u64| killed < first);
        let mut claim = Self { folder: folder.into(), lock, is_set_broken, stays_broken };
        let drafts = folder.join(DRAFTS);
        if drafts.exists() {
            fs::remove_dir_all(&drafts).with_context(cannot_write)?;
        }
        interrupt::guarded(|| io::Result::Ok(drafts), PathBuf::as_path)?;
        if !is_set_broken {
            interrupt::guarded(|| io::Result::Ok(path), PathBuf::as_path)?;
        }
        writeln!(claim.lock.as_file_mut(), "{NOTICE}{first}").with_context(cannot_write)?;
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
