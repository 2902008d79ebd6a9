//! Sets of mistakes that might explain a program, and the search among them.

use rayon::prelude::*;

use super::hunt::Budget;
use super::rules::Form;
use super::{Mistake, Rules};
use crate::board::Board;

/// A board and the number that a program printed for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reply {
    pub board: Board,
    pub answer: i64,
}

impl Reply {
    pub(super) fn is(&self, answer: Option<u32>) -> bool {
        answer.map(i64::from) == Some(self.answer)
    }
}

#[derive(Clone)]
pub(super) struct Suspect {
    /// In the order of the catalogue.
    pub mistakes: Vec<&'static Mistake>,
    /// One for each mistake.
    forms: Vec<Form>,
    pub rules: Rules,
}

impl Suspect {
    /// The sets of `size` mistakes, in any form and style, whose rules `fit`; the commonest first.
    pub fn search(size: usize, fit: impl Fn(&Rules) -> bool + Sync) -> Vec<Self> {
        let mut sets = vec![Self { mistakes: Vec::new(), forms: Vec::new(), rules: Rules::RIGHT }];
        for _ in 0..size {
            sets = sets.iter().flat_map(Self::with_a_later_mistake).collect();
        }
        let fitting = sets.par_iter().with_max_len(64).flat_map_iter(|set| {
            Rules::in_each_style(&set.forms).filter(&fit).map(|rules| Self { rules, ..set.clone() })
        });
        fitting.collect()
    }

    /// This set with one more mistake, in each form. Adding only later ones makes each set once.
    fn with_a_later_mistake(&self) -> Vec<Self> {
        let last = Mistake::ALL.iter().position(|mistake| self.mistakes.last() == Some(&mistake));
        let mut sets = Vec::new();
        for mistake in &Mistake::ALL[last.map_or(0, |last| last + 1)..] {
            for &form in mistake.forms {
                let mut set = self.clone();
                set.mistakes.push(mistake);
                set.forms.push(form);
                sets.push(set);
            }
        }
        sets
    }

    pub fn with_one_fewer(&self) -> impl Iterator<Item = Rules> {
        (0..self.forms.len()).map(|at| {
            Rules::of(&[&self.forms[..at], &self.forms[at + 1..]].concat(), self.rules.style)
        })
    }

    pub fn with_one_more(&self) -> impl Iterator<Item = Rules> {
        Mistake::ALL.iter().filter(|mistake| !self.mistakes.contains(mistake)).map(|mistake| {
            let mut rules = self.rules;
            mistake.forms[0](&mut rules);
            rules
        })
    }
}

impl Rules {
    /// Whether a program with these rules would have given every one of the replies.
    pub(super) fn reproduce(&self, replies: &[Reply]) -> bool {
        // Long searches wait until the short ones have had their chance to rule this out.
        let mut long = Vec::new();
        for reply in replies {
            match self.answer(&reply.board) {
                None => long.push(reply),
                answer if !reply.is(answer) => return false,
                Some(_) => {}
            }
        }
        long.len() * 2 <= replies.len()
            && long.iter().all(|reply| reply.is(self.play(&reply.board, Budget::GREAT, &mut ())))
    }

    /// Whether the answer for a board is more than its first bite gives.
    pub(super) fn score_a_second_bite(&self, board: &Board) -> bool {
        self.answer(board).is_some_and(|answer| answer > self.first_score(board))
    }
}
