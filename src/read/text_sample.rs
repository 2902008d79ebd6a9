//! Where the parts of a `lines` or `judge` board stand, for a stencil to be cut from it.

use super::grammar::Ahead;
use super::line::{self, Line, LineKind};
use super::numbers::NumberList;
use super::stencil::{Hole, Meaning, Sample, Spelling};
use super::{Layout, ReadOptions};

/// A stencil covers no more lines than this from one board to the next.
const MOST_SAMPLE_LINES: usize = 20;

/// A good board, with the lines between it and the next. In those, the numbers may change. So may
/// the words of a heading if they change after the next board, though checking that costs far more.
pub(super) fn sample_from(
    ahead: Ahead,
    forced: Option<Layout>,
    options: ReadOptions,
) -> Option<Sample> {
    let mut lines: Vec<(usize, LineKind, &str)> = Vec::new();
    let mut board = NumberList::default();
    let mut rows: Vec<usize> = Vec::new();
    let mut len = 0;
    loop {
        let (bytes, next) = ahead.rest_of_line(len).filter(|_| lines.len() < MOST_SAMPLE_LINES)?;
        // Offsets in the text must be those in the bytes, and a garbled label is an error.
        let text = options.text_in(bytes).filter(|text| !text.contains('\0'))?;
        let Line { kind, numbers, rest } = Line::scan(text);
        match (kind, board.count, numbers.count) {
            (LineKind::Row, 32, _) => break,
            (LineKind::Row, ..) if !rest.is_empty() => return None,
            (LineKind::Row, 0, 32) => board = numbers,
            (LineKind::Row, _, 8) => board.extend(numbers.kept().first_chunk()?),
            (LineKind::Blank, 1.., _) => {}
            (LineKind::Comment | LineKind::Heading, 32, _) if line::digit_runs(text) < 4 => {}
            (LineKind::Bare(_) | LineKind::Marked(_) | LineKind::Numbered(_), 32, _) => {}
            _ => return None,
        }
        rows.extend((kind == LineKind::Row).then_some(lines.len()));
        lines.push((len, kind, text));
        len = next;
    }
    let layout = if rows.len() == 1 { Layout::Lines } else { Layout::Judge };
    let spacing = rows.get(1).copied().unwrap_or(0);
    let is_even = rows.iter().enumerate().all(|(row, &line)| line == row * spacing);
    if !is_even || forced.is_some_and(|forced| forced != layout) {
        return None;
    }
    let notes = &lines[rows[rows.len() - 1] + 1..];
    let board_len = notes.first().map_or(len, |(start, ..)| *start);
    let mut sample = Sample::new(board.board().ok()?, board_len, len);
    sample.holes.push((0..board_len, Hole::Numbers(0..32)));
    if notes.len() < spacing && notes.iter().all(|(_, kind, _)| *kind == LineKind::Blank) {
        sample.footprint.unbroken_row_gap = Some(spacing as u64 - 1);
    }
    let is_number = |kind: LineKind| {
        matches!(kind, LineKind::Bare(_) | LineKind::Marked(_) | LineKind::Numbered(_))
    };
    let stated: Vec<LineKind> =
        notes.iter().map(|note| note.1).filter(|&kind| is_number(kind)).collect();
    // Two answers that agree here need not agree under the next board.
    if !matches!(stated[..], [] | [_] | [LineKind::Numbered(_), LineKind::Bare(_)]) {
        return None;
    }
    let answer_line = notes.iter().rposition(|(_, kind, _)| is_number(*kind));
    let after_next_board = ahead.text.get(len + board_len..).unwrap_or_default();
    let [own_words, next_words] = [&ahead.text[board_len..len], after_next_board]
        .map(|text| text.iter().filter(|it| !it.is_ascii_digit()));
    let do_words_change = own_words.zip(next_words).any(|(own, next)| own != next);
    for (index, (start, kind, text)) in notes.iter().enumerate() {
        let is_skipped = matches!(kind, LineKind::Comment | LineKind::Heading);
        sample.footprint.skipped_lines += u64::from(is_skipped);
        if is_skipped && do_words_change && !(options.wanted.unread && stated.is_empty()) {
            let hole = Hole::FreeText(Meaning::Nothing, Spelling::Line(*kind));
            sample.holes.push((*start..start + text.len(), hole));
            continue;
        }
        let runs = line::ascii_digit_runs(text.as_bytes());
        if options.wanted.unread && stated.is_empty() && line::digit_runs(text) > 0 {
            return None;
        }
        // With other digits, `33.0` would stop being a number, and `1.5 2` become a row.
        let starts_as_word = text.starts_with(|c: char| c == '#' || c.is_alphabetic());
        if runs.len() > 1 && (is_number(*kind) || !starts_as_word) {
            return None;
        }
        let is_answer = answer_line == Some(index);
        let meaning = Meaning::of(false, is_answer, options.wanted)?;
        // Eight bare digits can be a row that has lost its spaces.
        let most = if matches!(kind, LineKind::Bare(_)) { 7 } else { 9 };
        for run in runs {
            let place = start + run.start..start + run.end;
            sample.holes.push((place, Hole::FreeText(meaning, Spelling::Digits(most))));
        }
    }
    Some(sample)
}
