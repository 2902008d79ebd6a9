//! Bytes to boards, and results to bytes.
//!
//! Input is cut into chunks of whole lines. The rules of a layout are written once, in its grammar:
//! `text`, `table` or `json`. Two things make them fast, and neither changes what is read. A
//! `stencil` reads the records that are laid out like one that the grammar has accepted, and `seam`
//! lets every thread parse a chunk of its own.

#[cfg(test)]
mod agreement;
mod answers;
mod chunks;
mod columns;
mod detect;
mod error;
mod fields;
mod json;
mod kept;
mod line;
mod members;
mod parser;
mod reader;
mod records;
mod results;
mod seam;
mod stencil;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod untrusted;
mod write;

pub(crate) use answers::read_answers;
pub(crate) use chunks::{CHUNK_BYTES, Chunk, Chunks};
pub(crate) use error::Problem;
pub use error::ReadError;
pub(crate) use parser::{Dialect, Parser, ReadOptions, Shortcuts};
pub use reader::{Boards, Record, read_boards};
pub(crate) use records::{Entry, Id, Records, Wanted};
pub(crate) use results::{ResultFormat, ResultWriter};
pub(crate) use seam::Draft;
use stencil::Stencils;
pub(crate) use untrusted::{one_line, printable, spreadsheet_text};
pub(crate) use write::{BoardLayout, judge_input};

/// The longest line or CSV record. It bounds memory on input that is not what it should be.
const LONGEST_RECORD: usize = 1 << 20;

/// How boards are laid out in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// 32 numbers a line.
    Lines,
    /// Four rows of eight numbers a board.
    Judge,
    /// A record a board, separated by commas, semicolons or tabs, with or without a header.
    Csv,
    /// JSON objects or arrays: one a line, or in a list.
    Jsonl,
}
