//! Writes short pieces of text quickly.
//!
//! A piece is copied at a fixed length, and the next one overwrites what was too much. That spares a
//! call to `memcpy`, and a branch on the piece's length.

use crate::board::Score;

/// The length at which short texts are copied.
pub(super) const PIECE: usize = 32;

/// By number: its digits, then line feeds.
pub(super) const DECIMAL: [[u8; 4]; 256] = {
    let mut table = [[b'\n'; 4]; 256];
    let mut number = 0;
    while number < 256 {
        let mut digit = digits(number as u8);
        let mut rest = number;
        while digit > 0 {
            digit -= 1;
            table[number][digit] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        number += 1;
    }
    table
};

/// Computed, not looked up, so that no store's address waits for a load.
#[inline(always)]
pub(super) const fn digits(number: u8) -> usize {
    1 + (number >= 10) as usize + (number >= 100) as usize
}

/// A text that is written in every row, as pieces with their lengths.
pub(super) struct FixedText(Vec<([u8; PIECE], usize)>);

impl FixedText {
    pub fn new(text: &[u8]) -> Self {
        Self(text.chunks(PIECE).map(|part| (piece_of(part), part.len())).collect())
    }
}

/// A short text, padded with zeros.
pub(super) fn piece_of(text: &[u8]) -> [u8; PIECE] {
    let mut piece = [0; PIECE];
    piece[..text.len()].copy_from_slice(text);
    piece
}

/// Every method is inlined, so that its place stays in a register.
pub(super) struct Pen {
    paper: Vec<u8>,
    len: usize,
}

impl Pen {
    /// Writes over `paper` from its start.
    #[inline(always)]
    pub fn new(paper: Vec<u8>) -> Self {
        Self { paper, len: 0 }
    }

    #[inline(always)]
    pub fn finish(mut self) -> Vec<u8> {
        self.paper.truncate(self.len);
        self.paper
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Takes back the last `len` bytes.
    pub fn erase(&mut self, len: usize) {
        self.len -= len;
    }

    /// The next `len` bytes, to be written before [`Pen::advance`].
    #[inline(always)]
    pub fn room(&mut self, len: usize) -> &mut [u8] {
        if self.paper.len() < self.len + len {
            self.paper = lengthened(std::mem::take(&mut self.paper), self.len + len);
        }
        &mut self.paper[self.len..self.len + len]
    }

    #[inline(always)]
    pub fn advance(&mut self, len: usize) {
        self.len += len;
    }

    #[inline(always)]
    pub fn push(&mut self, text: &[u8]) {
        self.room(text.len()).copy_from_slice(text);
        self.advance(text.len());
    }

    /// Writes the first `len` bytes of a piece.
    #[inline(always)]
    pub fn push_piece(&mut self, piece: &[u8; PIECE], len: usize) {
        self.room(PIECE).copy_from_slice(piece);
        self.advance(len);
    }

    #[inline(always)]
    pub fn push_fixed(&mut self, text: &FixedText) {
        for (piece, len) in &text.0 {
            self.push_piece(piece, *len);
        }
    }

    #[inline(always)]
    pub fn push_number(&mut self, number: u8) {
        self.room(4).copy_from_slice(&DECIMAL[usize::from(number)]);
        self.advance(digits(number));
    }

    /// An answer a line.
    pub fn push_lines(&mut self, answers: &[Score]) {
        // Offsets are taken modulo 256, so this much room spares every bounds check.
        for answers in answers.chunks(64) {
            let text = self.room(256 + 4);
            let mut len = 0;
            for answer in answers {
                let line = DECIMAL[usize::from(answer.get())];
                text[len % 256..][..4].copy_from_slice(&line);
                len += digits(answer.get()) + 1;
            }
            self.advance(len);
        }
    }
}

/// A little at a time, since the new bytes are zeroed and most may never be used.
#[cold]
fn lengthened(mut paper: Vec<u8>, least: usize) -> Vec<u8> {
    paper.resize(least + 4096, 0);
    paper
}
