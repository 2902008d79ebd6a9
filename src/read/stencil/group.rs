//! A vector of records, found but not yet read.
//!
//! Two kinds of record are so common and so simple that each has a loop of its own: a board alone,
//! and a board behind a word. What those leave, `run` finds by following the stencil's steps.

use fearless_simd::{prelude::*, u8x32};

use super::lanes::{LANES, WINDOW_BYTES, Window};
use super::{Meaning, PatternPart, Spelling, StencilStep};
use crate::read::Chunk;

/// What is known of a vector of records before their numbers are read.
pub(super) struct Group<'a> {
    pub starts: [u32; LANES],
    /// The text from each one's numbers on.
    pub windows: [&'a Window; LANES],
    /// With no field for an id, each is empty.
    pub id_ends: [u32; LANES],
    pub ids_len: usize,
    pub stated: [Option<u32>; LANES],
    /// By step: the length that its field had last.
    pub usual_lens: [u32; LANES],
    /// Where the next record starts.
    pub next: usize,
}

impl<'a> Group<'a> {
    pub fn new(next: usize) -> Self {
        let windows = [&[0; WINDOW_BYTES]; LANES];
        Self {
            starts: [0; LANES],
            windows,
            id_ends: [0; LANES],
            ids_len: 0,
            stated: [None; LANES],
            usual_lens: [0; LANES],
            next,
        }
    }

    /// Finds the next records, if their `steps` are of one of the two kinds, and says how many.
    #[inline(always)]
    pub fn find_simple_records<S: Simd>(
        &mut self,
        simd: S,
        steps: &[StencilStep],
        chunk: &'a Chunk,
        ids: &mut [u8],
    ) -> usize {
        let [step] = steps else { return 0 };
        let (0, Some(PatternPart::Last { len })) = (step.literal.len, &step.numbers) else {
            return 0;
        };
        match step.free_text {
            None => self.space_evenly(chunk, *len),
            Some((meaning, Spelling::Csv(delimiter))) if meaning != Meaning::Answer => {
                let ids = if meaning == Meaning::Id { ids } else { &mut [] };
                self.follow_words(simd, chunk, delimiter, *len, ids)
            }
            Some(_) => 0,
        }
    }

    /// Takes the next records to be `len` bytes of pattern each, and says how many there are.
    #[inline(always)]
    fn space_evenly(&mut self, chunk: &'a Chunk, len: usize) -> usize {
        let start = self.next;
        let count = LANES.min((chunk.end - start) / len);
        let text = &chunk.padded()[start..];
        for lane in 0..count {
            self.windows[lane] = text[lane * len..].first_chunk().expect("a chunk is padded");
        }
        self.starts = std::array::from_fn(|lane| (start + lane * len) as u32);
        self.next = start + count * len;
        count
    }

    /// Finds the next records that are a CSV cell of visible ASCII and then `len` bytes of pattern,
    /// and says how many there are. The cells are added to `ids`, unless that is empty.
    #[inline(always)]
    fn follow_words<S: Simd>(
        &mut self,
        simd: S,
        chunk: &'a Chunk,
        delimiter: u8,
        len: usize,
        ids: &mut [u8],
    ) -> usize {
        let text = chunk.padded();
        // Going by the word before lets the processor run ahead, and check this one on the side.
        let mut word_len = self.usual_lens[0] as usize;
        let (mut at, mut ids_len, mut lane) = (self.next, self.ids_len, 0);
        while lane < LANES
            && let Some(start) = text[at..].first_chunk()
        {
            let bytes = u8x32::load_array(simd, *start);
            // A quote and `#` come before `$`.
            let letters = (bytes - b'$').simd_le(b'~' - b'$') & !bytes.simd_eq(delimiter);
            let ends = !letters.to_bitmask() as u32;
            if ends << (31 - word_len) != 1 << 31 {
                word_len = ends.trailing_zeros() as usize;
                // Starting again keeps this a branch, which the compiler would otherwise take out.
                if word_len < 32 { continue } else { break }
            }
            if at + word_len + len > chunk.end || start[word_len % 32] != delimiter {
                break;
            }
            if let Some(room) = ids.get_mut(ids_len..).and_then(<[u8]>::first_chunk_mut) {
                bytes.store_array(room);
                ids_len += word_len;
            }
            self.id_ends[lane] = ids_len as u32;
            self.starts[lane] = at as u32;
            self.windows[lane] = text[at + word_len..].first_chunk().expect("a chunk is padded");
            at += word_len + len;
            lane += 1;
        }
        self.usual_lens[0] = word_len.min(31) as u32;
        (self.next, self.ids_len) = (at, ids_len);
        lane
    }
}
