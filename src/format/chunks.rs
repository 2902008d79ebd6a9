//! Cuts a stream of bytes into chunks of whole lines.

use std::io::{self, Read};

use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{LONGEST_RECORD, Problem};

/// Large enough to hide the cost of handing a chunk on, small enough to stay in a core's cache.
const CHUNK_BYTES: usize = 768 << 10;

/// What follows a chunk.
#[derive(Debug, Default)]
pub(super) enum Next {
    #[default]
    More,
    End,
    Failure(Problem),
}

/// A buffer, reused from chunk to chunk.
#[derive(Debug, Default)]
pub(crate) struct Chunk {
    buffer: Vec<u8>,
    len: usize,
    pub(super) next: Next,
}

impl Chunk {
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    pub fn is_last(&self) -> bool {
        !matches!(self.next, Next::More)
    }

    /// Stands for an input that could not be opened.
    pub fn fail(&mut self, error: io::Error) {
        (self.len, self.next) = (0, Next::Failure(error.into()));
    }
}

pub(crate) struct Chunks<R> {
    reader: DecodeReaderBytes<R, Vec<u8>>,
    /// The start of a line that the last chunk did not finish.
    carried: Vec<u8>,
    /// Whether a read may wait for a person. If so, lines are handed on as soon as they come.
    live: bool,
    size: usize,
}

impl<R: Read> Chunks<R> {
    pub fn new(reader: R, encoding: Option<&'static Encoding>, live: bool) -> Self {
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(reader);
        Self { reader, carried: Vec::new(), live, size: CHUNK_BYTES }
    }

    /// Scales chunks down for a large pool, so that memory does not grow with it.
    pub fn shared_by(self, threads: usize) -> Self {
        Self { size: ((6 << 20) / threads).clamp(32 << 10, CHUNK_BYTES), ..self }
    }

    /// Reads the next chunk. Not to be called after the last.
    pub fn read_into(&mut self, chunk: &mut Chunk) {
        if chunk.buffer.is_empty() {
            // Zeroed pages cost nothing until they are touched. Two bytes are for the line's end.
            chunk.buffer = vec![0; LONGEST_RECORD + 2];
        }
        let buffer = &mut chunk.buffer[..];
        let mut filled = self.carried.len();
        buffer[..filled].copy_from_slice(&self.carried);
        let mut whole = 0;
        chunk.next = loop {
            if whole > 0 && (self.live || filled >= self.size) {
                break Next::More;
            }
            if filled == buffer.len() {
                break Next::Failure(Problem::LongLine);
            }
            let limit =
                if filled < self.size { self.size } else { buffer.len().min(filled + 4096) };
            match self.reader.read(&mut buffer[filled..limit]) {
                Ok(0) => {
                    whole = filled;
                    break Next::End;
                }
                Ok(count) => {
                    let from = filled.saturating_sub(1);
                    filled += count;
                    whole = last_line_end(&buffer[from..filled]).map_or(whole, |end| from + end);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => break Next::Failure(error.into()),
            }
        };
        chunk.len = whole;
        self.carried.clear();
        self.carried.extend_from_slice(&buffer[whole..filled]);
    }
}

/// Just past the last line end. A final CR does not count: its LF may still be on the way.
fn last_line_end(bytes: &[u8]) -> Option<usize> {
    let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    memchr::memrchr2(b'\n', b'\r', bytes).map(|at| at + 1)
}

/// The line that starts at `start`, without its LF, CRLF or CR, and where the next one starts.
#[inline]
pub(super) fn line_at(text: &[u8], start: usize) -> (&[u8], usize) {
    let rest = &text[start..];
    match memchr::memchr2(b'\n', b'\r', rest) {
        Some(len) => {
            (&rest[..len], start + len + 1 + usize::from(rest[len..].starts_with(b"\r\n")))
        }
        None => (rest, text.len()),
    }
}
