//! Which fields of a record hold the board, its id and its answer. A JSON object's keys are its
//! header.

use std::ops::Range;

use super::line::{self, is_space};
use super::{Problem, ReadOptions};
use crate::board::{Board, BoardError};

#[derive(Clone, Debug, PartialEq, Eq)]
enum BoardColumns {
    One(usize),
    ByCell(Box<[usize; 32]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Columns {
    board: BoardColumns,
    pub id: Option<usize>,
    pub answer: Option<usize>,
    pub width: usize,
}

/// What is wrong with a record, and the column to look at if one is to blame.
pub(super) struct BadRecord {
    pub column: Option<usize>,
    pub problem: Problem,
}

impl From<Problem> for BadRecord {
    fn from(problem: Problem) -> Self {
        Self { column: None, problem }
    }
}

fn in_column(column: usize, problem: impl Into<Problem>) -> BadRecord {
    BadRecord { column: Some(column), problem: problem.into() }
}

pub(super) fn is_empty(field: &str) -> bool {
    field.chars().all(is_space)
}

/// The name of the column for one of a board's 32 numbers, from 0.
pub(super) fn column_name(number: usize) -> String {
    format!("{}{}", ["fish", "dir"][number % 2], number / 2 + 1)
}

/// The reverse of [`column_name`], for a [`tidy`] name.
pub(super) fn column_number(name: &str) -> Option<usize> {
    let (cell, half) = match name.strip_prefix("fish") {
        Some(cell) => (cell, 0),
        None => (name.strip_prefix("dir")?, 1),
    };
    let cell = cell.parse::<usize>().ok().filter(|cell| (1..=16).contains(cell))?;
    Some(2 * (cell - 1) + half)
}

/// A column's name without what people vary: case, spaces and signs.
pub(crate) fn tidy(name: &str) -> String {
    let letters: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    letters.to_lowercase().replace("direction", "dir")
}

/// Whether a line names the board's columns in another order than the usual one, by our names or
/// by others such as `f1 d1 f10`. Passing over it would give the answers of other boards.
pub(super) fn reorders_columns(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let names: Vec<String> =
        words.filter(|word| word.starts_with(char::is_alphabetic)).map(tidy).collect();
    let numbers: Vec<usize> = names.iter().filter_map(|name| column_number(name)).collect();
    let cell = |name: &String| name.trim_start_matches(char::is_alphabetic).parse::<u8>().ok();
    let cells: Vec<u8> = names.iter().filter_map(cell).collect();
    (numbers.len() >= 16 && !numbers.is_sorted()) || (cells.len() >= 32 && !cells.is_sorted())
}

/// The header that a program gives to unnamed columns: `0,1,2` from pandas, `V1,V2,V3` from R.
pub(super) fn is_numbered_header(fields: &[impl AsRef<str>]) -> bool {
    let split = |field: &str| -> Option<(String, u32)> {
        let name = tidy(field);
        let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((prefix.to_owned(), name[prefix.len()..].parse().ok()?))
    };
    let names: Vec<(String, u32)> =
        fields.iter().filter_map(|field| split(field.as_ref())).collect();
    let counts_on =
        |a: &(String, u32), b: &(String, u32)| a.0 == b.0 && b.1.checked_sub(a.1) == Some(1);
    names.chunk_by(counts_on).any(|run| run.len() >= 32 && run[0].1 <= 1)
}

/// Why a header that names no board is refused.
pub(super) fn not_understood(options: ReadOptions) -> Problem {
    match options.board_column {
        Some(name) => Problem::NoSuchColumn { flag: "--board-column", name: name.to_owned() },
        None => Problem::UnknownHeader,
    }
}

/// The one column with this [`tidy`] name.
fn find(names: &[String], wanted: &str) -> Result<Option<usize>, Problem> {
    let mut places = (0..names.len()).filter(|&at| names[at] == wanted);
    match (places.next(), places.next()) {
        (first, None) => Ok(first),
        _ => Err(Problem::RepeatedColumn(wanted.to_owned())),
    }
}

impl BoardColumns {
    /// `None` if these names say nothing of a board.
    fn find(names: &[String], given: Option<&str>) -> Result<Option<Self>, Problem> {
        if let Some(given) = given {
            return Self::find_given(names, given);
        }
        if names.iter().filter_map(|name| column_number(name)).count() < 2 {
            return Ok(find(names, "board")?.map(Self::One));
        }
        let mut places = [None; 32];
        for (at, name) in names.iter().enumerate() {
            if column_number(name).is_some_and(|number| places[number].replace(at).is_some()) {
                return Err(Problem::RepeatedColumn(name.clone()));
            }
        }
        match (places.iter().position(Option::is_none), find(names, "board")?) {
            (None, _) => Ok(Some(Self::ByCell(Box::new(places.map(Option::unwrap_or_default))))),
            (Some(_), Some(board)) => Ok(Some(Self::One(board))),
            (Some(missing), None) => Err(Problem::MissingColumn(column_name(missing))),
        }
    }

    fn find_given(names: &[String], given: &str) -> Result<Option<Self>, Problem> {
        if let Some(at) = find(names, &tidy(given))? {
            return Ok(Some(Self::One(at)));
        }
        let Some((first, last)) = given.split_once(':') else { return Ok(None) };
        // A row of numbers repeats some, and is no header even if the names are numbers.
        let (Ok(Some(first)), Ok(Some(last))) =
            (find(names, &tidy(first)), find(names, &tidy(last)))
        else {
            return Ok(None);
        };
        if last != first + 31 {
            return Err(Problem::NotThirtyTwoColumns(given.to_owned()));
        }
        Ok(Some(Self::from(first)))
    }

    fn from(first: usize) -> Self {
        Self::ByCell(Box::new(std::array::from_fn(|number| first + number)))
    }
}

impl Columns {
    /// Reads a CSV header. `None` if these fields are not one.
    pub fn from_header(
        fields: &[impl AsRef<str>],
        options: ReadOptions,
    ) -> Option<Result<Self, Problem>> {
        let names: Vec<String> = fields.iter().map(|field| tidy(field.as_ref())).collect();
        Self::from_names(&names, options).transpose()
    }

    /// `None` if these [`tidy`] names say nothing of a board.
    pub fn from_names(names: &[String], options: ReadOptions) -> Result<Option<Self>, Problem> {
        let Some(board) = BoardColumns::find(names, options.board_column)? else {
            return Ok(None);
        };
        let id = match options.id_column {
            Some(name) => {
                let missing = Problem::NoSuchColumn { flag: "--id-column", name: name.to_owned() };
                Some(find(names, &tidy(name))?.ok_or(missing)?)
            }
            None => find(names, "id")?.or(find(names, "name")?),
        };
        let answer = find(names, "expected")?.or(find(names, "answer")?).or(find(names, "정답")?);
        Ok(Some(Self { board, id, answer, width: names.len() }))
    }

    /// The reading of a record that has no header. At most one reading is a legal board, because
    /// fish above 8 cannot be directions. Of two illegal ones, this is the one that gets further.
    pub fn without_header(fields: &[impl AsRef<str>]) -> Result<Self, Problem> {
        let first = fields.iter().position(|field| !is_empty(field.as_ref())).unwrap_or(0);
        let last = fields.iter().rposition(|field| !is_empty(field.as_ref())).unwrap_or(0);
        let reading = |start: usize| Self {
            board: BoardColumns::from(start),
            id: start.checked_sub(1),
            answer: Some(start + 32),
            width: start + 33,
        };
        let progress = |columns: &Self| match columns.board(fields) {
            Ok(_) => usize::MAX,
            Err(BadRecord { column, .. }) => column.unwrap_or(0),
        };
        match last + 1 - first {
            32 => Ok(reading(first)),
            33 => Ok(std::cmp::max_by_key(reading(first), reading(first + 1), progress)),
            34 => Ok(reading(first + 1)),
            count => Err(Problem::FieldCount(count)),
        }
    }

    /// A record's board, and the answer that it states if answers are wanted.
    pub fn read(
        &self,
        fields: &[impl AsRef<str>],
        options: ReadOptions,
    ) -> Result<(Board, Option<u32>), BadRecord> {
        let board = self.board(fields)?;
        let mut stated = None;
        if let Some(at) = self.answer.filter(|&at| options.wanted.answers && at < fields.len()) {
            stated = answer_in(fields[at].as_ref()).map_err(|problem| in_column(at, problem))?;
        }
        Ok((board, stated))
    }

    fn board(&self, fields: &[impl AsRef<str>]) -> Result<Board, BadRecord> {
        if let Some(extra) = (self.width..fields.len()).find(|&at| !is_empty(fields[at].as_ref())) {
            let problem = Problem::ExtraFields { found: fields.len(), named: self.width };
            return Err(in_column(extra, problem));
        }
        let filled = |at: usize| {
            let field = fields.get(at).map(AsRef::as_ref).filter(|field| !is_empty(field));
            field.ok_or_else(|| in_column(at, Problem::EmptyField))
        };
        match &self.board {
            BoardColumns::One(at) => line::numbers_in_cell(filled(*at)?)
                .and_then(|numbers| Board::from_numbers(&numbers))
                .map_err(|error| in_column(*at, error)),
            BoardColumns::ByCell(places) => {
                let mut numbers = [0; 32];
                for (number, &at) in numbers.iter_mut().zip(places.iter()) {
                    *number = line::number(filled(at)?).map_err(|error| in_column(at, error))?;
                }
                Board::from_numbers(&numbers).map_err(|error| {
                    let half = usize::from(matches!(error, BoardError::NoSuchDirection { .. }));
                    let column = error.cell().map(|cell| places[2 * cell.index() + half]);
                    BadRecord { column, problem: error.into() }
                })
            }
        }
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
