//! Walks one file's chunks in order, and hands each line to the grammar of its layout.

use encoding_rs::Encoding;

use super::chunks::{Next, line_at};
use super::detect::{Detected, detect, is_title};
use super::scan::Run;
use super::table::Table;
use super::text::Text;
use super::{Chunk, Dialect, Layout, Problem, ReadError, Records, Scan, Wanted, jsonl};

/// Titles beyond this many bytes are taken for the headings of a text file.
const LONGEST_PREAMBLE: usize = 64 << 10;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadOptions {
    pub layout: Option<Layout>,
    pub encoding: Option<&'static Encoding>,
    pub wanted: Wanted,
}

enum Grammar {
    /// With the lines so far, from the first that would matter to a text file.
    Unknown {
        titles: Vec<(u64, Vec<u8>)>,
        bytes: usize,
    },
    Text(Text),
    Table(Table),
    Jsonl,
    /// The file has ended, or the rest of it cannot be understood.
    Done,
}

pub(crate) struct Parser {
    options: ReadOptions,
    grammar: Grammar,
    lines: u64,
    places: u64,
}

impl Parser {
    pub fn new(options: ReadOptions) -> Self {
        let grammar = match options.layout {
            Some(Layout::Lines | Layout::Judge) => Grammar::Text(Text::new(options.layout)),
            Some(Layout::Jsonl) => Grammar::Jsonl,
            Some(Layout::Csv) | None => Grammar::Unknown { titles: Vec::new(), bytes: 0 },
        };
        Self { options, grammar, lines: 0, places: 0 }
    }

    /// What a regular board looks like in this file, once that is known.
    pub fn dialect(&self) -> Option<Dialect> {
        match &self.grammar {
            Grammar::Text(text) => Some(Dialect::Text(text.forced())),
            Grammar::Table(table) => table.regular().map(Dialect::Table),
            _ => None,
        }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.grammar, Grammar::Done)
    }

    /// Replaces `out` with what the chunk holds. `scan` has been run on the chunk, in any dialect.
    pub fn read(&mut self, chunk: &mut Chunk, scan: &mut Scan, out: &mut Records) {
        out.restart(self.options.wanted, self.places);
        if self.is_done() {
            return;
        }
        let read = self.read_lines(chunk.text(), scan, out);
        let ending = match (read, std::mem::take(&mut chunk.next)) {
            (Err(error), _) => Some(Err(error)),
            (Ok(()), Next::More) => None,
            (Ok(()), Next::End) => Some(self.finish(out)),
            (Ok(()), Next::Failure(problem @ Problem::Io(_))) if self.lines == 0 => {
                Some(Err(problem.in_file()))
            }
            (Ok(()), Next::Failure(problem)) => Some(Err(problem.at(self.lines + 1))),
        };
        if let Some(ending) = ending {
            if let Grammar::Text(text) = &mut self.grammar {
                text.release(out);
            }
            ending.unwrap_or_else(|error| out.push_bad_board("", error));
            self.grammar = Grammar::Done;
        }
        self.places = out.places();
    }

    fn read_lines(
        &mut self,
        text: &[u8],
        scan: &mut Scan,
        out: &mut Records,
    ) -> Result<(), ReadError> {
        let (mut at, mut rescanned) = (0, false);
        while at < text.len() {
            let dialect = self.dialect();
            // Once a chunk is enough, and it keeps a file of changing headers linear.
            if dialect.is_some() && dialect != scan.dialect() && !rescanned {
                scan.search(text, at, dialect, self.options.wanted);
                rescanned = true;
            }
            let run = scan.run_at(at).filter(|_| dialect == scan.dialect());
            if let Some(run) = run.filter(|run| self.take(scan.found(), run, out)) {
                (at, self.lines) = (run.bytes.end, self.lines + run.lines);
                continue;
            }
            let (line, next) = line_at(text, at);
            (at, self.lines) = (next, self.lines + 1);
            self.read_line(line, self.lines, out)?;
        }
        Ok(())
    }

    fn take(&mut self, found: &Records, run: &Run, out: &mut Records) -> bool {
        match &mut self.grammar {
            Grammar::Text(text) => text.take(found, run.boards.clone(), run.one_line, out),
            Grammar::Table(table) if table.between_records() => {
                out.extend(found, run.boards.clone());
                true
            }
            _ => false,
        }
    }

    fn read_line(&mut self, line: &[u8], at: u64, out: &mut Records) -> Result<(), ReadError> {
        if line.contains(&0) {
            return Err(Problem::Binary.at(at));
        }
        match &mut self.grammar {
            Grammar::Text(text) => text.read(line, at, out),
            Grammar::Table(table) => table.read(line, at, out)?,
            Grammar::Jsonl => jsonl::read(line, at, out),
            Grammar::Unknown { titles, bytes } => {
                let text = String::from_utf8_lossy(line);
                let too_long = (*bytes > LONGEST_PREAMBLE).then_some(Detected::Text);
                if let Some(layout) = detect(&text, self.options.layout).or(too_long) {
                    self.settle(layout, out)?;
                    return self.read_line(line, at, out);
                }
                if !titles.is_empty() || (text.contains(char::is_numeric) && !text.starts_with('#'))
                {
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
            Detected::Table { delimiter, .. } => Grammar::Table(Table::new(delimiter)),
            Detected::Jsonl => Grammar::Jsonl,
        };
        if let Grammar::Unknown { mut titles, .. } = std::mem::replace(&mut self.grammar, grammar) {
            titles.retain(|(_, line)| !is_title(&String::from_utf8_lossy(line), layout));
            titles.iter().try_for_each(|(at, line)| self.read_line(line, *at, out))?;
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Records) -> Result<(), ReadError> {
        if matches!(self.grammar, Grammar::Unknown { .. }) {
            self.settle(Detected::Text, out)?;
        }
        match &mut self.grammar {
            Grammar::Text(text) if text.has_started() => text.finish(out),
            Grammar::Table(table) => table.finish()?,
            _ => {}
        }
        if out.places() == 0 {
            out.push_fault(Problem::NoBoards.in_file());
        }
        Ok(())
    }
}
