//! One input: a file, a member of an archive, or standard input.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::read::MultiGzDecoder;
use same_file::Handle;
use walkdir::WalkDir;

use super::names::{self, Role};
use crate::read::{Boards, Problem, ReadError, ReadOptions, read_answers};

/// How much of a file is read to see whether it holds boards.
const GLANCE_BYTES: u64 = 64 << 10;

/// The fewest bytes that a board takes.
const BOARD_BYTES: u64 = 70;

#[derive(Clone, Debug)]
enum Origin {
    Stdin,
    File,
    /// A member of an archive, unpacked already.
    Memory(Arc<[u8]>),
    /// A file of a zip or a folder that cannot be opened, and why.
    Sealed(String),
    /// An entry of a folder that could not be listed, and why.
    Unreadable(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub path: PathBuf,
    origin: Origin,
    pub role: Role,
    /// Whether holding no boards is an error. It is not for a stray file in a folder.
    must_hold_boards: bool,
    /// A file that is not read as boards, and is here only so that the user hears of it.
    left_out: Option<&'static str>,
}

/// A file in a folder or an archive that gave no boards, and is no error.
#[derive(Clone, Debug)]
pub(crate) struct PassedOver {
    file: String,
    reason: String,
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}, so it was passed over", self.file, self.reason)
    }
}

impl Input {
    /// A file, or standard input for `-`.
    pub fn named(path: &Path) -> Self {
        let origin = if path == Path::new("-") { Origin::Stdin } else { Origin::File };
        Self { must_hold_boards: true, ..Self::found(path.to_owned(), origin) }
    }

    pub(super) fn unreadable(path: &Path, cause: &io::Error) -> Self {
        Self { origin: Origin::Unreadable(cause.to_string()), ..Self::named(path) }
    }

    pub(super) fn member(path: PathBuf, unpacked: io::Result<Vec<u8>>) -> Self {
        match unpacked {
            Ok(bytes) => Self::found(path, Origin::Memory(bytes.into())),
            Err(cause) => Self::found(path, Origin::Sealed(cause.to_string())),
        }
    }

    fn found(path: PathBuf, origin: Origin) -> Self {
        let role = names::role(&path);
        Self { path, origin, role, must_hold_boards: role == Role::Test, left_out: None }
    }

    /// The files in the same folder as this one, itself too.
    pub fn beside(path: &Path) -> Vec<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| folder.join(entry.file_name())).collect();
        paths.sort();
        paths.iter().filter(|path| path.is_file()).map(|path| Self::named(path)).collect()
    }

    /// Every file under a folder, in natural order. An entry that cannot be listed is an error in
    /// its place, if it is ever opened.
    pub(super) fn walk(folder: &Path, is_skipped: fn(&OsStr) -> bool) -> io::Result<Vec<Self>> {
        folder.read_dir()?;
        let entries = WalkDir::new(folder)
            .follow_links(true)
            .sort_by(|a, b| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name()))
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry.file_name()));
        let input = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) if entry.file_type().is_file() => {
                Some(Self::found(entry.into_path(), Origin::File))
            }
            // Opening a pipe could wait for ever.
            Ok(entry) => {
                let cause = "it is a pipe, a socket or a device: name it by itself".to_owned();
                Some(Self::found(entry.into_path(), Origin::Sealed(cause)))
            }
            Err(error) if error.path().and_then(Path::file_name).is_some_and(is_skipped) => None,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause =
                    error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                Some(Self::found(path, Origin::Unreadable(cause)))
            }
        };
        Ok(entries.filter_map(input).collect())
    }

    /// For a file that will not be read as boards: a stand-in that says so, if it does hold some.
    pub(super) fn left_out(self, reason: &'static str) -> Option<Self> {
        if !self.holds_boards() {
            return None;
        }
        let origin = Origin::Memory(Arc::default());
        Some(Self { origin, role: Role::Other, left_out: Some(reason), ..self })
    }

    /// Whether there is a legal board near its start.
    pub fn holds_boards(&self) -> bool {
        let has_board = |opened: Box<dyn Read + Send>| {
            Boards::new(opened.take(GLANCE_BYTES), ReadOptions::default())
                .any(|record| record.is_ok())
        };
        self.size().is_some_and(|size| size >= BOARD_BYTES) && self.open().is_ok_and(has_board)
    }

    /// Whether a file that holds no boards could state answers instead.
    pub fn could_be_answers(&self) -> bool {
        match read_answers(self.open().map(|file| file.take(GLANCE_BYTES)), None) {
            _ if self.left_out.is_some() => false,
            Ok(numbers) => self.role == Role::Answer || !numbers.is_empty(),
            // A compiler's `a.out` is named as an answer too.
            Err(error) => self.role == Role::Answer && !matches!(error.problem(), Problem::Binary),
        }
    }

    /// Why an error at the start of this input is none, if it was only found among others.
    pub fn excuse(&self, error: &ReadError) -> Option<PassedOver> {
        let reason = match (self.left_out, error.problem()) {
            (Some(reason), _) => {
                format!("it holds boards, but {reason} (name it to have it read)")
            }
            _ if self.must_hold_boards => return None,
            (_, Problem::NoBoards) => "no boards in it and no test that it answers".to_owned(),
            (_, Problem::Binary | Problem::LongLine) if !names::may_pack_boards(&self.path) => {
                "it is not lines of text".to_owned()
            }
            _ => return None,
        };
        Some(PassedOver { file: self.name(), reason })
    }

    pub fn name(&self) -> String {
        names::display(&self.path)
    }

    /// Its name without its folders.
    pub fn short_name(&self) -> String {
        names::display(Path::new(self.path.file_name().unwrap_or_default()))
    }

    pub fn cause_if_unlisted(&self) -> Option<&str> {
        match &self.origin {
            Origin::Unreadable(cause) => Some(cause),
            _ => None,
        }
    }

    /// Whether it lies in a folder, and not in a zip or a pipe.
    pub fn is_on_disk(&self) -> bool {
        matches!(self.origin, Origin::File) && self.path.is_file()
    }

    /// Takes in what a pipe holds, so that it can be read twice.
    pub fn keep_in_memory(&mut self) -> io::Result<()> {
        if self.size().is_none() {
            let mut bytes = Vec::new();
            self.open()?.read_to_end(&mut bytes)?;
            self.origin = Origin::Memory(bytes.into());
        }
        Ok(())
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self.origin, Origin::Stdin)
    }

    /// Whether reading it can wait for a person or another program.
    pub fn may_wait(&self) -> bool {
        self.must_hold_boards && self.size().is_none()
    }

    /// Its length as stored. A pipe or a terminal has none.
    pub fn size(&self) -> Option<u64> {
        let metadata = match &self.origin {
            Origin::Stdin => Handle::stdin().and_then(|stdin| stdin.as_file().metadata()),
            Origin::File => self.path.metadata(),
            Origin::Memory(bytes) => return Some(bytes.len() as u64),
            Origin::Sealed(_) | Origin::Unreadable(_) => return Some(0),
        };
        metadata.ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
    }

    /// A regular file that is not packed, and where its unread bytes lie.
    pub fn open_in_place(&self) -> Option<(File, Range<u64>)> {
        let mut file = match self.origin {
            // Elsewhere, reading at an offset moves the position that standard input is read from.
            Origin::Stdin if cfg!(unix) => Handle::stdin().ok()?.as_file().try_clone().ok()?,
            Origin::File if !is_gzip(&self.path) => File::open(&self.path).ok()?,
            _ => return None,
        };
        let unread = file.stream_position().ok()?..file.metadata().ok()?.len();
        Some((file, unread))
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
            Origin::Sealed(cause) | Origin::Unreadable(cause) => {
                return Err(io::Error::other(cause.clone()));
            }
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

/// Fills `buffer` from `offset`, whatever other threads are reading.
pub(crate) fn read_exact_at(file: &File, mut buffer: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !buffer.is_empty() {
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(file, buffer, offset);
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
        match read {
            Ok(0) => {
                return Err(io::Error::other("the file became shorter while it was being read"));
            }
            Ok(count) => {
                buffer = &mut buffer[count..];
                offset += count as u64;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
