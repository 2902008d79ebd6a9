//! Cuts inputs into jobs of one chunk each.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};

use super::Tally;
use super::pipeline::pieces;
use super::spare::Spare;
use crate::files::{Input, StoredFile};
use crate::read::{CHUNK_BYTES, Chunk, ChunkReader, Parser, ReadOptions, Stencil};

/// What all threads' chunks may hold together, so that memory does not grow with the pool.
const ALL_CHUNKS_BYTES: usize = 4 << 20;
const SMALLEST_CHUNK_BYTES: usize = 32 << 10;

/// What the jobs of one input share.
pub(super) struct OpenInput {
    pub input: Input,
    pub index: usize,
    /// The one that fitted last.
    pub stencil: Mutex<Option<Arc<Stencil>>>,
    /// The parser has stopped, so no more of it need be read.
    pub is_done: AtomicBool,
}

pub(super) enum Bytes {
    Read(Chunk),
    /// A part of a regular file, left for the job's own thread to read into its own cache.
    Part {
        file: Arc<StoredFile>,
        range: Range<u64>,
        is_last: bool,
    },
}

pub(super) struct Job {
    pub source: Arc<OpenInput>,
    pub bytes: Bytes,
    /// The input's one parser, from the job before. The first job has none to wait for.
    pub parser_in: Option<Receiver<Parser>>,
    pub parser_out: SyncSender<Parser>,
}

#[derive(Clone)]
pub(super) struct Cutter {
    pub options: ReadOptions,
    pub threads: usize,
    pub chunks: Spare<Chunk>,
    pub tally: Arc<Tally>,
}

impl Cutter {
    pub fn jobs(self, input: Input, index: usize) -> impl Iterator<Item = Job> {
        let size = (ALL_CHUNKS_BYTES / self.threads).clamp(SMALLEST_CHUNK_BYTES, CHUNK_BYTES);
        let mut pieces: Box<dyn Iterator<Item = Bytes> + Send> = match self.plain_file(&input) {
            Some((file, text)) => Box::new(pieces(text.clone(), size as u64).map(move |range| {
                Bytes::Part { file: Arc::clone(&file), is_last: range.end == text.end, range }
            })),
            None => Box::new(self.stream(&input, size).map(Bytes::Read)),
        };
        let source =
            Arc::new(OpenInput { input, index, stencil: None.into(), is_done: false.into() });
        let mut from_last_job = None;
        std::iter::from_fn(move || {
            if source.is_done.load(Relaxed) {
                return None;
            }
            let bytes = pieces.next()?;
            let (parser_out, from_this_job) = mpsc::sync_channel(1);
            let parser_in = from_last_job.replace(from_this_job);
            Some(Job { source: Arc::clone(&source), bytes, parser_in, parser_out })
        })
    }

    /// The file and where its text lies, if it is worth reading in parts and needs no decoding.
    fn plain_file(&self, input: &Input) -> Option<(Arc<StoredFile>, Range<u64>)> {
        if input.size()? <= SMALLEST_CHUNK_BYTES as u64 || self.options.encoding.is_some() {
            return None;
        }
        let (file, mut text) = input.open_in_place()?;
        let mut start = [0; 3];
        file.read_exact_at(&mut start, text.start).ok()?;
        match encoding_rs::Encoding::for_bom(&start) {
            Some((encoding, len)) if encoding == encoding_rs::UTF_8 => text.start += len as u64,
            Some(_) => return None,
            None => {}
        }
        (!text.is_empty()).then_some((file, text))
    }

    fn stream(self, input: &Input, size: usize) -> impl Iterator<Item = Chunk> + use<> {
        let reader = input.open_through(|stored| Counted(stored, Arc::clone(&self.tally)));
        let is_live = input.size().is_none();
        let mut unread =
            Some(reader.map(|reader| ChunkReader::new(reader, self.options.encoding, is_live)));
        std::iter::from_fn(move || {
            let opened = unread.take()?;
            let mut chunk = self.chunks.take();
            match opened {
                Ok(mut stream) => {
                    stream.read_into(&mut chunk, size);
                    if !chunk.is_last() {
                        unread = Some(Ok(stream));
                    }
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
        let count = self.0.read(buffer)?;
        self.1.bytes.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}
