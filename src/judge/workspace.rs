//! What all builds and runs share: one temporary folder, and the machine.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::folder::Folder;

pub(super) struct Workspace {
    pub confined: bool,
    root: Folder,
    folders_made: AtomicUsize,
    machine: RwLock<()>,
}

impl Workspace {
    pub fn new(confined: bool) -> io::Result<Self> {
        let root = Folder::temporary()?;
        Ok(Self { confined, root, folders_made: AtomicUsize::new(0), machine: RwLock::new(()) })
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    pub fn new_folder(&self) -> io::Result<Folder> {
        Folder::create(self.path().join(self.folders_made.fetch_add(1, Relaxed).to_string()))
    }

    /// Held by every compiler and every ordinary run.
    pub fn share_machine(&self) -> RwLockReadGuard<'_, ()> {
        self.machine.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Held by a run that must be alone.
    pub fn take_machine(&self) -> RwLockWriteGuard<'_, ()> {
        self.machine.write().unwrap_or_else(PoisonError::into_inner)
    }
}
