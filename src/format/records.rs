//! What one chunk of input held, by column, so that the boards are ready for the solver.

use std::ops::Range;

use super::ReadError;
use crate::board::Board;

/// What the caller needs besides boards. What is not wanted is neither kept nor checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wanted {
    pub ids: bool,
    pub answers: bool,
}

impl Wanted {
    pub const ALL: Self = Self { ids: true, answers: true };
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
    wanted: Wanted,
    /// Places that earlier chunks of the file took.
    places_before: u64,
    boards: Vec<Board>,
    /// UTF-8, one after another. The scan adds most without decoding them.
    ids: Vec<u8>,
    id_ends: Vec<u32>,
    stated: Vec<Option<u32>>,
    faults: Vec<Fault>,
    bad_boards: u64,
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
    pub(super) fn restart(&mut self, wanted: Wanted, places_before: u64) {
        (self.wanted, self.places_before, self.bad_boards) = (wanted, places_before, 0);
        self.boards.clear();
        self.ids.clear();
        self.id_ends.clear();
        self.stated.clear();
        self.faults.clear();
    }

    pub(super) fn wanted(&self) -> Wanted {
        self.wanted
    }

    /// Boards so far in the file, good or bad.
    pub fn places(&self) -> u64 {
        self.places_before + self.boards.len() as u64 + self.bad_boards
    }

    #[inline(always)]
    pub(super) fn push(&mut self, board: Board, id: impl AsRef<[u8]>, stated: Option<u32>) {
        self.boards.push(board);
        if self.wanted.ids {
            self.ids.extend_from_slice(id.as_ref());
            self.id_ends.push(self.ids.len() as u32);
        }
        if self.wanted.answers {
            self.stated.push(stated);
        }
    }

    /// Adds boards that have neither id nor answer.
    pub(super) fn push_bare(&mut self, boards: &[Board]) {
        self.boards.extend_from_slice(boards);
        if self.wanted.ids {
            self.id_ends.resize(self.boards.len(), self.ids.len() as u32);
        }
        if self.wanted.answers {
            self.stated.resize(self.boards.len(), None);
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

    /// Copies some boards of `other`, which wants the same.
    pub(super) fn extend(&mut self, other: &Self, range: Range<usize>) {
        self.boards.extend_from_slice(&other.boards[range.clone()]);
        if self.wanted.ids {
            let (start, end) = (other.id_start(range.start), other.id_start(range.end));
            let shift = (self.ids.len() as u32).wrapping_sub(start as u32);
            self.id_ends
                .extend(other.id_ends[range.clone()].iter().map(|end| end.wrapping_add(shift)));
            self.ids.extend_from_slice(&other.ids[start..end]);
        }
        if self.wanted.answers {
            self.stated.extend_from_slice(&other.stated[range]);
        }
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

    /// All the input's own ids, run together.
    pub(super) fn id_bytes(&self) -> &[u8] {
        &self.ids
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
