//! Finds the runs of regular boards in a chunk, knowing nothing of the text before it.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::chunks::line_at;
use super::columns::{answer_in, id_in};
use super::row::{self, Shapes, WINDOW};
use super::{Layout, Records, Wanted};
use crate::board::Board;

/// A run is taken whole or not at all, so this is how far an irregular row can slow its neighbours.
const LONGEST_RUN: usize = 128;

/// The bytes of a regular board on one line.
const BOARD_BYTES: usize = 70;

/// Where things stand in a regular CSV record, by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fields {
    pub delimiter: u8,
    pub board: usize,
    pub id: Option<usize>,
    pub answer: Option<usize>,
    pub width: usize,
}

/// What a regular board looks like in some file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// On one line or on four, unless a layout is forced.
    Text(Option<Layout>),
    Table(Fields),
}

/// Regular boards with only empty lines between them.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub bytes: Range<usize>,
    pub boards: Range<usize>,
    pub lines: u64,
    pub one_line: bool,
}

/// The form of the boards in a run.
#[derive(Clone, Copy)]
enum Form {
    Line,
    Rows,
    CrlfRows,
    Record(Fields),
}

pub(crate) struct Scan {
    level: Level,
    dialect: Option<Dialect>,
    /// In reverse, so that the parser pops them as it goes.
    runs: Vec<Run>,
    found: Records,
}

impl Default for Scan {
    fn default() -> Self {
        Self::new(Level::new())
    }
}

impl Scan {
    pub fn new(level: Level) -> Self {
        Self { level, dialect: None, runs: Vec::new(), found: Records::default() }
    }

    /// Finds the runs from the line that starts at `from`. With no dialect there are none.
    pub fn search(&mut self, text: &[u8], from: usize, dialect: Option<Dialect>, wanted: Wanted) {
        self.dialect = dialect;
        self.runs.clear();
        self.found.restart(wanted, 0);
        if let Some(dialect) = dialect {
            dispatch!(self.level, simd => self.search_with(simd, text, from, dialect));
        }
        self.runs.reverse();
    }

    pub(super) fn dialect(&self) -> Option<Dialect> {
        self.dialect
    }

    pub(super) fn found(&self) -> &Records {
        &self.found
    }

    /// The run that starts at this byte. Those before it are forgotten.
    pub(super) fn run_at(&mut self, at: usize) -> Option<Run> {
        while self.runs.pop_if(|run| run.bytes.start < at).is_some() {}
        self.runs.pop_if(|run| run.bytes.start == at)
    }

    #[inline(always)]
    fn search_with<S: Simd>(&mut self, simd: S, text: &[u8], mut at: usize, dialect: Dialect) {
        while at < text.len() {
            let (line, next) = line_at(text, at);
            // Each arm is its own copy of the loop, with the form known.
            let end = match (dialect, line.len(), next - at - line.len()) {
                (Dialect::Table(fields), ..) => self.run(simd, text, at, Form::Record(fields)),
                (Dialect::Text(None | Some(Layout::Lines)), BOARD_BYTES, _) => {
                    self.run(simd, text, at, Form::Line)
                }
                (Dialect::Text(None | Some(Layout::Judge)), 15..=19, 1) => {
                    self.run(simd, text, at, Form::Rows)
                }
                (Dialect::Text(None | Some(Layout::Judge)), 15..=19, 2) => {
                    self.run(simd, text, at, Form::CrlfRows)
                }
                _ => at,
            };
            at = end.max(next);
        }
    }

    /// Records the run that starts at `start`, if there is one, and returns its end.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, text: &[u8], start: usize, form: Form) -> usize {
        let one_line = matches!(form, Form::Line | Form::Record(_));
        let first = self.found.boards().len();
        let (mut at, mut end, mut lines, mut empty_lines) = (start, start, 0, 0);
        for _ in 0..LONGEST_RUN {
            let Some(next) = self.board(simd, text, at, form) else {
                break;
            };
            (at, end, lines) = (next, next, lines + empty_lines + if one_line { 1 } else { 4 });
            empty_lines = 0;
            while let Some(next) = past_line_end(text, at) {
                (at, empty_lines) = (next, empty_lines + 1);
            }
        }
        if end > start {
            let boards = first..self.found.boards().len();
            self.runs.push(Run { bytes: start..end, boards, lines, one_line });
        }
        end
    }

    /// Keeps the board at `at`, if it is regular, and returns the start of the line after it.
    #[inline(always)]
    fn board<S: Simd>(&mut self, simd: S, text: &[u8], at: usize, form: Form) -> Option<usize> {
        let (board, end) = match form {
            Form::Line => numbers(simd, text, at, b' ', *b" ")?,
            Form::Rows => numbers(simd, text, at, b' ', *b"\n")?,
            Form::CrlfRows => numbers(simd, text, at, b' ', *b"\r\n")?,
            Form::Record(fields) => return self.record(simd, text, at, fields),
        };
        let next = past_line_end(text, end)?;
        self.found.push(board, "", None);
        Some(next)
    }

    #[inline(always)]
    fn record<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        mut at: usize,
        fields: Fields,
    ) -> Option<usize> {
        let Fields { delimiter, .. } = fields;
        let wanted = self.found.wanted();
        let (mut column, mut board, mut id, mut answer) = (0, None, "", None);
        while column < fields.width {
            if column == fields.board {
                let (found, end) = numbers(simd, text, at, delimiter, [delimiter])?;
                (board, at, column) = (Some(found), end, column + 32);
            } else {
                let (field, end) = simple_field(text, at, delimiter)?;
                if wanted.ids && fields.id == Some(column) {
                    id = id_in(field)?;
                } else if wanted.answers && fields.answer == Some(column) {
                    answer = answer_in(str::from_utf8(field).ok()?).ok()?;
                }
                (at, column) = (end, column + 1);
            }
            if *text.get(at)? != delimiter {
                let next = past_line_end(text, at)?;
                self.found.push(board?, id, answer);
                return Some(next);
            }
            at += 1;
        }
        None
    }
}

/// The board whose numbers start at `at`, and where they end.
#[inline(always)]
fn numbers<S: Simd, const N: usize>(
    simd: S,
    text: &[u8],
    at: usize,
    separator: u8,
    between: [u8; N],
) -> Option<(Board, usize)> {
    let window = text.get(at..)?.first_chunk::<WINDOW>()?;
    let board = row::board(simd, window, Shapes::for_separator(separator), between)?;
    Some((board, at + BOARD_BYTES + 3 * (N - 1)))
}

/// A field on one line with no quote inside it, and where it ends.
#[inline(always)]
fn simple_field(text: &[u8], at: usize, delimiter: u8) -> Option<(&[u8], usize)> {
    let quoted = *text.get(at)? == b'"';
    let start = at + usize::from(quoted);
    let stops =
        |&byte: &u8| matches!(byte, b'"' | b'\n' | b'\r' | 0) || (byte == delimiter && !quoted);
    let end = start + text[start..].iter().position(stops)?;
    (!quoted || text[end] == b'"').then(|| (&text[start..end], end + usize::from(quoted)))
}

#[inline(always)]
fn past_line_end(text: &[u8], at: usize) -> Option<usize> {
    match text.get(at..)? {
        [b'\n', ..] => Some(at + 1),
        [b'\r', b'\n', ..] => Some(at + 2),
        _ => None,
    }
}
