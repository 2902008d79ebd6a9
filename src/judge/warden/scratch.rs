//! The folder that a program runs in. It is reused, because making one costs as much as a run.

use std::fs::{self, DirEntry, File, Permissions};
use std::io;
use std::os::unix::fs::{DirEntryExt, FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::judge::protocol::INPUT_FILE;

const MOST_FILES: usize = 4096;

pub(super) struct Scratch {
    folder: PathBuf,
    /// Written through its handle, never by name: the program may have put a link in its place.
    input: Option<(File, u64)>,
}

impl Scratch {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, input: None }
    }

    pub fn offer(&mut self, text: Option<&str>) -> io::Result<()> {
        let path = self.folder.join(INPUT_FILE);
        let Some(text) = text else {
            return self.input.take().map_or(Ok(()), |_| fs::remove_file(path));
        };
        let (file, _) = match &self.input {
            Some(input) => input,
            None => {
                let file = File::create_new(path)?;
                let inode = file.metadata()?.ino();
                self.input.insert((file, inode))
            }
        };
        file.write_all_at(text.as_bytes(), 0)?;
        file.set_len(text.len() as u64)
    }

    /// What the program has left in the folder.
    pub fn leftovers(&mut self) -> io::Result<Vec<DirEntry>> {
        unlock(&self.folder)?;
        let mut entries: Vec<DirEntry> = fs::read_dir(&self.folder)?.collect::<Result<_, _>>()?;
        let count = entries.len();
        if let Some((_, inode)) = self.input {
            entries.retain(|entry| entry.ino() != inode || entry.file_name() != INPUT_FILE);
        }
        self.input.take_if(|_| entries.len() == count);
        Ok(entries)
    }
}

/// Removes a leftover however it is locked or nested, by lifting each level up beside it.
pub(super) fn remove(leftover: &DirEntry) -> io::Result<()> {
    let path = leftover.path();
    if !leftover.file_type()?.is_dir() {
        return fs::remove_file(path);
    }
    let top = path.with_file_name("");
    let mut pending = vec![path];
    while let Some(folder) = pending.pop() {
        unlock(&folder)?;
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                let lifted = tempfile::tempdir_in(&top)?.keep();
                unlock(&entry.path())?;
                fs::rename(entry.path(), &lifted)?;
                pending.push(lifted);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        fs::remove_dir(folder)?;
    }
    Ok(())
}

fn unlock(folder: &Path) -> io::Result<()> {
    match fs::metadata(folder) {
        Ok(metadata) if metadata.mode() & 0o700 == 0o700 => Ok(()),
        Ok(_) => fs::set_permissions(folder, Permissions::from_mode(0o700)),
        Err(error) => Err(error),
    }
}

/// Whether a folder holds more than `bytes`, or a great many files.
pub(super) fn is_overfull(folder: &Path, bytes: u64) -> bool {
    let mut total = 0;
    WalkDir::new(folder).into_iter().enumerate().any(|(count, entry)| {
        total += entry.and_then(|entry| entry.metadata()).map_or(0, |it| it.blocks() * 512);
        total > bytes || count > MOST_FILES
    })
}
