//! A JSON value in a board's place, read as the row of a table.

use std::borrow::Cow;
use std::sync::Arc;

use super::columns::{BadRecord, Columns};
use super::json_scan::{Members, is_nested};
use super::stencil::{Hole, Meaning, Sample, Spelling};
use super::{Problem, ReadOptions};
use crate::board::Board;

/// A value as the text of a spreadsheet's cell. A list keeps its brackets and quotes, since those
/// may stand between a cell's numbers.
pub(super) fn cell_text(value: &str) -> Cow<'_, str> {
    let has_escapes = memchr::memchr(b'\\', value.as_bytes()).is_some();
    match value.as_bytes()[0] {
        b'n' if value == "null" => "".into(),
        b'"' if has_escapes => serde_json::from_str(value).map_or(value.into(), Cow::Owned),
        b'"' => value[1..value.len() - 1].into(),
        b'[' if has_escapes => {
            value.replace("\\n", " ").replace("\\r", " ").replace("\\t", " ").into()
        }
        _ => value.into(),
    }
}

pub(super) struct JsonRecord<'a> {
    /// A bare board is one member with no key.
    members: Members<'a>,
    fields: Vec<Cow<'a, str>>,
    columns: Arc<Columns>,
    is_by_position: bool,
}

impl<'a> JsonRecord<'a> {
    pub fn new(
        members: Members<'a>,
        mut columns: Arc<Columns>,
        options: ReadOptions,
    ) -> Result<Self, Problem> {
        let is_by_position = columns.is_by_position();
        let mut fields: Vec<Cow<str>> = members.iter().map(|&(_, value)| value.into()).collect();
        for (at, (_, value)) in members.iter().enumerate() {
            let is_used = || options.wanted.unread || is_by_position || columns.uses(at);
            if !value.as_bytes()[0].is_ascii_digit() && is_used() {
                fields[at] = cell_text(value);
            }
        }
        if let Cow::Owned(own) = columns.of_record(&fields)? {
            columns = own.into();
        }
        Ok(Self { members, fields, columns, is_by_position })
    }

    /// The member that is called an id, else the key that the record stands under, else the first.
    pub fn id<'b>(&'b self, key: Option<&'b str>) -> Option<&'b str> {
        let own = self.columns.id.map(|at| &*self.fields[at]);
        if self.columns.is_id_named { own } else { key.or(own) }
    }

    pub fn key(&self, column: usize) -> Option<Cow<'a, str>> {
        self.members.get(column).filter(|(key, _)| !key.is_empty()).map(|(key, _)| cell_text(key))
    }

    /// Its board and its stated answer.
    pub fn read(&self, options: ReadOptions) -> Result<(Board, Option<u32>), BadRecord> {
        self.columns.read(&self.fields, options)
    }

    pub fn unread(&self) -> Option<BadRecord> {
        self.columns.unread(&self.fields)
    }

    /// Adds the places of its parts in `text` to `sample`.
    pub fn describe(&self, text: &[u8], options: ReadOptions, sample: &mut Sample) -> Option<()> {
        for (at, (_, value)) in self.members.iter().enumerate() {
            let from = value.as_ptr().addr() - text.as_ptr().addr();
            let to = from + value.len();
            let (spelling, inside) = match value.as_bytes() {
                [b'"', ..] => (Spelling::JsonString, from + 1..to - 1),
                [b'-' | b'0'..=b'9', ..] => (Spelling::JsonNumber, from..to),
                _ => (Spelling::JsonValue, from..to),
            };
            let hole = self.columns.hole(at, spelling, options.wanted)?;
            let place = match hole {
                Hole::Numbers(_) => from..to,
                Hole::FreeText(Meaning::Id | Meaning::Answer, Spelling::JsonValue) => return None,
                // What is nested or empty can decide which member is which, so it must stay so.
                _ if is_nested(value)
                    || (self.is_by_position && spelling != Spelling::JsonNumber) =>
                {
                    continue;
                }
                _ => inside,
            };
            sample.holes.push((place, hole));
        }
        Some(())
    }
}
