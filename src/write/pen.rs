//! Writes short pieces of text quickly.
//!
//! A piece is copied at a fixed length, and the next one overwrites what was too much. That spares a
//! call to `memcpy`, and a branch on the piece's length.

/// The length at which short texts are copied.
pub(super) const PIECE: usize = 32;

/// By number: its digits, then line feeds.
const DECIMAL: [[u8; 4]; 256] = {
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

/// A text that is written in every row.
pub(super) struct Literal {
    /// The last is padded with zeros.
    pub pieces: Vec<[u8; PIECE]>,
    pub len: usize,
}

impl Literal {
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        let text = text.as_ref();
        let mut pieces = vec![[0; PIECE]; text.len().div_ceil(PIECE)];
        pieces.as_flattened_mut()[..text.len()].copy_from_slice(text);
        Self { pieces, len: text.len() }
    }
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

    #[inline(always)]
    pub fn push_literal(&mut self, literal: &Literal) {
        match &literal.pieces[..] {
            [] => {}
            [piece] => *self.room(PIECE).first_chunk_mut().expect("it is that long") = *piece,
            pieces => self.room(pieces.len() * PIECE).copy_from_slice(pieces.as_flattened()),
        }
        self.advance(literal.len);
    }

    #[inline(always)]
    pub fn push_number(&mut self, number: u8) {
        self.room(4).copy_from_slice(&DECIMAL[usize::from(number)]);
        self.advance(digits(number));
    }

    #[inline(always)]
    pub fn push_number_and_line_end(&mut self, number: u8) {
        self.push_number(number);
        self.advance(1);
    }
}

/// A little at a time, since the new bytes are zeroed and most may never be used.
#[cold]
fn lengthened(mut paper: Vec<u8>, least: usize) -> Vec<u8> {
    paper.resize(least + 4096, 0);
    paper
}
