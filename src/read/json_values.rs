//! What one whole JSON value holds: a record, something with records inside, or neither.

use std::fmt;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::columns::{BadRecord, Columns, column_number, tidy};
use super::notes::BareNumbers;
use super::stencil::{Hole, Meaning, Sample, Spelling};
use super::{Problem, ReadOptions, line};
use crate::board::Board;

/// Lists and objects around records are followed no deeper than this.
pub(super) const DEEPEST: usize = 32;

/// The length of the value that `text` starts with.
pub(super) fn value_len(text: &[u8]) -> serde_json::Result<usize> {
    let mut deserializer = serde_json::Deserializer::from_slice(text);
    IgnoredAny::deserialize(&mut deserializer)?;
    Ok(deserializer.into_iter::<IgnoredAny>().byte_offset())
}

/// Whether `text` starts a list of records, and not the list of one board's rows or numbers. `None`
/// if it ends before that shows.
pub(super) fn is_list_of_records(text: &[u8], depth: usize) -> Option<bool> {
    if !text.starts_with(b"[") || depth > DEEPEST {
        return Some(false);
    }
    let mut rest = &text[1..];
    let mut numbers = 0;
    loop {
        rest = &rest[rest.iter().position(|byte| !b" \t\r\n,".contains(byte))?..];
        if rest[0] == b'{' || is_list_of_records(rest, depth + 1)? {
            return Some(true);
        }
        let item = match value_len(rest) {
            Ok(len) => &rest[..len],
            Err(error) if error.is_eof() => return None,
            Err(_) => return Some(false),
        };
        numbers += usize::from(item[0].is_ascii_digit());
        if numbers == 2 {
            return Some(false);
        }
        if numbers_in(&String::from_utf8_lossy(item)).count > 16 {
            return Some(true);
        }
        rest = &rest[item.len()..];
    }
}

/// The words of a string, or of lists of numbers and strings, that are numbers.
fn numbers_in(text: &str) -> BareNumbers {
    let mut numbers = BareNumbers::default();
    let text = text.replace("\\n", " ").replace("\\r", " ").replace("\\t", " ");
    for number in text.split(['[', ']']).flat_map(line::words).filter_map(line::whole_number) {
        numbers.add(number, 0);
    }
    numbers
}

/// Whether a string, or a list that is not one of records, could be a board.
pub(super) fn looks_like_board(text: &str) -> bool {
    text.starts_with(['[', '"'])
        && is_list_of_records(text.as_bytes(), 0) == Some(false)
        && numbers_in(text).boards() > 0
}

/// Whether anything in this value could be a board.
pub(super) fn holds_boards(text: &str, options: ReadOptions, depth: usize) -> bool {
    let inside = |value: &RawValue| holds_boards(value.get(), options, depth + 1);
    if depth > DEEPEST || looks_like_board(text) {
        return true;
    }
    match Object::parse(text) {
        Some(object) => object.is_record(options) || object.values.iter().copied().any(inside),
        None => serde_json::from_str::<Vec<&RawValue>>(text)
            .is_ok_and(|items| items.into_iter().any(inside)),
    }
}

/// A key as the name of a column. Keys such as `_id` and `id` stay apart.
pub(super) fn column_of(key: &str, options: ReadOptions) -> String {
    let name = tidy(key);
    let given = options.id_column.into_iter().chain(options.board_column);
    let is_given =
        given.flat_map(|names| names.split(':')).any(|given| given.eq_ignore_ascii_case(key));
    if is_given || column_number(&name).is_some() { name } else { key.to_lowercase() }
}

/// An object's members in the order of the file. A key that comes twice is there twice.
#[derive(Default)]
pub(super) struct Object<'a> {
    keys: Vec<String>,
    /// Each is a slice of the object's own text.
    values: Vec<&'a RawValue>,
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.keys.push(key);
            self.values.push(value);
        }
        Ok(self)
    }
}

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        if !text.starts_with('{') {
            return None;
        }
        serde_json::Deserializer::from_str(text).deserialize_map(Self::default()).ok()
    }

    /// Whether it names a board of its own, good or bad.
    pub fn is_record(&self, options: ReadOptions) -> bool {
        !matches!(self.columns(options), Ok(None))
    }

    fn columns(&self, options: ReadOptions) -> Result<Option<Columns>, Problem> {
        let mut names: Vec<String> = self.keys.iter().map(|key| column_of(key, options)).collect();
        let mut has_input = false;
        for (name, value) in names.iter_mut().zip(&self.values) {
            let is_optional = ["id", "expected", "answer"].contains(&name.as_str());
            if is_optional && value.get() == "null" && options.id_column.is_none() {
                name.clear();
            }
            // Competitive Companion also has an `input` that only says where input comes from.
            has_input |= name == "input" && value.get().starts_with(['"', '[']);
        }
        // As editors' plug-ins save a judge's tests.
        let is_input_the_board = has_input && Columns::from_names(&names, options)?.is_none();
        let has_answer = names.iter().any(|name| name == "expected" || name == "answer");
        for name in &mut names {
            match name.as_str() {
                "input" if is_input_the_board => *name = "board".to_owned(),
                "output" if !has_answer && options.wanted.answers => *name = "answer".to_owned(),
                _ => {}
            }
        }
        Columns::from_names(&names, options)
    }
}

/// A value as the text of a spreadsheet's cell.
fn cell_text(value: &str) -> String {
    fn flatten(value: &Value, text: &mut String) {
        match value {
            Value::Array(items) => {
                for item in items {
                    flatten(item, text);
                    text.push(' ');
                }
            }
            Value::String(string) => *text += string,
            other => *text += &other.to_string(),
        }
    }
    let mut text = String::new();
    match value.as_bytes()[0] {
        b'n' => {}
        // Brackets alone are understood in a cell.
        b'[' | b'"' if value.contains('"') => match serde_json::from_str(value) {
            Ok(parsed) => flatten(&parsed, &mut text),
            Err(_) => text += value,
        },
        _ => text += value,
    }
    text
}

/// A value in a board's place.
pub(super) struct JsonRecord<'a> {
    text: &'a str,
    /// With the columns of its board, unless it is the bare board.
    object: Option<(Object<'a>, Columns)>,
}

impl<'a> JsonRecord<'a> {
    pub fn new(text: &'a str, options: ReadOptions) -> Result<Self, Problem> {
        if text.starts_with(['[', '"']) {
            return Ok(Self { text, object: None });
        }
        let no_board =
            || Problem::Json(format!("no \"{}\"", options.board_column.unwrap_or("board")));
        let object = Object::parse(text).ok_or_else(no_board)?;
        let columns = object.columns(options)?.ok_or_else(no_board)?;
        Ok(Self { text, object: Some((object, columns)) })
    }

    pub fn id(&self) -> String {
        let Some((object, columns)) = &self.object else { return String::new() };
        columns.id.map_or_else(String::new, |at| cell_text(object.values[at].get()))
    }

    pub fn key(&self, column: usize) -> Option<&str> {
        Some(&self.object.as_ref()?.0.keys[column])
    }

    /// Its board and its stated answer.
    pub fn read(&self, options: ReadOptions) -> Result<(Board, Option<u32>), BadRecord> {
        let Some((object, columns)) = &self.object else {
            let numbers = line::numbers_in_cell(&cell_text(self.text));
            let board = numbers.and_then(|numbers| Board::from_numbers(&numbers));
            return board.map(|board| (board, None)).map_err(|error| Problem::from(error).into());
        };
        for (at, value) in object.values.iter().map(|value| value.get()).enumerate() {
            let is_board = columns.numbers_in(at).is_some();
            if is_board && value.starts_with('{') {
                return Err(Problem::ByColumns.into());
            }
            // One more board is a column like any other, but a list of them is not.
            let is_nested = || value.contains('{') || (!is_board && !looks_like_board(value));
            if value.starts_with(['[', '{']) && is_nested() && holds_boards(value, options, 0) {
                return Err(Problem::BoardsInRecord(line::excerpt(&object.keys[at])).into());
            }
        }
        let fields: Vec<String> =
            object.values.iter().map(|value| cell_text(value.get())).collect();
        columns.read(&fields, options)
    }

    /// Adds the places of its parts to `sample`, in which it starts at `start`.
    pub fn describe(&self, start: usize, options: ReadOptions, sample: &mut Sample) -> Option<()> {
        let Some((object, columns)) = &self.object else {
            sample.holes.push((start..start + self.text.len(), Hole::Numbers(0..32)));
            return Some(());
        };
        for (at, value) in object.values.iter().map(|value| value.get()).enumerate() {
            let from = start + (value.as_ptr().addr() - self.text.as_ptr().addr());
            let to = from + value.len();
            let is_id = columns.id == Some(at);
            let meaning = Meaning::of(is_id, columns.answer == Some(at), options.wanted)?;
            let hole = match (columns.numbers_in(at), value.as_bytes()[0]) {
                (Some(numbers), _) if meaning == Meaning::Nothing => {
                    (from..to, Hole::Numbers(numbers))
                }
                (None, b'"') => (from + 1..to - 1, Hole::FreeText(meaning, Spelling::JsonString)),
                (None, b'-' | b'0'..=b'9') => {
                    (from..to, Hole::FreeText(meaning, Spelling::JsonNumber))
                }
                (None, _) if meaning == Meaning::Nothing => continue,
                _ => return None,
            };
            sample.holes.push(hole);
        }
        Some(())
    }
}
