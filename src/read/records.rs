//! What one chunk of input held, by column, so that the boards are ready for the solver.

use std::ops::Range;

use super::{ReadError, ReadOptions, Run, line};
use crate::board::Board;

/// The lines that could be neither a board nor an answer: titles, headings and comments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Skipped {
    pub lines: u64,
    /// The first one's place and the start of its text.
    pub first: Option<String>,
}

impl Skipped {
    pub(super) fn add(&mut self, line: u64, text: &str) {
        self.lines += 1;
        self.first.get_or_insert_with(|| format!("line {line}: {}", line::excerpt(text)));
    }

    /// Adds the lines that were skipped later, in `file`.
    pub fn append(&mut self, file: &str, later: &Self) {
        self.lines += later.lines;
        if let (None, Some(first)) = (&self.first, &later.first) {
            self.first = Some(format!("{file}, {first}"));
        }
    }
}

/// The layouts whose records can be written back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeptLayout {
    Csv { delimiter: u8 },
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowKind {
    Board,
    /// It stands for the next fault that takes a board's place.
    Bad,
    Header,
    /// A record whose fields are all empty.
    Empty,
    /// A title, a comment or a blank line.
    Other,
}

/// A record or a line that is to be written back.
#[derive(Clone, Debug)]
pub(crate) struct KeptRow {
    pub kind: RowKind,
    /// Where it stands in its chunk, without its line end.
    pub bytes: Range<u32>,
    /// How many cells fewer it has than the header. Negative if it has more.
    pub missing_cells: i32,
}

impl KeptRow {
    pub(super) fn new(kind: RowKind, start: usize, len: usize) -> Self {
        Self { kind, bytes: start as u32..(start + len) as u32, missing_cells: 0 }
    }
}

/// A bad board, or something wrong between boards.
#[derive(Debug)]
struct HeldError {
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
    faults: Vec<HeldError>,
    bad_boards: u64,
    rows: Vec<KeptRow>,
    pub kept_layout: Option<KeptLayout>,
    pub skipped: Skipped,
    /// Whether the last fault stands for all the rest of the file.
    pub is_cut_short: bool,
    /// Whether the file has shown ids of its own so far. If so, no board is known by its number.
    pub has_ids: bool,
}

/// A board's id, if its file has ids, and its number in the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Id<'a> {
    pub own: Option<&'a str>,
    pub number: u64,
}

impl<'a> Id<'a> {
    /// What the board is known by: its own id, else its number.
    #[inline]
    pub fn spelt(self, digits: &'a mut itoa::Buffer) -> &'a str {
        self.own.unwrap_or_else(|| digits.format(self.number))
    }

    pub fn text(self) -> String {
        self.spelt(&mut itoa::Buffer::new()).to_owned()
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
    pub(super) fn restart(&mut self, options: ReadOptions, places_before: u64, has_ids: bool) {
        self.has_ids = has_ids;
        self.options = options;
        self.places_before = places_before;
        self.bad_boards = 0;
        self.is_cut_short = false;
        self.skipped = Skipped::default();
        self.boards.clear();
        self.ids.clear();
        self.id_ends.clear();
        self.stated.clear();
        self.faults.clear();
        self.rows.clear();
    }

    pub(super) fn options(&self) -> ReadOptions {
        self.options
    }

    /// Boards so far in the file, good or bad.
    pub fn places(&self) -> u64 {
        self.places_before + self.boards.len() as u64 + self.bad_boards
    }

    pub(super) fn push(&mut self, board: Board, id: &str, stated: Option<u32>) {
        self.boards.push(board);
        if self.options.wanted.ids {
            self.ids.extend_from_slice(id.as_bytes());
            self.id_ends.push(self.ids.len() as u32);
        }
        if self.options.wanted.answers {
            self.stated.push(stated);
        }
    }

    /// Adds a board. If it states no answer, `unread` gives the text beside it that could be one.
    pub(super) fn push_with_unread(
        &mut self,
        board: Board,
        id: &str,
        stated: Option<u32>,
        unread: impl FnOnce() -> Option<ReadError>,
    ) {
        self.push(board, id, stated);
        if self.options.wanted.unread
            && stated.is_none()
            && let Some(error) = unread()
        {
            self.push_fault(error);
        }
    }

    /// Adds these records of a run.
    pub(super) fn extend(&mut self, run: &Run, records: Range<usize>) {
        // One large copy is several times slower on AMD processors if, as here, its two ends lie
        // just a few bytes apart within their pages.
        for boards in run.boards()[records.clone()].chunks(64) {
            self.boards.extend_from_slice(boards);
        }
        self.skipped.lines += records.len() as u64 * run.footprint().skipped_lines;
        self.has_ids |= run.footprint().has_id;
        if self.options.wanted.ids {
            let (ids, ends) = run.ids(records.clone());
            let shift = (self.ids.len() + ids.len()) as u32;
            let shift = shift.wrapping_sub(ends.last().copied().unwrap_or_default());
            self.id_ends.extend(ends.iter().map(|end| end.wrapping_add(shift)));
            self.ids.extend_from_slice(ids);
        }
        if self.options.wanted.answers {
            self.stated.extend_from_slice(run.stated(records.clone()));
        }
        if self.options.wanted.rows {
            let row = |bytes: Range<u32>| KeptRow { kind: RowKind::Board, bytes, missing_cells: 0 };
            self.rows.extend(run.places(records).map(row));
        }
    }

    /// Keeps a record's place, if that is wanted.
    pub(super) fn keep(&mut self, row: KeptRow) {
        if self.options.wanted.rows {
            self.rows.push(row);
        }
    }

    /// Forgets the rows that reach beyond this offset of the chunk.
    pub(super) fn drop_rows_after(&mut self, offset: usize) {
        self.rows.retain(|row| row.bytes.end as usize <= offset);
    }

    pub fn rows(&self) -> &[KeptRow] {
        &self.rows
    }

    pub(super) fn push_bad_board(&mut self, id: &str, error: ReadError) {
        self.bad_boards += 1;
        let id = Some(id.to_owned());
        self.faults.push(HeldError { boards_before: self.boards.len(), id, error });
    }

    pub(super) fn push_fault(&mut self, error: ReadError) {
        self.faults.push(HeldError { boards_before: self.boards.len(), id: None, error });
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
    pub fn own_ids(&self) -> (&[u8], &[u32]) {
        (&self.ids, &self.id_ends)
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

    fn id<'a>(&self, own: &'a str, place: usize) -> Id<'a> {
        Id { own: self.has_ids.then_some(own), number: self.places_before + place as u64 + 1 }
    }

    /// For each bad board: how many good ones come before it, its id and its error.
    pub fn bad_boards(&self) -> impl Iterator<Item = (usize, Id<'_>, &ReadError)> {
        let bad = self.faults.iter().filter_map(|fault| Some((fault, fault.id.as_deref()?)));
        bad.enumerate().map(|(bad_before, (fault, own))| {
            (fault.boards_before, self.id(own, fault.boards_before + bad_before), &fault.error)
        })
    }

    /// Boards and faults in the order of the input.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut index = 0;
        let mut bad_boards = 0;
        let mut faults = self.faults.iter().peekable();
        let ids = str::from_utf8(&self.ids).expect("only text is taken for an id");
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let place = index + bad_boards;
                if let Some(fault) = faults.next_if(|fault| fault.boards_before == index) {
                    bad_boards += usize::from(fault.id.is_some());
                    let id = fault.id.as_deref().map(|own| self.id(own, place));
                    return Some(Entry::Fault { id, error: &fault.error });
                }
                self.boards.get(index)?;
                let end = self.id_ends.get(index);
                let own = end.map_or("", |&end| &ids[self.id_start(index)..end as usize]);
                index += 1;
                Some(Entry::Board { id: self.id(own, place), index: index - 1 })
            },
        )
    }
}
