//! Streams many inputs through the pool as batches of boards.
//!
//! A file's parser is a baton. A job reads its chunk and drafts it, waits for the parser from the
//! chunk before, joins the seam, and passes the parser on before it solves anything.
//!
//! That wait cannot deadlock. Jobs start in order, so the chunk before is already on some thread.
//! A thread sets its job aside for another only inside a fork of the solver, and by then that job
//! has passed the parser on. So the earliest job that has not yet passed it on is always running.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::jobs::{Cutter, Job, Lines, OpenInput};
use super::ordered::{Supply, in_order};
use super::spare::Spare;
use crate::files::{Input, PassedOver};
use crate::format::{Chunk, Draft, Entry, Parser, ReadOptions, Records, Shortcuts};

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
    serial_nanos: AtomicU64,
}

impl Tally {
    /// Times a step that only one thread can take at a time.
    pub fn serially<R>(&self, step: impl FnOnce() -> R) -> R {
        let (start, result) = (Instant::now(), step());
        self.serial_nanos.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        result
    }

    pub fn serial_time(&self) -> Duration {
        Duration::from_nanos(self.serial_nanos.load(Relaxed))
    }
}

/// The boards of one chunk of one input.
pub(crate) struct Batch<'a> {
    pub input: &'a Input,
    pub input_index: usize,
    pub is_last: bool,
    pub records: &'a mut Records,
}

impl Batch<'_> {
    /// Withdraws the errors of a file that was only found in a folder, and is no file of boards.
    pub fn pass_over_if_stray(&mut self) -> Option<PassedOver> {
        let excuse = |entry: Entry| match entry {
            Entry::Fault { error, .. } => self.input.excuse(error),
            Entry::Board { .. } => None,
        };
        let is_empty = self.records.boards().is_empty() && self.records.starts_file();
        let passed_over = is_empty.then(|| self.records.entries().find_map(excuse))??;
        self.records.take_errors();
        Some(passed_over)
    }
}

#[derive(Default)]
struct Workspace {
    /// The reading that the shortcuts were learnt in. Another may want other fields.
    reading: Option<Arc<Tally>>,
    /// For parts of a file. It stays with one thread, and so in one core's cache.
    own_chunk: Option<Chunk>,
    shortcuts: Shortcuts,
    drafted: Records,
    records: Records,
}

thread_local! {
    static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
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
        let supply =
            if inputs.iter().any(Input::may_wait) { Supply::MayWait } else { Supply::Ready };
        let (threads, buffers) = (pool.current_num_threads(), Spare::default());
        let cutter =
            Cutter { options, threads, buffers: buffers.clone(), tally: Arc::clone(&tally) };
        let jobs = inputs
            .into_iter()
            .enumerate()
            .flat_map(move |(index, input)| cutter.clone().jobs(input, index));
        in_order(pool, jobs, supply, move |Job { source, lines, from_previous, to_next }| {
            let mut workspace = WORKSPACE.take().unwrap_or_default();
            let Workspace { reading, own_chunk, shortcuts, drafted, records } = &mut *workspace;
            let mut streamed = None;
            let chunk = match lines {
                Lines::Read(chunk) => streamed.insert(chunk),
                Lines::Part(text, part) => {
                    let chunk = own_chunk.get_or_insert_default();
                    text.read_part(part, chunk, &tally);
                    chunk
                }
            };
            if !reading.replace(Arc::clone(&tally)).is_some_and(|last| Arc::ptr_eq(&last, &tally)) {
                *shortcuts = Shortcuts::default();
            }
            let (draft, mut parser) = match from_previous {
                Some(baton) => (
                    draft(&source, chunk, options, shortcuts, drafted),
                    baton.recv().expect("every chunk passes the parser on"),
                ),
                None => (None, Parser::new(options)),
            };
            let was_done = parser.is_done();
            let (taken, is_done) = tally.serially(|| {
                let taken = parser.join(chunk, draft, drafted, shortcuts, records);
                let known = source.dialect.get_or_init(|| Mutex::new(parser.dialect()));
                *known.lock().unwrap_or_else(PoisonError::into_inner) = parser.dialect();
                let is_done = parser.is_done();
                source.abandoned.store(is_done, Relaxed);
                // After a file's last chunk there is nobody to take it.
                to_next.send(parser).ok();
                (taken, is_done)
            });
            taken.into_iter().for_each(|taken| taken.add(drafted, records));
            streamed.into_iter().for_each(|chunk| buffers.give_back(chunk));
            let is_last = is_done && !was_done;
            let result =
                work(Batch { input: &source.input, input_index: source.index, is_last, records });
            WORKSPACE.set(Some(workspace));
            result
        })
    }
}

fn draft(
    source: &OpenInput,
    chunk: &Chunk,
    options: ReadOptions,
    shortcuts: &mut Shortcuts,
    out: &mut Records,
) -> Option<Draft> {
    let dialect = source.dialect.wait().lock().unwrap_or_else(PoisonError::into_inner).clone();
    Draft::read(chunk, options, &dialect?, shortcuts, out)
}
