//! What the parser asks of a layout.

use super::stencil::{Run, Sample};
use super::{KeptLayout, LONGEST_RECORD_BYTES, Problem, ReadError, ReadOptions, Records};

/// The rules of one layout, and how far they have got in a file.
pub(super) trait Grammar: Send {
    /// Reads the line or the record that `ahead` starts with.
    fn read(&mut self, ahead: Ahead, out: &mut Records) -> BytesRead;

    /// How many lines it has gone on by reading this.
    fn lines_in(&self, read: &[u8]) -> u64 {
        line_ends(read)
    }

    /// Whether a record that starts here would be read by itself, whatever came before.
    fn is_between_records(&self) -> bool {
        true
    }

    /// Changes whenever a record's text may come to mean something else, as under a new header.
    fn context(&self) -> u64 {
        0
    }

    /// Where the parts stand in the good record that `ahead` starts with, if it starts with one.
    fn sample(&mut self, ahead: Ahead, options: ReadOptions) -> Option<Sample>;

    /// Takes the records of `run` as if it had read them, from `line` on. It leaves the last,
    /// which it will read next.
    fn take(&mut self, run: &Run, _line: u64, out: &mut Records) {
        out.extend(run, 0..run.boards().len() - 1);
    }

    /// The input has paused, so somebody may be waiting for an answer.
    fn pause(&mut self, _out: &mut Records) {}

    /// Gives up what it holds: the input has ended, whole or not.
    fn finish(&mut self, _is_whole: bool, _out: &mut Records) {}

    /// How its records would be written back, if they have columns.
    fn kept_layout(&self) -> Option<KeptLayout>;
}

/// How many bytes were read, or `None` if that takes more of the input. An error means that the
/// rest of the file cannot be understood.
pub(super) type BytesRead = Result<Option<usize>, ReadError>;

/// The unread text, as far as it has come, up to the longest that a record may be.
#[derive(Clone, Copy)]
pub(super) struct Ahead<'a> {
    pub text: &'a [u8],
    /// Where it starts in its chunk.
    pub offset: usize,
    /// The line that it starts on, from 1.
    pub line: u64,
    /// Whether the input ends with it.
    pub is_end: bool,
}

impl<'a> Ahead<'a> {
    /// Whether waiting would show no more, though the input goes on.
    pub fn is_at_limit(self) -> bool {
        !self.is_end && self.text.len() >= LONGEST_RECORD_BYTES
    }

    /// The text from `start` to its line's end, and where the next line starts. `None` if the end
    /// has not come.
    #[inline]
    pub fn rest_of_line(self, start: usize) -> Option<(&'a [u8], usize)> {
        let rest = &self.text[start..];
        let len = match rest {
            [b'\n' | b'\r', ..] => 0,
            _ => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
        };
        let ending = match &rest[len..] {
            // The LF of a final CR may still be on the way.
            [] | [b'\r'] if !self.is_end => return None,
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        Some((&rest[..len], start + len + ending))
    }

    /// Where the next line that is not empty starts, from the line at `start` on.
    pub fn past_empty_lines(self, mut start: usize) -> usize {
        while let Some(([], next)) = self.rest_of_line(start)
            && next > start
        {
            start = next;
        }
        start
    }

    /// The first line, and its length with its end. It must be text, and not too long.
    #[inline]
    pub fn first_line(self) -> Result<Option<(&'a [u8], usize)>, ReadError> {
        let len = memchr::memchr3(b'\n', b'\r', 0, self.text).unwrap_or(self.text.len());
        match self.rest_of_line(len) {
            _ if self.text.get(len) == Some(&0) => Err(Problem::Binary.at(self.line)),
            None if self.is_at_limit() => Err(Problem::LongLine.at(self.line)),
            line => Ok(line.map(|(_, next)| (&self.text[..len], next))),
        }
    }

    /// What is left after `len` bytes.
    pub fn after(self, len: usize) -> Self {
        let line = self.line + line_ends(&self.text[..len]);
        Self { text: &self.text[len..], offset: self.offset + len, line, ..self }
    }
}

/// How many LFs, CRLFs and CRs there are.
pub(super) fn line_ends(text: &[u8]) -> u64 {
    // Counting is slow to start, and most records have only the line end that closes them.
    let text = &text[memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())..];
    let is_alone = |&at: &usize| text.get(at + 1) != Some(&b'\n');
    let returns = memchr::memchr_iter(b'\r', text).filter(is_alone).count();
    (memchr::memchr_iter(b'\n', text).count() + returns) as u64
}
