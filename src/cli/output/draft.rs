//! An output is written as a draft, which takes the place of its target when the run is done.
//!
//! Renaming does that in one step, but makes the target another file. Where that would show (it
//! has other names or another owner, or is a mount point), the draft is copied into it instead.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::cli::interrupt;

const PREFIX: &str = ".teenshark-";

pub(super) struct Draft {
    file: NamedTempFile,
    pub target: PathBuf,
    /// The target, open for writing, if it exists.
    old: Option<File>,
    may_rename: bool,
}

/// The file to write, and its draft. A device or a pipe has none, and is written directly.
pub(super) fn create(path: &Path) -> io::Result<(File, Option<Draft>)> {
    // This also refuses a file with write protection, which renaming would get round.
    let old = match File::options().write(true).open(path) {
        Ok(old) if old.metadata().is_ok_and(|metadata| metadata.is_file()) => Some(old),
        Ok(device) => return Ok((device, None)),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = behind_links(path)?;
    let (file, may_rename) = match (in_folder(target.parent().unwrap_or(&target)), &old) {
        (Ok(file), None) => (file, true),
        (Ok(file), Some(old)) => {
            file.as_file().set_permissions(old.metadata()?.permissions())?;
            let may_rename = can_pass_for(file.as_file(), old)?;
            (file, may_rename)
        }
        // A file can be writable in a folder that is not.
        (Err(error), Some(_)) if is_forbidden(&error) => {
            let elsewhere = || NamedTempFile::with_prefix(PREFIX);
            (interrupt::guarded(elsewhere, NamedTempFile::path)?, false)
        }
        (Err(error), _) => return Err(error),
    };
    Ok((file.as_file().try_clone()?, Some(Draft { file, target, old, may_rename })))
}

/// An empty draft, with the permissions that the user's mask gives any new file.
pub(super) fn in_folder(folder: &Path) -> io::Result<NamedTempFile> {
    let create = || Builder::new().prefix(PREFIX).make_in(folder, |name| File::create_new(name));
    interrupt::guarded(create, NamedTempFile::path)
}

impl Draft {
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Whether the target has bytes, and not just the draft's own.
    pub fn would_lose_bytes(&self) -> bool {
        let old_len = self.target.metadata().map_or(0, |old| old.len());
        let is_same = || -> io::Result<bool> {
            let (mut old, mut new) = (File::open(&self.target)?, self.file.reopen()?);
            let (mut old_bytes, mut new_bytes) = (vec![0; 64 << 10], vec![0; 64 << 10]);
            let mut is_same = new.metadata()?.len() == old_len;
            while is_same && let len @ 1.. = old.read(&mut old_bytes)? {
                new.read_exact(&mut new_bytes[..len])?;
                is_same = old_bytes[..len] == new_bytes[..len];
            }
            Ok(is_same)
        };
        old_len > 0 && !is_same().unwrap_or(false)
    }

    pub fn publish(self) -> io::Result<()> {
        let Self { mut file, target, old, may_rename } = self;
        let Some(mut old) = old else {
            return file.persist(target).map(drop).map_err(Into::into);
        };
        if may_rename {
            // Only trying shows whether the target is a mount point.
            match file.persist(target) {
                Ok(_) => return Ok(()),
                Err(refused) => file = refused.file,
            }
        }
        let new = file.as_file_mut();
        let [old_len, new_len] = [old.metadata()?.len(), new.metadata()?.len()];
        // Only what lies beyond the old end needs room on the disk. So that goes first, while a
        // failure can still be taken back.
        let grown = copy_part(new, &mut old, old_len..new_len).and_then(|()| old.sync_data());
        if grown.is_err() {
            return old.set_len(old_len).and(grown);
        }
        let copied = copy_part(new, &mut old, 0..old_len).and_then(|()| old.set_len(new_len));
        copied.map_err(|error| {
            file.disable_cleanup(true);
            io::Error::other(format!("{error}; the whole output is in {}", file.path().display()))
        })
    }
}

fn copy_part(from: &mut File, to: &mut File, part: Range<u64>) -> io::Result<()> {
    from.seek(SeekFrom::Start(part.start))?;
    to.seek(SeekFrom::Start(part.start))?;
    io::copy(&mut from.take(part.end.saturating_sub(part.start)), to).map(drop)
}

fn is_forbidden(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
}

/// Where a path leads, even if nothing is there yet. Opening it has already ruled out a loop.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    while let Ok(next) = path.read_link() {
        path.pop();
        path.push(next);
    }
    Ok(path)
}

#[cfg(unix)]
fn can_pass_for(new: &File, old: &File) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let new = new.metadata()?;
    let old = old.metadata()?;
    Ok(old.nlink() == 1 && (new.uid(), new.gid()) == (old.uid(), old.gid()))
}

/// A file's owner and its list of rights are not carried to another, so none can pass for it.
#[cfg(windows)]
fn can_pass_for(_new: &File, _old: &File) -> io::Result<bool> {
    Ok(false)
}
