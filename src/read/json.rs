//! The `jsonl` layout: records one after another, or inside any lists and objects.
//!
//! A record is parsed whole. A list or an object around records is only stepped into, so it may be
//! of any length, on one line or many.

use super::columns::BadRecord;
use super::grammar::{Ahead, BytesRead, Grammar, line_ends};
use super::json_record::{JsonRecord, cell_text};
use super::json_scan::{DEEPEST, is_list_of_records, key_at, members, value_len};
use super::json_values::{Holds, Objects, is_own_column, looks_like_board};
use super::line::{self, Census};
use super::numbers::{is_ended, is_space};
use super::stencil::Sample;
use super::{KeptLayout, KeptRow, Named, Problem, ReadError, ReadOptions, Records, RowKind};

/// A value that breaks after more lines than this ends the reading.
const MOST_BROKEN_LINES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    List,
    Object,
}

/// What a value turns out to be.
enum Sighting<'a> {
    /// Its end has not come yet.
    Unfinished,
    Container(Container),
    /// It stands in a board's place, is so long, and the next thing starts at `next`.
    Record {
        record: Result<JsonRecord<'a>, Problem>,
        len: usize,
        next: usize,
    },
    Broken(String),
}

pub(super) struct Json {
    /// The line that opened the JSON. Those before it are titles.
    first_line: u64,
    /// The lists and objects that have been stepped into, the outermost first.
    open: Vec<Container>,
    containers_seen: u64,
    objects: Objects,
}

/// The length of the white space that `text` starts with, up to a line end.
fn blanks(text: &[u8]) -> usize {
    let len = text.iter().position(|byte| byte.is_ascii_graphic() || matches!(byte, b'\r' | b'\n'));
    if let Some(len) = len.filter(|&len| text[..len].iter().all(|&byte| byte == b' ')) {
        return len;
    }
    let start = text[..len.unwrap_or(text.len())].utf8_chunks().next();
    let start = start.map_or("", |chunk| chunk.valid());
    start.len() - start.trim_start_matches(is_space).len()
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

/// What a value that `serde_json` cannot finish turns out to be.
fn unparsed<'a>(
    ahead: Ahead,
    start: usize,
    error: &serde_json::Error,
) -> Result<Sighting<'a>, Problem> {
    if error.is_eof() && !ahead.is_end {
        return match ahead.text.get(start) {
            _ if !ahead.is_at_limit() => Ok(Sighting::Unfinished),
            Some(b'{') => Ok(Sighting::Container(Container::Object)),
            _ => Err(Problem::LongValue),
        };
    }
    let line = ahead.after(start).line + error.line().saturating_sub(1) as u64;
    // Going on at the next line would read all those lines again, for each of them.
    if error.line() > MOST_BROKEN_LINES {
        return Err(Problem::Json(format!("it breaks off on line {line}")));
    }
    let place = format!(" at line {} column {}", error.line(), error.column());
    let is_elsewhere = line != ahead.line && !error.is_eof();
    let place_in_file = if is_elsewhere { format!(" on line {line}") } else { String::new() };
    Ok(Sighting::Broken(error.to_string().replace(&place, &place_in_file)))
}

impl Json {
    pub fn new(first_line: u64, options: ReadOptions) -> Self {
        Self { first_line, open: Vec::new(), containers_seen: 0, objects: Objects::new(options) }
    }

    /// Looks at the value at `start`.
    fn find<'a>(&mut self, ahead: Ahead<'a>, start: usize) -> Result<Sighting<'a>, ReadError> {
        let text = &ahead.text[start..];
        if is_list_of_records(text) {
            return Ok(Sighting::Container(Container::List));
        }
        // A record that is written back must be good JSON all through.
        let is_kept = self.objects.options.wanted.rows;
        let (holds, len) = match members(text).filter(|_| !is_kept || value_len(text).is_ok()) {
            Some((members, len)) => (self.objects.holds(members, 0), len),
            None => match value_len(text) {
                Ok(len) => (self.objects.other_value(&text[..len]), len),
                Err(error) => {
                    return unparsed(ahead, start, &error).map_err(|it| it.at(ahead.line));
                }
            },
        };
        let Holds::Record(record) = holds else {
            return Ok(Sighting::Container(Container::Object));
        };
        let Some(next) = past_separators(ahead, start + len) else {
            return Ok(Sighting::Unfinished);
        };
        let is_separated = ahead.text[start + len..next].iter().any(|byte| b",\r\n".contains(byte));
        Ok(match ahead.text.get(next) {
            Some(byte) if !is_separated && !b"[]{}#/".contains(byte) => {
                Sighting::Broken("trailing characters".to_owned())
            }
            _ => Sighting::Record { record, len, next },
        })
    }

    /// Reads what was found at `start`, which stands where a record could, perhaps under a `key`.
    fn item(
        &mut self,
        ahead: Ahead,
        start: usize,
        found: Sighting,
        key: Option<&str>,
        out: &mut Records,
    ) -> BytesRead {
        match found {
            Sighting::Unfinished => Ok(None),
            Sighting::Container(_) if self.open.len() == DEEPEST => {
                Err(Problem::Json("lists and objects are nested too deeply".to_owned())
                    .at(ahead.line))
            }
            Sighting::Container(container) => {
                let next = past_separators(ahead, start + 1);
                if next.is_some() {
                    self.open.push(container);
                    self.containers_seen += 1;
                }
                Ok(next)
            }
            Sighting::Record { record, len, next } => {
                let kind = read_record(record, key, || ahead.after(start).line, out);
                out.keep(KeptRow::new(kind, ahead.offset + start, len));
                Ok(Some(next))
            }
            Sighting::Broken(cause) => self.broken(ahead, start, cause, out),
        }
    }

    /// Reports the value at `start`, and goes on at the next line that is not part of it. A line
    /// that was cut short must not swallow the records after it.
    fn broken(&self, ahead: Ahead, start: usize, cause: String, out: &mut Records) -> BytesRead {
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
    fn member(&mut self, ahead: Ahead, start: usize, out: &mut Records) -> BytesRead {
        let options = out.options();
        let fail = |problem: Problem| Err(problem.at(ahead.line));
        let Some((key_end, at)) = key_at(ahead.text, start) else {
            // More of the input may yet bring the colon.
            let is_waiting = !ahead.is_end && line_ends(ahead.text[start..].trim_ascii_end()) == 0;
            return if is_waiting {
                Ok(None)
            } else {
                fail(Problem::Json("expected a key and a colon".to_owned()))
            };
        };
        let key = line::decode(&ahead.text[start..key_end]);
        let key = cell_text(&key);
        let found = self.find(ahead, at)?;
        let text = &ahead.text[at..];
        let value = |len: usize| line::decode(&text[..len]);
        let lists_names =
            text.strip_prefix(b"[").is_some_and(|it| it.trim_ascii().starts_with(b"\""));
        // The rest of this looks at members that hold no boards, so a record needs none of it.
        let passed = match &found {
            Sighting::Unfinished => return Ok(None),
            _ if key == "columns" && lists_names => return fail(Problem::ByColumns),
            _ if text.starts_with(b"{") && is_own_column(&key) => return fail(Problem::ByColumns),
            Sighting::Record { record: Err(Problem::NoBoardKey(_)), len, .. } => Some(*len),
            Sighting::Record { len, .. } if !text.starts_with(b"{") => Some(*len),
            Sighting::Container(Container::List) => match value_len(text) {
                Ok(len) => Some(len).filter(|&len| !self.objects.holds_boards(&value(len), 0)),
                Err(error) if error.is_eof() && !ahead.is_end && !ahead.is_at_limit() => {
                    return Ok(None);
                }
                Err(_) => None,
            },
            _ => None,
        };
        // A key around all the records tells none apart, but a later one does.
        if options.wanted.rows && (passed.is_some() || out.places() > 0) {
            return fail(Problem::OutsideRecords(line::excerpt(&key)));
        }
        let Some(len) = passed else { return self.item(ahead, at, found, Some(&key), out) };
        let has_digits = || line::digit_runs(&value(len)) > 0;
        match Named::by(&key) {
            // An object that names a board gets here only if it is too long to be a record.
            Some(Named::Board) if looks_like_board(&value(len)) => fail(Problem::LongValue),
            _ if looks_like_board(&value(len)) => fail(Problem::UnknownKey(line::excerpt(&key))),
            Some(Named::Answer) if options.wanted.answers && has_digits() => {
                fail(Problem::AnswerApart(line::excerpt(&key)))
            }
            _ => Ok(past_separators(ahead, at + len)),
        }
    }

    fn step(&mut self, ahead: Ahead, out: &mut Records) -> BytesRead {
        let start = blanks(ahead.text);
        let first = ahead.text.get(start).copied();
        if ahead.line < self.first_line
            || matches!(first, None | Some(b'\n' | b'\r' | b'#' | b'/' | b'`'))
        {
            let Some((bytes, len)) = ahead.first_line()? else { return Ok(None) };
            let text = line::decode(bytes);
            let text = line::trim(&text);
            let is_damaged_record = Census::of(text).longest_run >= 32
                || (text.starts_with('[') && line::holds_data(text));
            let is_title = ahead.line < self.first_line && !is_damaged_record;
            if text.is_empty() {
                if self.open.is_empty() && !is_title {
                    out.keep(KeptRow::new(RowKind::Other, ahead.offset, 0));
                }
                return Ok(Some(len));
            }
            if is_title || is_ended(text) || line::is_fence(text) {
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
            _ => {
                let found = self.find(ahead, start)?;
                self.item(ahead, start, found, None, out)
            }
        }
    }
}

fn read_record(
    record: Result<JsonRecord, Problem>,
    key: Option<&str>,
    line: impl Fn() -> u64,
    out: &mut Records,
) -> RowKind {
    let options = out.options();
    // A list on one line has nothing but its count and its ids to tell records apart.
    let number = out.places() + 1;
    out.has_ids |= key.is_some();
    let record = match record {
        Ok(record) => record,
        Err(problem) => {
            let error = problem.at(line()).within(format!("record {number}"));
            out.push_bad_board(key.unwrap_or_default(), error);
            return RowKind::Bad;
        }
    };
    let id = record.id(key);
    out.has_ids |= id.is_some();
    let id = id.unwrap_or_default();
    let placed = |BadRecord { column, problem }| {
        let mut place = format!("record {number}");
        if !id.is_empty() {
            place += &format!(", id \"{}\"", line::excerpt(id));
        }
        if let Some(key) = column.and_then(|column| record.key(column)) {
            place += &format!(", `{}`", line::excerpt(&key));
        }
        problem.at(line()).within(place)
    };
    match record.read(options) {
        _ if options.wanted.ids && options.text_in(id.as_bytes()).is_none() => {
            out.push_bad_board("", options.garbled().at(line()));
        }
        Ok((board, answer)) => {
            out.push_with_unread(board, id, answer, || record.unread().map(placed));
            return RowKind::Board;
        }
        Err(bad) => out.push_bad_board(id, placed(bad)),
    }
    RowKind::Bad
}

impl Grammar for Json {
    fn read(&mut self, ahead: Ahead, out: &mut Records) -> BytesRead {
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
        let found = self.find(ahead, start).ok()?;
        let Sighting::Record { record: Ok(record), len: record_len, next: mut len } = found else {
            return None;
        };
        let (board, _) = record.read(options).ok()?;
        if !options.wanted.rows {
            len = ahead.past_empty_lines(len);
        }
        let mut sample = Sample::new(board, start + record_len, len);
        sample.allows_leading_zeros = false;
        sample.footprint.has_id = record.id(None).is_some();
        record.describe(ahead.text, options, &mut sample)?;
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
