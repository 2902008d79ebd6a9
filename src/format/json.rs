//! The `jsonl` layout: a record a line, or records in a list, indented or not.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::kept::RowKind;
use super::line::{self, is_space};
use super::{LONGEST_RECORD, Problem, ReadError, Records, members};

/// A value that is not complete yet.
struct Open {
    line: u64,
    indent: usize,
    text: String,
    /// Brackets opened and not closed.
    depth: isize,
    garbled: bool,
}

#[derive(Default)]
pub(super) struct Json {
    /// Inside the brackets of a list of records. Its items are read one by one, in bounded memory.
    pub in_list: bool,
    open: Option<Open>,
}

impl Json {
    pub fn new(in_list: bool) -> Self {
        Self { in_list, open: None }
    }

    pub fn is_between_records(&self) -> bool {
        self.open.is_none()
    }

    pub fn renumber(&mut self, lines: u64) {
        self.open.iter_mut().for_each(|open| open.line += lines);
    }

    /// Reads a line. An error here means that the rest of the file cannot be understood.
    pub fn read(&mut self, bytes: &[u8], at: u64, out: &mut Records) -> Result<(), ReadError> {
        let whole = String::from_utf8_lossy(bytes);
        let text = line::trim(&whole);
        let indent = whole.len() - whole.trim_start_matches(is_space).len();
        let starts_record =
            text.starts_with('{') || (text.starts_with('[') && line::digit_runs(text) >= 32);
        // A line that was cut short must not swallow the records after it.
        let is_cut = |open: &mut Open| starts_record && indent <= open.indent && open.text != "[";
        if let Some(open) = self.open.take_if(is_cut) {
            self.take_values(open, false, out);
        }
        let mut open = match self.open.take() {
            Some(open) => Open { text: open.text + "\n", ..open },
            None if text.is_empty() || text.starts_with('#') || line::is_fence(bytes) => {
                if text.is_empty() && !self.in_list {
                    out.keep(RowKind::Other, b"");
                }
                return Ok(());
            }
            None => Open { line: at, indent, text: String::new(), depth: 0, garbled: false },
        };
        open.text += text;
        open.depth += nesting(text).depth;
        open.garbled |= matches!(whole, Cow::Owned(_));
        if open.text.len() > LONGEST_RECORD {
            return Err(Problem::LongValue.at(open.line));
        }
        // Parsing at every line would take quadratic time. A list shows what it is by its first item.
        let waits =
            open.depth > isize::from(open.text.starts_with('[')) || !text.contains([']', '}']);
        if open.line < at && waits {
            self.open = Some(open);
        } else {
            self.take_values(open, true, out);
        }
        Ok(())
    }

    pub fn finish(&mut self, out: &mut Records) {
        if let Some(open) = self.open.take() {
            self.take_values(open, false, out);
        } else if self.in_list {
            out.push_fault(Problem::UnclosedList.in_file());
        }
    }

    /// Reads the values of `open`. If `more_may_come`, an unfinished last one is left open.
    fn take_values(&mut self, open: Open, more_may_come: bool, out: &mut Records) {
        let line_of = |part: &str| {
            let before = &open.text.as_bytes()[..members::offset_in(&open.text, part)];
            open.line + memchr::memchr_iter(b'\n', before).count() as u64
        };
        let mut rest = &open.text[..];
        loop {
            let opens_list = !self.in_list && is_list_of_records(rest);
            if opens_list || (self.in_list && rest.starts_with(']')) {
                (self.in_list, rest) = (opens_list, &rest[1..]);
            } else {
                let (problem, line) = match first_value(rest) {
                    Ok((value, after))
                        if after.is_empty() || after.starts_with([',', ']', '{', '[']) =>
                    {
                        members::read(value.get(), open.garbled, &line_of, out);
                        rest = after;
                        (None, 0)
                    }
                    Ok((_, after)) => (Some("trailing characters".to_owned()), line_of(after)),
                    Err(error) if error.is_eof() && more_may_come && !nesting(rest).in_string => {
                        let (line, depth) = (line_of(rest), nesting(rest).depth);
                        self.open = Some(Open { line, depth, text: rest.to_owned(), ..open });
                        return;
                    }
                    Err(error) => {
                        let lines = if error.is_eof() { 0 } else { error.line().max(1) - 1 };
                        // Lines are trimmed, so a column holds only for one that was parsed whole.
                        let is_whole =
                            open.indent == 0 && rest == open.text && !rest.contains('\n');
                        let place = format!(" at line {} column {}", error.line(), error.column());
                        let column = if is_whole {
                            format!(" at column {}", error.column())
                        } else {
                            String::new()
                        };
                        let cause = error.to_string().replace(&place, &column);
                        (Some(cause), line_of(rest) + lines as u64)
                    }
                };
                if let Some(cause) = problem {
                    let problem =
                        if open.garbled { Problem::NotUtf8 } else { Problem::Json(cause) };
                    out.keep(RowKind::Bad, rest.as_bytes());
                    return out.push_bad_board("", problem.at(line));
                }
            }
            rest = rest.trim_start_matches(|c| c == ',' || is_space(c));
            if rest.is_empty() {
                return;
            }
        }
    }
}

/// The value that `text` starts with, and what follows it.
fn first_value(text: &str) -> serde_json::Result<(&RawValue, &str)> {
    let value: &RawValue =
        serde::Deserialize::deserialize(&mut serde_json::Deserializer::from_str(text))?;
    let end = members::offset_in(text, value.get()) + value.get().len();
    Ok((value, text[end..].trim_start()))
}

/// Whether `text` starts a list of boards, and not the list of one board's rows or numbers.
fn is_list_of_records(text: &str) -> bool {
    text.strip_prefix('[').map(str::trim_start).is_some_and(|items| {
        items.starts_with('{')
            || first_value(items).is_ok_and(|(item, _)| line::digit_runs(item.get()) >= 32)
    })
}

/// Where some text leaves off.
struct Nesting {
    /// How many more brackets it opens than it closes.
    depth: isize,
    in_string: bool,
}

fn nesting(text: &str) -> Nesting {
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    for byte in text.bytes() {
        match byte {
            b'"' if !escaped => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth -= 1,
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
    }
    Nesting { depth, in_string }
}
