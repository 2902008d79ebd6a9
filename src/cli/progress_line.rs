//! The line of the terminal that a progress bar is drawn on.
//!
//! indicatif leaves the cursor at the end of a full line. A window that is then narrowed wraps that
//! line, and only its last row is ever erased. Here the cursor waits at the line's start, and
//! everything after it is erased.

use std::io;

use console::{Term, truncate_str};
use indicatif::TermLike;

/// A shorter line is seldom wrapped at all, so none of it can be pushed out of reach.
const MOST_COLUMNS: u16 = 72;

#[derive(Debug)]
pub(super) struct ProgressLine(pub Term);

impl TermLike for ProgressLine {
    fn width(&self) -> u16 {
        self.0.size().1.min(MOST_COLUMNS)
    }

    fn clear_line(&self) -> io::Result<()> {
        if cfg!(windows) {
            return self.0.clear_to_end_of_screen();
        }
        // From the second column, since tmux keeps a copy of a screen that is erased whole.
        self.0.write_str("\r \x1b[J\r")
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        // What is only spaces is indicatif's filling.
        if text.trim().is_empty() {
            return Ok(());
        }
        self.0.write_str(&format!("{}\r", truncate_str(text, self.width().into(), "")))
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }

    // There is one line, so the cursor has nowhere to go.
    fn move_cursor_up(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_down(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_right(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_left(&self, _: usize) -> io::Result<()> {
        Ok(())
    }
}
