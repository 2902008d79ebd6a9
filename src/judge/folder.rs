//! Temporary folders, in which programs may have left anything.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind::InvalidFilename};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::os;

const MOST_FILES: usize = 4096;
const MOST_DEPTH: usize = 64;

/// Removed when it is dropped.
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub fn temporary() -> io::Result<Self> {
        // Runtimes name a script by its real path, and a Mac keeps this folder behind a link.
        let mut parent = dunce::canonicalize(std::env::temp_dir())?;
        // MinGW's assembler and linker cannot open a path with, say, a Korean user name in it.
        if cfg!(windows) && !parent.as_os_str().is_ascii() {
            parent = std::env::var_os("ProgramData").map_or(parent, PathBuf::from);
        }
        let mut builder = tempfile::Builder::new();
        // It will hold people's sources, which other users of the machine must not read.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(Self(builder.prefix("teenshark-").tempdir_in(parent)?.keep()))
    }

    pub fn create(path: PathBuf) -> io::Result<Self> {
        fs::create_dir(&path).map(|()| Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Takes it out of the paths in a message: it means nothing to a reader, and differs each time.
    pub fn hide_in(&self, said: &str) -> String {
        said.replace(&os::path_text(self.0.join("")), "")
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        remove_tree(&self.0).ok();
    }
}

/// Writes a file at a relative path, making the folders on the way.
pub(super) fn place(folder: &Path, name: &str, text: &str) -> io::Result<()> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    fs::write(path, text)
}

pub(super) fn entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    os::unlock(folder)?;
    fs::read_dir(folder)?.collect()
}

/// Removes a folder however its contents are locked or nested.
pub(crate) fn remove_tree(folder: &Path) -> io::Result<()> {
    empty(folder, entries(folder)?)?;
    fs::remove_dir(folder)
}

/// Removes these entries of `top`. Each nested folder is first lifted up into `top`, so that no
/// path grows too long to name.
pub(super) fn empty(top: &Path, contents: Vec<DirEntry>) -> io::Result<()> {
    let mut pending = Vec::new();
    for entry in contents {
        if entry.file_type()?.is_dir() {
            pending.push(entry.path());
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    while let Some(folder) = pending.pop() {
        for entry in entries(&folder)? {
            if entry.file_type()?.is_dir() {
                // A name is all that is needed, and on a full disk all that can be had.
                let lift = |lifted: &Path| fs::rename(entry.path(), lifted);
                os::unlock(&entry.path())?;
                let lifted = tempfile::Builder::new().disable_cleanup(true).make_in(top, lift)?;
                pending.push(lifted.path().to_owned());
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        fs::remove_dir(folder)?;
    }
    Ok(())
}

/// Whether a folder holds more than `bytes`, or is too large or too deep to be measured.
pub(super) fn is_overfull(folder: &Path, bytes: u64) -> bool {
    let mut total = 0;
    WalkDir::new(folder).into_iter().enumerate().any(|(count, entry)| {
        match entry.and_then(|entry| Ok((entry.depth(), entry.metadata()?))) {
            Ok((depth, metadata)) => {
                total += os::size_on_disk(&metadata);
                total > bytes || count > MOST_FILES || depth > MOST_DEPTH
            }
            // The path is too long. Any other error is for a file that has just been removed.
            Err(error) => error.io_error().is_some_and(|cause| cause.kind() == InvalidFilename),
        }
    })
}
