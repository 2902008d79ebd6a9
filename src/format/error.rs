//! What can be wrong with an input, each with its remedy.

use std::{fmt, io};

use crate::board::BoardError;

/// A bad board, or an input that could not be read.
#[derive(Debug)]
#[non_exhaustive]
pub struct ReadError {
    line: Option<u64>,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("{0} numbers, but a row has 8: a fish and a direction for each of four cells")]
    RowLength(usize),
    #[error("this board has {0} of its 4 rows: add what is missing, or close the gap inside it")]
    MissingRows(usize),
    #[error(
        "{0} leftover row(s), but a board has 4: a row is missing here or earlier, which shifts \
         the boards after it, so distrust their answers and put a blank line between boards"
    )]
    LeftoverRows(usize),
    #[error(
        "the count says {0}, but there are more boards: correct it, or write `# {0}` if it is \
         a board's number"
    )]
    MoreThanCounted(u32),
    #[error("the count says {counted}, but there are {found} boards: correct it or remove it")]
    FewerThanCounted { counted: u32, found: u64 },
    #[error("a second number before the first board: keep only the count of boards")]
    SecondCount,
    #[error("numbers that run together: put a space between each two")]
    RunTogether,
    #[error("a board with one number on each line: put eight on a line, or all 32")]
    OneNumberALine,
    #[error("the answer is ambiguous: keep one answer for the board above")]
    AmbiguousAnswer,
    #[error("an answer before any board: put each answer below its board")]
    AnswerFirst,
    #[error("the expected answer {0:?} is not a whole number: correct it or leave it empty")]
    BadAnswer(String),
    #[error("the header has no `{0}` column: name all of fish1,dir1 … fish16,dir16, or `board`")]
    MissingColumn(String),
    #[error("the header has two `{0}` columns: rename or remove one")]
    RepeatedColumn(String),
    #[error("no header or key names `{0}`: give --id-column a name that the input has")]
    NoIdColumn(String),
    #[error("it is neither CSV nor JSON, so it has no columns to keep: leave --keep-columns out")]
    NoColumns,
    #[error("the `{0}` column is empty: fill it in")]
    EmptyColumn(String),
    #[error("{found} fields, but the header has {named}: quote any text that holds the separator")]
    ExtraFields { found: usize, named: usize },
    #[error(
        "{0} fields, but a row has 32 numbers, with an optional id before and answer after: \
         correct it, or add a header that names fish1,dir1 … fish16,dir16"
    )]
    FieldCount(usize),
    #[error("a quote opens in this record and is not closed in it: close it")]
    UnclosedQuote,
    #[error("{0}: write {{\"board\": [32 numbers]}} or the bare array")]
    Json(String),
    #[error("the list of boards is never closed: the file may have been cut short")]
    UnclosedList,
    #[error("a JSON value longer than 1 MB: close it, or make the file a list of boards")]
    LongValue,
    #[error("this text is not UTF-8: name its encoding, as in --encoding euc-kr")]
    NotUtf8,
    #[error("this text is not {0}: give --encoding the one that it was saved in")]
    NotInEncoding(&'static str),
    #[error("binary data, not text: unpack it, export it as CSV, or name its --encoding")]
    Binary,
    #[error("a line longer than 1 MB: put each board on its own line")]
    LongLine,
    #[error("no boards found: a board is four rows of eight numbers, or 32 numbers on a line")]
    NoBoards,
    #[error("cannot read: {0}")]
    Io(#[from] io::Error),
}

impl Problem {
    pub fn at(self, line: u64) -> ReadError {
        ReadError { line: Some(line), problem: self }
    }

    pub fn in_file(self) -> ReadError {
        ReadError { line: None, problem: self }
    }

    pub fn bad_answer(text: &str) -> Self {
        Self::BadAnswer(text.trim().chars().take(24).collect())
    }
}

impl ReadError {
    /// The line to look at, from 1, unless the input as a whole is to blame.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What is wrong with the board's numbers, if that is the cause.
    pub fn board_error(&self) -> Option<&BoardError> {
        match &self.problem {
            Problem::Board(error) => Some(error),
            _ => None,
        }
    }

    /// The failed read, if that is the cause.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.problem {
            Problem::Io(error) => Some(error),
            _ => None,
        }
    }

    pub(super) fn later_by(self, lines: u64) -> Self {
        Self { line: self.line.map(|line| line + lines), ..self }
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.problem
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.problem),
            None => self.problem.fmt(f),
        }
    }
}

impl std::error::Error for ReadError {}
