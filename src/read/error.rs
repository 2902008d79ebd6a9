//! What can be wrong with an input, each with its remedy.

use std::{fmt, io};

use crate::board::BoardError;

/// A bad board, or an input that could not be read.
#[derive(Debug)]
pub struct ReadError(Box<PlacedProblem>);

/// It is boxed since every step of the reader returns a result, which should be small.
#[derive(Debug)]
struct PlacedProblem {
    line: Option<u64>,
    /// Where on that line, such as a spreadsheet's row and column.
    within: Option<String>,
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
        "{0} leftover row(s), but a board has 4: a row is missing here or earlier, and a blank \
         line between boards will show where"
    )]
    LeftoverRows(usize),
    #[error(
        "the rows from here make boards in more than one way, and do not add up at line \
         {seen_at}: look for a missing row, or put a blank line between boards"
    )]
    ShiftedRows { seen_at: u64 },
    #[error(
        "the count says {0}, but there are more boards: correct it, or write `# {0}` if it is \
         a board's number"
    )]
    MoreThanCounted(u32),
    #[error("the count says {counted}, but the boards come to {found}: correct it or remove it")]
    FewerThanCounted { counted: u32, found: u64 },
    #[error("a second number before the first board: keep only the count of boards")]
    SecondCount,
    #[error("numbers that run together: put a space between each two")]
    RunTogether,
    #[error(
        "{0} lines of one number each, but a board has 32: put each board on a line of its own"
    )]
    OneNumberALine(usize),
    #[error("the answer is ambiguous: keep one answer for this board")]
    AmbiguousAnswer,
    #[error("`{0}` was not understood: if it is the answer, call it `answer`")]
    NotUnderstood(String),
    #[error("the boards stand behind `#` or `//`, which makes them comments: take that away")]
    CommentedOut,
    #[error("a second header, unlike the first: keep one, or save each table in a file of its own")]
    SecondHeader,
    #[error("its first boards have no id, but later ones do: give every board an id, or none")]
    LateIds,
    #[error("an answer before any board: put each answer below its board")]
    AnswerFirst,
    #[error("the expected answer {0:?} is not a whole number: correct it or leave it empty")]
    BadAnswer(String),
    #[error(
        "there is no `{0}` column: name all of fish1,dir1 … fish16,dir16, or give --board-column"
    )]
    MissingColumn(String),
    #[error(
        "this header names no board: give --board-column with the name of the board's column, or \
         with FIRST:LAST for 32 columns"
    )]
    UnknownHeader,
    #[error(
        "this line names the columns in another order, but is not the header of the rows: part \
         the names and the numbers with commas alike"
    )]
    UnreadHeader,
    #[error(
        "--board-column {0} does not span 32 columns: name the first fish and the last direction"
    )]
    NotThirtyTwoColumns(String),
    #[error(
        "a row behind `# ` may be a comment or a record: say which, with --hash-rows skip or \
         --hash-rows read"
    )]
    HashRow,
    #[error("two columns are named `{0}`: rename or remove one")]
    RepeatedColumn(String),
    #[error("no header or key names `{name}`: give {flag} a name that the input has")]
    NoSuchColumn { flag: &'static str, name: &'static str },
    #[error("it is neither CSV nor JSON, so it has no columns to keep: leave --keep-columns out")]
    NoColumns,
    #[error("it is empty: fill it in")]
    EmptyField,
    #[error("more cells than the {0} of the first rows, so its answer has no column: add a header")]
    WiderThanFirstRows(usize),
    #[error("over {0} cells fewer than the header, too many to pad: drop the unused columns")]
    MuchTooShort(usize),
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
    #[error("no \"{0}\": write {{\"board\": [32 numbers]}} or the bare array")]
    NoBoardKey(&'static str),
    #[error("the list of boards is never closed: the file may have been cut short")]
    UnclosedList,
    #[error("a JSON value longer than 1 MB that is no list of boards: close it or shorten it")]
    LongValue,
    #[error(
        "the table is saved by columns, not as a record for each board: in pandas, write \
         to_json(orient='records')"
    )]
    ByColumns,
    #[error(
        "`{0}` holds what looks like a board: put the boards in a list, or give --board-column \
         {0} to read that key alone"
    )]
    UnknownKey(String),
    #[error("`{0}` holds further boards inside a board's record: move them out of it")]
    BoardsInRecord(String),
    #[error("`{0}` stands apart from the boards: put each answer in its board's record")]
    AnswerApart(String),
    #[error(
        "`{0}` stands outside the records, so --keep-columns would lose it: move it into them, or \
         leave --keep-columns out"
    )]
    OutsideRecords(String),
    #[error("this text is not UTF-8: name its encoding, as in --encoding euc-kr")]
    NotUtf8,
    #[error("this text is not {0}: give --encoding the one that it was saved in")]
    NotInEncoding(&'static str),
    #[error("plain text was appended to a UTF-16 file here: save all its parts in one encoding")]
    MixedEncodings,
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
        ReadError(Box::new(PlacedProblem { line: Some(line), within: None, problem: self }))
    }

    pub fn in_file(self) -> ReadError {
        ReadError(Box::new(PlacedProblem { line: None, within: None, problem: self }))
    }

    pub fn bad_answer(text: &str) -> Self {
        Self::BadAnswer(super::line::excerpt(text))
    }
}

impl ReadError {
    /// The line to look at, from 1, unless the input as a whole is to blame.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// What is wrong with the board's numbers, if that is the cause.
    pub fn board_error(&self) -> Option<&BoardError> {
        match &self.0.problem {
            Problem::Board(error) => Some(error),
            _ => None,
        }
    }

    /// The failed read, if that is the cause.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.0.problem {
            Problem::Io(error) => Some(error),
            _ => None,
        }
    }

    pub(super) fn within(mut self, place: String) -> Self {
        self.0.within = Some(place);
        self
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.0.problem
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.0.line {
            write!(f, "line {line}: ")?;
        }
        if let Some(place) = &self.0.within {
            write!(f, "{place}: ")?;
        }
        self.0.problem.fmt(f)
    }
}

impl std::error::Error for ReadError {}
