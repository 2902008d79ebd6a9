//! One input: a file, a member of a zip, or standard input.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use flate2::bufread::GzDecoder;
use same_file::Handle;

use super::names;
use super::stored::{GZIP_START, Gunzip, Member, Span, StoredFile};

type Opened = Box<dyn Read + Send>;

#[derive(Clone, Debug)]
pub(super) enum Origin {
    Stdin,
    File,
    Zip(Member),
    Memory(Arc<[u8]>),
    /// It cannot be opened, for this reason.
    Sealed(String),
}

/// How it came to be among the inputs. `strays` says what follows from that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Provenance {
    /// It was asked for, or is named as a test, so it must hold boards.
    Wanted,
    Found,
    /// It holds boards, but is not read for this reason.
    LeftOut(&'static str),
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub path: PathBuf,
    origin: Origin,
    size: OnceLock<Option<u64>>,
    pub(super) provenance: Provenance,
}

impl Input {
    /// A file, or standard input for `-`.
    pub fn named(path: &Path) -> Self {
        Self::new(path.to_owned(), if path == "-" { Origin::Stdin } else { Origin::File })
    }

    pub(super) fn new(path: PathBuf, origin: Origin) -> Self {
        Self { path, origin, size: OnceLock::new(), provenance: Provenance::Wanted }
    }

    pub fn name(&self) -> String {
        names::spell(self.path.as_os_str().as_encoded_bytes())
    }

    /// Its name without its folders.
    pub fn short_name(&self) -> String {
        names::spell(self.path.file_name().unwrap_or_default().as_encoded_bytes())
    }

    /// Whether it lies in a folder, and not in a zip or a pipe.
    pub fn is_on_disk(&self) -> bool {
        matches!(self.origin, Origin::File) && self.size().is_some()
    }

    pub fn is_stdin(&self) -> bool {
        matches!(self.origin, Origin::Stdin)
    }

    /// Whether reading it can wait for a person or another program.
    pub fn may_wait(&self) -> bool {
        self.size().is_none()
    }

    /// Takes in what can be read only once, so that it can be read twice.
    pub fn keep_in_memory(&mut self) -> io::Result<()> {
        if self.is_stdin() || self.may_wait() {
            let mut bytes = Vec::new();
            self.open()?.read_to_end(&mut bytes)?;
            self.origin = Origin::Memory(bytes.into());
        }
        Ok(())
    }

    /// Its length. A pipe or a terminal has none.
    pub fn size(&self) -> Option<u64> {
        let metadata = || match self.origin {
            Origin::Stdin => Handle::stdin()?.as_file().metadata(),
            _ => self.path.metadata(),
        };
        match &self.origin {
            Origin::Zip(member) => Some(member.size),
            Origin::Memory(bytes) => Some(bytes.len() as u64),
            Origin::Sealed(_) => Some(0),
            Origin::Stdin | Origin::File => *self.size.get_or_init(|| {
                metadata().ok().filter(|metadata| metadata.is_file()).map(|file| file.len())
            }),
        }
    }

    /// A regular file's unread bytes, or else a reader.
    fn open_stored(&self) -> io::Result<Result<Span, Opened>> {
        let mut file = match &self.origin {
            // Elsewhere, a copy of standard input cannot be read at an offset.
            Origin::Stdin if cfg!(unix) && !self.may_wait() => {
                Handle::stdin()?.as_file().try_clone()?
            }
            Origin::File => File::open(&self.path)?,
            Origin::Stdin => return Ok(Err(Box::new(io::stdin()))),
            Origin::Zip(member) => return Ok(Err(Box::new(member.open()?))),
            Origin::Memory(bytes) => return Ok(Err(Box::new(Cursor::new(Arc::clone(bytes))))),
            Origin::Sealed(cause) => return Err(io::Error::other(cause.clone())),
        };
        let opened = file.metadata()?;
        // Files that the system makes up as they are read claim to be empty.
        if !opened.is_file() || opened.len() == 0 {
            return Ok(Err(Box::new(file)));
        }
        let unread = if self.is_stdin() { file.stream_position()? } else { 0 }..opened.len();
        Ok(Ok(Span(Arc::new(StoredFile { file, opened }), unread)))
    }

    /// A regular file that is not packed, and where its unread bytes lie.
    pub fn open_in_place(&self) -> Option<(Arc<StoredFile>, Range<u64>)> {
        let Span(file, unread) = self.open_stored().ok()?.ok()?;
        let mut first = [0];
        file.read_exact_at(&mut first, unread.start).ok()?;
        (first != [GZIP_START]).then_some((file, unread))
    }

    pub fn open(&self) -> io::Result<Opened> {
        self.open_through(|stored| stored)
    }

    /// Opens it, with `adapt` around the bytes as stored, before any gzip is unpacked.
    pub fn open_through<R: Read + Send + 'static>(
        &self,
        adapt: impl FnOnce(Opened) -> R,
    ) -> io::Result<Opened> {
        let stored = self.open_stored()?.map_or_else(|reader| reader, |span| Box::new(span));
        let mut stored = BufReader::new(adapt(stored));
        Ok(match io::BufRead::fill_buf(&mut stored)?.first() {
            // A terminal would wait for a second end of input.
            None => Box::new(io::empty()),
            Some(&GZIP_START) => {
                // Each call of the decoder copies its window, so it is given much at a time. Twice
                // this would start 16 bytes into a page, where AMD processors copy slowly.
                let packed = BufReader::with_capacity(64 << 10, stored);
                Box::new(Gunzip(GzDecoder::new(Box::new(packed))))
            }
            Some(_) => Box::new(stored),
        })
    }
}
