//! Cuts inputs into jobs of one chunk each.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, OnceLock};

use super::Tally;
use super::ordered::pieces;
use super::spare::Spare;
use crate::files::{Input, read_exact_at};
use crate::format::{CHUNK_BYTES, Chunk, Chunks, Dialect, Parser, ReadOptions};

/// The other chunks wait for the first to show the file's dialect, so it is a small one.
const FIRST_CHUNK_BYTES: usize = 32 << 10;

/// What all threads' chunks may hold together, so that memory does not grow with the pool.
const ALL_CHUNKS_BYTES: usize = 6 << 20;

/// What the chunks of one input share.
pub(super) struct OpenInput {
    pub input: Input,
    pub index: usize,
    /// The latest known. It is set once the first chunk has been parsed.
    pub dialect: OnceLock<Mutex<Option<Dialect>>>,
    pub abandoned: AtomicBool,
}

/// A regular file whose bytes are its text.
pub(super) struct Text {
    file: File,
    whole: Range<u64>,
}

impl Text {
    pub fn read_part(&self, part: Range<u64>, chunk: &mut Chunk, tally: &Tally) {
        tally.bytes.fetch_add(part.end - part.start, Relaxed);
        let read = |buffer: &mut [u8], offset: u64| read_exact_at(&self.file, buffer, offset);
        chunk.read_part(read, part, self.whole.clone());
    }
}

pub(super) enum Lines {
    Read(Chunk),
    /// Left for the job's own thread to read.
    Part(Arc<Text>, Range<u64>),
}

pub(super) struct Job {
    pub source: Arc<OpenInput>,
    pub lines: Lines,
    /// Absent for a file's first chunk.
    pub from_previous: Option<Receiver<Parser>>,
    pub to_next: SyncSender<Parser>,
}

#[derive(Clone)]
pub(super) struct Cutter {
    pub options: ReadOptions,
    pub threads: usize,
    pub buffers: Spare<Chunk>,
    pub tally: Arc<Tally>,
}

impl Cutter {
    pub fn jobs(self, input: Input, index: usize) -> impl Iterator<Item = Job> {
        let size = (ALL_CHUNKS_BYTES / self.threads).clamp(FIRST_CHUNK_BYTES, CHUNK_BYTES);
        let mut lines: Box<dyn Iterator<Item = Lines> + Send> = match self.text(&input) {
            Some(text) => {
                let Range { start, end } = text.whole;
                let second = start + FIRST_CHUNK_BYTES as u64;
                let parts = std::iter::once(start..second).chain(pieces(second..end, size as u64));
                let text = Arc::new(text);
                Box::new(parts.map(move |part| Lines::Part(Arc::clone(&text), part)))
            }
            None => Box::new(self.stream(&input, size).map(Lines::Read)),
        };
        let source =
            Arc::new(OpenInput { input, index, dialect: OnceLock::new(), abandoned: false.into() });
        let mut baton = None;
        std::iter::from_fn(move || {
            let lines = (!source.abandoned.load(Relaxed)).then(|| lines.next())??;
            let (to_next, from_this) = mpsc::sync_channel(1);
            let from_previous = baton.replace(from_this);
            Some(Job { source: Arc::clone(&source), lines, from_previous, to_next })
        })
    }

    /// The input, if it is worth reading in parts and needs no decoding.
    fn text(&self, input: &Input) -> Option<Text> {
        let is_large = input.size().is_some_and(|size| size > 2 * FIRST_CHUNK_BYTES as u64);
        let (file, mut whole) =
            (is_large && self.options.encoding.is_none()).then(|| input.open_in_place())??;
        let mut start = [0; 3];
        read_exact_at(&file, &mut start, whole.start).ok()?;
        match encoding_rs::Encoding::for_bom(&start) {
            Some((encoding, _)) if encoding != encoding_rs::UTF_8 => return None,
            mark => whole.start += mark.map_or(0, |(_, len)| len as u64),
        }
        (whole.start + (FIRST_CHUNK_BYTES as u64) < whole.end).then_some(Text { file, whole })
    }

    fn stream(self, input: &Input, size: usize) -> impl Iterator<Item = Chunk> + use<> {
        let reader = input.open_through(|stored| Counted(stored, Arc::clone(&self.tally)));
        let live = input.size().is_none();
        let mut chunks =
            Some(reader.map(|reader| Chunks::new(reader, self.options.encoding, live)));
        let sizes = std::iter::once(FIRST_CHUNK_BYTES).chain(std::iter::repeat(size));
        sizes.map_while(move |size| {
            let (opened, mut chunk) = (chunks.take()?, self.buffers.take());
            match opened {
                Ok(mut opened) => {
                    self.tally.serially(|| opened.read_into(&mut chunk, size));
                    chunks = (!chunk.is_last()).then_some(Ok(opened));
                }
                Err(error) => chunk.fail(error),
            }
            Some(chunk)
        })
    }
}

struct Counted<R>(R, Arc<Tally>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| {
            self.1.bytes.fetch_add(count as u64, Relaxed);
        })
    }
}
