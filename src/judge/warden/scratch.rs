//! The folder that a program runs in. It is reused, because making one costs as much as a run.

use std::fs::{self, File, Permissions};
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

    /// Removes all that the program left, and returns the name of one such thing.
    pub fn sweep(&mut self) -> io::Result<Option<String>> {
        let (mut left, mut input_is_ours) = (None, false);
        unlock(&self.folder)?;
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let is_input =
                |(_, inode): &(File, u64)| entry.ino() == *inode && entry.file_name() == INPUT_FILE;
            if self.input.as_ref().is_some_and(is_input) {
                input_is_ours = true;
                continue;
            }
            if entry.file_type()?.is_dir() {
                remove_folder(&entry.path(), &self.folder)?;
            } else {
                fs::remove_file(entry.path())?;
            }
            left = Some(entry.file_name().to_string_lossy().into_owned());
        }
        self.input.take_if(|_| !input_is_ours);
        Ok(left)
    }
}

fn unlock(folder: &Path) -> io::Result<()> {
    match fs::metadata(folder) {
        Ok(metadata) if metadata.mode() & 0o700 == 0o700 => Ok(()),
        Ok(_) => fs::set_permissions(folder, Permissions::from_mode(0o700)),
        Err(error) => Err(error),
    }
}

/// Removes a folder however it is locked or nested, by lifting each level up into `top`.
fn remove_folder(folder: &Path, top: &Path) -> io::Result<()> {
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        unlock(&folder)?;
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                let lifted = tempfile::tempdir_in(top)?.keep();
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

/// Whether a folder holds more than `bytes`, or a great many files.
pub(super) fn is_overfull(folder: &Path, bytes: u64) -> bool {
    let mut total = 0;
    WalkDir::new(folder).into_iter().enumerate().any(|(count, entry)| {
        total += entry.and_then(|entry| entry.metadata()).map_or(0, |it| it.blocks() * 512);
        total > bytes || count > MOST_FILES
    })
}
