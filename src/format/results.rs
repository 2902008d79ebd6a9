//! Answers as plain lines, CSV or JSON lines.

use super::records::Id;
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
    pub fn header(&self) -> String {
        let route = if self.routes { ",route" } else { "" };
        let error = if self.errors { ",error" } else { "" };
        match self.format {
            ResultFormat::Csv => format!("file,id,answer{route}{error}\n"),
            ResultFormat::Plain | ResultFormat::Jsonl => String::new(),
        }
    }

    /// A line for each board of `records`, good or bad. `routes` is empty unless they are written.
    pub fn write(
        &self,
        file: &str,
        records: &Records,
        answers: &[Score],
        routes: &[Route],
    ) -> Vec<u8> {
        if self.format == ResultFormat::Plain && !self.routes && !records.has_faults() {
            return bare_answers(answers);
        }
        let mut start = Vec::new();
        match self.format {
            ResultFormat::Plain => {}
            ResultFormat::Csv => {
                push_csv_field(&mut start, file);
                start.push(b',');
            }
            ResultFormat::Jsonl => {
                start.extend(b"{\"file\":");
                push_json_string(&mut start, file);
                start.extend(b",\"id\":");
            }
        }
        // One look at all the ids is far cheaper than one at each.
        let plain_ids = records.id_bytes().iter().fold(true, |all, &byte| all & is_plain(byte));
        let mut out = Vec::with_capacity(answers.len() * (start.len() + 32));
        for entry in records.entries() {
            let (id, result) = match entry {
                Entry::Board { id, index } => (id, Ok((answers[index], routes.get(index)))),
                Entry::Fault { id: Some(id), error } => (id, Err(error.to_string())),
                Entry::Fault { id: None, .. } => continue,
            };
            out.extend_from_slice(&start);
            match self.format {
                ResultFormat::Plain => plain(&mut out, result),
                ResultFormat::Csv => self.csv(&mut out, id, plain_ids && result.is_ok(), result),
                ResultFormat::Jsonl => self.jsonl(&mut out, id, result),
            }
            out.push(b'\n');
        }
        out
    }

    #[inline(always)]
    fn csv(&self, out: &mut Vec<u8>, id: Id, is_plain: bool, result: Solved) {
        let digits = &mut itoa::Buffer::new();
        match id.or_number(digits) {
            id if is_plain && !id.starts_with('-') => out.extend_from_slice(id.as_bytes()),
            id => push_csv_field(out, id),
        }
        out.push(b',');
        if let Ok((answer, _)) = result {
            push_number(out, answer.get());
        }
        if self.routes {
            out.push(b',');
            if let Ok((_, Some(route))) = result {
                push_route(out, route, b' ');
            }
        }
        if self.errors {
            out.push(b',');
            push_csv_field(out, result.err().as_deref().unwrap_or_default());
        }
    }

    fn jsonl(&self, out: &mut Vec<u8>, id: Id, result: Solved) {
        push_json_string(out, id.or_number(&mut itoa::Buffer::new()));
        out.extend(b",\"answer\":");
        match result {
            Ok((answer, _)) => push_number(out, answer.get()),
            Err(_) => out.extend(b"null"),
        }
        match result {
            Ok((_, Some(route))) => {
                out.extend(b",\"route\":[");
                push_route(out, route, b',');
                out.push(b']');
            }
            _ if self.routes => out.extend(b",\"route\":null"),
            _ => {}
        }
        if self.errors {
            out.extend(b",\"error\":");
            match result {
                Ok(_) => out.extend(b"null"),
                Err(error) => push_json_string(out, &error),
            }
        }
        out.push(b'}');
    }
}

type Solved<'a> = Result<(Score, Option<&'a Route>), String>;

fn bare_answers(answers: &[Score]) -> Vec<u8> {
    let mut out = vec![0; answers.len() * 4];
    let mut len = 0;
    // Lengths are computed, not looked up, so that no store's address waits for a load.
    let mut push = |answer: u8| {
        out[len..len + 4].copy_from_slice(&DECIMAL[usize::from(answer)][..4]);
        len += 2 + usize::from(answer >= 10) + usize::from(answer >= 100);
    };
    let (groups, rest) = answers.as_chunks::<8>();
    groups.iter().for_each(|group| group.map(Score::get).into_iter().for_each(&mut push));
    rest.iter().for_each(|answer| push(answer.get()));
    out.truncate(len);
    out
}

fn plain(out: &mut Vec<u8>, result: Solved) {
    let Ok((answer, route)) = result else {
        return out.extend(b"error");
    };
    push_number(out, answer.get());
    if let Some(route) = route {
        out.push(b'\t');
        push_route(out, route, b' ');
    }
}

fn push_route(out: &mut Vec<u8>, route: &Route, separator: u8) {
    for fish in route.fish() {
        push_number(out, fish.number());
        out.push(separator);
    }
    out.pop();
}

#[inline(always)]
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'.') | (byte == b'-')
}

fn push_csv_field(out: &mut Vec<u8>, text: &str) {
    let text = spreadsheet_text(text);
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
