//! Drains a program's output as it comes, and keeps a bounded amount.

use std::io::{self, PipeReader, PipeWriter, Read};

use rustix::fs::{OFlags, fcntl_setfl};

/// More standard output than this is `OLE`.
pub(super) const MOST_OUTPUT: usize = 4 << 20;

/// What is kept of each end of standard error.
const EXCERPT: usize = 2000;

pub(super) struct Capture {
    /// Absent once every writer has closed it.
    pub pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

impl Capture {
    pub fn new() -> io::Result<(Self, PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        fcntl_setfl(&pipe, OFlags::NONBLOCK)?;
        Ok((Self { pipe: Some(pipe), bytes: Vec::new() }, writer))
    }

    /// Takes what is waiting, but never so much that a flood keeps the caller from its other checks.
    pub fn drain(&mut self) {
        const AT_ONCE: usize = 1 << 20;
        let read =
            self.pipe.as_ref().map(|pipe| pipe.take(AT_ONCE as u64).read_to_end(&mut self.bytes));
        if matches!(read, Some(Ok(..AT_ONCE))) {
            self.pipe = None;
        }
    }

    pub fn is_flooded(&self) -> bool {
        self.bytes.len() > MOST_OUTPUT
    }

    pub fn forget_middle(&mut self) {
        if self.bytes.len() > 2 * EXCERPT {
            self.bytes.drain(EXCERPT..self.bytes.len() - EXCERPT);
        }
    }

    /// The tokens with single spaces between them. A long text keeps its start and its last token.
    pub fn tokens(&self) -> String {
        const END: usize = 60;
        let mut joined = Vec::new();
        for token in self.bytes.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()) {
            joined.extend([token, b" "].into_iter().flatten());
        }
        joined.pop();
        if joined.len() > 3 * END {
            joined.splice(END..joined.len() - END, "…".bytes());
        }
        String::from_utf8_lossy(&joined).into_owned()
    }

    pub fn first_lines(&self) -> String {
        let text = String::from_utf8_lossy(&self.bytes[..self.bytes.len().min(EXCERPT)]);
        text.trim_end().lines().take(20).collect::<Vec<&str>>().join("\n")
    }

    pub fn last_lines(&self) -> String {
        let text = String::from_utf8_lossy(&self.bytes[self.bytes.len().saturating_sub(EXCERPT)..]);
        let lines: Vec<&str> = text.trim_end().lines().collect();
        // A stack trace may push the name of its exception out of the last few lines.
        let is_frame = |line: &&str| line.trim_start().starts_with("at ");
        let frames = lines.iter().rev().take_while(|line| is_frame(line)).count();
        let kept = &lines[..lines.len() - frames.saturating_sub(3)];
        kept[kept.len().saturating_sub(10)..].join("\n")
    }
}
