//! Lays a stencil over records, a few dozen at a time.
//!
//! From a record's bytes to its checked board is one long chain of dependent instructions, and the
//! processor cannot look far enough ahead to overlap two. So the chain is cut into passes over a
//! group, each short enough to overlap. What follows a board that proves illegal is thrown away.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::free_text::past_note;
use super::numbers::Codes;
use super::regular::{self, Folded};
use super::{Literal, Meaning, Spelling, Stencil, Step, Streak};
use crate::board::Board;
use crate::format::columns::answer_in;
use crate::format::kept::RowKind;
use crate::format::{ReadOptions, Records, line};

/// Boards are checked four at a time.
pub(super) const SIZE: usize = 4 * 12;

/// Lines passed over between two boards. Many bare numbers could be a board in one column.
const MOST_NOTES: usize = 8;

/// Where a record stands.
#[derive(Clone, Default)]
struct Place {
    /// Without its last line end.
    bytes: Range<usize>,
    next: usize,
    /// From the group's start to `next`.
    lines: u64,
}

pub(super) struct Group {
    places: [Place; SIZE],
    folded: [Folded; SIZE],
    /// Each board's 32 numbers.
    values: [[u8; 32]; SIZE],
    boards: [Board; SIZE],
    ids: Vec<u8>,
    id_ends: [u32; SIZE],
    stated: [Option<u32>; SIZE],
    codes: Codes,
    unescaped: Vec<u8>,
}

impl Default for Group {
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

impl Group {
    /// Reads up to `most` records from `at`, passing over what lies between them, and says how many.
    #[inline(always)]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        stencil: &Stencil,
        text: &[u8],
        (mut at, follows_board): (usize, bool),
        most: usize,
        options: ReadOptions,
    ) -> usize {
        self.ids.clear();
        let mut count = match stencil.steps[..] {
            [Step::Regular(separator)] => {
                self.plain_rows(simd, text, &mut at, most, separator, None)
            }
            [
                Step::FreeText(id @ (Meaning::Id | Meaning::Nothing), Spelling::Bare(delimiter)),
                Step::Literal(Literal { len: 1, .. }),
                Step::Regular(separator),
            ] if delimiter == separator => {
                self.plain_rows(simd, text, &mut at, most, separator, Some(id))
            }
            _ => 0,
        };
        let mut lines = count as u64;
        while count < most.min(SIZE) {
            let mut notes =
                if stencil.passes_notes && (count > 0 || follows_board) { MOST_NOTES } else { 0 };
            loop {
                let note = if notes > 0 { past_note(simd, text, at) } else { None };
                let Some(next) =
                    past_line_end(text, note.unwrap_or(at)).filter(|_| !options.wanted.rows)
                else {
                    break;
                };
                (at, lines, notes) = (next, lines + 1, notes - usize::from(note.is_some()));
            }
            let end = self.follow(simd, count, &stencil.steps, text, at, options);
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
        let fours = self.values.as_chunks().0.iter().zip(self.boards.as_chunks_mut().0);
        for (first, (values, boards)) in (0..count).step_by(4).zip(fours) {
            let legal = Board::from_lanes(simd, values, boards);
            if legal < 4 {
                return count.min(first + legal);
            }
        }
        count
    }

    /// Adds the first `count` records to `out` and to `streak`.
    #[inline]
    pub fn deliver(&self, count: usize, text: &[u8], out: &mut Records, streak: &mut Streak) {
        out.extend(&self.boards[..count], &self.ids, &self.id_ends[..count], &self.stated[..count]);
        if out.options().wanted.rows {
            self.places[..count]
                .iter()
                .for_each(|place| out.keep(RowKind::Board, &text[place.bytes.clone()]));
        }
        (streak.end, streak.lines) =
            (self.places[count - 1].next, streak.lines + self.places[count - 1].lines);
    }

    /// The stencils of the two commonest files, without the cost of following steps: a regular board
    /// on each line, perhaps behind a short `id`. It stops at anything else, and says how many.
    #[inline(always)]
    fn plain_rows<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        at: &mut usize,
        most: usize,
        separator: u8,
        id: Option<Meaning>,
    ) -> usize {
        const ID: usize = 16;
        for slot in 0..most.min(SIZE) {
            let Some(row) =
                text.get(*at - 1..).and_then(<[u8]>::first_chunk::<{ ID + regular::BYTES + 3 }>)
            else {
                return slot;
            };
            let mut start = 0;
            if id.is_some() {
                let bytes = u8x16::from_slice(simd, &row[1..][..ID]);
                // Visible ASCII, but for the signs that can start a quote, a comment or a fence.
                let is_in_id = (bytes - b'$').simd_le(b'~' - b'$')
                    & !bytes.simd_eq(separator)
                    & !bytes.simd_eq(b'`');
                start =
                    (is_in_id.to_bitmask() as usize % (1 << (ID - 1))).trailing_ones() as usize + 1;
                if row[start] != separator {
                    return slot;
                }
            }
            let end = start + regular::BYTES;
            let len = match (row[end + 1], row[end + 2]) {
                (b'\n', _) => end + 1,
                (b'\r', b'\n') => end + 2,
                _ => return slot,
            };
            let Some(window) = row[start..].first_chunk() else { return slot };
            self.folded[slot] = regular::fold_board(simd, window, separator);
            if id == Some(Meaning::Id) {
                push_word(&mut self.ids, &row[1..][..ID], start - 1);
            }
            (self.id_ends[slot], self.stated[slot]) = (self.ids.len() as u32, None);
            self.places[slot] =
                Place { bytes: *at..*at + end, next: *at + len, lines: slot as u64 + 1 };
            *at += len;
        }
        most.min(SIZE)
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
                Step::Regular(separator) => {
                    let window = text.get(at - 1..)?.first_chunk()?;
                    self.folded[slot] = regular::fold_board(simd, window, *separator);
                    at + regular::BYTES
                }
                Step::Numbers(numbers) => {
                    let (some, end) = numbers.read(simd, text, at, &mut self.codes)?;
                    values |= some;
                    end
                }
                Step::FreeText(meaning, spelling) => {
                    let field = spelling.read(simd, text, at, &mut self.unescaped)?;
                    match meaning {
                        Meaning::Id if field.is_word => {
                            push_word(&mut self.ids, text.get(at..at + 32)?, field.bytes.len());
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

/// Adds the first `len` of a few `bytes`. Copying them all and cutting back spares a call.
#[inline(always)]
fn push_word(ids: &mut Vec<u8>, bytes: &[u8], len: usize) {
    let end = ids.len() + len;
    ids.extend_from_slice(bytes);
    ids.truncate(end);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{simd_levels, with_shuffles};
    use crate::uniform_board;

    #[test]
    fn any_one_wrong_number_among_four_boards_is_found_on_every_instruction_set() {
        let good = [0, 1, 2, 3].map(|index| uniform_board(5, index).numbers().map(|n| n as u8));
        for ((name, level), place) in
            simd_levels().into_iter().flat_map(|level| (0..4 * 32).map(move |place| (level, place)))
        {
            for value in 0..=255 {
                let (mut numbers, mut boards) = (good, [uniform_board(0, 0); 4]);
                numbers.as_flattened_mut()[place] = value;
                let plain = |numbers: &[u8; 32]| Board::from_numbers(&numbers.map(u32::from)).ok();
                let expected: Vec<_> = numbers.iter().map_while(plain).collect();
                let legal = with_shuffles!(level, simd => Board::from_lanes(simd, &numbers, &mut boards),
                    else Board::from_lanes(fearless_simd::Fallback::new(), &numbers, &mut boards));
                assert_eq!(boards[..legal], expected, "{name}: {value} at {place}");
            }
        }
    }
}
