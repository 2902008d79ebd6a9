//! The library's reader: boards one at a time, on the calling thread.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;

use super::chunks::Next;
use super::{
    CHUNK_BYTES, Chunk, ChunkReader, Entry, Layout, Parser, ReadError, ReadOptions, Records, Run,
    Wanted,
};
use crate::board::Board;

/// A board as an input gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The input's own id, else the board's number in it, from 1.
    pub id: String,
    /// The board.
    pub board: Board,
    /// The answer that the input states, right or wrong.
    pub expected: Option<u32>,
}

/// The iterator that [`read_boards`] returns.
pub struct Boards<R> {
    stream: ChunkReader<R>,
    parser: Parser,
    chunk: Chunk,
    run: Run,
    records: Records,
    /// What is left of the latest chunk. `None` stands for the next of `errors`.
    ready: VecDeque<Option<ReadyBoard>>,
    ids: String,
    errors: VecDeque<ReadError>,
}

/// Its id gets a `String` only when it is taken: thousands of them at once are slow to allocate.
struct ReadyBoard {
    board: Board,
    /// Where it stands in [`Boards::ids`].
    id: Range<usize>,
    expected: Option<u32>,
}

/// Reads boards in bounded memory, in the given layout or else the one that the content shows.
///
/// A bad board is an error in its place, and reading goes on after it. An input with no boards
/// gives one error. Text is UTF-8, or UTF-16 with a byte-order mark.
///
/// ```
/// let text = "Sample 1\n7 6 2 3 15 6 9 8\n3 1 1 8 14 7 10 1\n6 1 13 6 4 3 11 4\n16 1 8 7 5 2 12 2\n=> 33";
/// let records: Vec<_> = teenshark::read_boards(text.as_bytes(), None).collect::<Result<_, _>>()?;
/// assert_eq!(records[0].expected, Some(33));
/// # Ok::<(), teenshark::ReadError>(())
/// ```
pub fn read_boards<R: Read>(reader: R, layout: Option<Layout>) -> Boards<R> {
    Boards::new(reader, ReadOptions { layout, wanted: Wanted::ALL, ..ReadOptions::default() })
}

impl<R: Read> Boards<R> {
    pub(crate) fn new(reader: R, options: ReadOptions) -> Self {
        Self {
            stream: ChunkReader::new(reader, options.encoding, true),
            parser: Parser::new(options),
            chunk: Chunk::default(),
            run: Run::default(),
            records: Records::default(),
            ready: VecDeque::new(),
            ids: String::new(),
            errors: VecDeque::new(),
        }
    }

    fn read_chunk(&mut self) {
        self.stream.read_into(&mut self.chunk, CHUNK_BYTES);
        // Nobody waits for an answer here, so a short read says nothing of where a board ends.
        if matches!(self.chunk.next, Next::Pause) {
            self.chunk.next = Next::More;
        }
        self.parser.read(&mut self.chunk, &mut self.run, &mut self.records);
        self.ids.clear();
        self.ready.extend(self.records.entries().map(|entry| {
            let Entry::Board { id, index } = entry else { return None };
            let start = self.ids.len();
            self.ids.push_str(id.spelt(&mut itoa::Buffer::new()));
            let board = self.records.boards()[index];
            Some(ReadyBoard {
                board,
                id: start..self.ids.len(),
                expected: self.records.stated(index),
            })
        }));
        self.errors = self.records.take_errors().into();
    }
}

impl<R: Read> Iterator for Boards<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.parser.is_done() {
            self.read_chunk();
        }
        let Some(ReadyBoard { board, id, expected }) = self.ready.pop_front()? else {
            return self.errors.pop_front().map(Err);
        };
        Some(Ok(Record { id: self.ids[id].to_owned(), board, expected }))
    }
}
