//! Cuts an input into chunks of whole lines: a stream in turn, or a file at any offset.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{LONGEST_RECORD, Problem};

/// Large enough to hide the cost of handing a chunk on, small enough to stay near its core.
pub(crate) const CHUNK_BYTES: usize = 512 << 10;

/// Room on either side of the lines, so that a vector can be loaded at any of their bytes.
const MARGIN: usize = 128;

/// The longest line with its CRLF.
const LONGEST_LINE: usize = LONGEST_RECORD + 2;

/// How much more is read at a time to finish a line.
const STEP: usize = 4096;

/// What follows a chunk.
#[derive(Debug, Default)]
pub(super) enum Next {
    #[default]
    More,
    End,
    Failure(Problem),
}

/// A buffer, reused from chunk to chunk.
#[derive(Debug)]
pub(crate) struct Chunk {
    buffer: Vec<u8>,
    /// Where the lines stand in the buffer. No digit comes just before them, and zeros follow.
    pub(super) lines: Range<usize>,
    pub(super) next: Next,
}

impl Default for Chunk {
    fn default() -> Self {
        // Zeroed pages cost nothing until they are touched.
        let buffer = vec![0; MARGIN + CHUNK_BYTES + LONGEST_LINE + STEP + MARGIN];
        Self { buffer, lines: MARGIN..MARGIN, next: Next::More }
    }
}

impl Chunk {
    /// The lines with their margins.
    pub(super) fn padded(&self) -> &[u8] {
        &self.buffer[..self.lines.end + MARGIN]
    }

    /// The line that starts at `start`, and where the next one starts.
    #[inline]
    pub(super) fn line_at(&self, start: usize) -> (&[u8], usize) {
        line_at(&self.buffer[..self.lines.end], start)
    }

    pub fn is_last(&self) -> bool {
        !matches!(self.next, Next::More)
    }

    /// Stands for an input that could not be read.
    pub fn fail(&mut self, error: io::Error) {
        self.close(0..0, Next::Failure(error.into()));
    }

    fn close(&mut self, lines: Range<usize>, next: Next) {
        (self.lines, self.next) = (MARGIN + lines.start..MARGIN + lines.end, next);
        self.buffer[self.lines.end..][..MARGIN].fill(0);
    }

    /// Reads the lines that start in `part` of a file whose text lies in `whole`. Both neighbours
    /// of a cut move it to the same line start, so the parts can be read in any order.
    pub fn read_part(
        &mut self,
        read_exact_at: impl Fn(&mut [u8], u64) -> io::Result<()>,
        part: Range<u64>,
        whole: Range<u64>,
    ) {
        // The byte before a part says whether a line starts with it.
        let from = part.start.saturating_sub(1).max(whole.start);
        let (cut, available) = ((part.end - from) as usize, whole.end - from);
        let (buffer, mut filled) = (&mut self.buffer[MARGIN..], 0);
        let (lines, next) = loop {
            let wanted = available.min((filled.max(cut) + STEP) as u64) as usize;
            if let Err(error) = read_exact_at(&mut buffer[filled..wanted], from + filled as u64) {
                return self.fail(error);
            }
            filled = wanted;
            let text = &buffer[..filled];
            let start = if part.start == whole.start { 0 } else { line_at(text, 0).1 };
            let next = if part.end == whole.end { Next::End } else { Next::More };
            if start >= cut {
                break (0..0, next);
            }
            let last = memchr::memrchr2(b'\n', b'\r', &text[..cut - 1]).map(|at| at + 1);
            let end = line_at(text, cut - 1).1;
            match last.unwrap_or(0).max(start) {
                last if end - last >= LONGEST_LINE => {
                    break (start..last, Next::Failure(Problem::LongLine));
                }
                _ if end < filled || filled as u64 == available || text[end - 1] == b'\n' => {
                    break (start..end, next);
                }
                _ => {}
            }
        };
        self.close(lines, next);
    }
}

pub(crate) struct Chunks<R> {
    reader: DecodeReaderBytes<R, Vec<u8>>,
    /// The start of a line that the last chunk did not finish.
    carried: Vec<u8>,
    /// Whether a read may wait for a person. If so, lines are handed on as soon as they come.
    live: bool,
}

impl<R: Read> Chunks<R> {
    pub fn new(reader: R, encoding: Option<&'static Encoding>, live: bool) -> Self {
        let reader = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            // Passing UTF-8 through would also keep its mark from overriding `encoding`.
            .utf8_passthru(encoding.is_none())
            .strip_bom(true)
            .build(reader);
        Self { reader, carried: Vec::new(), live }
    }

    /// Reads the next chunk, of about `size` bytes. Not to be called after the last.
    pub fn read_into(&mut self, chunk: &mut Chunk, size: usize) {
        let buffer = &mut chunk.buffer[MARGIN..][..LONGEST_LINE];
        let mut filled = self.carried.len();
        buffer[..filled].copy_from_slice(&self.carried);
        let mut whole = 0;
        let next = loop {
            if whole > 0 && (self.live || filled >= size) {
                break Next::More;
            }
            if filled == buffer.len() {
                break Next::Failure(Problem::LongLine);
            }
            let limit = if filled < size { size } else { buffer.len().min(filled + STEP) };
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
        self.carried.clear();
        self.carried.extend_from_slice(&buffer[whole..filled]);
        chunk.close(0..whole, next);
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
