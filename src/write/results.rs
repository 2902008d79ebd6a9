//! Answers as plain lines, CSV or JSON.

use super::fields::{DECIMAL, digits, push_csv_field, push_json_string, push_number};
use super::spreadsheet_text;
use crate::board::Score;
use crate::read::{Entry, Records};
use crate::solver::Route;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultFormat {
    Plain,
    Csv,
    Jsonl,
    /// One array. Batches are written apart, so every item comes with a comma before it, and
    /// whoever joins them drops the first.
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

pub(super) type BoardResult<'a> = Result<(Score, Option<&'a Route>), String>;

impl<'a> Solutions<'a> {
    #[inline(always)]
    pub(super) fn get(self, index: usize) -> BoardResult<'a> {
        Ok((self.answers[index], self.routes.get(index)))
    }
}

impl ResultWriter {
    /// The names of the fields that hold a board's result.
    pub(super) fn result_names(&self) -> impl Iterator<Item = &'static str> {
        ["answer"]
            .into_iter()
            .chain(self.routes.then_some("route"))
            .chain(self.errors.then_some("error"))
    }

    pub fn header(&self) -> String {
        match self.format {
            ResultFormat::Csv => {
                format!("file,id,{}\n", Vec::from_iter(self.result_names()).join(","))
            }
            ResultFormat::Json => "[".to_owned(),
            ResultFormat::Plain | ResultFormat::Jsonl => String::new(),
        }
    }

    pub fn footer(&self) -> &'static str {
        if self.format == ResultFormat::Json { "\n]\n" } else { "" }
    }

    /// What stands before and after each row.
    pub(super) fn row_ends(&self) -> (&'static [u8], &'static [u8]) {
        if self.format == ResultFormat::Json { (b",\n", b"") } else { (b"", b"\n") }
    }

    /// Replaces `out` with a row for each board of `records`, good or bad.
    pub fn write(&self, file: &str, records: &Records, solutions: Solutions, out: &mut Vec<u8>) {
        let (before, after) = self.row_ends();
        let mut start = before.to_vec();
        match self.format {
            ResultFormat::Plain => {}
            ResultFormat::Csv => {
                self.push_text(&mut start, file, b',');
                start.push(b',');
            }
            ResultFormat::Jsonl | ResultFormat::Json => {
                start.extend(b"{\"file\":");
                push_json_string(&mut start, file);
                start.extend(b",\"id\":");
            }
        }
        // One look at all the ids is far cheaper than one at each.
        let plain_ids = records.own_ids().0.iter().fold(true, |all, &byte| all & is_plain(byte));
        if self.format == ResultFormat::Plain && !records.has_faults() {
            if self.routes {
                return bare_routes(solutions.routes, out);
            }
            return bare_answers(solutions.answers, out);
        }
        let has_only_answers = !(self.routes || self.errors || records.has_faults());
        if self.format == ResultFormat::Csv
            && plain_ids
            && has_only_answers
            && short_rows(&start, records, solutions.answers, out).is_some()
        {
            return;
        }
        out.clear();
        for entry in records.entries() {
            let (id, result) = match entry {
                Entry::Board { id, index } => (id, solutions.get(index)),
                Entry::Fault { id: Some(id), error } => (id, Err(error.to_string())),
                Entry::Fault { id: None, .. } => continue,
            };
            out.extend_from_slice(&start);
            let digits = &mut itoa::Buffer::new();
            let id = id.or_number(digits);
            let is_plain =
                plain_ids && result.is_ok() && id.bytes().next().is_some_and(starts_plainly);
            match self.format {
                ResultFormat::Plain => plain(out, result),
                ResultFormat::Csv => {
                    if is_plain {
                        out.extend_from_slice(id.as_bytes());
                    } else {
                        self.push_text(out, id, b',');
                    }
                    self.csv_result(out, b',', result);
                }
                ResultFormat::Jsonl | ResultFormat::Json => {
                    if is_plain {
                        out.push(b'"');
                        out.extend_from_slice(id.as_bytes());
                        out.push(b'"');
                    } else {
                        push_json_string(out, id);
                    }
                    self.json_result(out, "", result);
                }
            }
            out.extend_from_slice(after);
        }
    }

    fn push_text(&self, out: &mut Vec<u8>, text: &str, delimiter: u8) {
        let text = if self.guard { spreadsheet_text(text) } else { text.into() };
        push_csv_field(out, text.as_bytes(), delimiter);
    }

    /// The fields that end a CSV row.
    #[inline(always)]
    pub(super) fn csv_result(&self, out: &mut Vec<u8>, delimiter: u8, result: BoardResult) {
        out.push(delimiter);
        if let Ok((answer, _)) = result {
            push_number(out, answer.get());
        }
        if self.routes {
            out.push(delimiter);
            if let Ok((_, Some(route))) = result {
                push_route(out, route, b' ');
            }
        }
        if self.errors {
            out.push(delimiter);
            if let Err(error) = result {
                self.push_text(out, &error, delimiter);
            }
        }
    }

    /// The members that end a JSON object, each with `prefix` before its name.
    #[inline(always)]
    pub(super) fn json_result(&self, out: &mut Vec<u8>, prefix: &str, result: BoardResult) {
        let key = |out: &mut Vec<u8>, name: &str| {
            for part in [",\"", prefix, name, "\":"] {
                out.extend_from_slice(part.as_bytes());
            }
        };
        key(out, "answer");
        match result {
            Ok((answer, _)) => push_number(out, answer.get()),
            Err(_) => out.extend(b"null"),
        }
        if self.routes {
            key(out, "route");
            match result {
                Ok((_, Some(route))) => {
                    out.push(b'[');
                    push_route(out, route, b',');
                    out.push(b']');
                }
                _ => out.extend(b"null"),
            }
        }
        if self.errors {
            key(out, "error");
            match result {
                Ok(_) => out.extend(b"null"),
                Err(error) => push_json_string(out, &error),
            }
        }
        out.push(b'}');
    }
}

/// CSV rows for plain ids, or `None` if some id is empty or long. Each piece is copied at a fixed
/// length and partly overwritten by the next, which spares a call and a branch.
fn short_rows(start: &[u8], records: &Records, answers: &[Score], out: &mut Vec<u8>) -> Option<()> {
    const PIECE: usize = 32;
    let (ids, ends) = records.own_ids();
    let ids = [ids, &[0; PIECE]].concat();
    let padded_start = [start, &[0; PIECE]].concat();
    let pieces = padded_start.as_chunks::<PIECE>().0;
    out.resize(ids.len() + answers.len() * (start.len() + 5) + 2 * PIECE, 0);
    let room = &mut out[..];
    let mut len = 0;
    let mut id_start = 0;
    for (answer, &id_end) in answers.iter().zip(ends) {
        let id = ids[id_start..].first_chunk::<PIECE>()?;
        let id_len = id_end as usize - id_start;
        if !(1..=PIECE).contains(&id_len) || !starts_plainly(id[0]) {
            return None;
        }
        for (at, piece) in pieces.iter().enumerate() {
            *room[len + at * PIECE..].first_chunk_mut()? = *piece;
        }
        let row: &mut [u8; PIECE + 5] = room[len + start.len()..].first_chunk_mut()?;
        row[..PIECE].copy_from_slice(id);
        row[id_len] = b',';
        row[id_len + 1..][..4].copy_from_slice(&DECIMAL[usize::from(answer.get())][..4]);
        len += start.len() + id_len + 2 + digits(answer.get());
        id_start = id_end as usize;
    }
    out.truncate(len);
    Some(())
}

fn bare_routes(routes: &[Route], out: &mut Vec<u8>) {
    /// An answer and all sixteen fish, with room to copy too much.
    const LONGEST: usize = 64;
    out.resize(routes.len() * 12 + LONGEST, 0);
    let mut len = 0;
    for route in routes {
        if out.len() < len + LONGEST {
            out.resize(2 * out.len(), 0);
        }
        let line = &mut out[len..][..LONGEST];
        let mut at = 0;
        let mut push = |number: u8, after: u8| {
            line[at..at + 4].copy_from_slice(&DECIMAL[usize::from(number)][..4]);
            at += digits(number) + 1;
            line[at - 1] = after;
        };
        push(route.score().get(), b'\t');
        for fish in route.fish() {
            push(fish.number(), b' ');
        }
        line[at - 1] = b'\n';
        len += at;
    }
    out.truncate(len);
}

fn bare_answers(answers: &[Score], out: &mut Vec<u8>) {
    out.resize(answers.len() * 4, 0);
    let room = &mut out[..];
    let mut len = 0;
    let mut push = |answer: u8| {
        room[len..len + 4].copy_from_slice(&DECIMAL[usize::from(answer)][..4]);
        len += digits(answer) + 1;
    };
    let (groups, rest) = answers.as_chunks::<8>();
    for group in groups {
        for answer in group.map(Score::get) {
            push(answer);
        }
    }
    for answer in rest {
        push(answer.get());
    }
    out.truncate(len);
}

#[inline(always)]
fn plain(out: &mut Vec<u8>, result: BoardResult) {
    let Ok((answer, route)) = result else {
        return out.extend(b"error");
    };
    push_number(out, answer.get());
    if let Some(route) = route {
        out.push(b'\t');
        push_route(out, route, b' ');
    }
}

#[inline(always)]
fn push_route(out: &mut Vec<u8>, route: &Route, separator: u8) {
    for fish in route.fish() {
        push_number(out, fish.number());
        out.push(separator);
    }
    out.pop();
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
