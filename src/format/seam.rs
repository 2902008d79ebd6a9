//! Lets every thread parse a chunk of its own, though a line's meaning can hang on those before it.
//!
//! A thread knows only the file's dialect. It looks for the first line from which two good boards
//! follow, notes its parser's state just after them, and reads on to the chunk's end:
//!
//! ```text
//!   chunk      │ rest of a board │ board │ board │ · · · · · · · · · · · · · · · · │
//!   any thread                   ├───────────────▲─────────── its Draft ───────────┤
//!   in turn    ├─────────────────────────────────┘ the seam
//! ```
//!
//! The file's own parser then reads only up to that seam. If it gets there in the same state, it
//! would read the rest the same way, so it takes the draft. If not, it reads the rest itself.
//! So no result depends on where chunks are cut.

use super::parser::{Grammar, Shortcuts};
use super::text::AfterBoard;
use super::{Chunk, Dialect, Parser, ReadOptions, Records};

/// The most bytes that are read in search of a seam.
const PATIENCE: usize = 256 << 10;

/// One legal board can come of rows that belong to two others, about once in 2,000 times.
const BOARDS_BEFORE_SEAM: u64 = 2;

/// A parser's whole state just after a good board, but for its counts.
type Resting = (Dialect, Option<AfterBoard>);

/// A chunk read from its seam on. Its records are kept by the caller.
pub(crate) struct Draft {
    seam: usize,
    at_seam: Resting,
    at_end: Parser,
}

/// The records of a draft that was taken, still to be added to those before its seam.
#[must_use]
pub(crate) struct Taken {
    lines_before: u64,
}

impl Taken {
    pub fn add(self, drafted: &mut Records, out: &mut Records) {
        out.append(drafted, self.lines_before);
    }
}

impl Draft {
    pub fn read(
        chunk: &Chunk,
        options: ReadOptions,
        dialect: &Dialect,
        shortcuts: &mut Shortcuts,
        out: &mut Records,
    ) -> Option<Self> {
        let (mut start, mut patience) = (chunk.lines.start, PATIENCE);
        let (mut parser, seam, at_seam) = 'search: loop {
            let (mut parser, mut at) = (Parser::resume(options, dialect.clone()), start);
            out.restart(options, 0);
            parser.ready(shortcuts);
            while !out.has_faults() {
                if parser.progress(out).0 >= BOARDS_BEFORE_SEAM
                    && let Some(resting) = parser.resting()
                {
                    // The end of a record has been taken for the end of the list around it.
                    if resting.0 != *dialect {
                        break;
                    }
                    break 'search (parser, at, resting);
                }
                // A quote that closes a field looks like one that opens it, and may never be closed.
                if at == chunk.lines.end || at - start > PATIENCE / 4 {
                    break;
                }
                let next = parser.step(chunk, at, 1, shortcuts, out).ok()?;
                (patience, at) = (patience.checked_sub(next - at)?, next);
            }
            start = Some(chunk.line_at(start).1).filter(|&next| next < chunk.lines.end)?;
        };
        out.restart(options, 0);
        parser.lines = 0;
        parser.read_lines(chunk, seam..chunk.lines.end, shortcuts, out).ok()?;
        Some(Self { seam, at_seam, at_end: parser })
    }
}

impl Parser {
    /// [`Parser::read`], taking `draft` and its `drafted` records if they hold. Copying those is
    /// left to the caller, who can first hand this parser on.
    pub fn join(
        &mut self,
        chunk: &mut Chunk,
        draft: Option<Draft>,
        drafted: &mut Records,
        shortcuts: &mut Shortcuts,
        out: &mut Records,
    ) -> Option<Taken> {
        let Some(Draft { seam, at_seam, at_end }) = draft.filter(|_| !self.is_done()) else {
            self.read(chunk, shortcuts, out);
            return None;
        };
        out.restart(self.options, self.places);
        let read = match self.read_lines(chunk, chunk.lines.start..seam, shortcuts, out) {
            Ok(at)
                if at == seam
                    && self.resting() == Some(at_seam)
                    && self.has_room(out, &at_end, drafted) =>
            {
                let taken = Taken { lines_before: self.lines };
                self.go_on_as(at_end);
                if !chunk.is_last() {
                    self.close(Ok(()), chunk, out);
                    self.places += drafted.places();
                    return Some(taken);
                }
                taken.add(drafted, out);
                Ok(())
            }
            Ok(at) => self.read_lines(chunk, at..chunk.lines.end, shortcuts, out).map(drop),
            Err(error) => Err(error),
        };
        self.close(read, chunk, out);
        None
    }

    fn resting(&self) -> Option<Resting> {
        let text = match &self.grammar {
            Grammar::Text(text) => Some(text.after_board()?),
            _ => None,
        };
        Some((self.dialect().filter(|_| self.is_between_records())?, text))
    }

    /// A draft does not know the count that a file declares, so it cannot report going over it.
    fn has_room(&self, out: &Records, draft: &Self, drafted: &Records) -> bool {
        let places = out.places() + draft.progress(drafted).0;
        !matches!(&self.grammar, Grammar::Text(text) if text.count().is_some_and(|count| places > count))
    }

    fn go_on_as(&mut self, mut draft: Self) {
        match (&self.grammar, &mut draft.grammar) {
            (Grammar::Text(before), Grammar::Text(text)) => text.follow(before, self.lines),
            (_, Grammar::Table(table)) => table.renumber(self.lines),
            (_, Grammar::Json(json)) => json.renumber(self.lines),
            _ => {}
        }
        (self.grammar, self.lines) = (draft.grammar, self.lines + draft.lines);
    }
}
