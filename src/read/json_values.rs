//! What one whole JSON value holds: a record, something with records inside, or neither.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::columns::{Columns, column_number};
use super::json_record::{JsonRecord, Members, cell_text};
use super::notes::BareNumbers;
use super::numbers::{self, FEWEST_IN_BOARD};
use super::{Problem, ReadOptions, line, tidy};

/// Lists and objects around records are followed no deeper than this.
pub(super) const DEEPEST: usize = 32;

/// The columns of so many lists of keys are remembered. Optional keys make a few in one file.
const MOST_REMEMBERED: usize = 16;

struct MembersVisitor;

impl<'de> Visitor<'de> for MembersVisitor {
    type Value = Members<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Members<'de>, A::Error> {
        let mut members = Vec::with_capacity(8);
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push((key.get(), value.get()));
        }
        Ok(members)
    }
}

/// The members and the length of the object that `text` starts with, if it starts with a good one.
pub(super) fn members(text: &[u8]) -> Option<(Members<'_>, usize)> {
    let mut deserializer = serde_json::Deserializer::from_slice(text);
    let members = text.starts_with(b"{").then(|| deserializer.deserialize_map(MembersVisitor))?;
    Some((members.ok()?, deserializer.into_iter::<IgnoredAny>().byte_offset()))
}

/// The length of the value that `text` starts with.
pub(super) fn value_len(text: &[u8]) -> serde_json::Result<usize> {
    let mut deserializer = serde_json::Deserializer::from_slice(text);
    IgnoredAny::deserialize(&mut deserializer)?;
    Ok(deserializer.into_iter::<IgnoredAny>().byte_offset())
}

/// Whether `text` starts a list of records, and not the list of one board's rows or numbers: it
/// has an object, or an item with over half a board's numbers. The list may be unfinished.
pub(super) fn is_list_of_records(text: &[u8]) -> bool {
    let (mut depth, mut is_in_string) = (0, false);
    let (mut in_item, mut bare, mut last) = (0, 0, b' ');
    for &byte in text {
        match byte {
            b'[' if !is_in_string && depth <= DEEPEST => depth += 1,
            _ if depth == 0 || depth > DEEPEST => return false,
            b'"' if last != b'\\' => is_in_string = !is_in_string,
            b'0'..=b'9' if !matches!(last, b'0'..=b'9' | b'.' | b'+' | b'-') => {
                in_item += 1;
                bare += usize::from(depth == 1 && !is_in_string);
                if in_item > 16 || bare == 2 {
                    return bare < 2;
                }
            }
            b'\n' if is_in_string => return false,
            _ if is_in_string => {}
            b'{' => return true,
            b']' => depth -= 1,
            b',' if depth == 1 => in_item = 0,
            _ => {}
        }
        last = if last == b'\\' { b' ' } else { byte };
    }
    false
}

/// Whether a string, or a list that is not one of records, could be a board.
pub(super) fn looks_like_board(value: &str) -> bool {
    if !value.starts_with(['[', '"']) || value.len() < 2 * FEWEST_IN_BOARD {
        return false;
    }
    let mut found = BareNumbers::default();
    for number in numbers::words(&cell_text(value)).filter_map(numbers::whole_number) {
        found.add(number, 0);
    }
    found.boards() > 0 && !is_list_of_records(value.as_bytes())
}

/// Whether a key can only be a column of a table of boards, unlike `input`.
pub(super) fn is_own_column(key: &str) -> bool {
    let name = tidy(key);
    name == "board" || column_number(&name).is_some()
}

/// Whether a value has an object or several boards in it, and so is no cell of a record.
fn is_nested(value: &str) -> bool {
    value.starts_with('{')
        || (is_list_of_records(value.as_bytes())
            && (value.contains('{') || line::digit_runs(value) >= 2 * FEWEST_IN_BOARD))
}

pub(super) enum Holds<'a> {
    /// It stands in a board's place, good or bad.
    Record(Result<JsonRecord<'a>, Problem>),
    Records,
}

/// Tells what objects hold, and remembers what their keys mean.
pub(super) struct Objects {
    options: ReadOptions,
    /// The keys of the object in hand, run together.
    keys: String,
    known: Vec<(String, Option<Arc<Columns>>)>,
    only_board: Arc<Columns>,
}

impl Objects {
    pub fn new(options: ReadOptions) -> Self {
        let only_board = Columns::only_board().into();
        Self { options, keys: String::new(), known: Vec::new(), only_board }
    }

    fn columns(&mut self, members: &Members) -> Result<Option<Arc<Columns>>, Problem> {
        let keys = members.iter().map(|&(key, value)| if is_nested(value) { "\"\"" } else { key });
        self.keys.clear();
        self.keys.extend(keys.clone());
        if let Some((_, columns)) = self.known.iter().find(|(known, _)| *known == self.keys) {
            return Ok(columns.clone());
        }
        let header: Vec<String> = keys.map(|key| cell_text(key).into_owned()).collect();
        let columns = Columns::from_header(&header, self.options)?.map(Arc::new);
        self.known.truncate(MOST_REMEMBERED);
        self.known.insert(0, (self.keys.clone(), columns.clone()));
        Ok(columns)
    }

    pub fn holds<'a>(&mut self, mut object: Members<'a>, depth: usize) -> Holds<'a> {
        let columns = match self.columns(&object) {
            Ok(Some(columns)) => return self.record(object, columns, depth),
            Ok(None) => (0..object.len()).filter(|&at| self.holds_boards(object[at].1, depth + 1)),
            Err(problem) => return Holds::Record(Err(problem)),
        };
        let with_boards: Vec<usize> = columns.take(2).collect();
        let is_table = |&(key, value): &(&str, &str)| value.starts_with('{') && is_own_column(key);
        match with_boards[..] {
            [] if !object.iter().any(is_table) => Holds::Record(Err(self.no_board())),
            // In `{"id": 7, "case": {"board": …}}`, the outer members belong to the record.
            [at] if object.len() > 1 && depth < DEEPEST => {
                let Some((inner, _)) = members(object[at].1.as_bytes()) else {
                    return Holds::Records;
                };
                object.splice(at..=at, inner);
                match self.columns(&object) {
                    Ok(Some(columns)) => self.record(object, columns, depth),
                    _ => Holds::Records,
                }
            }
            _ => Holds::Records,
        }
    }

    /// An object that names a board. One more board is a column like any other, but a list is not.
    fn record<'a>(
        &mut self,
        object: Members<'a>,
        columns: Arc<Columns>,
        depth: usize,
    ) -> Holds<'a> {
        for (at, &(key, value)) in object.iter().enumerate() {
            let could_hold_boards = value.len() >= 2 * FEWEST_IN_BOARD
                && columns.numbers_in(at).is_none()
                && (value.starts_with('{') || is_list_of_records(value.as_bytes()));
            if could_hold_boards && self.holds_boards(value, depth + 1) {
                // In `{"boards": 3, "tests": […]}` the name only counts them.
                let is_count =
                    |at: usize| columns.numbers_in(at) == Some(0..32) && object[at].1.len() < 10;
                if (0..object.len()).any(is_count) {
                    return Holds::Records;
                }
                return Holds::Record(Err(Problem::BoardsInRecord(line::excerpt(&cell_text(key)))));
            }
        }
        Holds::Record(JsonRecord::new(object, columns))
    }

    /// A value that is no good object: a bare board, a scalar, or anything that is not UTF-8.
    pub fn other_value<'a>(&mut self, bytes: &'a [u8]) -> Holds<'a> {
        Holds::Record(match line::decode(bytes) {
            Cow::Borrowed(text) if text.starts_with(['[', '"']) => {
                JsonRecord::new(vec![("", text)], Arc::clone(&self.only_board))
            }
            Cow::Borrowed(_) => Err(self.no_board()),
            Cow::Owned(text) => match members(text.as_bytes()).map(|(it, _)| self.holds(it, 0)) {
                Some(Holds::Records) => return Holds::Records,
                Some(Holds::Record(Err(problem))) => Err(problem),
                _ => Err(self.options.garbled()),
            },
        })
    }

    fn no_board(&self) -> Problem {
        Problem::NoBoardKey(self.options.board_column.unwrap_or("board"))
    }

    /// Whether anything in this value could be a board.
    pub fn holds_boards(&mut self, value: &str, depth: usize) -> bool {
        if depth > DEEPEST || looks_like_board(value) {
            return true;
        }
        let inside: Vec<&str> = match members(value.as_bytes()) {
            Some((object, _)) if !matches!(self.columns(&object), Ok(None)) => return true,
            Some((object, _)) => object.into_iter().map(|(_, value)| value).collect(),
            None if is_list_of_records(value.as_bytes()) => {
                let items = serde_json::from_str::<Vec<&RawValue>>(value).unwrap_or_default();
                items.into_iter().map(RawValue::get).collect()
            }
            None => return false,
        };
        inside.into_iter().any(|value| self.holds_boards(value, depth + 1))
    }
}
