//! Answers as plain lines, CSV or JSON.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use super::document::BEFORE_ITEM;
use super::fields::{csv_field, json_string};
use super::pen::{Literal, PIECE, Pen, digits};
use super::spreadsheet_text;
use crate::board::{Fish, Score};
use crate::read::Records;
use crate::solver::Route;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultFormat {
    Plain,
    Csv,
    Jsonl,
    /// One array.
    Json,
}

/// Which fields are written. They depend on these flags, never on the data.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResultWriter {
    pub format: ResultFormat,
    pub routes: bool,
    pub errors: bool,
    /// Whether CSV is made safe to open in a spreadsheet.
    pub guard: bool,
}

/// The solutions of a batch's good boards. `routes` is empty unless they are written.
#[derive(Clone, Copy)]
pub(crate) struct Solutions<'a> {
    pub answers: &'a [Score],
    pub routes: &'a [Route],
}

/// The text around a good board's answer and route, up to the end of its row.
pub(super) struct ResultFields {
    before_answer: Literal,
    before_route: Literal,
    fish: FishWords,
    end: Literal,
}

impl ResultFields {
    #[inline(always)]
    pub fn push(&self, pen: &mut Pen, solutions: Solutions, board: usize) {
        pen.push_literal(&self.before_answer);
        pen.push_number(solutions.answers[board].get());
        if let Some(route) = solutions.routes.get(board) {
            pen.push_literal(&self.before_route);
            push_route(pen, route, &self.fish);
        }
        pen.push_literal(&self.end);
    }
}

/// By fish: its number, and what follows it.
type FishWords = [[u8; 4]; 16];

fn fish_words(separator: u8) -> FishWords {
    std::array::from_fn(|index| match Fish::from_index(index).number() {
        number @ ..10 => [b'0' + number, separator, 0, 0],
        number => [b'1', b'0' + number - 10, separator, 0],
    })
}

/// A route's length is a coin toss, so its fish are written four at a time, and too many are cut off.
#[inline(always)]
fn push_route(pen: &mut Pen, route: &Route, words: &FishWords) {
    // Offsets are taken modulo 64, so this much room spares every bounds check.
    let text = pen.room(64 + 4);
    let mut len = 0;
    let mut left = route.fish().len() as isize;
    for group in route.padded().as_chunks::<4>().0 {
        for (word, fish) in group.map(|fish| (words[fish.index()], fish)) {
            text[len % 64..][..4].copy_from_slice(&word);
            len += select_unpredictable(left > 0, 2 + usize::from(fish.number() >= 10), 0);
            left -= 1;
        }
        if left <= 0 {
            break;
        }
    }
    pen.advance(len - 1);
}

impl ResultWriter {
    /// The names of the fields that hold a board's result.
    pub(super) fn result_names(&self) -> impl Iterator<Item = &'static str> {
        ["answer"]
            .into_iter()
            .chain(self.routes.then_some("route"))
            .chain(self.errors.then_some("error"))
    }

    /// A row for each board of `records`, good or bad, written over `paper`.
    pub fn write(
        &self,
        file: &str,
        records: &Records,
        solutions: Solutions,
        mut paper: Vec<u8>,
    ) -> Vec<u8> {
        let has_only_answers = !self.routes && !records.has_faults();
        if self.format == ResultFormat::Plain && has_only_answers {
            let mut pen = Pen::new(paper);
            for answer in solutions.answers {
                pen.push_number_and_line_end(answer.get());
            }
            return pen.finish();
        }
        let has_ids = self.format != ResultFormat::Plain;
        let (start, fields) = self.row_around_id(file);
        let (ids, id_ends) = records.own_ids();
        // One look at all the ids is far cheaper than one at each.
        let are_plain = ids.iter().fold(true, |all, &byte| all & is_plain(byte));
        if has_only_answers
            && are_plain
            && short_rows(&start, (ids, id_ends), &fields, solutions.answers, &mut paper).is_some()
        {
            return paper;
        }
        let mut pen = Pen::new(paper);
        let mut number = records.first_number();
        let mut board = 0;
        let mut id_start = 0;
        for bad in records.bad_boards().map(Some).chain([None]) {
            while board < bad.map_or(solutions.answers.len(), |(good_before, ..)| good_before) {
                if has_ids {
                    let id = &ids[id_start..id_ends[board] as usize];
                    id_start += id.len();
                    pen.push_literal(&start);
                    self.push_id(&mut pen, id, are_plain, &mut number);
                }
                fields.push(&mut pen, solutions, board);
                board += 1;
            }
            let Some((_, id, error)) = bad else { break };
            if has_ids {
                pen.push_literal(&start);
                self.push_id(&mut pen, id.as_bytes(), false, &mut number);
            }
            pen.push(&self.failure_after_id(&error.to_string()));
        }
        pen.finish()
    }

    /// Writes a board's own id, else its `number` if it is known by that, and counts the board.
    #[inline(always)]
    fn push_id(&self, pen: &mut Pen, id: &[u8], is_plain: bool, number: &mut Option<u64>) {
        match (id, *number) {
            ([], Some(number)) => pen.push(itoa::Buffer::new().format(number).as_bytes()),
            ([first, ..], _) if is_plain && starts_plainly(*first) => pen.push(id),
            _ => pen.push(&self.escaped_id(&String::from_utf8_lossy(id))),
        }
        *number = number.map(|number| number + 1);
    }

    fn row_around_id(&self, file: &str) -> (Literal, ResultFields) {
        match self.format {
            ResultFormat::Plain => {
                let [before_answer, before_route, end] = ["", "\t", "\n"].map(Literal::new);
                (
                    Literal::new(""),
                    ResultFields { before_answer, before_route, fish: fish_words(b' '), end },
                )
            }
            ResultFormat::Csv => (
                Literal::new([&self.cell(file, b','), &b","[..]].concat()),
                self.csv_fields(b',', b"\n"),
            ),
            ResultFormat::Jsonl | ResultFormat::Json => {
                let (before, _) = self.around_json_row();
                let start = format!("{before}{{\"file\":{},\"id\":\"", json_string(file));
                (Literal::new(start), self.json_fields("\"", ""))
            }
        }
    }

    /// In JSON, without its quotes.
    fn escaped_id(&self, id: &str) -> Vec<u8> {
        if self.format == ResultFormat::Csv {
            return self.cell(id, b',');
        }
        let string = json_string(id);
        string.as_bytes()[1..string.len() - 1].to_vec()
    }

    fn failure_after_id(&self, error: &str) -> Vec<u8> {
        match self.format {
            ResultFormat::Plain => b"error\n".to_vec(),
            ResultFormat::Csv => [&self.csv_failure(b',', error), &b"\n"[..]].concat(),
            ResultFormat::Jsonl | ResultFormat::Json => {
                format!("\"{}", self.json_failure("", error)).into_bytes()
            }
        }
    }

    fn cell(&self, text: &str, delimiter: u8) -> Vec<u8> {
        let text: Cow<str> = if self.guard { spreadsheet_text(text) } else { text.into() };
        csv_field(text.as_bytes(), delimiter).into_owned()
    }

    pub(super) fn csv_fields(&self, delimiter: u8, after: &[u8]) -> ResultFields {
        let no_error: &[u8] = if self.errors { &[delimiter] } else { &[] };
        ResultFields {
            before_answer: Literal::new([delimiter]),
            before_route: Literal::new([delimiter]),
            fish: fish_words(b' '),
            end: Literal::new([no_error, after].concat()),
        }
    }

    /// The result's cells for a row with no answer, without a line end.
    pub(super) fn csv_failure(&self, delimiter: u8, error: &str) -> Vec<u8> {
        let mut cells = vec![delimiter; self.result_names().count()];
        if self.errors {
            cells.extend(self.cell(error, delimiter));
        }
        cells
    }

    pub(super) fn around_json_row(&self) -> (&'static str, &'static str) {
        if self.format == ResultFormat::Json { (BEFORE_ITEM, "") } else { ("", "\n") }
    }

    /// `before` closes the member before these, and `prefix` starts each name.
    pub(super) fn json_fields(&self, before: &str, prefix: &str) -> ResultFields {
        let after_route = if self.routes { "]" } else { "" };
        let error = if self.errors { format!(",\"{prefix}error\":null") } else { String::new() };
        let (_, after) = self.around_json_row();
        ResultFields {
            before_answer: Literal::new(format!("{before},\"{prefix}answer\":")),
            before_route: Literal::new(format!(",\"{prefix}route\":[")),
            fish: fish_words(b','),
            end: Literal::new(format!("{after_route}{error}}}{after}")),
        }
    }

    /// The members that end the row of a bad board.
    pub(super) fn json_failure(&self, prefix: &str, error: &str) -> String {
        let member = |name: &str| {
            let value = if name == "error" { json_string(error) } else { "null".to_owned() };
            format!(",\"{prefix}{name}\":{value}")
        };
        let (_, after) = self.around_json_row();
        self.result_names().map(member).collect::<String>() + "}" + after
    }
}

/// Makes `out` the rows of answers with plain ids, unless some id is empty or long. With no choice
/// left in its loop, this takes half the time of the general way.
#[inline(never)]
fn short_rows(
    start: &Literal,
    (ids, id_ends): (&[u8], &[u32]),
    fields: &ResultFields,
    answers: &[Score],
    out: &mut Vec<u8>,
) -> Option<()> {
    let highest = answers.iter().map(|answer| answer.get()).fold(0, u8::max);
    let around_answer = fields.before_answer.len + fields.end.len;
    // Each answer's ending fills one piece.
    let mut pen = Pen::new(Vec::new());
    for answer in 0..=highest {
        fields.push(&mut pen, Solutions { answers: &[Score(answer)], routes: &[] }, 0);
        pen.push(&[0; PIECE][..PIECE.checked_sub(around_answer + digits(answer))?]);
    }
    let endings = pen.finish();
    let endings = endings.as_chunks::<PIECE>().0;
    let ids = [ids, &[0; PIECE]].concat();
    out.resize(ids.len() + answers.len() * (start.len + around_answer + 3) + 3 * PIECE, 0);
    let room = &mut out[..];
    let mut len = 0;
    let mut id_start = 0;
    for (answer, &id_end) in answers.iter().zip(id_ends) {
        let id: [u8; PIECE] = *ids.get(id_start..)?.first_chunk()?;
        let ending: [u8; PIECE] = *endings.get(usize::from(answer.get()))?;
        let id_len = id_end as usize - id_start;
        if !(1..=PIECE).contains(&id_len) || !starts_plainly(ids[id_start]) {
            return None;
        }
        for (at, piece) in start.pieces.iter().enumerate() {
            *room.get_mut(len + at * PIECE..)?.first_chunk_mut()? = *piece;
        }
        let row: &mut [u8; 2 * PIECE] = room.get_mut(len + start.len..)?.first_chunk_mut()?;
        row[..PIECE].copy_from_slice(&id);
        row[id_len..][..PIECE].copy_from_slice(&ending);
        len += start.len + id_len + around_answer + digits(answer.get());
        id_start = id_end as usize;
    }
    out.truncate(len);
    Some(())
}

/// A byte that never needs quoting or spelling out. In UTF-8, the controls beyond ASCII and the
/// marks that reorder text start with one of the four last bytes.
#[inline(always)]
fn is_plain(byte: u8) -> bool {
    (byte >= b' ') & !matches!(byte, b',' | b';' | b'"' | b'\\' | 0x7f | 0xc2 | 0xd8 | 0xe2 | 0xef)
}

/// No formula starts with a letter, a digit or Hangul.
#[inline(always)]
fn starts_plainly(first: u8) -> bool {
    matches!(first, b'0'..=b'9' | b'A'..=b'z' | 0xea..=0xed)
}
