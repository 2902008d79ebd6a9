//! The `jsonl` layout: records one after another, or inside any lists and objects.
//!
//! A record is parsed whole. A list or an object around records is only stepped into, so it may be
//! of any length, on one line or many.

use super::columns::{BadRecord, column_number};
use super::grammar::{Ahead, Grammar, Step};
use super::json_values::{
    DEEPEST, JsonRecord, Object, column_of, holds_boards, is_list_of_records, looks_like_board,
    value_len,
};
use super::line::{self, Line};
use super::stencil::Sample;
use super::{KeptLayout, KeptRow, Problem, ReadError, ReadOptions, Records, RowKind};

/// A value that breaks after more lines than this ends the reading.
const MOST_BROKEN_LINES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    List,
    Object,
}

/// What a value turns out to be.
enum Found {
    /// Its end has not come yet.
    Unfinished,
    Container(Container),
    /// It stands in a board's place, and is so long.
    Record(usize),
    Broken(String),
}

pub(super) struct Json {
    /// The line that opened the JSON. Those before it are titles.
    first_line: u64,
    /// The lists and objects that have been stepped into, the outermost first.
    open: Vec<Container>,
    containers_seen: u64,
}

/// The length of the white space that `text` starts with, up to a line end.
fn blanks(text: &[u8]) -> usize {
    let len = text.iter().position(|byte| byte.is_ascii_graphic() || b"\r\n".contains(byte));
    let start = text[..len.unwrap_or(text.len())].utf8_chunks().next();
    let start = start.map_or("", |chunk| chunk.valid());
    start.len() - start.trim_start_matches(line::is_space).len()
}

/// Where the next thing starts, past the blanks, the comma and the line end that may stand at `at`.
fn past_separators(ahead: Ahead, mut at: usize) -> Option<usize> {
    loop {
        at += blanks(&ahead.text[at..]);
        match ahead.text.get(at) {
            Some(b',') => at += 1,
            None | Some(b'\n' | b'\r') => return Some(ahead.rest_of_line(at)?.1),
            // It may be half of a blank that is still on the way.
            Some(0x80..) if ahead.text.len() - at < 3 && !ahead.is_end => return None,
            Some(_) => return Some(at),
        }
    }
}

/// Looks at the value at `start`.
fn find(ahead: Ahead, start: usize, options: ReadOptions) -> Result<Found, ReadError> {
    let text = &ahead.text[start..];
    let is_list = is_list_of_records(text, 0);
    if is_list == Some(true) {
        return Ok(Found::Container(Container::List));
    }
    let len = match value_len(text) {
        Ok(len) => len,
        Err(error) if error.is_eof() && !ahead.is_end => {
            return match text.first() {
                _ if !ahead.is_at_limit() => Ok(Found::Unfinished),
                Some(b'{') => Ok(Found::Container(Container::Object)),
                _ => Err(Problem::LongValue.at(ahead.line)),
            };
        }
        Err(error) => {
            let place = format!(" at line {} column {}", error.line(), error.column());
            let line = ahead.after(start).line + error.line().saturating_sub(1) as u64;
            // Going on at the next line would read all those lines again, for each of them.
            if error.line() > MOST_BROKEN_LINES {
                return Err(Problem::Json(format!("it breaks off on line {line}")).at(ahead.line));
            }
            let is_elsewhere = line != ahead.line && !error.is_eof();
            let place_in_file =
                if is_elsewhere { format!(" on line {line}") } else { String::new() };
            return Ok(Found::Broken(error.to_string().replace(&place, &place_in_file)));
        }
    };
    let value = String::from_utf8_lossy(&text[..len]);
    let is_container = Object::parse(&value)
        .is_some_and(|object| !object.is_record(options) && holds_boards(&value, options, 0));
    Ok(match past_separators(ahead, start + len) {
        _ if is_container => Found::Container(Container::Object),
        None => Found::Unfinished,
        Some(next) => {
            let is_separated =
                ahead.text[start + len..next].iter().any(|byte| b",\r\n".contains(byte));
            match ahead.text.get(next) {
                Some(byte) if !is_separated && !b"[]{}".contains(byte) => {
                    Found::Broken("trailing characters".to_owned())
                }
                _ => Found::Record(len),
            }
        }
    })
}

impl Json {
    pub fn new(first_line: u64) -> Self {
        Self { first_line, open: Vec::new(), containers_seen: 0 }
    }

    /// Reads the value at `start`, which stands where a record could.
    fn item(&mut self, ahead: Ahead, start: usize, out: &mut Records) -> Step {
        let options = out.options();
        match find(ahead, start, options)? {
            Found::Unfinished => Ok(None),
            Found::Container(_) if self.open.len() == DEEPEST => {
                Err(Problem::Json("lists and objects are nested too deeply".to_owned())
                    .at(ahead.line))
            }
            Found::Container(container) => {
                let next = past_separators(ahead, start + 1);
                if next.is_some() {
                    self.open.push(container);
                    self.containers_seen += 1;
                }
                Ok(next)
            }
            Found::Record(len) => {
                let kind = read_record(&ahead.text[start..][..len], ahead.after(start).line, out);
                out.keep(KeptRow::new(kind, ahead.offset + start, len));
                Ok(past_separators(ahead, start + len))
            }
            Found::Broken(cause) => self.broken(ahead, start, cause, out),
        }
    }

    /// Reports the value at `start`, and goes on at the next line that is not part of it. A line
    /// that was cut short must not swallow the records after it.
    fn broken(&self, ahead: Ahead, start: usize, cause: String, out: &mut Records) -> Step {
        let record = format!("record {}", out.places() + 1);
        let error = Problem::Json(cause).at(ahead.line).within(record);
        let indent = blanks(ahead.text);
        let has_more_lines =
            ahead.text[start..].starts_with(b"{") || ahead.text[start..].starts_with(b"[");
        let mut end = 0;
        loop {
            let Some((line, next)) = ahead.rest_of_line(end) else {
                return if ahead.is_at_limit() { Err(error) } else { Ok(None) };
            };
            if line.contains(&0) {
                return Err(Problem::Binary.at(ahead.line));
            }
            let own_indent = blanks(line);
            let is_after = match line.get(own_indent) {
                _ if next == end => true,
                _ if end == 0 => false,
                Some(b'{' | b'[') => own_indent <= indent,
                Some(b'}' | b']') => own_indent < indent,
                _ => !has_more_lines,
            };
            if is_after {
                break;
            }
            end = next;
        }
        out.keep(KeptRow::new(RowKind::Bad, ahead.offset, end));
        out.push_bad_board("", error);
        Ok(Some(end))
    }

    /// Reads the member at `start` of an object that is around records.
    fn member(&mut self, ahead: Ahead, start: usize, out: &mut Records) -> Step {
        let options = out.options();
        let fail = |problem: Problem| Err(problem.at(ahead.line));
        let Some((key, at)) = key_at(ahead, start).map_err(|problem| problem.at(ahead.line))?
        else {
            return Ok(None);
        };
        let name = column_of(&key, options);
        let key = line::excerpt(&key);
        let text = &ahead.text[at..];
        let value = match value_len(text) {
            Ok(len) => Some(String::from_utf8_lossy(&text[..len])),
            Err(error) if error.is_eof() && !ahead.is_end && !ahead.is_at_limit() => {
                return Ok(None);
            }
            Err(_) => None,
        };
        // An object that names a board gets here only if it is too long to be a record.
        let is_column = name == "board" || column_number(&name).is_some();
        let lists_names = text
            .strip_prefix(b"[")
            .is_some_and(|items| items.trim_ascii_start().starts_with(b"\""));
        if (name == "columns" && lists_names) || (is_column && text.starts_with(b"{")) {
            return fail(Problem::ByColumns);
        }
        if is_column && value.as_deref().is_some_and(looks_like_board) {
            return fail(Problem::LongValue);
        }
        if value.as_deref().is_some_and(looks_like_board) {
            return fail(Problem::UnknownKey(key));
        }
        let has_boards = value.as_deref().is_none_or(|value| holds_boards(value, options, 0));
        // A key around all the records tells none apart, but a later one does.
        if options.wanted.rows && (!has_boards || out.places() > 0) {
            return fail(Problem::OutsideRecords(key));
        }
        if options.wanted.answers && ["expected", "answer", "answers"].contains(&name.as_str()) {
            return fail(Problem::AnswerApart(key));
        }
        match value.filter(|_| !has_boards) {
            // It may have lost bytes in decoding, so its length is taken again.
            Some(_) => Ok(value_len(text).ok().and_then(|len| past_separators(ahead, at + len))),
            None => self.item(ahead, at, out),
        }
    }

    fn step(&mut self, ahead: Ahead, out: &mut Records) -> Step {
        let start = blanks(ahead.text);
        let first = ahead.text.get(start).copied();
        if ahead.line < self.first_line || matches!(first, None | Some(b'\n' | b'\r' | b'#' | b'`'))
        {
            let Some((bytes, len)) = ahead.first_line()? else { return Ok(None) };
            let text = String::from_utf8_lossy(bytes);
            let text = line::trim(&text);
            let is_damaged_record = line::has_run_together_board(text)
                || (text.starts_with('[') && Line::classify(text) == Line::Row);
            let is_title = ahead.line < self.first_line && !is_damaged_record;
            if text.is_empty() {
                if self.open.is_empty() && !is_title {
                    out.keep(KeptRow::new(RowKind::Other, ahead.offset, 0));
                }
                return Ok(Some(len));
            }
            if is_title || text.starts_with('#') || line::is_fence(text) {
                out.skipped.add(ahead.line, text);
                return Ok(Some(len));
            }
        }
        match (first, self.open.last()) {
            (Some(b','), _) => Ok(past_separators(ahead, start)),
            (Some(b']'), Some(Container::List)) | (Some(b'}'), Some(Container::Object)) => {
                let next = past_separators(ahead, start + 1);
                if next.is_some() {
                    self.open.pop();
                    self.containers_seen += 1;
                }
                Ok(next)
            }
            (_, Some(Container::Object)) => self.member(ahead, start, out),
            _ => self.item(ahead, start, out),
        }
    }
}

/// The key at `start`, and where its value starts. `None` if they have not come yet.
fn key_at(ahead: Ahead, start: usize) -> Result<Option<(String, usize)>, Problem> {
    let no_key = || Problem::Json("expected a key and a colon".to_owned());
    let text = &ahead.text[start..];
    let len = match value_len(text) {
        Ok(len) => len,
        Err(error) if error.is_eof() && !ahead.is_end => return Ok(None),
        Err(_) => return Err(no_key()),
    };
    let key = serde_json::from_str(&String::from_utf8_lossy(&text[..len])).map_err(|_| no_key())?;
    match text[len..].trim_ascii_start() {
        [] if !ahead.is_end => Ok(None),
        [b':', value @ ..] => Ok(Some((key, ahead.text.len() - value.trim_ascii_start().len()))),
        _ => Err(no_key()),
    }
}

fn read_record(bytes: &[u8], line: u64, out: &mut Records) -> RowKind {
    let options = out.options();
    // A list on one line has nothing but its count and its ids to tell records apart.
    let number = out.places() + 1;
    let text = str::from_utf8(bytes).map_err(|_| options.garbled());
    let record = match text.and_then(|text| JsonRecord::new(text, options)) {
        Ok(record) => record,
        Err(problem) => {
            out.push_bad_board("", problem.at(line).within(format!("record {number}")));
            return RowKind::Bad;
        }
    };
    let id = record.id();
    match record.read(options) {
        _ if options.wanted.ids && options.text_in(id.as_bytes()).is_none() => {
            out.push_bad_board("", options.garbled().at(line));
        }
        Ok((board, answer)) => {
            out.push(board, &id, answer);
            return RowKind::Board;
        }
        Err(BadRecord { column, problem }) => {
            let mut place = format!("record {number}");
            if !id.is_empty() {
                place += &format!(", id \"{}\"", line::excerpt(&id));
            }
            if let Some(key) = column.and_then(|column| record.key(column)) {
                place += &format!(", `{}`", line::excerpt(key));
            }
            out.push_bad_board(&id, problem.at(line).within(place));
        }
    }
    RowKind::Bad
}

impl Grammar for Json {
    fn read(&mut self, ahead: Ahead, out: &mut Records) -> Step {
        match self.step(ahead, out)? {
            None if ahead.is_at_limit() => Err(Problem::LongValue.at(ahead.line)),
            len => Ok(len),
        }
    }

    fn is_between_records(&self) -> bool {
        self.open.last() != Some(&Container::Object)
    }

    fn context(&self) -> u64 {
        self.containers_seen
    }

    fn sample(&mut self, ahead: Ahead, options: ReadOptions) -> Option<Sample> {
        let start = blanks(ahead.text);
        let Ok(Found::Record(record_len)) = find(ahead, start, options) else { return None };
        let text = str::from_utf8(&ahead.text[start..][..record_len]).ok()?;
        let record = JsonRecord::new(text, options).ok()?;
        let (board, _) = record.read(options).ok()?;
        let mut len = past_separators(ahead, start + record_len)?;
        if !options.wanted.rows {
            len = ahead.past_empty_lines(len);
        }
        let mut sample = Sample::new(board, start + record_len, len);
        sample.allows_leading_zeros = false;
        record.describe(start, options, &mut sample)?;
        Some(sample)
    }

    fn finish(&mut self, is_whole: bool, out: &mut Records) {
        if is_whole && !self.open.is_empty() {
            out.push_fault(Problem::UnclosedList.in_file());
        }
    }

    fn kept_layout(&self) -> Option<KeptLayout> {
        Some(KeptLayout::Json)
    }
}
