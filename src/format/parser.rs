//! Walks one file's lines in order, and hands each to a stencil or to the grammar of its layout.

use std::ops::Range;

use encoding_rs::Encoding;

use super::chunks::Next;
use super::columns::Columns;
use super::detect::{Detected, detect, is_title};
use super::json::Json;
use super::kept::RowKind;
use super::stencil::{Hole, Sample, Spacing};
use super::table::Table;
use super::text::Text;
use super::{Chunk, Layout, Problem, ReadError, Records, Stencils, Wanted, members};

/// Titles beyond this many bytes are taken for the headings of a text file.
const LONGEST_PREAMBLE: usize = 64 << 10;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadOptions {
    pub layout: Option<Layout>,
    pub encoding: Option<&'static Encoding>,
    pub id_column: Option<&'static str>,
    pub wanted: Wanted,
}

impl ReadOptions {
    /// The id in these bytes, or `None` if it is not text. A decoder leaves a replacement character
    /// for what it cannot decode.
    #[inline]
    pub(super) fn id_in(self, bytes: &[u8]) -> Option<&str> {
        let is_whole =
            |id: &&str| self.encoding.is_none() || !id.contains(char::REPLACEMENT_CHARACTER);
        str::from_utf8(bytes).ok().filter(is_whole)
    }

    pub(super) fn garbled(self) -> Problem {
        self.encoding.map_or(Problem::NotUtf8, |encoding| Problem::NotInEncoding(encoding.name()))
    }
}

/// All that a reader must know of the lines so far to start at some later record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Text,
    Table { delimiter: u8, header: Option<Columns> },
    Json { in_list: bool },
}

pub(super) enum Grammar {
    /// With the lines so far, from the first that could matter.
    Unknown {
        titles: Vec<(u64, Vec<u8>)>,
        bytes: usize,
    },
    Text(Text),
    Table(Table),
    Json(Json),
    /// The file has ended, or the rest of it cannot be understood.
    Done,
}

/// What a thread keeps from chunk to chunk to read faster. It never changes what is read.
#[derive(Default)]
pub(crate) struct Shortcuts {
    pub(super) stencils: Stencils,
    /// The dialect of the stencils' samples.
    dialect: Option<Dialect>,
    /// Where the grammar began the record that it is reading, and the boards and faults until then.
    record: Option<(usize, (u64, usize))>,
}

pub(crate) struct Parser {
    pub(super) options: ReadOptions,
    pub(super) grammar: Grammar,
    pub(super) lines: u64,
    pub(super) places: u64,
}

impl Parser {
    pub fn new(options: ReadOptions) -> Self {
        let grammar = match options.layout {
            Some(Layout::Lines | Layout::Judge) => Grammar::Text(Text::new(options.layout)),
            Some(Layout::Jsonl) => Grammar::Json(Json::default()),
            Some(Layout::Csv) | None => Grammar::Unknown { titles: Vec::new(), bytes: 0 },
        };
        Self { options, grammar, lines: 0, places: 0 }
    }

    /// A parser for the middle of a file. It counts lines and boards from where it starts.
    pub(super) fn resume(options: ReadOptions, dialect: Dialect) -> Self {
        let grammar = match dialect {
            Dialect::Text => {
                Grammar::Text(Text::resume(options.layout.filter(|&layout| layout != Layout::Csv)))
            }
            Dialect::Table { delimiter, header } => Grammar::Table(Table::new(delimiter, header)),
            Dialect::Json { in_list } => Grammar::Json(Json::new(in_list)),
        };
        Self { options, grammar, lines: 0, places: 0 }
    }

    pub fn dialect(&self) -> Option<Dialect> {
        match &self.grammar {
            Grammar::Text(_) => Some(Dialect::Text),
            Grammar::Table(Table { delimiter, header, .. }) => {
                Some(Dialect::Table { delimiter: *delimiter, header: header.clone() })
            }
            Grammar::Json(json) => Some(Dialect::Json { in_list: json.in_list }),
            Grammar::Unknown { .. } | Grammar::Done => None,
        }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.grammar, Grammar::Done)
    }

    /// Replaces `out` with what the chunk holds.
    pub fn read(&mut self, chunk: &mut Chunk, shortcuts: &mut Shortcuts, out: &mut Records) {
        out.restart(self.options, self.places);
        if !self.is_done() {
            let read = self.read_lines(chunk, chunk.lines.clone(), shortcuts, out);
            self.close(read.map(drop), chunk, out);
        }
    }

    /// Ends a chunk, and the file if that is its last or `read` failed.
    pub(super) fn close(
        &mut self,
        read: Result<(), ReadError>,
        chunk: &mut Chunk,
        out: &mut Records,
    ) {
        let ending = match (read, std::mem::take(&mut chunk.next)) {
            (Err(error), _) => Some(Err(error)),
            (Ok(()), Next::More) => None,
            (Ok(()), Next::End) => Some(self.finish(out)),
            (Ok(()), Next::Failure(problem @ Problem::Io(_))) if self.lines == 0 => {
                Some(Err(problem.in_file()))
            }
            (Ok(()), Next::Failure(problem)) => Some(Err(problem.at(self.lines + 1))),
        };
        if let Some(dialect) = self.dialect().filter(|_| self.options.wanted.rows) {
            out.kept.dialect = Some(dialect);
        }
        if let Some(ending) = ending {
            if let Grammar::Text(text) = &mut self.grammar {
                text.release(out);
            }
            ending.unwrap_or_else(|error| out.push_bad_board("", error));
            self.grammar = Grammar::Done;
        }
        self.places = out.places();
    }

    /// Reads at least the lines in `range`, and says where it stopped.
    pub(super) fn read_lines(
        &mut self,
        chunk: &Chunk,
        range: Range<usize>,
        shortcuts: &mut Shortcuts,
        out: &mut Records,
    ) -> Result<usize, ReadError> {
        let most = if range.end == chunk.lines.end { usize::MAX } else { 1 };
        let mut at = range.start;
        self.ready(shortcuts);
        while at < range.end {
            at = self.step(chunk, at, most, shortcuts, out)?;
        }
        Ok(at)
    }

    /// Drops the shortcuts that may not hold from here on.
    pub(super) fn ready(&self, shortcuts: &mut Shortcuts) {
        let dialect = self.dialect();
        if dialect != shortcuts.dialect {
            shortcuts.stencils.forget();
        }
        (shortcuts.dialect, shortcuts.record) = (dialect, None);
    }

    pub(super) fn is_between_records(&self) -> bool {
        match &self.grammar {
            Grammar::Text(text) => text.is_between_records(),
            Grammar::Table(table) => table.is_between_records(),
            Grammar::Json(json) => json.is_between_records(),
            Grammar::Unknown { .. } | Grammar::Done => false,
        }
    }

    /// Reads up to `most` boards by stencil, or else one line, and says where the next line starts.
    pub(super) fn step(
        &mut self,
        chunk: &Chunk,
        at: usize,
        most: usize,
        shortcuts: &mut Shortcuts,
        out: &mut Records,
    ) -> Result<usize, ReadError> {
        if self.is_between_records() {
            let stencils = &mut shortcuts.stencils;
            let run = match &mut self.grammar {
                Grammar::Text(text) => text.read_by_stencil(chunk, at, most, stencils, out),
                _ => stencils.read(chunk, at, most, out, &mut |_| {}),
            };
            if let Some(run) = run {
                self.lines += run.lines;
                return Ok(run.end);
            }
            shortcuts.record = Some((at, self.progress(out)));
        }
        let (line, next) = chunk.line_at(at);
        let was_text = matches!(self.grammar, Grammar::Text(_));
        self.lines += 1;
        self.read_line(line, &chunk.padded()[at + line.len()..next], self.lines, out)?;
        if !was_text && self.dialect() != shortcuts.dialect {
            self.ready(shortcuts);
        }
        if let Some((start, (boards, faults))) = shortcuts.record
            && self.progress(out) == (boards + 1, faults)
            && self.is_between_records()
        {
            shortcuts.stencils.learn(chunk, || self.sample(chunk, start..at + line.len()));
        }
        Ok(next)
    }

    /// The boards so far, and the faults in `out`.
    pub(super) fn progress(&self, out: &Records) -> (u64, usize) {
        let is_held = matches!(&self.grammar, Grammar::Text(text) if text.holds_a_board());
        (out.places() + u64::from(is_held), out.fault_count())
    }

    fn sample(&self, chunk: &Chunk, bytes: Range<usize>) -> Option<Sample> {
        let record = &chunk.padded()[bytes.clone()];
        let (holes, blanks, leading_zeros): (_, &[u8], bool) = match &self.grammar {
            Grammar::Text(_) => (vec![(0..record.len(), Hole::Numbers(0..32))], b" \t,;\"'", true),
            Grammar::Table(table) => (table.holes(record, self.options)?, b" ", true),
            Grammar::Json(_) => (members::holes(record, self.options)?, b" ", false),
            Grammar::Unknown { .. } | Grammar::Done => return None,
        };
        let passes_notes = matches!(self.grammar, Grammar::Text(_)) && !self.options.wanted.answers;
        Some(Sample { bytes, holes, spacing: Spacing { blanks, leading_zeros }, passes_notes })
    }

    fn read_line(
        &mut self,
        line: &[u8],
        end: &[u8],
        at: u64,
        out: &mut Records,
    ) -> Result<(), ReadError> {
        if line.contains(&0) {
            return Err(Problem::Binary.at(at));
        }
        match &mut self.grammar {
            Grammar::Text(_) if self.options.wanted.rows => {
                return Err(Problem::NoColumns.in_file());
            }
            Grammar::Text(text) => text.read(line, at, out),
            Grammar::Table(table) => table.read(line, end, at, out)?,
            Grammar::Json(json) => json.read(line, at, out)?,
            Grammar::Unknown { titles, bytes } => {
                let text = String::from_utf8_lossy(line);
                let too_long = (*bytes > LONGEST_PREAMBLE).then_some(Detected::Text);
                if let Some(layout) = detect(&text, self.options.layout).or(too_long) {
                    self.settle(layout, out)?;
                    return self.read_line(line, end, at, out);
                }
                let could_matter = text.contains(char::is_numeric) && !text.starts_with('#');
                if !titles.is_empty() || could_matter || self.options.wanted.rows {
                    *bytes += line.len() + 1;
                    titles.push((at, line.to_vec()));
                }
            }
            Grammar::Done => {}
        }
        Ok(())
    }

    /// Takes up a layout, and reads those of the lines so far that mean something in it.
    fn settle(&mut self, layout: Detected, out: &mut Records) -> Result<(), ReadError> {
        let grammar = match layout {
            Detected::Text => Grammar::Text(Text::new(None)),
            Detected::Table { delimiter, .. } => Grammar::Table(Table::new(delimiter, None)),
            Detected::Jsonl => Grammar::Json(Json::default()),
        };
        if let Grammar::Unknown { titles, .. } = std::mem::replace(&mut self.grammar, grammar) {
            for (at, line) in titles {
                if !is_title(&String::from_utf8_lossy(&line), layout) {
                    self.read_line(&line, b"\n", at, out)?;
                } else if layout != Detected::Jsonl {
                    out.keep(RowKind::Other, &line);
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Records) -> Result<(), ReadError> {
        if matches!(self.grammar, Grammar::Unknown { .. }) {
            self.settle(Detected::Text, out)?;
        }
        match &mut self.grammar {
            Grammar::Text(text) => text.finish(out),
            Grammar::Table(table) => table.finish()?,
            Grammar::Json(json) => json.finish(out),
            Grammar::Unknown { .. } | Grammar::Done => {}
        }
        if out.places() == 0 {
            out.push_fault(Problem::NoBoards.in_file());
        }
        Ok(())
    }
}
