//! Bytes as a disk holds them: a file that must not change while it is read, gzip, and a zip's
//! members.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::Range;
use std::sync::Arc;

use flate2::CrcReader;
use flate2::bufread::{DeflateDecoder, GzDecoder};

/// The first byte of gzip, with which no text starts.
pub(super) const GZIP_START: u8 = 0x1f;

/// A regular file, which any number of threads may read at once.
#[derive(Debug)]
pub(crate) struct StoredFile {
    pub(super) file: File,
    /// As it was when it was opened.
    pub(super) opened: Metadata,
}

impl StoredFile {
    /// Fails if the file has been written to, since its parts would be those of two files.
    pub fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let changed = || io::Error::other("it changed while it was being read: run this again");
        let mut filled = 0;
        while filled < buffer.len() {
            let (rest, at) = (&mut buffer[filled..], offset + filled as u64);
            #[cfg(unix)]
            let read = std::os::unix::fs::FileExt::read_at(&self.file, rest, at);
            #[cfg(windows)]
            let read = std::os::windows::fs::FileExt::seek_read(&self.file, rest, at);
            match read? {
                0 => return Err(changed()),
                count if count as u64 == self.opened.len() => return Ok(()),
                count => filled += count,
            }
        }
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        if stamp(&self.file.metadata()?) == stamp(&self.opened) { Ok(()) } else { Err(changed()) }
    }
}

/// Reads these bytes of a file.
#[derive(Clone, Debug)]
pub(super) struct Span(pub Arc<StoredFile>, pub Range<u64>);

impl Read for Span {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(file, unread) = self;
        let len = unread.end.saturating_sub(unread.start).min(buffer.len() as u64);
        if len > 0 {
            file.read_exact_at(&mut buffer[..len as usize], unread.start)?;
            unread.start += len;
        }
        Ok(len as usize)
    }
}

/// Unpacks one gzip stream after another. Zeros may follow each, as `dd` and tapes leave them.
pub(super) struct Gunzip(pub GzDecoder<Box<dyn BufRead + Send>>);

impl Read for Gunzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let packed = self.0.get_mut();
            match packed.fill_buf()?.first() {
                None => return Ok(0),
                Some(0) => packed.consume(1),
                Some(_) => self.0 = GzDecoder::new(std::mem::replace(packed, Box::new(&[][..]))),
            }
        }
    }
}

/// The `zip` crate's reader borrows its archive, so threads read members from these facts instead.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub packed: Span,
    pub is_deflated: bool,
    pub size: u64,
    pub checksum: u32,
}

impl Member {
    pub fn open(&self) -> io::Result<impl Read + Send + use<>> {
        /// A member up to this size gives no byte before its checksum is known to be right.
        const VERIFIED_FIRST_BYTES: u64 = 1 << 20;
        let mut bytes: Box<dyn Read + Send> = Box::new(self.packed.clone());
        if self.is_deflated {
            bytes = Box::new(DeflateDecoder::new(BufReader::new(bytes)));
        }
        let mut rest = Verified(CrcReader::new(bytes.take(self.size)), self.checksum);
        let mut start = Vec::new();
        rest.by_ref().take(VERIFIED_FIRST_BYTES).read_to_end(&mut start)?;
        Ok(Cursor::new(start).chain(rest))
    }
}

/// Compares a member's checksum when its end is read.
struct Verified<R>(CrcReader<R>, u32);

impl<R: Read> Read for Verified<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() && self.0.crc().sum() != self.1 => {
                Err(io::Error::other("its checksum is wrong: make the zip again"))
            }
            count => Ok(count),
        }
    }
}
