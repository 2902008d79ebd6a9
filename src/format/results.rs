//! Answers as plain lines, CSV or JSON lines.

use super::{Entry, Records, spreadsheet_text};
use crate::board::Score;
use crate::solver::Route;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultFormat {
    Plain,
    Csv,
    Jsonl,
}

/// Which fields are written. They depend on these flags, never on the data.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResultWriter {
    pub format: ResultFormat,
    pub routes: bool,
    pub errors: bool,
}

/// By number: its digits and a line feed, then in the last byte how many digits.
const DECIMAL: [[u8; 8]; 256] = {
    let mut table = [[b'\n'; 8]; 256];
    let mut number = 0;
    while number < 256 {
        let len = 1 + (number >= 10) as usize + (number >= 100) as usize;
        let (mut digit, mut rest) = (len, number);
        while digit > 0 {
            digit -= 1;
            table[number][digit] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        table[number][7] = len as u8;
        number += 1;
    }
    table
};

/// Appends a small number. Copying too much and cutting back avoids a branch on its length.
#[inline(always)]
pub(super) fn push_number(out: &mut Vec<u8>, number: u8) {
    let entry = &DECIMAL[usize::from(number)];
    let len = out.len() + usize::from(entry[7]);
    out.extend_from_slice(entry);
    out.truncate(len);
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
            ResultFormat::Plain | ResultFormat::Jsonl => String::new(),
        }
    }

    /// Replaces `out` with a line for each board of `records`, good or bad. `routes` is empty
    /// unless they are written.
    pub fn write(
        &self,
        file: &str,
        records: &Records,
        answers: &[Score],
        routes: &[Route],
        out: &mut Vec<u8>,
    ) {
        let mut start = Vec::new();
        match self.format {
            ResultFormat::Plain => {}
            ResultFormat::Csv => {
                push_csv_text(&mut start, &spreadsheet_text(file));
                start.push(b',');
            }
            ResultFormat::Jsonl => {
                start.extend(b"{\"file\":");
                push_json_string(&mut start, file);
                start.extend(b",\"id\":");
            }
        }
        // One look at all the ids is far cheaper than one at each.
        let plain_ids = records.own_ids().0.iter().fold(true, |all, &byte| all & is_plain(byte));
        let is_written = match self.format {
            _ if records.has_faults() => false,
            ResultFormat::Plain if self.routes => return bare_routes(routes, out),
            ResultFormat::Plain => return bare_answers(answers, out),
            ResultFormat::Csv if plain_ids && !self.routes && !self.errors => {
                short_rows(&start, records, answers, out).is_some()
            }
            _ => false,
        };
        if is_written {
            return;
        }
        out.clear();
        out.reserve(answers.len() * (start.len() + 48));
        for entry in records.entries() {
            let (id, result) = match entry {
                Entry::Board { id, index } => (id, Ok((answers[index], routes.get(index)))),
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
                        out.extend_from_slice(id.as_bytes())
                    } else {
                        push_csv_text(out, &spreadsheet_text(id))
                    }
                    self.csv_result(out, b',', result);
                }
                ResultFormat::Jsonl => {
                    push_json_string(out, id);
                    self.json_result(out, "", result);
                }
            }
            out.push(b'\n');
        }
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
                push_csv_text(out, &spreadsheet_text(&error));
            }
        }
    }

    /// The members that end a JSON object, each with `prefix` before its name.
    #[inline(always)]
    pub(super) fn json_result(&self, out: &mut Vec<u8>, prefix: &str, result: BoardResult) {
        let key = |out: &mut Vec<u8>, name: &str| {
            [",\"", prefix, name, "\":"]
                .iter()
                .for_each(|part| out.extend_from_slice(part.as_bytes()))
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

pub(super) type BoardResult<'a> = Result<(Score, Option<&'a Route>), String>;

/// CSV rows for plain ids, or `None` if some id is empty or long. Each piece is copied at a fixed
/// length and partly overwritten by the next, which spares a call and a branch.
fn short_rows(start: &[u8], records: &Records, answers: &[Score], out: &mut Vec<u8>) -> Option<()> {
    const PIECE: usize = 32;
    let (ids, ends) = records.own_ids();
    let (ids, padded_start) = ([ids, &[0; PIECE]].concat(), [start, &[0; PIECE]].concat());
    let pieces = padded_start.as_chunks::<PIECE>().0;
    out.resize(ids.len() + answers.len() * (start.len() + 5) + 2 * PIECE, 0);
    let (room, mut len, mut from) = (&mut out[..], 0, 0);
    for (answer, &end) in answers.iter().zip(ends) {
        let (id, id_len) = (ids[from..].first_chunk::<PIECE>()?, end as usize - from);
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
        (len, from) = (len + start.len() + id_len + 2 + digits(answer.get()), end as usize);
    }
    out.truncate(len);
    Some(())
}

/// Computed, not looked up, so that no store's address waits for a load.
#[inline(always)]
fn digits(number: u8) -> usize {
    1 + usize::from(number >= 10) + usize::from(number >= 100)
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
        let (line, mut at) = (&mut out[len..][..LONGEST], 0);
        let mut push = |number: u8, after: u8| {
            line[at..at + 4].copy_from_slice(&DECIMAL[usize::from(number)][..4]);
            at += digits(number) + 1;
            line[at - 1] = after;
        };
        push(route.score().get(), b'\t');
        route.fish().iter().for_each(|fish| push(fish.number(), b' '));
        line[at - 1] = b'\n';
        len += at;
    }
    out.truncate(len);
}

fn bare_answers(answers: &[Score], out: &mut Vec<u8>) {
    out.resize(answers.len() * 4, 0);
    let (room, mut len) = (&mut out[..], 0);
    let mut push = |answer: u8| {
        room[len..len + 4].copy_from_slice(&DECIMAL[usize::from(answer)][..4]);
        len += digits(answer) + 1;
    };
    let (groups, rest) = answers.as_chunks::<8>();
    groups.iter().for_each(|group| group.map(Score::get).into_iter().for_each(&mut push));
    rest.iter().for_each(|answer| push(answer.get()));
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
/// marks that reorder text start with one of the three last bytes.
#[inline(always)]
fn is_plain(byte: u8) -> bool {
    (byte >= b' ') & !matches!(byte, b',' | b';' | b'"' | 0x7f | 0xc2 | 0xe2 | 0xef)
}

/// No formula starts with a letter, a digit or Hangul.
#[inline(always)]
fn starts_plainly(first: u8) -> bool {
    matches!(first, b'0'..=b'9' | b'A'..=b'z' | 0xea..=0xed)
}

pub(super) fn push_csv_text(out: &mut Vec<u8>, text: &str) {
    // Semicolons and tabs are quoted too: some spreadsheets split on them.
    if text.contains([',', ';', '\t', '"', '\n']) {
        out.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
    } else {
        out.extend(text.bytes());
    }
}

fn push_json_string(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("a Vec takes any string");
}
