//! Walks one file from start to end, by its grammar and, where one fits, by a stencil.

use std::sync::Arc;

use fearless_simd::Level;

use super::chunks::Next;
use super::detect::detect;
use super::grammar::{Ahead, Grammar};
use super::{Chunk, LONGEST_RECORD_BYTES, Problem, ReadError, ReadOptions, Records, Run, Stencil};

/// A shorter run saves less than it costs to try a stencil.
const PAYING_RUN: usize = 8;

/// A shorter run saves less than it costs to cut a stencil.
const RUN_THAT_PAYS_A_CUT: usize = 32;

/// Less text than this holds too few boards to be worth a stencil.
const LEAST_BYTES_FOR_A_CUT: usize = 4 * 70;

/// Makes the parser try a thing less often for as long as it does not pay.
struct Backoff {
    /// In the grammar's steps. It is a prime, so that the tries cannot all fall between the boards
    /// of a regular file.
    longest_wait: u32,
    misses: u32,
    steps_waited: u32,
}

impl Backoff {
    fn up_to(longest_wait: u32) -> Self {
        Self { longest_wait, misses: 0, steps_waited: 0 }
    }

    /// Headings and answers between two boards are misses too, so the first few cost no wait.
    fn is_due(&self) -> bool {
        self.steps_waited >= (self.misses / 4).saturating_pow(2).min(self.longest_wait)
    }

    fn note_try(&mut self, has_paid: bool) {
        self.misses = if has_paid { 0 } else { self.misses.saturating_add(1) };
        self.steps_waited = 0;
    }
}

pub(crate) struct Parser {
    options: ReadOptions,
    /// Absent until the layout shows.
    grammar: Option<Box<dyn Grammar>>,
    /// The start of a record that the last chunk did not finish.
    carried: Vec<u8>,
    /// The line that is read next, from 1.
    line: u64,
    /// The boards so far, good or bad.
    places: u64,
    has_ids: bool,
    is_done: bool,
    /// The instruction set for stencils. With none, the grammar reads everything.
    pub(super) level: Option<Level>,
    stencil: Option<Arc<Stencil>>,
    /// For laying that stencil over the text, and for cutting a new one, which costs far more.
    laying: Backoff,
    cutting: Backoff,
    #[cfg(test)]
    pub(super) boards_by_stencil: usize,
    #[cfg(test)]
    pub(super) previews_taken: usize,
}

impl Parser {
    pub fn new(options: ReadOptions) -> Self {
        Self {
            options,
            grammar: None,
            carried: Vec::new(),
            line: 1,
            places: 0,
            has_ids: false,
            is_done: false,
            level: Some(Level::new()),
            stencil: None,
            laying: Backoff::up_to(127),
            cutting: Backoff::up_to(2039),
            #[cfg(test)]
            boards_by_stencil: 0,
            #[cfg(test)]
            previews_taken: 0,
        }
    }

    /// Whether the file has ended, or the rest of it cannot be understood.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// The stencil that fitted last, with which other threads can preview later chunks.
    pub fn stencil(&self) -> Option<Arc<Stencil>> {
        self.stencil.clone()
    }

    /// Replaces `out` with what the next chunk holds. `run` is its [`Run::preview`], or is empty.
    pub fn read(&mut self, chunk: &mut Chunk, run: &mut Run, out: &mut Records) {
        out.restart(self.options, self.places, self.has_ids);
        if self.is_done {
            return run.clear();
        }
        let read = self.read_chunk(chunk, run, out);
        let ending = match (read, std::mem::take(&mut chunk.next)) {
            (Err(error), _) => Some(Err(error)),
            (Ok(()), Next::Failure(error)) if self.line == 1 => {
                Some(Err(Problem::Io(error).in_file()))
            }
            (Ok(()), Next::Failure(error)) => Some(Err(Problem::Io(error).at(self.line))),
            (Ok(()), Next::End) => Some(Ok(())),
            (Ok(()), Next::Pause) => {
                if let Some(grammar) = self.grammar.as_mut().filter(|_| self.carried.is_empty()) {
                    grammar.pause(out);
                }
                None
            }
            (Ok(()), Next::More) => None,
        };
        if let Some(ending) = ending {
            self.finish(ending, out);
        }
        out.kept_layout = self.grammar.as_ref().and_then(|grammar| grammar.kept_layout());
        if out.has_ids && !self.has_ids && self.places > 0 && self.options.wanted.ids {
            // The numbers that earlier chunks were given could be taken for ids.
            out.push_fault(Problem::LateIds.in_file());
        }
        (self.places, self.has_ids) = (out.places(), out.has_ids);
        run.clear();
    }

    fn finish(&mut self, ending: Result<(), ReadError>, out: &mut Records) {
        self.is_done = true;
        out.is_cut_short = ending.is_err();
        if let Some(grammar) = &mut self.grammar {
            grammar.finish(ending.is_ok(), out);
        }
        match ending {
            Err(error) => out.push_bad_board("", error),
            Ok(()) if out.places() == 0 => out.push_fault(Problem::NoBoards.in_file()),
            Ok(()) => {}
        }
    }

    /// Reads every record that ends in this chunk, and carries the rest over.
    fn read_chunk(
        &mut self,
        chunk: &mut Chunk,
        run: &mut Run,
        out: &mut Records,
    ) -> Result<(), ReadError> {
        let mut at = chunk.prepend(&self.carried);
        while at < chunk.end {
            let ahead = self.ahead(chunk, at);
            if self.grammar.is_none() {
                self.grammar = detect(ahead, self.options)?;
            }
            let len = match self.read_by_stencil(chunk, ahead, run, out) {
                Some(len) => {
                    self.check_text(Ahead { text: &chunk.padded()[at..at + len], ..ahead }, out)?;
                    self.line += run.lines_before_last();
                    at += len;
                    run.clear();
                    self.read_by_grammar(self.ahead(chunk, at), out)?
                }
                None => self.read_by_grammar(ahead, out)?,
            };
            let Some(len) = len else { break };
            at += len;
        }
        if chunk.end - at > LONGEST_RECORD_BYTES {
            return Err(Problem::LongLine.at(self.line));
        }
        self.carried.clear();
        self.carried.extend_from_slice(&chunk.padded()[at..chunk.end]);
        Ok(())
    }

    fn ahead<'a>(&self, chunk: &'a Chunk, at: usize) -> Ahead<'a> {
        let end = chunk.end.min(at + LONGEST_RECORD_BYTES);
        let is_end = end == chunk.end && matches!(chunk.next, Next::End);
        Ahead { text: &chunk.padded()[at..end], offset: at, line: self.line, is_end }
    }

    fn read_by_grammar(
        &mut self,
        ahead: Ahead,
        out: &mut Records,
    ) -> Result<Option<usize>, ReadError> {
        let Some(grammar) = &mut self.grammar else { return Ok(None) };
        let context = grammar.context();
        let Some(len) = grammar.read(ahead, out)? else { return Ok(None) };
        if grammar.context() != context {
            self.stencil = None;
        }
        let lines = grammar.lines_in(&ahead.text[..len]);
        self.check_text(Ahead { text: &ahead.text[..len], ..ahead }, out)?;
        self.line += lines;
        Ok(Some(len))
    }

    /// Refuses garbled text in what was just read, if all of it must be written back.
    fn check_text(&self, read: Ahead, out: &mut Records) -> Result<(), ReadError> {
        let is_garbled = |text: &[u8]| self.options.text_in(text).is_none();
        if !self.options.wanted.utf8 || !is_garbled(read.text) {
            return Ok(());
        }
        let lines = read.text.split_inclusive(|&byte| byte == b'\n');
        let good: usize = lines.take_while(|line| !is_garbled(line)).map(<[u8]>::len).sum();
        out.drop_rows_after(read.offset + good);
        Err(self.options.garbled().at(read.after(good).line))
    }

    /// Reads the records that are spelt alike from here on, but for the last, and gives their
    /// length. The grammar reads that one, which leaves it in the state that it would have reached.
    fn read_by_stencil(
        &mut self,
        chunk: &Chunk,
        ahead: Ahead,
        run: &mut Run,
        out: &mut Records,
    ) -> Option<usize> {
        if !self.grammar.as_ref()?.is_between_records() {
            return None;
        }
        match run.start_if_read_with(self.stencil.as_deref()) {
            Some(start) if start > ahead.offset => return None,
            Some(start) if start == ahead.offset => {
                #[cfg(test)]
                (self.previews_taken += 1);
                self.laying.note_try(true);
            }
            _ if self.find_run(chunk, ahead, run) => {}
            _ => return None,
        }
        #[cfg(test)]
        (self.boards_by_stencil += run.boards().len() - 1);
        self.grammar.as_mut()?.take(run, ahead.line, out);
        Some(run.start_of_last() - ahead.offset)
    }

    /// Fills `run` from here, with the stencil that fitted last or else with a new one.
    fn find_run(&mut self, chunk: &Chunk, ahead: Ahead, run: &mut Run) -> bool {
        let (Some(level), Some(grammar)) = (self.level, &mut self.grammar) else { return false };
        self.laying.steps_waited += 1;
        self.cutting.steps_waited = self.cutting.steps_waited.saturating_add(1);
        if !self.laying.is_due() {
            return false;
        }
        let mut fits = |stencil: &Arc<Stencil>| run.read(stencil, chunk, ahead.offset);
        let mut is_found = self.stencil.as_ref().is_some_and(&mut fits);
        if !is_found
            && self.cutting.is_due()
            && ahead.text.len() >= LEAST_BYTES_FOR_A_CUT
            && let Some(sample) = grammar.sample(ahead, self.options)
        {
            let new =
                Stencil::cut(&sample, ahead.text, self.options, level).map(Arc::new).find(fits);
            is_found = new.is_some();
            let has_paid = is_found && run.boards().len() >= RUN_THAT_PAYS_A_CUT;
            self.cutting.note_try(has_paid);
            // A few odd records must not cost a file the stencil of all the others.
            if has_paid || self.stencil.is_none() {
                self.stencil = new;
            }
        }
        self.laying.note_try(is_found && run.boards().len() >= PAYING_RUN);
        is_found
    }
}
