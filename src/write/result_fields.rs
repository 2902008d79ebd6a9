//! A good board's answer and route as text. This runs for every row, so all that can be is spelt
//! beforehand.

use std::hint::select_unpredictable;

use super::Solutions;
use super::pen::{DECIMAL, FixedText, PIECE, Pen, digits, piece_of};
use crate::board::Fish;
use crate::solver::Route;

/// What a format puts around an answer and a route.
pub(super) struct Punctuation<'a> {
    pub before_answer: &'a [u8],
    pub before_route: &'a [u8],
    pub between_fish: u8,
    /// All that follows the last of the two.
    pub end: &'a [u8],
}

/// Writes the rest of a good board's row, from its answer on.
pub(super) struct ResultFields<'a> {
    solutions: Solutions<'a>,
    /// By answer: as much as fits of the text up to the route, or with no routes up to the end.
    by_answer: Box<[[u8; PIECE]; 256]>,
    /// The length of that without the answer's digits.
    around_answer: usize,
    /// What did not fit.
    overflow: FixedText,
    fish: FishWords,
    end: FixedText,
}

impl<'a> ResultFields<'a> {
    pub fn new(solutions: Solutions<'a>, punctuation: &Punctuation) -> Self {
        let Punctuation { before_answer, before_route, between_fish, end } = *punctuation;
        let after = if solutions.routes.is_empty() { end } else { before_route };
        let room = PIECE - before_answer.len() - digits(u8::MAX);
        let (after_answer, overflow) = after.split_at(room.min(after.len()));
        let highest = solutions.answers.iter().map(|answer| answer.get()).fold(0, u8::max);
        let mut by_answer = Box::new([[0; PIECE]; 256]);
        for (answer, piece) in (0..=highest).zip(by_answer.iter_mut()) {
            let number = &DECIMAL[usize::from(answer)][..digits(answer)];
            *piece = piece_of(&[before_answer, number, after_answer].concat());
        }
        Self {
            solutions,
            by_answer,
            around_answer: before_answer.len() + after_answer.len(),
            overflow: FixedText::new(overflow),
            fish: fish_words(between_fish),
            end: FixedText::new(end),
        }
    }

    #[inline(always)]
    pub fn push(&self, pen: &mut Pen, board: usize) {
        let answer = self.solutions.answers[board].get();
        pen.push_piece(&self.by_answer[usize::from(answer)], self.around_answer + digits(answer));
        pen.push_fixed(&self.overflow);
        if let Some(route) = self.solutions.routes.get(board) {
            push_route(pen, route, &self.fish);
            pen.push_fixed(&self.end);
        }
    }
}

/// By fish: its number, and what follows it.
type FishWords = [[u8; 4]; 16];

fn fish_words(separator: u8) -> FishWords {
    std::array::from_fn(|index| {
        let number = Fish::from_index(index).number();
        let mut word = DECIMAL[usize::from(number)];
        word[digits(number)] = separator;
        word
    })
}

/// A route's length is a coin toss, so its fish are written four at a time, and too many are cut off.
#[inline(always)]
fn push_route(pen: &mut Pen, route: &Route, words: &FishWords) {
    // Offsets are taken modulo 64, so this much room spares every bounds check.
    let text = pen.room(64 + 4);
    let mut len = 0;
    let mut left = route.fish().len() as isize;
    for group in route.padded().as_chunks::<4>().0 {
        for (word, fish) in group.map(|fish| (words[fish.index()], fish)) {
            text[len % 64..][..4].copy_from_slice(&word);
            len += select_unpredictable(left > 0, 2 + usize::from(fish.number() >= 10), 0);
            left -= 1;
        }
        if left <= 0 {
            break;
        }
    }
    pen.advance(len - 1);
}
