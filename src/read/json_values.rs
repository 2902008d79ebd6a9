//! What one whole JSON value holds: a record, something with records inside, or neither.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::columns::{Columns, column_number};
use super::json_record::{JsonRecord, cell_text};
use super::json_scan::{DEEPEST, Members, digit_runs, is_list_of_records, is_nested, members};
use super::notes::BareNumbers;
use super::numbers::{self, FEWEST_IN_BOARD};
use super::{Problem, ReadOptions, line, tidy};

/// The columns of so many lists of keys are remembered. Optional keys make a few in one file.
const MOST_REMEMBERED: usize = 16;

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

pub(super) enum Holds<'a> {
    /// It stands in a board's place, good or bad.
    Record(Result<JsonRecord<'a>, Problem>),
    Records,
}

/// Tells what objects hold, and remembers what their keys mean.
pub(super) struct Objects {
    pub options: ReadOptions,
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
                && digit_runs(value.as_bytes()) >= FEWEST_IN_BOARD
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
        Holds::Record(JsonRecord::new(object, columns, self.options))
    }

    /// A value that is no good object: a bare board, a scalar, or anything that is not UTF-8.
    pub fn other_value<'a>(&mut self, bytes: &'a [u8]) -> Holds<'a> {
        Holds::Record(match line::decode(bytes) {
            Cow::Borrowed(text) if text.starts_with(['[', '"']) => {
                JsonRecord::new(vec![("", text)], Arc::clone(&self.only_board), self.options)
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
            None if value.starts_with('"') => return false,
            None if value.contains('{') || is_list_of_records(value.as_bytes()) => {
                // What is broken inside must be stepped into, to be reported.
                let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(value) else { return true };
                items.into_iter().map(RawValue::get).collect()
            }
            None => return false,
        };
        inside.into_iter().any(|value| self.holds_boards(value, depth + 1))
    }
}
