//! Reads, at vector speed, the records that are laid out like one that the grammar has accepted.
//!
//! A stencil knows no layout. It is cut from a good record, with holes where the grammar says that
//! the board's numbers and the other fields stood:
//!
//! ```text
//!   sample    {"id": "b1", "board": [12, 6, 16, 3, … 5, 6]}⏎
//!   stencil   {"id": "░░", "board": ▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒}⏎     ░ free text   ▒ numbers
//! ```
//!
//! A record that differs only in the holes means what the sample meant, with its own values. Any
//! other is left to the grammar, and may become the next sample.

mod cut;
mod free_text;
mod group;
mod numbers;
mod regular;

use fearless_simd::Level;

use super::{Chunk, Records};
use crate::solver::with_shuffles;
pub(super) use cut::{Hole, Sample};
pub(super) use free_text::Spelling;
use group::Group;
use numbers::Numbers;
pub(super) use numbers::Spacing;

/// A file that mixes more forms than this has some of them read by the grammar.
const MOST_STENCILS: usize = 4;

/// Cutting a stencil costs about as much as reading a few records without one. So where no stencil
/// ever fits, only one record in this many is tried as a sample.
const RECORDS_FOR_A_CUT: u32 = 64;
const MOST_CREDIT: u32 = 8 * RECORDS_FOR_A_CUT;

/// What a field of free text holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Id,
    Answer,
    Nothing,
}

/// Up to 32 bytes that every record has.
#[derive(Default)]
struct Literal {
    bytes: [u8; 32],
    len: usize,
}

enum Step {
    Literal(Literal),
    FreeText(Meaning, Spelling),
    Numbers(Numbers),
    /// A [`regular`] board with this separator.
    Regular(u8),
}

/// The steps of a record, up to its last line end.
struct Stencil {
    steps: Vec<Step>,
    lines: u64,
    is_regular: bool,
    passes_notes: bool,
}

/// Records that stencils have read, one after another.
pub(super) struct Streak {
    pub end: usize,
    pub lines: u64,
    /// Whether each stood on one line.
    pub one_line: bool,
}

pub(crate) struct Stencils {
    /// With none, no stencil is cut, and the grammar reads everything.
    level: Option<Level>,
    list: Vec<Stencil>,
    credit: u32,
    group: Box<Group>,
    #[cfg(test)]
    pub(super) boards_read: usize,
}

impl Default for Stencils {
    fn default() -> Self {
        Self::new(Some(Level::new()))
    }
}

impl Stencils {
    pub fn new(level: Option<Level>) -> Self {
        Self {
            level,
            list: Vec::new(),
            credit: MOST_CREDIT,
            group: Box::default(),
            #[cfg(test)]
            boards_read: 0,
        }
    }

    pub(super) fn forget(&mut self) {
        (self.list, self.credit) = (Vec::new(), MOST_CREDIT);
    }

    /// Takes note that the grammar had to read a good record, and perhaps cuts a stencil from it.
    pub(super) fn learn(&mut self, chunk: &Chunk, sample: impl FnOnce() -> Option<Sample>) {
        self.credit = MOST_CREDIT.min(self.credit + 1);
        if self.level.is_some() && self.credit >= RECORDS_FOR_A_CUT {
            self.credit -= RECORDS_FOR_A_CUT;
            let Some(sample) = sample() else { return };
            for stencil in cut::stencils(chunk.padded(), &sample).unwrap_or_default() {
                self.list.insert(0, stencil);
            }
            self.list.truncate(MOST_STENCILS);
        }
    }

    /// Adds up to `most` records from `start` to `out`, and calls `before` ahead of the first.
    pub(super) fn read(
        &mut self,
        chunk: &Chunk,
        start: usize,
        most: usize,
        out: &mut Records,
        before: &mut dyn FnMut(&mut Records),
    ) -> Option<Streak> {
        let (level, text, group) = (self.level?, chunk.padded(), &mut *self.group);
        let mut streak = Streak { end: start, lines: 0, one_line: true };
        let (mut index, mut count) = (0, 0);
        while let Some(stencil) = self.list.get(index).filter(|_| count < most) {
            let options = out.options();
            let read = with_shuffles!(level, simd => group.read(simd, stencil, text, (streak.end, count > 0), most - count, options), else 0);
            if read > 0 {
                if count == 0 {
                    before(out);
                }
                group.deliver(read, text, out, &mut streak);
                (count, streak.one_line) = (count + read, stencil.lines == 1);
                // The first stencil keeps its place, since it is the newest or the fastest.
                self.list.swap(index, index.min(1));
            }
            match (read, count) {
                (0, 0) => index += 1,
                (group::SIZE, _) => index = 0,
                _ => break,
            }
        }
        #[cfg(test)]
        (self.boards_read += count);
        (count > 0).then_some(streak)
    }
}
