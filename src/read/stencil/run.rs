//! Lays a stencil over one record after another.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{prelude::*, u8x32};

use super::free_text::Scanner;
use super::group::Group;
use super::lanes::{ByteRow, LANES, Rows, WINDOW_BYTES, Window};
use super::{Footprint, Literal, Meaning, PatternPart, Stencil};
use crate::board::Board;
use crate::read::Chunk;
use crate::solver::with_shuffles;

/// A preview looks for the start of a record in so many places, within so many bytes.
const PREVIEW_TRIES: usize = 16;
const PREVIEW_BYTES: usize = 8 << 10;

/// Records of a chunk that follow one another and fit one stencil: at least two, or none.
pub(crate) struct Run {
    stencil: Option<Arc<Stencil>>,
    /// Where each starts in the chunk.
    starts: Vec<u32>,
    boards: Vec<Board>,
    /// UTF-8, one after another, and then anything.
    ids: Vec<u8>,
    id_ends: Vec<u32>,
    stated: Vec<Option<u32>>,
    rows: Box<Rows>,
    /// For each lane, the parts of its numbers joined, where free text stands between them.
    joined: Box<[Window; LANES]>,
}

impl Default for Run {
    fn default() -> Self {
        Self {
            stencil: None,
            starts: Vec::new(),
            boards: Vec::new(),
            ids: Vec::new(),
            id_ends: Vec::new(),
            stated: Vec::new(),
            rows: vec![ByteRow::default(); WINDOW_BYTES].try_into().expect("that is its length"),
            joined: vec![[0; WINDOW_BYTES]; LANES].try_into().expect("that is its length"),
        }
    }
}

impl Run {
    /// Reads a chunk before the parser has got to it, from the first place where the stencil fits.
    /// The parser takes the run only if it finds that a record does start there.
    pub fn preview(&mut self, stencil: &Arc<Stencil>, chunk: &Chunk) {
        let opening = &chunk.padded()[Chunk::START..chunk.end.min(Chunk::START + PREVIEW_BYTES)];
        for ending in memchr::memmem::find_iter(opening, &stencil.ending).take(PREVIEW_TRIES) {
            if self.read(stencil, chunk, Chunk::START + ending + stencil.ending.len()) {
                return;
            }
        }
    }

    /// Becomes the run from `start`, and says whether there is one.
    pub(in crate::read) fn read(
        &mut self,
        stencil: &Arc<Stencil>,
        chunk: &Chunk,
        start: usize,
    ) -> bool {
        self.clear();
        with_shuffles!(stencil.level, simd => self.read_groups(simd, stencil, chunk, start), else {});
        if self.boards.len() >= 2 {
            self.stencil = Some(Arc::clone(stencil));
        }
        self.stencil.is_some()
    }

    pub(in crate::read) fn clear(&mut self) {
        self.stencil = None;
        self.starts.clear();
        self.boards.clear();
        self.id_ends.clear();
        self.stated.clear();
    }

    #[inline(always)]
    fn read_groups<S: Simd>(&mut self, simd: S, stencil: &Stencil, chunk: &Chunk, start: usize) {
        let wanted = stencil.options.wanted;
        let is_split =
            stencil.steps.iter().any(|step| matches!(step.numbers, Some(PatternPart::Some { .. })));
        // No id is longer than its spelling. Zeroed pages cost nothing until they are touched.
        if wanted.ids && self.ids.len() < chunk.padded().len() - start {
            self.ids = vec![0; chunk.padded().len()];
        }
        let mut group = Group::new(start);
        loop {
            let found = group.find_simple_records(simd, &stencil.steps, chunk, &mut self.ids);
            let count = self.find_group(simd, stencil, chunk, &mut group, found);
            if count == 0 {
                break;
            }
            let windows = if is_split { &self.joined.each_ref() } else { &group.windows };
            let good = stencil.pattern.read(simd, windows, &mut self.rows, &mut self.boards, count);
            // Copying a whole group spares a call. What is too much is cut off at the end.
            self.starts.extend_from_slice(&group.starts);
            if wanted.ids {
                self.id_ends.extend_from_slice(&group.id_ends);
            }
            if wanted.answers {
                self.stated.extend_from_slice(&group.stated);
            }
            if good < LANES {
                break;
            }
        }
        self.starts.truncate(self.boards.len());
    }

    /// Follows the stencil's steps through the records after the `found` ones, up to a vector of
    /// them, and says how many fit.
    #[inline(always)]
    fn find_group<'a, S: Simd>(
        &mut self,
        simd: S,
        stencil: &Stencil,
        chunk: &'a Chunk,
        group: &mut Group<'a>,
        found: usize,
    ) -> usize {
        let text = chunk.padded();
        for lane in found..LANES {
            group.starts[lane] = group.next as u32;
            match self.follow(simd, stencil, text, lane, group) {
                Some(next) if next <= chunk.end => group.next = next,
                _ => return lane,
            }
        }
        LANES
    }

    /// Checks all of a lane's record but its numbers, finds its id and reads its answer. Says where
    /// the next record starts.
    #[inline(always)]
    fn follow<'a, S: Simd>(
        &mut self,
        simd: S,
        Stencil { steps, options, .. }: &Stencil,
        text: &'a [u8],
        lane: usize,
        group: &mut Group<'a>,
    ) -> Option<usize> {
        let mut at = group.next;
        let mut joined_len = 0;
        let mut tens_passed = 0;
        for (index, step) in steps.iter().enumerate() {
            if let Some((meaning, spelling)) = step.free_text {
                let usual_len = &mut group.usual_lens[index % LANES];
                let (field, end) =
                    Scanner { simd, text, options, usual_len }.field(spelling, at)?;
                match meaning {
                    Meaning::Nothing => {}
                    Meaning::Id => {
                        let room = self.ids.get_mut(group.ids_len..)?;
                        group.ids_len += field.copy_id(simd, text, spelling, options, room)?;
                        group.id_ends[lane] = group.ids_len as u32;
                    }
                    Meaning::Answer => group.stated[lane] = field.answer(text, spelling)?,
                }
                at = end;
            }
            if step.literal.len > 0 {
                at = step.literal.end_from(simd, text, at)?;
            }
            let Some(numbers) = &step.numbers else { continue };
            let window: &Window = text.get(at..)?.first_chunk()?;
            match numbers {
                PatternPart::Last { len } if joined_len == 0 => {
                    group.windows[lane] = window;
                    at += len;
                }
                _ => {
                    let len = self.join(numbers, window, &mut tens_passed, lane, joined_len)?;
                    joined_len += len;
                    at += len;
                }
            }
        }
        Some(at)
    }

    /// Copies a part of a record's numbers to `start` of its lane, and says how long it is.
    #[inline(always)]
    fn join(
        &mut self,
        part: &PatternPart,
        window: &Window,
        tens_passed: &mut usize,
        lane: usize,
        start: usize,
    ) -> Option<usize> {
        let len = match part {
            PatternPart::Last { len } => len.checked_sub(*tens_passed)?,
            PatternPart::Some { len, fish } => {
                let mut tens = 0;
                for fish in fish {
                    tens += usize::from(window.get(fish + tens + 1)?.is_ascii_digit());
                }
                *tens_passed += tens;
                len + tens
            }
        };
        self.joined[lane].get_mut(start..start + len)?.copy_from_slice(window.get(..len)?);
        Some(len)
    }

    /// Where it starts, if that stencil would have read the same.
    pub(in crate::read) fn start_if_read_with(&self, stencil: Option<&Stencil>) -> Option<usize> {
        let own = self.stencil.as_deref()?;
        let other = stencil?;
        if !std::ptr::eq(own, other) && !own.reads_like(other) {
            return None;
        }
        Some(self.starts[0] as usize)
    }

    pub(in crate::read) fn footprint(&self) -> Footprint {
        self.stencil.as_ref().map(|stencil| stencil.footprint).unwrap_or_default()
    }

    pub(in crate::read) fn boards(&self) -> &[Board] {
        &self.boards
    }

    pub(in crate::read) fn start_of_last(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }

    pub(in crate::read) fn lines_before_last(&self) -> u64 {
        (self.boards.len() - 1) as u64 * self.footprint().lines
    }

    /// The ids of these records run together, and where each ends among those of all.
    pub(in crate::read) fn ids(&self, records: Range<usize>) -> (&[u8], &[u32]) {
        let start_of =
            |record: usize| record.checked_sub(1).map_or(0, |last| self.id_ends[last] as usize);
        (&self.ids[start_of(records.start)..start_of(records.end)], &self.id_ends[records])
    }

    pub(in crate::read) fn stated(&self, records: Range<usize>) -> &[Option<u32>] {
        &self.stated[records]
    }

    /// Where these records stand in the chunk. The last of the run is not among them.
    pub(in crate::read) fn places(
        &self,
        records: Range<usize>,
    ) -> impl Iterator<Item = Range<u32>> {
        let separator = self.footprint().separator_bytes;
        self.starts[records.start..=records.end]
            .windows(2)
            .map(move |pair| pair[0]..pair[1] - separator)
    }
}

impl Literal {
    #[inline(always)]
    fn end_from<S: Simd>(&self, simd: S, text: &[u8], start: usize) -> Option<usize> {
        let found = u8x32::load_array(simd, *text.get(start..)?.first_chunk()?);
        let same = found.simd_eq(u8x32::load_array(simd, self.bytes)).to_bitmask();
        (same.trailing_ones() as usize >= self.len).then_some(start + self.len)
    }
}
