//! Streams many inputs through the pool as batches of boards.
//!
//! A file's parser is a baton. Each chunk is scanned at once, waits for the parser from the chunk
//! before it, and passes it on before the real work starts. That wait cannot deadlock: the chunk
//! before was taken earlier, by a thread that waits for nothing later.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;

use super::in_order;
use crate::files::Input;
use crate::format::{Chunk, Chunks, Dialect, Entry, Parser, Problem, ReadOptions, Records, Scan};

/// Inputs, and how to read them.
pub(crate) struct Reading {
    pub inputs: Vec<Input>,
    pub options: ReadOptions,
    /// Counts the bytes read, as stored, for a progress bar.
    pub bytes_read: Arc<AtomicU64>,
}

/// The boards of one chunk of one input.
pub(crate) struct Batch<'a> {
    pub input: &'a Input,
    pub input_index: usize,
    pub is_last: bool,
    pub records: &'a mut Records,
}

impl Batch<'_> {
    /// Withdraws the errors of a file that was only found in a folder, and never got to a board.
    pub fn pass_over_if_stray(&mut self) -> bool {
        let is_no_board = |entry: Entry| match entry {
            Entry::Fault { error, .. } => match error.problem() {
                Problem::NoBoards => true,
                // A compiled program. A spreadsheet or an archive may hold boards, and is refused.
                Problem::Binary => {
                    error.line() == Some(1)
                        && self.input.path.extension().is_none_or(|it| it == "out")
                }
                _ => false,
            },
            Entry::Board { .. } => false,
        };
        let stray = !self.input.must_hold_boards
            && self.records.boards().is_empty()
            && self.records.entries().any(is_no_board);
        if stray {
            self.records.take_errors();
        }
        stray
    }
}

/// What the chunks of one input share.
struct Shared {
    input: Input,
    input_index: usize,
    dialect: OnceLock<Dialect>,
    abandoned: AtomicBool,
}

struct Open {
    shared: Arc<Shared>,
    chunks: Chunks<Box<dyn Read + Send>>,
    baton: Receiver<Parser>,
}

struct Job {
    shared: Arc<Shared>,
    /// Absent for a file's first chunk.
    from_previous: Option<Receiver<Parser>>,
    to_next: SyncSender<Parser>,
}

#[derive(Default)]
struct Scratch {
    chunk: Chunk,
    scan: Scan,
    records: Records,
}

impl Reading {
    pub fn new(inputs: Vec<Input>, options: ReadOptions) -> Self {
        Self { inputs, options, bytes_read: Arc::default() }
    }

    /// Calls `work` on every batch, on the pool, and yields the results in the order of the input.
    pub fn map<R: Send + 'static>(
        self,
        pool: &ThreadPool,
        work: impl Fn(Batch) -> R + Send + Sync + 'static,
    ) -> impl Iterator<Item = R> {
        let Self { inputs, options, bytes_read } = self;
        let threads = pool.current_num_threads();
        let (mut inputs, mut open) = (inputs.into_iter().enumerate(), None::<Open>);
        let next = move |Scratch { chunk, .. }: &mut Scratch| {
            let (shared, mut chunks, from_previous) = match open.take() {
                Some(Open { shared, chunks, baton }) if !shared.abandoned.load(Relaxed) => {
                    (shared, Ok(chunks), Some(baton))
                }
                _ => {
                    let (input_index, input) = inputs.next()?;
                    let reader =
                        input.open_through(|inner| Counted(inner, Arc::clone(&bytes_read)));
                    let live = input.size().is_none();
                    let chunks =
                        reader.map(|it| Chunks::new(it, options.encoding, live).shared_by(threads));
                    let shared = Shared {
                        input,
                        input_index,
                        dialect: OnceLock::new(),
                        abandoned: false.into(),
                    };
                    (Arc::new(shared), chunks, None)
                }
            };
            let (to_next, baton) = mpsc::sync_channel(1);
            match chunks {
                Err(error) => chunk.fail(error),
                Ok(ref mut reader) => {
                    reader.read_into(chunk);
                    let chunks = chunks.ok().filter(|_| !chunk.is_last());
                    open = chunks.map(|chunks| Open { shared: Arc::clone(&shared), chunks, baton });
                }
            }
            Some(Job { shared, from_previous, to_next })
        };
        in_order(pool, next, move |job: Job, Scratch { chunk, scan, records }: &mut Scratch| {
            let Job { shared, from_previous, to_next } = job;
            scan.search(chunk.text(), 0, shared.dialect.get().copied(), options.wanted);
            let mut parser = match from_previous {
                Some(baton) => baton.recv().expect("every chunk passes the parser on"),
                None => Parser::new(options),
            };
            let was_done = parser.is_done();
            parser.read(chunk, scan, records);
            let is_last = parser.is_done() && !was_done;
            if let Some(dialect) = parser.dialect() {
                shared.dialect.get_or_init(|| dialect);
            }
            shared.abandoned.store(parser.is_done(), Relaxed);
            // After a file's last chunk there is nobody to take it.
            to_next.send(parser).ok();
            work(Batch { input: &shared.input, input_index: shared.input_index, is_last, records })
        })
    }
}

struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| {
            self.1.fetch_add(count as u64, Relaxed);
        })
    }
}
