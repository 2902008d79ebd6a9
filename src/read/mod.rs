//! Bytes to boards.
//!
//! One rule holds in every layout. Whatever could be a board or an answer is used, or is an error
//! that names it. Only what cannot be one is skipped, and skipped lines are counted.
//!
//! A layout's rules are written once, in its [`Grammar`](grammar::Grammar): `text`, `csv` or `json`.
//! The `parser` walks a file with the grammar that `detect` picks. Where many records are spelt
//! alike, it reads them through a `stencil` instead, which is faster and changes nothing.

#[cfg(test)]
mod agreement;
mod alignment;
mod answers;
mod block;
mod chunks;
mod columns;
mod csv;
mod detect;
mod error;
mod fields;
mod grammar;
mod json;
mod json_record;
mod json_scan;
mod json_values;
mod line;
mod names;
mod notes;
mod numbers;
mod options;
mod parser;
mod reader;
mod records;
mod stencil;
#[cfg(test)]
mod tests;
mod text;
mod text_sample;

pub(crate) use answers::read_answers;
pub(crate) use chunks::{CHUNK_BYTES, Chunk, ChunkReader};
pub(crate) use error::Problem;
pub use error::ReadError;
pub(crate) use fields::Splitter;
pub(crate) use names::{Named, tidy};
pub use options::Layout;
pub(crate) use options::{HashRows, ReadOptions, Wanted};
pub(crate) use parser::Parser;
pub use reader::{Boards, Record, read_boards};
pub(crate) use records::{Entry, Id, KeptLayout, KeptRow, Records, RowKind, Skipped};
pub(crate) use stencil::{Run, Stencil};

/// The longest line or record. It bounds memory on input that is not what it should be.
const LONGEST_RECORD_BYTES: usize = 1 << 20;
