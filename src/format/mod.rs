//! Bytes to boards, and results to bytes.
//!
//! Input is cut into chunks of whole lines. The vector [`Scan`] finds the regular boards in a chunk
//! without knowing what came before, so it runs on any thread. The [`Parser`] then walks the chunks
//! in order. It alone decides what the text means, and takes a scanned run of boards only where it
//! would have read the same ones line by line.

mod answers;
mod chunks;
mod columns;
mod detect;
mod error;
mod jsonl;
mod line;
mod parser;
mod reader;
mod records;
mod results;
mod row;
mod scan;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod untrusted;
mod write;

pub(crate) use answers::read_answers;
pub(crate) use chunks::{Chunk, Chunks};
pub(crate) use error::Problem;
pub use error::ReadError;
pub(crate) use parser::{Parser, ReadOptions};
pub use reader::{Boards, Record, read_boards};
pub(crate) use records::{Entry, Id, Records, Wanted};
pub(crate) use results::{ResultFormat, ResultWriter};
pub(crate) use scan::{Dialect, Scan};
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
    /// A JSON object or array a line.
    Jsonl,
}
