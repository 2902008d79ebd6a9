//! Lays a stencil over records, a few dozen at a time.
//!
//! From a record's bytes to its checked board is one long chain of dependent instructions, and the
//! processor cannot look far enough ahead to overlap two. So the chain is cut into passes over a
//! batch, each short enough to overlap. What follows a board that proves illegal is thrown away.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32};

use super::numbers::Codes;
use super::regular::{self, Folded};
use super::{Literal, Meaning, Run, Spelling, Stencil, Step};
use crate::board::Board;
use crate::format::columns::answer_in;
use crate::format::kept::RowKind;
use crate::format::{ReadOptions, Records, line};

pub(super) const SIZE: usize = 48;

/// Where a record stands.
#[derive(Clone, Default)]
struct Place {
    /// Without its last line end.
    bytes: Range<usize>,
    next: usize,
    /// From the batch's start to `next`.
    lines: u64,
}

pub(super) struct Batch {
    places: [Place; SIZE],
    folded: [Folded; SIZE],
    /// The sixteen fish, then their directions.
    values: [[u8; 32]; SIZE],
    boards: [Board; SIZE],
    ids: Vec<u8>,
    id_ends: [u32; SIZE],
    stated: [Option<u32>; SIZE],
    codes: Codes,
    unescaped: Vec<u8>,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            places: std::array::from_fn(|_| Place::default()),
            folded: [Folded::default(); SIZE],
            values: [[0; 32]; SIZE],
            boards: [Board::dealt(|_| 0, 0); SIZE],
            ids: Vec::new(),
            id_ends: [0; SIZE],
            stated: [None; SIZE],
            codes: [0; _],
            unescaped: Vec::new(),
        }
    }
}

impl Batch {
    /// Reads up to `most` records from `at`, passing over empty lines, and says how many.
    #[inline(always)]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        stencil: &Stencil,
        text: &[u8],
        mut at: usize,
        most: usize,
        options: ReadOptions,
    ) -> usize {
        let (mut count, mut lines) = (0, 0);
        self.ids.clear();
        while count < most.min(SIZE) {
            while let Some(next) = past_line_end(text, at).filter(|_| !options.wanted.rows) {
                (at, lines) = (next, lines + 1);
            }
            let end = match &stencil.steps[..] {
                [Step::Regular(separator)] => self.fold(simd, count, text, at, *separator),
                steps => self.follow(simd, count, steps, text, at, options),
            };
            let Some((end, next)) = end.and_then(|end| Some((end, past_line_end(text, end)?)))
            else {
                break;
            };
            lines += stencil.lines;
            self.places[count] = Place { bytes: at..end, next, lines };
            (at, count) = (next, count + 1);
        }
        if stencil.is_regular {
            for (values, folded) in self.values.iter_mut().zip(&self.folded[..count]) {
                *values = regular::values(simd, folded).to_array();
            }
        }
        for (good, (values, board)) in self.values[..count].iter().zip(&mut self.boards).enumerate()
        {
            let (fish, directions) = (u8x32::from_slice(simd, values) - 1).split();
            match Board::from_lanes(fish, directions) {
                Some(legal) => *board = legal,
                None => return good,
            }
        }
        count
    }

    /// Adds the first `count` records to `out` and to `run`.
    #[inline]
    pub fn deliver(&self, count: usize, text: &[u8], out: &mut Records, run: &mut Run) {
        out.extend(&self.boards[..count], &self.ids, &self.id_ends[..count], &self.stated[..count]);
        if out.options().wanted.rows {
            self.places[..count]
                .iter()
                .for_each(|place| out.keep(RowKind::Board, &text[place.bytes.clone()]));
        }
        (run.end, run.lines) =
            (self.places[count - 1].next, run.lines + self.places[count - 1].lines);
    }

    #[inline(always)]
    fn fold<S: Simd>(
        &mut self,
        simd: S,
        slot: usize,
        text: &[u8],
        at: usize,
        separator: u8,
    ) -> Option<usize> {
        self.folded[slot] =
            regular::fold_board(simd, text.get(at - 1..)?.first_chunk()?, separator);
        (self.id_ends[slot], self.stated[slot]) = (0, None);
        Some(at + regular::BYTES)
    }

    /// Fills a slot from the record at `start`, and says where that ends.
    #[inline(always)]
    fn follow<S: Simd>(
        &mut self,
        simd: S,
        slot: usize,
        steps: &[Step],
        text: &[u8],
        start: usize,
        options: ReadOptions,
    ) -> Option<usize> {
        let (mut at, mut values, mut stated) = (start, u8x32::splat(simd, 0), None);
        for step in steps {
            at = match step {
                Step::Literal(literal) => {
                    literal.is_at(simd, text, at).then_some(at + literal.len)?
                }
                Step::Regular(separator) => self.fold(simd, slot, text, at, *separator)?,
                Step::Numbers(numbers) => {
                    let (some, end) = numbers.read(simd, text, at, &mut self.codes)?;
                    values |= some;
                    end
                }
                Step::FreeText(meaning, spelling) => {
                    let field = spelling.read(simd, text, at, &mut self.unescaped)?;
                    match meaning {
                        Meaning::Id if field.is_word && field.bytes.len() <= 16 => {
                            // Copying too much and cutting back spares a call.
                            let len = self.ids.len() + field.bytes.len();
                            self.ids.extend_from_slice(text[at..].first_chunk::<16>()?);
                            self.ids.truncate(len);
                        }
                        Meaning::Id => {
                            let id = options.id_in(field.bytes)?;
                            let id =
                                if *spelling == Spelling::JsonString { id } else { line::trim(id) };
                            self.ids.extend_from_slice(id.as_bytes());
                        }
                        Meaning::Answer => {
                            stated = answer_in(str::from_utf8(field.bytes).ok()?).ok()?
                        }
                        Meaning::Nothing => {}
                    }
                    field.end
                }
            };
        }
        (self.values[slot], self.id_ends[slot], self.stated[slot]) =
            (values.to_array(), self.ids.len() as u32, stated);
        (!line::is_skipped_among_records(&text[start..at])).then_some(at)
    }
}

impl Literal {
    #[inline(always)]
    fn is_at<S: Simd>(&self, simd: S, text: &[u8], at: usize) -> bool {
        let Some(window) = text.get(at..at + 32) else {
            return false;
        };
        let same = u8x32::from_slice(simd, window).simd_eq(u8x32::from_slice(simd, &self.bytes));
        same.to_bitmask().trailing_ones() as usize >= self.len
    }
}

#[inline(always)]
fn past_line_end(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b'\n', ..] => Some(at + 1),
        [b'\r', b'\n', ..] => Some(at + 2),
        [b'\r', ..] => Some(at + 1),
        _ => None,
    }
}
