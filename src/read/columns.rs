//! Which fields of a record hold the board, its id and its answer. A JSON object's keys are its
//! header.

use std::borrow::Cow;
use std::ops::Range;

use super::answers::answer_in;
use super::numbers::{NumberList, Within, is_space, refuse_rest, whole_number};
use super::stencil::{Hole, Meaning, Spelling};
use super::{Named, Problem, ReadOptions, Wanted, line, tidy};
use crate::board::{Board, BoardError};

/// The default is that of a table with no header.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Columns {
    /// One column, or one for each of the 32 numbers. With none, each record shows where they are.
    board: Vec<usize>,
    pub id: Option<usize>,
    /// Whether the id is called so, and not just the first column.
    pub is_id_named: bool,
    answers: Vec<usize>,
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

#[inline]
pub(super) fn is_empty(field: &str) -> bool {
    field.chars().all(is_space)
}

/// The name of the column for one of a board's 32 numbers, from 0.
pub(super) fn column_name(number: usize) -> String {
    format!("{}{}", ["fish", "dir"][number % 2], number / 2 + 1)
}

/// A [`tidy`] name such as `fish12`, as its letters and its number.
fn numbered(name: &str) -> Option<(&str, usize)> {
    let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((letters, name[letters.len()..].parse().ok()?))
}

/// The reverse of [`column_name`], for a [`tidy`] name.
pub(super) fn column_number(name: &str) -> Option<usize> {
    match numbered(name)? {
        ("fish", cell @ 1..=16) => Some(2 * cell - 2),
        ("dir" | "direction", cell @ 1..=16) => Some(2 * cell - 1),
        _ => None,
    }
}

/// Whether a line names the board's columns in another order than the usual one, by our names or
/// by others such as `f1 d1 f10`. Passing over it would give the answers of other boards.
pub(super) fn reorders_columns(text: &str) -> bool {
    // Sixteen names such as `dir1` take so much room.
    if text.len() < 80 || line::digit_runs(text) < 16 {
        return false;
    }
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let names: Vec<String> =
        words.filter(|word| word.starts_with(char::is_alphabetic)).map(tidy).collect();
    let numbers: Vec<usize> = names.iter().filter_map(|name| column_number(name)).collect();
    let cells: Vec<usize> = names.iter().filter_map(|name| Some(numbered(name)?.1)).collect();
    (numbers.len() >= 16 && !numbers.is_sorted()) || (cells.len() >= 32 && !cells.is_sorted())
}

/// Whether a line has a name for each of a board's numbers, and so is a header of some kind.
pub(super) fn holds_names(text: &str, delimiter: u8) -> bool {
    let is_name = |cell: &&str| {
        cell.trim_start_matches(['"', '#', ' ']).starts_with(char::is_alphabetic)
            && !line::holds_only_missing_values(cell)
    };
    text.split(char::from(delimiter)).filter(is_name).count() >= 32 && line::digit_runs(text) < 48
}

/// Why a header that names no board is refused.
pub(super) fn not_understood(options: ReadOptions) -> Problem {
    match options.board_column {
        Some(name) => Problem::NoSuchColumn { flag: "--board-column", name },
        None => Problem::UnknownHeader,
    }
}

pub(super) fn no_id_column(name: &'static str) -> Problem {
    Problem::NoSuchColumn { flag: "--id-column", name }
}

/// The one column with this [`tidy`] name.
fn find(names: &[String], wanted: &str) -> Result<Option<usize>, Problem> {
    let mut places = (0..names.len()).filter(|&at| names[at] == wanted);
    match (places.next(), places.next()) {
        (first, None) => Ok(first),
        _ => Err(Problem::RepeatedColumn(wanted.to_owned())),
    }
}

/// The name that the table of names likes best for this.
fn best_name(names: &[String], wanted: Named) -> Option<&str> {
    let rank = |name: &str| Named::ranked(name).filter(|(named, _)| *named == wanted);
    let ranked = names.iter().filter_map(|name| Some((rank(name)?.1, &name[..])));
    Some(ranked.min()?.1)
}

/// The board's columns. `None` if these [`tidy`] names say nothing of a board.
fn find_board(names: &[String]) -> Result<Option<Vec<usize>>, Problem> {
    let mut places = [None; 32];
    for (at, name) in names.iter().enumerate() {
        if column_number(name).is_some_and(|number| places[number].replace(at).is_some()) {
            return Err(Problem::RepeatedColumn(name.clone()));
        }
    }
    let cells: Vec<usize> = places.into_iter().flatten().collect();
    match (places.iter().position(Option::is_none), best_name(names, Named::Board)) {
        (None, _) => Ok(Some(cells)),
        (_, Some(name)) => Ok(find(names, name)?.map(|at| vec![at])),
        (Some(missing), _) if cells.len() > 1 => Err(Problem::MissingColumn(column_name(missing))),
        _ => Ok(find_numbered(names)),
    }
}

/// Programs number the columns that have no names: `0,1,2`, `V1,V2,V3` or `1,1,2,2`. If they are
/// more than 32, each record shows which are the board's.
fn find_numbered(names: &[String]) -> Option<Vec<usize>> {
    let counts_on = |a: &String, b: &String| {
        let pair = numbered(a).zip(numbered(b));
        pair.is_some_and(|(a, b)| a.0 == b.0 && matches!(b.1.checked_sub(a.1), Some(0 | 1)))
    };
    let mut start = 0;
    for run in names.chunk_by(counts_on) {
        let number = |at: usize| numbered(run.get(at)?).map(|(_, number)| number);
        if number(0) <= Some(1) && number(31) >= Some(15) {
            return Some(if run.len() == 32 { (start..start + 32).collect() } else { Vec::new() });
        }
        start += run.len();
    }
    None
}

fn find_given(names: &[String], given: &str) -> Result<Option<Vec<usize>>, Problem> {
    if let Some(at) = find(names, &tidy(given))? {
        return Ok(Some(vec![at]));
    }
    let Some((first, last)) = given.split_once(':') else { return Ok(None) };
    // A row of numbers repeats some, and is no header even if the names are numbers.
    match [first, last].map(|name| find(names, &tidy(name)).ok().flatten()) {
        [Some(first), Some(last)] if last == first + 31 => Ok(Some((first..=last).collect())),
        [Some(_), Some(_)] => Err(Problem::NotThirtyTwoColumns(given.to_owned())),
        _ => Ok(None),
    }
}

impl Columns {
    /// Those of a record that is nothing but a board.
    pub fn only_board() -> Self {
        Self { board: vec![0], width: 1, ..Self::default() }
    }

    /// `None` if this header says nothing of a board.
    pub fn from_header(header: &[String], options: ReadOptions) -> Result<Option<Self>, Problem> {
        let names: Vec<String> = header.iter().map(|name| tidy(name)).collect();
        let board = match options.board_column {
            Some(given) => find_given(&names, given)?,
            None => find_board(&names)?,
        };
        let Some(board) = board else { return Ok(None) };
        // Of `_id` and `id`, the one that is spelt as asked wins.
        let place = |name: &str| {
            let exact = header.iter().position(|spelt| spelt.eq_ignore_ascii_case(name));
            exact.or_else(|| names.iter().position(|other| *other == tidy(name)))
        };
        let named_id = match options.id_column {
            Some(name) => Some(place(name).ok_or(no_id_column(name))?),
            None => best_name(&names, Named::Id).and_then(place),
        };
        let is_answer = |at: &usize| matches!(Named::ranked(&names[*at]), Some((Named::Answer, _)));
        let answers: Vec<usize> =
            (0..names.len()).filter(|at| is_answer(at) && !board.contains(at)).collect();
        let is_first_free = !board.is_empty() && !board.contains(&0) && !answers.contains(&0);
        let id = named_id.or(is_first_free.then_some(0));
        Ok(Some(Self { board, id, is_id_named: named_id.is_some(), answers, width: names.len() }))
    }

    pub fn is_by_position(&self) -> bool {
        self.board.is_empty()
    }

    /// Where no names say otherwise, a record is an optional id, 32 numbers and an optional answer.
    pub fn of_record(&self, fields: &[Cow<str>]) -> Result<Cow<'_, Self>, Problem> {
        if !self.is_by_position() {
            return Ok(Cow::Borrowed(self));
        }
        let first = fields.iter().position(|field| !is_empty(field)).unwrap_or(0);
        let last = fields.iter().rposition(|field| !is_empty(field)).unwrap_or(0);
        let start = match last + 1 - first {
            32 => first,
            // Only a fish is above 8, so such numbers show where the cells start. Three outvote a
            // mistyped direction.
            33 => {
                let fish = (first + 1..last).filter(|&at| whole_number(&fields[at]) > Some(8));
                first + fish.take(3).map(|at| (at - first) % 2).sum::<usize>() / 2
            }
            34 => first + 1,
            count => return Err(Problem::FieldCount(count)),
        };
        Ok(Cow::Owned(Self {
            board: (start..start + 32).collect(),
            id: self.id.or(start.checked_sub(1)),
            answers: (start + 32..fields.len()).take(1).collect(),
            width: start + 33,
            ..*self
        }))
    }

    /// A record's board, and the answer that it states if answers are wanted.
    pub fn read(
        &self,
        fields: &[Cow<str>],
        options: ReadOptions,
    ) -> Result<(Board, Option<u32>), BadRecord> {
        let board = self.board(fields)?;
        let mut stated = None;
        for &at in self.answers.iter().filter(|&&at| options.wanted.answers && at < fields.len()) {
            let answer = answer_in(&fields[at]).map_err(|problem| in_column(at, problem))?;
            if stated.zip(answer).is_some_and(|(stated, answer)| stated != answer) {
                return Err(in_column(at, Problem::AmbiguousAnswer));
            }
            stated = stated.or(answer);
        }
        Ok((board, stated))
    }

    fn board(&self, fields: &[Cow<str>]) -> Result<Board, BadRecord> {
        if let Some(extra) = (self.width..fields.len()).find(|&at| !is_empty(&fields[at])) {
            let problem = Problem::ExtraFields { found: fields.len(), named: self.width };
            return Err(in_column(extra, problem));
        }
        let field = |at: usize| fields.get(at).map_or("", AsRef::as_ref);
        let bad = |at: usize, error: BoardError| {
            in_column(at, if is_empty(field(at)) { Problem::EmptyField } else { error.into() })
        };
        if let [at] = self.board[..] {
            let (numbers, rest) = NumberList::starting(field(at), Within::Cell);
            return refuse_rest(rest)
                .and_then(|()| numbers.board())
                .map_err(|error| bad(at, error));
        }
        let mut numbers = [0; 32];
        for (number, &at) in numbers.iter_mut().zip(&self.board) {
            let not_a_number = || bad(at, BoardError::not_a_number(field(at)));
            *number = whole_number(field(at)).ok_or_else(not_a_number)?;
        }
        Board::from_numbers(&numbers).map_err(|error| {
            let half = usize::from(matches!(error, BoardError::NoSuchDirection { .. }));
            let column = error.cell().map(|cell| self.board[2 * cell.index() + half]);
            BadRecord { column, problem: error.into() }
        })
    }

    /// In a record with no column for an answer: a number in another column, or in a comment.
    pub fn unread(&self, fields: &[Cow<str>]) -> Option<BadRecord> {
        let unread = |(at, field): (usize, &Cow<str>)| {
            let text = if self.uses(at) { &field[field.find(['#', '/'])?..] } else { field };
            let problem = Problem::NotUnderstood(line::excerpt(text));
            (self.id != Some(at) && line::digit_runs(text) > 0).then(|| in_column(at, problem))
        };
        fields.iter().enumerate().filter(|_| self.answers.is_empty()).find_map(unread)
    }

    /// Whether it names one column for the board, and nothing else of ours.
    pub fn is_bare(&self) -> bool {
        self.board.len() == 1 && !self.is_id_named && self.answers.is_empty()
    }

    pub fn uses(&self, field: usize) -> bool {
        self.id == Some(field) || self.answers.contains(&field) || self.board.contains(&field)
    }

    /// Which of the board's 32 numbers a field holds.
    pub fn numbers_in(&self, field: usize) -> Option<Range<usize>> {
        let number = self.board.iter().position(|&at| at == field)?;
        Some(if self.board.len() == 1 { 0..32 } else { number..number + 1 })
    }

    /// What a stencil makes of a field. `None` if only the grammar can judge it.
    pub fn hole(&self, field: usize, spelling: Spelling, wanted: Wanted) -> Option<Hole> {
        let meaning = Meaning::of(self.id == Some(field), self.answers.contains(&field), wanted)?;
        let could_be_unread = wanted.unread && self.answers.is_empty() && !self.uses(field);
        match self.numbers_in(field) {
            _ if could_be_unread || (wanted.answers && self.answers.len() > 1) => None,
            Some(numbers) => (meaning == Meaning::Nothing).then_some(Hole::Numbers(numbers)),
            None => Some(Hole::FreeText(meaning, spelling)),
        }
    }
}
