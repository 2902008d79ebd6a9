//! The fast path: reads the records that are spelt like one that the grammar has accepted.
//!
//! A stencil knows no layout. It is cut from a good record, with holes where the grammar says that
//! the board's numbers and the other fields stood:
//!
//! ```text
//!   sample    {"id": "b1", "board": [12, 6, 16, 3, … 5, 6]}⏎
//!   stencil   {"id": "░░", "board": [▒, ▒, ▒, ▒, … ▒, ▒]}⏎     ░ free text   ▒ a number
//! ```
//!
//! A record that differs only in the holes means what the sample meant, with its own values. Any
//! other is left to the grammar, and may become the next sample.
//!
//! Records are found one by one (`run`), which takes only a look at their `free_text`. Their
//! numbers are then read and checked for 32 records at once (`lanes`).

mod cut;
mod free_text;
mod group;
mod lanes;
mod run;

use std::ops::Range;

use fearless_simd::Level;

use super::{ReadOptions, Wanted};
use crate::board::Board;
pub(super) use free_text::Spelling;
use lanes::Pattern;
pub(super) use lanes::WINDOW_BYTES;
pub(crate) use run::Run;

/// What a field of free text holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Id,
    Answer,
    /// Nothing that is wanted.
    Nothing,
}

impl Meaning {
    /// `None` for a field that is wanted as both, which no stencil reads.
    pub fn of(is_id: bool, is_answer: bool, wanted: Wanted) -> Option<Self> {
        match (is_id && wanted.ids, is_answer && wanted.answers) {
            (true, true) => None,
            (true, false) => Some(Self::Id),
            (false, true) => Some(Self::Answer),
            (false, false) => Some(Self::Nothing),
        }
    }
}

/// A part of a record that changes from one to the next.
pub(super) enum Hole {
    /// These of the board's 32 numbers, and what stands between them.
    Numbers(Range<usize>),
    FreeText(Meaning, Spelling),
}

/// A good record and what follows it up to the next, as its grammar sees them.
pub(super) struct Sample {
    board: Board,
    /// With what follows the record.
    len: usize,
    record_len: usize,
    /// In the order of the text.
    pub holes: Vec<(Range<usize>, Hole)>,
    pub allows_leading_zeros: bool,
    pub footprint: Footprint,
}

impl Sample {
    pub fn new(board: Board, record_len: usize, len: usize) -> Self {
        let footprint = Footprint::default();
        Self { board, len, record_len, holes: Vec::new(), allows_leading_zeros: true, footprint }
    }
}

/// What is true of every record that a stencil reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Footprint {
    /// From its start to the start of the next.
    pub lines: u64,
    pub line_ends_in_record: u64,
    pub skipped_lines: u64,
    pub has_id: bool,
    /// For boards of four rows that nothing sets apart: the blank lines between two rows.
    pub unbroken_row_gap: Option<u64>,
    /// From its end to the start of the next.
    separator_bytes: u32,
}

/// Up to 32 bytes that every record has.
#[derive(Debug, Default, PartialEq, Eq)]
struct Literal {
    bytes: [u8; 32],
    len: usize,
}

/// A stretch of a record: these three things in this order, any of which may be absent.
#[derive(Debug, Default, PartialEq, Eq)]
struct StencilStep {
    free_text: Option<(Meaning, Spelling)>,
    literal: Literal,
    numbers: Option<PatternPart>,
}

/// A part of the pattern, which is all of it unless free text stands between two numbers.
#[derive(Debug, PartialEq, Eq)]
enum PatternPart {
    /// Its length if every fish had one digit, and where the fish that can have two would stand.
    Some { len: usize, fish: Vec<usize> },
    /// Its length with all the tens digits of a board.
    Last { len: usize },
}

#[derive(Debug)]
pub(crate) struct Stencil {
    steps: Vec<StencilStep>,
    pattern: Pattern,
    /// The bytes that come just before each record but the first.
    ending: Vec<u8>,
    footprint: Footprint,
    options: ReadOptions,
    level: Level,
}

impl Stencil {
    /// Whether both would read the same from any text of one file.
    fn reads_like(&self, other: &Self) -> bool {
        self.steps == other.steps
            && self.pattern == other.pattern
            && self.footprint == other.footprint
    }
}
