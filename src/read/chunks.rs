//! An input in pieces. A chunk may end anywhere: the parser carries an unfinished record over to
//! the next one.
//!
//! ```text
//!   │ room for what is carried over │ the chunk's own bytes │ zeros, for vector loads │
//!                                   ▲ START                 ▲ end
//! ```

use std::io::{self, Read};

use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::LONGEST_RECORD_BYTES;
use super::stencil::WINDOW_BYTES;

/// Large enough to hide the cost of handing a chunk on, small enough to stay near its core.
pub(crate) const CHUNK_BYTES: usize = 512 << 10;

const PAGE_BYTES: usize = 4096;
const DECODED_AT_ONCE_BYTES: usize = 64 << 10;

/// What follows a chunk.
#[derive(Debug, Default)]
pub(super) enum Next {
    #[default]
    More,
    /// Perhaps more, but whoever sent this little may be waiting for its answer.
    Pause,
    End,
    Failure(io::Error),
}

/// A buffer, reused from chunk to chunk.
#[derive(Debug)]
pub(crate) struct Chunk {
    memory: Vec<u8>,
    /// Where the buffer starts in `memory`: on a page, since the kernel copies much faster to there.
    aligned: usize,
    pub(super) end: usize,
    pub(super) next: Next,
}

impl Default for Chunk {
    fn default() -> Self {
        // Zeroed pages cost nothing until they are touched.
        let memory = vec![0; PAGE_BYTES + Self::START + CHUNK_BYTES + WINDOW_BYTES];
        let aligned = memory.as_ptr().addr().wrapping_neg() % PAGE_BYTES;
        Self { memory, aligned, end: Self::START, next: Next::More }
    }
}

impl Chunk {
    pub(super) const START: usize = LONGEST_RECORD_BYTES;

    /// Every offset of a record or a run counts from the start of this.
    pub fn padded(&self) -> &[u8] {
        &self.memory[self.aligned..][..self.end + WINDOW_BYTES]
    }

    fn buffer(&mut self) -> &mut [u8] {
        &mut self.memory[self.aligned..]
    }

    /// Puts `carried` just before the chunk's own bytes, and says where it starts.
    pub(super) fn prepend(&mut self, carried: &[u8]) -> usize {
        let start = Self::START - carried.len();
        self.buffer()[start..Self::START].copy_from_slice(carried);
        start
    }

    pub fn is_last(&self) -> bool {
        matches!(self.next, Next::End | Next::Failure(_))
    }

    /// Stands for an input that could not be read.
    pub fn fail(&mut self, error: io::Error) {
        self.close(0, Next::Failure(error));
    }

    /// Takes the `len` bytes that `read_exact` gives.
    pub fn fill(
        &mut self,
        len: usize,
        is_last: bool,
        read_exact: impl FnOnce(&mut [u8]) -> io::Result<()>,
    ) {
        match read_exact(&mut self.buffer()[Self::START..][..len]) {
            Ok(()) => self.close(len, if is_last { Next::End } else { Next::More }),
            Err(error) => self.fail(error),
        }
    }

    fn close(&mut self, len: usize, next: Next) {
        self.end = Self::START + len;
        self.next = next;
        self.buffer()[Self::START + len..][..WINDOW_BYTES].fill(0);
    }
}

/// Text as UTF-8, from its byte-order mark's encoding or else from `encoding`.
pub(super) fn decoded<R: Read>(
    reader: R,
    encoding: Option<&'static Encoding>,
) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .bom_override(true)
        // Passing UTF-8 through would also keep its mark from overriding `encoding`.
        .utf8_passthru(encoding.is_none())
        .strip_bom(true)
        .build_with_buffer(reader, vec![0; DECODED_AT_ONCE_BYTES])
        .expect("the buffer holds a character")
}

/// An input that can only be read from start to end.
pub(crate) struct ChunkReader<R> {
    reader: DecodeReaderBytes<R, Vec<u8>>,
    /// Whether a read may wait for a person. If so, bytes are handed on as soon as they come.
    is_live: bool,
}

impl<R: Read> ChunkReader<R> {
    pub fn new(reader: R, encoding: Option<&'static Encoding>, is_live: bool) -> Self {
        Self { reader: decoded(reader, encoding), is_live }
    }

    /// Reads the next chunk, of at most `size` bytes. Not to be called after the last.
    pub fn read_into(&mut self, chunk: &mut Chunk, size: usize) {
        let buffer = &mut chunk.buffer()[Chunk::START..][..size];
        let mut filled = 0;
        let next = loop {
            match self.reader.read(&mut buffer[filled..]) {
                Ok(0) => break Next::End,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => break Next::Failure(error),
            }
            // A program that copies a file into a pipe writes at least a page at a time.
            if self.is_live && filled < PAGE_BYTES.min(size) {
                break Next::Pause;
            }
            if self.is_live || filled == size {
                break Next::More;
            }
        };
        chunk.close(filled, next);
    }
}
