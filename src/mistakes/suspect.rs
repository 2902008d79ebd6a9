//! Sets of mistakes that might explain a program, and the search among them.

use rayon::prelude::*;

use super::catalogue::Form;
use super::hunt::Patience;
use super::rules::Style;
use super::{Mistake, Reply, Rules};
use crate::board::Board;

/// A mistake, in one of its forms.
type Flaw = (&'static Mistake, Form);

#[derive(Clone)]
pub(super) struct Suspect {
    flaws: Vec<Flaw>,
    pub rules: Rules,
}

impl Suspect {
    /// The sets of `size` mistakes, in any form and style, whose rules `fit`; the commonest first.
    ///
    /// There are hundreds of thousands of triples and hardly any fit, so each is tried as it is
    /// reached, and only those that fit are kept.
    pub fn search(size: usize, fit: impl Fn(&Rules) -> bool + Sync) -> Vec<Self> {
        let starts: Vec<(Flaw, &[Mistake])> = next_flaws(Mistake::ALL).collect();
        let search_from = |(first, later): (Flaw, &'static [Mistake])| {
            let mut found = Vec::new();
            complete(&mut vec![first], later, size, &fit, &mut found);
            found
        };
        starts.into_par_iter().with_max_len(1).flat_map_iter(search_from).collect()
    }

    pub fn mistakes(&self) -> Vec<&'static Mistake> {
        self.flaws.iter().map(|&(mistake, _)| mistake).collect()
    }

    pub fn with_one_fewer(&self) -> impl Iterator<Item = Rules> {
        (0..self.flaws.len()).map(|at| {
            rules_of(&[&self.flaws[..at], &self.flaws[at + 1..]].concat(), self.rules.style)
        })
    }

    pub fn with_one_more(&self) -> impl Iterator<Item = Rules> {
        let made = self.mistakes();
        Mistake::ALL.iter().filter(move |mistake| !made.contains(mistake)).map(|mistake| {
            let mut rules = self.rules;
            mistake.forms[0](&mut rules);
            rules
        })
    }
}

/// Each form of each of `mistakes`, with the mistakes that are listed after it.
fn next_flaws(mistakes: &'static [Mistake]) -> impl Iterator<Item = (Flaw, &'static [Mistake])> {
    mistakes.iter().enumerate().flat_map(move |(at, mistake)| {
        mistake.forms.iter().map(move |&form| ((mistake, form), &mistakes[at + 1..]))
    })
}

/// Fills `flaws` up to `size` from `later` in every way, and adds the sets that fit to `found`.
fn complete(
    flaws: &mut Vec<Flaw>,
    later: &'static [Mistake],
    size: usize,
    fit: &impl Fn(&Rules) -> bool,
    found: &mut Vec<Suspect>,
) {
    if flaws.len() == size {
        let styles = Style::that_matter(flaws.iter().any(|(mistake, _)| mistake.corrupts));
        let fitting = styles.iter().map(|&style| rules_of(flaws, style)).filter(fit);
        return found.extend(fitting.map(|rules| Suspect { flaws: flaws.clone(), rules }));
    }
    for (flaw, later) in next_flaws(later) {
        flaws.push(flaw);
        complete(flaws, later, size, fit, found);
        flaws.pop();
    }
}

fn rules_of(flaws: &[Flaw], style: Style) -> Rules {
    let mut rules = Rules { style, ..Rules::RIGHT };
    flaws.iter().for_each(|(_, form)| form(&mut rules));
    rules
}

impl Rules {
    /// Whether a program with these rules would have given every one of the replies.
    pub(super) fn explain(&self, replies: &[Reply]) -> bool {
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
            && long.iter().all(|reply| reply.is(self.watch(&reply.board, Patience::GREAT, &mut ())))
    }

    /// Whether the answer for a board is more than its first bite gives.
    pub(super) fn score_a_second_bite(&self, board: &Board) -> bool {
        self.answer(board).is_some_and(|answer| answer > self.first_score(board))
    }
}
