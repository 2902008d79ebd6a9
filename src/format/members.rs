//! Which members of a JSON record hold the board, its id and its answer.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;
use serde_json::value::RawValue;

use super::columns::{answer_in, column_name, tidy};
use super::kept::RowKind;
use super::stencil::{Hole, Meaning, Spelling};
use super::{Problem, ReadOptions, Records, line};
use crate::board::Board;

/// Lists inside objects are followed no deeper than this.
const DEEPEST: usize = 4;

/// The text of a record's parts. Each is a slice of the record's own.
#[derive(Default)]
struct Members<'a> {
    /// One value with all 32 numbers, or 32 values.
    board: Vec<&'a str>,
    id: Option<&'a str>,
    answer: Option<&'a str>,
    all: Vec<&'a str>,
}

impl<'a> Members<'a> {
    fn of(record: &'a str, options: ReadOptions) -> Result<Self, Problem> {
        let Ok(object) = serde_json::from_str::<BTreeMap<String, &RawValue>>(record) else {
            let board = Vec::from_iter(record.starts_with('[').then_some(record));
            return Ok(Self { board, ..Self::default() });
        };
        let present = object.iter().filter(|(_, value)| value.get() != "null");
        let members: Vec<(&str, &str)> =
            present.map(|(key, value)| (&key[..], value.get())).collect();
        let named = |names: &[&str]| {
            let find = |name: &&str| members.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
            names.iter().find_map(find).map(|member| member.1)
        };
        let mut found = Self {
            board: Vec::from_iter(named(&["board"])),
            id: named(&["id", "name"]),
            answer: named(&["expected", "answer"]),
            all: members.iter().map(|member| member.1).collect(),
        };
        if found.board.is_empty() {
            let keys: Vec<String> = members.iter().map(|(key, _)| tidy(key)).collect();
            let cell = |number: usize| {
                let name = column_name(number);
                let at = keys.iter().position(|key| *key == name);
                at.map(|at| members[at].1).ok_or(Problem::Json(format!("no \"{name}\"")))
            };
            if let Some(input) = named(&["input"]) {
                // As editors' plug-ins save a judge's tests.
                (found.board, found.answer) = (vec![input], found.answer.or(named(&["output"])));
            } else if cell(0).is_ok() || cell(1).is_ok() {
                found.board = (0..32).map(cell).collect::<Result<_, _>>()?;
            }
        }
        if let Some(name) = options.id_column.filter(|_| !found.board.is_empty()) {
            let is_present = object.keys().any(|key| key.eq_ignore_ascii_case(name));
            is_present.then_some(()).ok_or_else(|| Problem::NoIdColumn(name.to_owned()))?;
            found.id = named(&[name]);
        }
        Ok(found)
    }

    fn board(&self) -> Result<Board, Problem> {
        let mut numbers = Vec::with_capacity(32);
        for text in &self.board {
            let value: Value =
                serde_json::from_str(text).map_err(|error| Problem::Json(error.to_string()))?;
            flatten(&value, &mut numbers)?;
        }
        match self.board.len() {
            0 => Err(Problem::Json("no \"board\"".to_owned())),
            _ => Ok(Board::from_numbers(&numbers)?),
        }
    }

    /// The items of an object that has no board of its own, but a list such as `"tests"`.
    fn inner_records(&self) -> Vec<&'a str> {
        let lists = self.all.iter().filter(|_| self.board.is_empty());
        let lists = lists.filter_map(|text| serde_json::from_str::<Vec<&RawValue>>(text).ok());
        let has_board = |item: &&RawValue| line::digit_runs(item.get()) >= 32;
        lists.filter(|items| items.iter().any(has_board)).flatten().map(RawValue::get).collect()
    }
}

/// Where a slice of `whole` starts in it.
pub(super) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// Adds the board or boards of a whole value. `line_of` gives the line of any slice of it.
pub(super) fn read(value: &str, garbled: bool, line_of: &dyn Fn(&str) -> u64, out: &mut Records) {
    let options = out.options();
    let mut pending = vec![(value, 0)];
    while let Some((record, depth)) = pending.pop() {
        let members = Members::of(record, options);
        let inner = members.as_ref().map(Members::inner_records).unwrap_or_default();
        if !inner.is_empty() && depth < DEEPEST {
            pending.extend(inner.into_iter().rev().map(|item| (item, depth + 1)));
            continue;
        }
        let id = members.as_ref().ok().and_then(|members| members.id).map(text_of);
        let id = id.unwrap_or_default();
        let read = members.and_then(|members| {
            let is_garbled = options.wanted.ids && options.id_in(id.as_bytes()).is_none();
            if is_garbled || (garbled && record.contains(char::REPLACEMENT_CHARACTER)) {
                return Err(options.garbled());
            }
            let board = members.board()?;
            let answer = members.answer.filter(|_| options.wanted.answers);
            Ok((board, answer.map_or(Ok(None), |answer| answer_in(&text_of(answer)))?))
        });
        out.keep(if read.is_ok() { RowKind::Board } else { RowKind::Bad }, record.as_bytes());
        match read {
            Ok((board, answer)) => out.push(board, id.as_bytes(), answer),
            Err(problem @ (Problem::NotUtf8 | Problem::NotInEncoding(_))) => {
                out.push_bad_board("", problem.at(line_of(record)));
            }
            Err(problem) => out.push_bad_board(&id, problem.at(line_of(record))),
        }
    }
}

/// The holes of a good record, which may have blanks before it and a comma after.
pub(super) fn holes(record: &[u8], options: ReadOptions) -> Option<Vec<(Range<usize>, Hole)>> {
    let record = str::from_utf8(record).ok()?;
    // The grammar trims odd spaces off each line that it keeps, and a stencil would leave them in.
    if options.wanted.rows {
        serde_json::from_str::<&RawValue>(record.trim_ascii().trim_end_matches(',')).ok()?;
    }
    let members = Members::of(record.trim().trim_end_matches(','), options).ok()?;
    let place = |part: &str| offset_in(record, part)..offset_in(record, part) + part.len();
    let each = 32_usize.checked_div(members.board.len())?;
    let numbers =
        |(at, part): (usize, &&str)| (place(part), Hole::Numbers(at * each..(at + 1) * each));
    let mut holes: Vec<(Range<usize>, Hole)> =
        members.board.iter().enumerate().map(numbers).collect();
    for part in &members.all {
        let is = |other: &&str| std::ptr::eq(*other, *part);
        let meaning = match () {
            () if members.id.iter().any(is) && options.wanted.ids => Meaning::Id,
            () if members.answer.iter().any(is) && options.wanted.answers => Meaning::Answer,
            () => Meaning::Nothing,
        };
        let Range { start, end } = place(part);
        let hole = match part.as_bytes()[0] {
            _ if members.board.iter().any(is) => None,
            b'"' => Some((start + 1..end - 1, Hole::FreeText(meaning, Spelling::JsonString))),
            b'-' | b'0'..=b'9' => Some((start..end, Hole::FreeText(meaning, Spelling::JsonNumber))),
            _ => None,
        };
        if hole.is_none() && meaning != Meaning::Nothing {
            return None;
        }
        holes.extend(hole);
    }
    holes.sort_by_key(|(bytes, _)| bytes.start);
    Some(holes)
}

fn text_of(value: &str) -> String {
    serde_json::from_str(value).unwrap_or_else(|_| value.to_owned())
}

/// Rows and cells may be nested arrays, and numbers may be strings.
fn flatten(value: &Value, numbers: &mut Vec<u32>) -> Result<(), Problem> {
    match (value, value.as_u64().and_then(|number| u32::try_from(number).ok())) {
        (_, Some(number)) => numbers.push(number),
        (Value::Array(items), _) => items.iter().try_for_each(|item| flatten(item, numbers))?,
        (Value::String(text), _) => numbers.extend(line::numbers_in_cell(text)?),
        _ => numbers.extend(line::numbers_in_cell(&value.to_string())?),
    }
    Ok(())
}
