//! Streams many inputs through the pool as batches of boards.
//!
//! A file has one parser, which goes from job to job. A job first previews its chunk with the file's
//! stencil, which is nearly all the work. It then waits for the parser, lets it read the few records
//! at the chunk's two ends, and passes it on before it solves anything.
//!
//! That wait cannot deadlock. Jobs start in order, and a thread finishes one before it starts
//! another. So the earliest job that has not yet passed the parser on is always running.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, PoisonError};

use rayon::ThreadPool;

use super::jobs::{Bytes, Cutter, Job};
use super::pipeline::{Supply, in_order};
use super::spare::Spare;
use crate::files::{Input, PassedOver};
use crate::read::{Chunk, Entry, Parser, ReadOptions, Records, Run};

/// Inputs, and how to read them.
pub(crate) struct Reading {
    pub inputs: Vec<Input>,
    pub options: ReadOptions,
    pub tally: Arc<Tally>,
}

/// What a reading has done so far.
#[derive(Default)]
pub(crate) struct Tally {
    /// As stored, for a progress bar.
    pub bytes: AtomicU64,
}

/// The boards of one chunk of one input.
pub(crate) struct Batch<'a> {
    pub input: &'a Input,
    pub input_index: usize,
    pub is_last: bool,
    pub records: &'a mut Records,
    /// The text that its kept rows stand in.
    pub text: &'a [u8],
}

impl Batch<'_> {
    /// Withdraws the errors of a file that was only found in a folder, and is no file of boards.
    pub fn pass_over_if_stray(&mut self) -> Option<PassedOver> {
        let excuse = |entry: Entry| match entry {
            Entry::Fault { error, .. } => self.input.excuse(error),
            Entry::Board { .. } => None,
        };
        if !self.records.boards().is_empty() || !self.records.starts_file() {
            return None;
        }
        let passed_over = self.records.entries().find_map(excuse)?;
        self.records.skipped = Default::default();
        self.records.take_errors();
        Some(passed_over)
    }
}

/// Buffers that stay with one thread, and so in one core's cache.
#[derive(Default)]
struct Buffers {
    chunk: Chunk,
    run: Run,
    records: Records,
}

thread_local! {
    /// It is never freed, since the allocator would clear all the pages of the next one.
    static BUFFERS: Cell<Option<Buffers>> = const { Cell::new(None) };
}

impl Reading {
    pub fn new(inputs: Vec<Input>, options: ReadOptions) -> Self {
        Self { inputs, options, tally: Arc::default() }
    }

    /// Calls `work` on every batch, on the pool, and yields the results in the order of the input.
    pub fn map<R: Send + 'static>(
        self,
        pool: &ThreadPool,
        work: impl Fn(Batch) -> R + Send + Sync + 'static,
    ) -> impl Iterator<Item = R> {
        let Self { inputs, options, tally } = self;
        let may_wait = inputs.iter().any(Input::may_wait);
        let chunks = Spare::default();
        let threads = pool.current_num_threads();
        let cutter = Cutter { options, threads, chunks: chunks.clone(), tally: Arc::clone(&tally) };
        let jobs = inputs.into_iter().enumerate();
        let jobs = jobs.flat_map(move |(index, input)| cutter.clone().jobs(input, index));
        let jobs = if may_wait { Supply::awaited(jobs) } else { Supply::Ready(Box::new(jobs)) };
        in_order(pool, jobs, move |job| {
            let mut buffers = BUFFERS.take().unwrap_or_default();
            let result = buffers.run_job(job, options, &tally, &chunks, &work);
            BUFFERS.set(Some(buffers));
            result
        })
    }
}

impl Buffers {
    fn run_job<R>(
        &mut self,
        Job { source, bytes, parser_in, parser_out }: Job,
        options: ReadOptions,
        tally: &Tally,
        spare_chunks: &Spare<Chunk>,
        work: impl Fn(Batch) -> R,
    ) -> R {
        let Self { chunk, run, records } = self;
        match bytes {
            Bytes::Read(read) => spare_chunks.give_back(std::mem::replace(chunk, read)),
            Bytes::Part { file, range, is_last } => {
                let len = range.end - range.start;
                chunk.fill(len as usize, is_last, |buffer| file.read_exact_at(buffer, range.start));
                tally.bytes.fetch_add(len, Relaxed);
            }
        }
        let latest_stencil = || source.stencil.lock().unwrap_or_else(PoisonError::into_inner);
        let stencil = latest_stencil().clone();
        if let Some(stencil) = stencil {
            run.preview(&stencil, chunk);
        }
        let mut parser = match parser_in {
            Some(parser) => parser.recv().expect("every job passes the parser on"),
            None => Parser::new(options),
        };
        let was_done = parser.is_done();
        parser.read(chunk, run, records);
        let is_last = parser.is_done() && !was_done;
        *latest_stencil() = parser.stencil();
        source.is_done.store(parser.is_done(), Relaxed);
        // After a file's last chunk there is nobody to take it.
        parser_out.send(parser).ok();
        let text = chunk.padded();
        work(Batch { input: &source.input, input_index: source.index, is_last, records, text })
    }
}
