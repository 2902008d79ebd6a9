//! Cuts stencils from a record that the grammar has accepted.

use std::ops::Range;

use super::numbers::{Numbers, Spacing};
use super::{Literal, Meaning, Spelling, Stencil, Step};
use crate::format::chunks::line_at;

/// A part of a record that changes.
#[derive(Clone)]
pub(in crate::format) enum Hole {
    /// These of the board's 32 numbers, in order.
    Numbers(Range<usize>),
    FreeText(Meaning, Spelling),
}

/// A good record, as its grammar sees it.
pub(in crate::format) struct Sample {
    /// Where it stands in its chunk, without its last line end.
    pub bytes: Range<usize>,
    /// In the order of the text, with offsets from the record's start.
    pub holes: Vec<(Range<usize>, Hole)>,
    pub spacing: Spacing,
    /// Headings, comments and answers between such records mean nothing to the reader.
    pub passes_notes: bool,
}

/// The sample's stencil, then a faster and stricter one if its board is regular.
pub(super) fn stencils(text: &[u8], sample: &Sample) -> Option<Vec<Stencil>> {
    let (steps, mut strict) = (steps(text, sample)?, steps(text, sample)?);
    let mut is_regular = false;
    for step in &mut strict {
        if let Step::Numbers(numbers) = step
            && let Some(separator) = numbers.regular()
        {
            (*step, is_regular) = (Step::Regular(separator), true);
        }
    }
    let record = &text[..sample.bytes.end];
    let next_line = |&at: &usize| Some(line_at(record, at).1).filter(|&next| next < record.len());
    let lines = std::iter::successors(Some(sample.bytes.start), next_line).count() as u64;
    let passes_notes = sample.passes_notes;
    let strict = is_regular.then_some(Stencil { steps: strict, lines, is_regular, passes_notes });
    Some(
        [Stencil { steps, lines, is_regular: false, passes_notes }]
            .into_iter()
            .chain(strict)
            .collect(),
    )
}

fn steps(text: &[u8], sample: &Sample) -> Option<Vec<Step>> {
    let (mut steps, mut at) = (Vec::new(), sample.bytes.start);
    let place =
        |bytes: &Range<usize>| sample.bytes.start + bytes.start..sample.bytes.start + bytes.end;
    let is_numbers = |(_, hole): &(Range<usize>, Hole)| matches!(hole, Hole::Numbers(_));
    for holes in sample.holes.chunk_by(|a, b| is_numbers(a) && is_numbers(b)) {
        let span = place(&(holes[0].0.start..holes[holes.len() - 1].0.end));
        steps.extend(literals(text.get(at..span.start)?));
        at = span.end;
        if let Hole::FreeText(meaning, spelling) = holes[0].1 {
            // The sample's count of lines must hold for every record that fits.
            if memchr::memchr2(b'\n', b'\r', &text[span]).is_some() {
                return None;
            }
            steps.push(Step::FreeText(meaning, spelling));
            continue;
        }
        let mut numbers = Vec::new();
        for (bytes, hole) in holes {
            if let Hole::Numbers(indices) = hole {
                numbers.extend(
                    last_digits(text, place(bytes), indices.len())?
                        .into_iter()
                        .zip(indices.clone()),
                );
            }
        }
        let stretch = Numbers::learn(text, span.clone(), &numbers, sample.spacing)?;
        at = span.start + stretch.bytes;
        steps.push(Step::Numbers(stretch));
    }
    steps.extend(literals(text.get(at..sample.bytes.end).unwrap_or_default()));
    Some(steps)
}

fn literals(bytes: &[u8]) -> impl Iterator<Item = Step> {
    bytes.chunks(32).map(|piece| {
        let mut literal = Literal { len: piece.len(), ..Literal::default() };
        literal.bytes[..piece.len()].copy_from_slice(piece);
        Step::Literal(literal)
    })
}

/// Where the whole part of each number in a field ends. `None` unless those are `count` numbers
/// whose value is their whole part, as it is not in `1.2e1` or behind an escape.
fn last_digits(text: &[u8], field: Range<usize>, count: usize) -> Option<Vec<usize>> {
    let (mut ends, mut at) = (Vec::new(), field.start);
    for run in text[field].chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let is_fraction = text[at - 1] == b'.' || ends.len() == count;
        at += run.len();
        let is_plain = match run[0] {
            b'0'..=b'9' if is_fraction => run.iter().all(|&digit| digit == b'0'),
            b'0'..=b'9' => {
                ends.push(at - 1);
                run.len() <= 2
            }
            _ => !run.iter().any(|byte| b"eEu#".contains(byte)),
        };
        is_plain.then_some(())?;
    }
    (ends.len() == count).then_some(ends)
}
