//! Which fields of a CSV record hold the board, its id and its answer.

use std::borrow::Cow;
use std::ops::Range;

use super::Problem;
use super::line::{self, is_space};
use crate::board::Board;

/// A record's field, with replacement characters where it was not UTF-8.
pub(super) type Field<'a> = Cow<'a, str>;

#[derive(Clone, Debug, PartialEq, Eq)]
enum BoardColumns {
    One(usize),
    ByCell(Box<[usize; 32]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Columns {
    board: BoardColumns,
    pub id: Option<usize>,
    pub answer: Option<usize>,
    pub width: usize,
}

pub(super) fn is_empty(field: &str) -> bool {
    field.chars().all(is_space)
}

pub(super) fn column_name(number: usize) -> String {
    format!("{}{}", ["fish", "dir"][number % 2], number / 2 + 1)
}

/// A column's name without what people vary: case, spaces and signs.
pub(super) fn tidy(name: &str) -> String {
    let letters: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    letters.to_lowercase().replace("direction", "dir")
}

/// The header that a program gives to unnamed columns: `0,1,2` from pandas, `V1,V2,V3` from R.
pub(super) fn is_numbered_header(fields: &[Field]) -> bool {
    let split = |field: &Field| -> Option<(String, u32)> {
        let name = tidy(field);
        let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((prefix.to_owned(), name[prefix.len()..].parse().ok()?))
    };
    let names: Vec<(String, u32)> = fields.iter().filter_map(split).collect();
    let counts_on =
        |a: &(String, u32), b: &(String, u32)| a.0 == b.0 && b.1.checked_sub(a.1) == Some(1);
    names.chunk_by(counts_on).any(|run| run.len() >= 32 && run[0].1 <= 1)
}

impl Columns {
    /// Reads a header. `None` if these fields are not one.
    pub(super) fn from_header(fields: &[Field], id: Option<&str>) -> Option<Result<Self, Problem>> {
        let names: Vec<String> = fields.iter().map(|field| tidy(field)).collect();
        let named = |wanted: &str| names.iter().any(|name| name == wanted);
        let by_cell = (0..32).filter(|&number| named(&column_name(number))).count() > 1;
        let is_header = by_cell || (named("board") && names.len() > 1);
        is_header.then(|| Self::from_names(&names, by_cell, id))
    }

    fn from_names(names: &[String], by_cell: bool, id: Option<&str>) -> Result<Self, Problem> {
        let find = |wanted: &str| {
            let mut places = (0..names.len()).filter(|&at| names[at] == wanted);
            match (places.next(), places.next()) {
                (first, None) => Ok(first),
                _ => Err(Problem::RepeatedColumn(wanted.to_owned())),
            }
        };
        let require =
            |name: &str| find(name)?.ok_or_else(|| Problem::MissingColumn(name.to_owned()));
        let board = if by_cell {
            let mut places = Box::new([0; 32]);
            for (number, place) in places.iter_mut().enumerate() {
                *place = require(&column_name(number))?;
            }
            BoardColumns::ByCell(places)
        } else {
            BoardColumns::One(require("board")?)
        };
        let id = match id {
            Some(name) => {
                Some(find(&tidy(name))?.ok_or_else(|| Problem::NoIdColumn(name.to_owned()))?)
            }
            None => find("id")?.or(find("name")?),
        };
        let answer = find("expected")?.or(find("answer")?).or(find("정답")?);
        Ok(Self { board, id, answer, width: names.len() })
    }

    /// The reading of a record that has no header. At most one reading is a legal board, because
    /// fish above 8 cannot be directions. Of two illegal ones, this is the one that gets further.
    pub fn guess(fields: &[Field]) -> Result<Self, Problem> {
        let first = fields.iter().position(|field| !is_empty(field)).unwrap_or(0);
        let width = fields.iter().rposition(|field| !is_empty(field)).map_or(0, |last| last + 1);
        let reading = |start: usize| Self {
            board: BoardColumns::ByCell(Box::new(std::array::from_fn(|number| start + number))),
            id: start.checked_sub(1),
            answer: Some(start + 32),
            width: start + 33,
        };
        let progress = |columns: &Self| match columns.board(fields) {
            Ok(_) => 16,
            Err(Problem::Board(error)) => error.cell().map_or(0, |cell| cell.index()),
            Err(_) => 0,
        };
        match width - first {
            32 => Ok(reading(first)),
            33 => Ok(std::cmp::max_by_key(reading(first), reading(first + 1), progress)),
            34 => Ok(reading(first + 1)),
            count => Err(Problem::FieldCount(count)),
        }
    }

    pub fn board(&self, fields: &[Field]) -> Result<Board, Problem> {
        if fields.iter().skip(self.width).any(|field| !is_empty(field)) {
            return Err(Problem::ExtraFields { found: fields.len(), named: self.width });
        }
        let filled = |at: usize| fields.get(at).filter(|field| !is_empty(field));
        let numbers: Vec<u32> = match &self.board {
            BoardColumns::One(at) => {
                let field = filled(*at).ok_or_else(|| Problem::EmptyColumn("board".to_owned()))?;
                line::numbers_in_cell(field)?
            }
            BoardColumns::ByCell(places) => {
                let read = |(number, &at): (usize, &usize)| {
                    let field =
                        filled(at).ok_or_else(|| Problem::EmptyColumn(column_name(number)))?;
                    Ok(line::number(field)?)
                };
                places.iter().enumerate().map(read).collect::<Result<_, Problem>>()?
            }
        };
        Ok(Board::from_numbers(&numbers)?)
    }

    /// Whether it names a `board` column and nothing else of ours.
    pub fn is_bare(&self) -> bool {
        matches!(self.board, BoardColumns::One(_)) && self.id.or(self.answer).is_none()
    }

    /// Which of the board's 32 numbers a field holds.
    pub fn numbers_in(&self, field: usize) -> Option<Range<usize>> {
        match &self.board {
            BoardColumns::One(at) => (*at == field).then_some(0..32),
            BoardColumns::ByCell(places) => {
                places.iter().position(|&at| at == field).map(|number| number..number + 1)
            }
        }
    }
}

/// The answer in a field. An empty field states none.
#[inline]
pub(super) fn answer_in(field: &str) -> Result<Option<u32>, Problem> {
    match line::whole_number(field) {
        None if !is_empty(field) => Err(Problem::bad_answer(field)),
        answer => Ok(answer),
    }
}
