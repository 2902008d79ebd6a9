//! Cuts a stencil from a sample.

use std::ops::Range;

use fearless_simd::Level;

use super::lanes::Pattern;
use super::{Footprint, Hole, Meaning, PatternPart, Sample, Spelling, Stencil, StencilStep};
use crate::read::ReadOptions;
use crate::read::grammar::line_ends;
use crate::read::line::ascii_digit_runs;

/// Each step costs time in every record, so a very wide table is left to the grammar.
const MOST_STEPS: usize = 256;

#[derive(Clone, Copy)]
enum Piece {
    /// One of the board's 32 numbers, from 0.
    Number(usize),
    FreeText(Meaning, Spelling),
}

impl Stencil {
    /// The stencils that the sample at the start of `text` fits. One record cannot show whether
    /// the space in `6  7` pads the 7 or would be there for a 12 too, so there may be several.
    pub(in crate::read) fn cut(
        sample: &Sample,
        text: &[u8],
        options: ReadOptions,
        level: Level,
    ) -> impl Iterator<Item = Self> {
        let text = &text[..sample.len];
        let pieces = pieces(sample, text);
        let footprint = Footprint {
            lines: line_ends(text),
            line_ends_in_record: line_ends(&text[..sample.record_len]),
            separator_bytes: (sample.len - sample.record_len) as u32,
            ..sample.footprint
        };
        let pads = [None, Some(b' '), Some(b'0')];
        let pads = pads.into_iter().filter(|&pad| sample.allows_leading_zeros || pad != Some(b'0'));
        pads.filter_map(move |pad| {
            let pieces = pieces.as_ref()?;
            let (steps, pattern) = steps(pieces, text, pad)?;
            let ending = text[pieces.last()?.0.end..].to_vec();
            let is_usable = !ending.is_empty() && steps.len() <= MOST_STEPS;
            is_usable.then_some(Self { steps, pattern, ending, footprint, options, level })
        })
    }
}

/// Where each number's digits and each field stand. `None` if some number is spelt in a way that
/// would not hold for another, as 15 is in `1.5e+01`.
fn pieces(sample: &Sample, text: &[u8]) -> Option<Vec<(Range<usize>, Piece)>> {
    let numbers = sample.board.numbers();
    let mut pieces = Vec::new();
    for (place, hole) in &sample.holes {
        let mut indices = match hole {
            Hole::Numbers(indices) => indices.clone(),
            Hole::FreeText(meaning, spelling) => {
                pieces.push((place.clone(), Piece::FreeText(*meaning, *spelling)));
                continue;
            }
        };
        let hole = &text[place.clone()];
        for run in ascii_digit_runs(hole) {
            let digits = str::from_utf8(&hole[run.clone()]).ok()?.trim_start_matches('0');
            // The zeros of `7.0`, and those before a number, are the same in every record.
            if digits.is_empty() && matches!(hole[..run.start], [.., b'0'..=b'9', b'.' | b',']) {
                continue;
            }
            let index = indices.next()?;
            if digits.parse() != Ok(numbers[index]) || hole[..run.start].ends_with(b"+") {
                return None;
            }
            let end = place.start + run.end;
            pieces.push((end - digits.len()..end, Piece::Number(index)));
        }
        if !indices.is_empty() {
            return None;
        }
    }
    Some(pieces)
}

/// With `pad`, every fish takes two bytes, the first of them that one if it has one digit.
fn steps(
    pieces: &[(Range<usize>, Piece)],
    text: &[u8],
    pad: Option<u8>,
) -> Option<(Vec<StencilStep>, Pattern)> {
    let mut steps = Vec::new();
    let mut step = StencilStep::default();
    let mut pattern = Pattern::new(pad);
    let mut at = 0;
    let mut numbers_left = 32;
    // Where the pattern stood when free text last interrupted it, unless that text came just now.
    let mut part_start = None;
    let end = [(text.len()..text.len(), None)];
    let pieces = pieces.iter().map(|(place, piece)| (place.clone(), Some(*piece)));
    for (place, piece) in pieces.chain(end) {
        let mut start = place.start;
        if let (Some(pad), Some(Piece::Number(index))) = (pad, piece)
            && index % 2 == 0
        {
            start = place.end.checked_sub(2).filter(|&start| start >= at)?;
            let is_set_apart = !text[..start].last().is_some_and(u8::is_ascii_digit);
            if !is_set_apart || (place.len() == 1 && text[start] != pad) {
                return None;
            }
        }
        let between = &text[at..start];
        at = place.end;
        // A few bytes cost less in the pattern than as a step of their own.
        let starts_numbers = matches!(piece, Some(Piece::Number(_))) && between.len() <= 4;
        if part_start.is_some() || starts_numbers {
            part_start.get_or_insert(pattern.len());
            pattern.push_literal(between);
        } else {
            for bytes in between.chunks(32) {
                if step.literal.len > 0 {
                    steps.push(std::mem::take(&mut step));
                }
                step.literal.bytes[..bytes.len()].copy_from_slice(bytes);
                step.literal.len = bytes.len();
            }
        }
        if let Some(Piece::Number(index)) = piece {
            part_start.get_or_insert(pattern.len());
            pattern.push_number(index);
            numbers_left -= 1;
            continue;
        }
        if let Some(from) = part_start.take() {
            let len = pattern.len() - from;
            step.numbers = Some(match numbers_left {
                0 => PatternPart::Last { len: len + pattern.tens_digits() },
                _ => PatternPart::Some { len, fish: pattern.unpadded_fish_from(from) },
            });
        }
        if step != StencilStep::default() {
            steps.push(std::mem::take(&mut step));
        }
        if let Some(Piece::FreeText(meaning, spelling)) = piece {
            step.free_text = Some((meaning, spelling));
        }
    }
    pattern.fits_window().then_some((steps, pattern))
}
