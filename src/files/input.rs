//! Finds and opens inputs: files, folders and standard input.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;

use super::names::{Role, is_hidden, role};

#[derive(Clone, Debug)]
enum Origin {
    Stdin,
    File,
    /// A member of an archive, unpacked already.
    Memory(Arc<[u8]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub path: PathBuf,
    origin: Origin,
    pub role: Role,
    /// Whether holding no boards is an error. It is not for a stray file in a folder.
    pub must_hold_boards: bool,
}

impl Input {
    /// A file, or standard input for `-`.
    pub fn named(path: &Path) -> Self {
        let origin = if path == Path::new("-") { Origin::Stdin } else { Origin::File };
        Self { must_hold_boards: true, ..Self::found(path.to_owned(), origin) }
    }

    pub fn in_memory(path: PathBuf, bytes: Vec<u8>) -> Self {
        Self::found(path, Origin::Memory(bytes.into()))
    }

    fn found(path: PathBuf, origin: Origin) -> Self {
        let role = role(&path);
        Self { path, origin, role, must_hold_boards: role == Role::Test }
    }

    /// Every file under a folder that is not hidden, in natural order.
    pub fn walk(folder: &Path) -> io::Result<Vec<Self>> {
        let entries = WalkDir::new(folder)
            .follow_links(true)
            .sort_by(|a, b| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name()))
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()));
        let mut files = Vec::new();
        for entry in entries {
            match entry {
                Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
                Ok(_) => {}
                // A broken link is an error in its place, if it is ever opened.
                Err(error) => match error.path().filter(|it| it.is_symlink() && !it.exists()) {
                    Some(link) if link.file_name().is_some_and(is_hidden) => {}
                    Some(link) => files.push(link.to_owned()),
                    None => return Err(io::Error::other(error.to_string())),
                },
            }
        }
        Ok(files.into_iter().map(|path| Self::found(path, Origin::File)).collect())
    }

    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self.origin, Origin::Stdin)
    }

    /// Its length as stored. A pipe or a terminal has none.
    pub fn size(&self) -> Option<u64> {
        match &self.origin {
            Origin::Stdin => None,
            Origin::File => self.path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len()),
            Origin::Memory(bytes) => Some(bytes.len() as u64),
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        self.open_through(|stored| stored)
    }

    /// Opens it, with `adapt` around the bytes as stored, before they are unpacked.
    pub fn open_through<R: Read + Send + 'static>(
        &self,
        adapt: impl FnOnce(Box<dyn Read + Send>) -> R,
    ) -> io::Result<Box<dyn Read + Send>> {
        let stored = adapt(match &self.origin {
            Origin::Stdin => Box::new(io::stdin()),
            Origin::File => Box::new(File::open(&self.path)?),
            Origin::Memory(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
        });
        Ok(match self.origin {
            Origin::File if is_gzip(&self.path) => Box::new(MultiGzDecoder::new(stored)),
            _ => Box::new(stored),
        })
    }
}

pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}
