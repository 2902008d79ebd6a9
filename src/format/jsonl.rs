//! The `jsonl` layout.

use serde_json::Value;

use super::columns::answer_in;
use super::line::{self, is_space};
use super::{Problem, Records};
use crate::board::Board;

pub(super) fn read(bytes: &[u8], at: u64, out: &mut Records) {
    let Ok(text) = str::from_utf8(bytes) else {
        return out.push_bad_board("", Problem::NotUtf8.at(at));
    };
    let text = text.trim_start_matches(is_space).trim_end_matches(|c| c == ',' || is_space(c));
    if text.is_empty() || text.starts_with('#') || line::is_fence(bytes) {
        return;
    }
    let value: Value = match serde_json::from_str(text) {
        Ok(value) => value,
        Err(error) => {
            let cause = error.to_string().replace("at line 1 column", "at column");
            return out.push_bad_board("", Problem::Json(cause).at(at));
        }
    };
    let id = member(&value, &["id", "name"]).map(text_of).unwrap_or_default();
    let answer = member(&value, &["expected", "answer"]).filter(|_| out.wanted().answers);
    let answer = answer.map_or(Ok(None), |answer| answer_in(&text_of(answer)));
    match board_in(&value).and_then(|board| Ok((board, answer?))) {
        Ok((board, answer)) => out.push(board, &id, answer),
        Err(problem) => out.push_bad_board(&id, problem.at(at)),
    }
}

/// The first of these members that is present, in any case, and not null.
fn member<'a>(value: &'a Value, names: &[&str]) -> Option<&'a Value> {
    names.iter().find_map(|name| {
        let mut members = value.as_object()?.iter();
        let (_, found) = members.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        (!found.is_null()).then_some(found)
    })
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn board_in(value: &Value) -> Result<Board, Problem> {
    let board = if value.is_array() { Some(value) } else { member(value, &["board"]) };
    let board = board.ok_or_else(|| Problem::Json("no \"board\"".to_owned()))?;
    let mut numbers = Vec::with_capacity(32);
    flatten(board, &mut numbers)?;
    Ok(Board::from_numbers(&numbers)?)
}

/// Rows and cells may be nested arrays, and numbers may be strings.
fn flatten(value: &Value, numbers: &mut Vec<u32>) -> Result<(), Problem> {
    match (value, value.as_u64().and_then(|number| u32::try_from(number).ok())) {
        (_, Some(number)) => numbers.push(number),
        (Value::Array(items), _) => items.iter().try_for_each(|item| flatten(item, numbers))?,
        _ => numbers.extend(line::numbers_in_cell(&text_of(value))?),
    }
    Ok(())
}
