//! What one chunk of input held, by column, so that the boards are ready for the solver.

use super::kept::{Kept, RowKind};
use super::{ReadError, ReadOptions};
use crate::board::Board;

/// What the caller needs besides boards. What is not wanted is neither kept nor checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wanted {
    pub ids: bool,
    pub answers: bool,
    /// The text of every record.
    pub rows: bool,
}

impl Wanted {
    pub const ALL: Self = Self { ids: true, answers: true, rows: false };
}

/// A bad board, or something wrong between boards.
#[derive(Debug)]
struct Fault {
    boards_before: usize,
    /// Present when the fault takes a board's place.
    id: Option<String>,
    error: ReadError,
}

#[derive(Debug, Default)]
pub(crate) struct Records {
    options: ReadOptions,
    /// Places that earlier chunks of the file took.
    places_before: u64,
    boards: Vec<Board>,
    /// UTF-8, one after another. Stencils add most without decoding them.
    ids: Vec<u8>,
    id_ends: Vec<u32>,
    stated: Vec<Option<u32>>,
    faults: Vec<Fault>,
    bad_boards: u64,
    pub(super) kept: Kept,
}

/// A board's name: the input's own id, else its number in the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Id<'a> {
    pub own: &'a str,
    pub number: u64,
}

impl<'a> Id<'a> {
    #[inline(always)]
    pub fn or_number(self, digits: &'a mut itoa::Buffer) -> &'a str {
        if self.own.is_empty() { digits.format(self.number) } else { self.own }
    }

    pub fn text(self) -> String {
        self.or_number(&mut itoa::Buffer::new()).to_owned()
    }
}

pub(crate) enum Entry<'a> {
    /// `index` is the board's position in [`Records::boards`].
    Board { id: Id<'a>, index: usize },
    /// With an id, the fault stands in a board's place.
    Fault { id: Option<Id<'a>>, error: &'a ReadError },
}

impl Records {
    /// Empties this, keeping its memory.
    pub(super) fn restart(&mut self, options: ReadOptions, places_before: u64) {
        (self.options, self.places_before, self.bad_boards) = (options, places_before, 0);
        self.boards.clear();
        self.ids.clear();
        self.id_ends.clear();
        self.stated.clear();
        self.faults.clear();
        self.kept.clear();
    }

    pub(super) fn options(&self) -> ReadOptions {
        self.options
    }

    /// Boards so far in the file, good or bad.
    pub fn places(&self) -> u64 {
        self.places_before + self.boards.len() as u64 + self.bad_boards
    }

    #[inline(always)]
    pub(super) fn push(&mut self, board: Board, id: &[u8], stated: Option<u32>) {
        self.extend(&[board], id, &[id.len() as u32], &[stated]);
    }

    /// Adds boards with their ids, which end at `id_ends` of `ids`, and their stated answers.
    #[inline]
    pub(super) fn extend(
        &mut self,
        boards: &[Board],
        ids: &[u8],
        id_ends: &[u32],
        stated: &[Option<u32>],
    ) {
        self.boards.extend_from_slice(boards);
        if self.options.wanted.ids {
            self.id_ends.extend(id_ends.iter().map(|end| self.ids.len() as u32 + end));
            self.ids.extend_from_slice(&ids[..id_ends.last().map_or(0, |&end| end as usize)]);
        }
        if self.options.wanted.answers {
            self.stated.extend_from_slice(stated);
        }
    }

    /// Takes back the last board, which has no id.
    pub(super) fn pop(&mut self) -> Option<Board> {
        self.id_ends.pop();
        self.stated.pop();
        self.boards.pop()
    }

    /// Keeps a record's text, if that is wanted.
    #[inline]
    pub(super) fn keep(&mut self, kind: RowKind, text: &[u8]) {
        if self.options.wanted.rows {
            self.kept.push(kind, text);
        }
    }

    pub(super) fn push_bad_board(&mut self, id: &str, error: ReadError) {
        self.bad_boards += 1;
        let id = Some(id.to_owned());
        self.faults.push(Fault { boards_before: self.boards.len(), id, error });
    }

    pub(super) fn push_fault(&mut self, error: ReadError) {
        self.faults.push(Fault { boards_before: self.boards.len(), id: None, error });
    }

    /// Adds records that want the same, and whose lines were counted from `lines_before`.
    pub(super) fn append(&mut self, later: &mut Self, lines_before: u64) {
        self.faults.extend(later.faults.drain(..).map(|fault| Fault {
            boards_before: self.boards.len() + fault.boards_before,
            error: fault.error.later_by(lines_before),
            ..fault
        }));
        self.bad_boards += later.bad_boards;
        self.extend(&later.boards, &later.ids, &later.id_ends, &later.stated);
        self.kept.append(&later.kept);
    }

    fn id_start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.id_ends[before] as usize)
    }

    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// The answer that the input gives for a board.
    pub fn stated(&self, index: usize) -> Option<u32> {
        self.stated.get(index).copied().flatten()
    }

    /// All the input's own ids, run together, and where each board's ends.
    pub(super) fn own_ids(&self) -> (&[u8], &[u32]) {
        (&self.ids, &self.id_ends)
    }

    pub(super) fn fault_count(&self) -> usize {
        self.faults.len()
    }

    /// Whether the kept rows are JSON, once the layout is known.
    pub fn keeps_json(&self) -> Option<bool> {
        self.kept.dialect.as_ref().map(|dialect| matches!(dialect, super::Dialect::Json { .. }))
    }

    pub fn starts_file(&self) -> bool {
        self.places_before == 0
    }

    pub fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Drops the first fault and all that follows it, and returns its error.
    pub fn stop_at_first_fault(&mut self) -> Option<ReadError> {
        let first = self.faults.drain(..).next()?;
        self.boards.truncate(first.boards_before);
        Some(first.error)
    }

    /// Takes the errors out, in the order of the entries.
    pub fn take_errors(&mut self) -> Vec<ReadError> {
        self.faults.drain(..).map(|fault| fault.error).collect()
    }

    /// Boards and faults in the order of the input.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let (mut index, mut number) = (0, self.places_before);
        let mut faults = self.faults.iter().peekable();
        let ids = str::from_utf8(&self.ids).expect("only text is taken for an id");
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if let Some(fault) = faults.next_if(|fault| fault.boards_before == index) {
                    number += u64::from(fault.id.is_some());
                    let id = fault.id.as_deref().map(|own| Id { own, number });
                    return Some(Entry::Fault { id, error: &fault.error });
                }
                self.boards.get(index)?;
                let end = self.id_ends.get(index);
                let own = end.map_or("", |&end| &ids[self.id_start(index)..end as usize]);
                (index, number) = (index + 1, number + 1);
                Some(Entry::Board { id: Id { own, number }, index: index - 1 })
            },
        )
    }
}
