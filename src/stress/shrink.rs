//! Looks for the simplest board that still fails: the fewest bites and choices to follow by hand.
//!
//! Nothing here depends on timing or on the number of threads, so a seed gives the same board.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::board::{Board, Fish};
use crate::generate::{Complexity, Dice, Stream, Tree, mutate};
use crate::judge::{JudgeError, Outcome, Runner, Verdict};
use crate::mistakes::Rules;
use crate::solver::best_route;

/// How many boards of each size are tried, from the smallest up. The shark's first bite leaves a
/// fish in every other cell, so a tree has one bite or at least four, and the boards of four are
/// those whose every hunt has two.
const BOARDS_BY_BITES: [(usize, usize); 7] =
    [(1, 16), (4, 256), (5, 64), (6, 32), (7, 16), (8, 16), (9, 16)];

/// Rounds of mutants, the candidates of each sort in one, and the mutants that they are picked from.
const ROUNDS: usize = 20;
const CANDIDATES_OF_A_SORT: usize = 8;
const MUTANTS: usize = 1500;

/// The most runs that may cost a time limit or flood memory.
const SLOW_RUNS: usize = 6;

fn complexity(board: &Board) -> Complexity {
    Tree::of(board).complexity()
}

/// Shrinks the failure that ends `outcomes` by running the program, and adds those runs to them.
pub(super) fn by_trial(
    runner: &Runner,
    outcomes: &mut Vec<Outcome>,
) -> Result<Outcome, JudgeError> {
    let simplest = outcomes.last().expect("there is a failure").clone();
    let mut search =
        Shrinker { runner, outcomes, simplest, tried: HashSet::new(), slow_runs_left: SLOW_RUNS };
    let mut dice = Dice::new(0, 0);
    for round in 0..=ROUNDS {
        let candidates = match round {
            0 => small_boards(),
            _ => simpler_mutants(&search.simplest.board, &mut dice),
        };
        search.try_in_order(candidates)?;
        let has_two_bites_at_most = complexity(&search.simplest.board).depth <= 2;
        if search.slow_runs_left == 0 || has_two_bites_at_most {
            break;
        }
    }
    Ok(search.simplest)
}

struct Shrinker<'a> {
    runner: &'a Runner<'a>,
    outcomes: &'a mut Vec<Outcome>,
    simplest: Outcome,
    tried: HashSet<Board>,
    slow_runs_left: usize,
}

impl Shrinker<'_> {
    /// Takes the first that is simpler and fails in the same way. Another verdict is another bug.
    fn try_in_order(&mut self, mut candidates: Vec<Board>) -> Result<(), JudgeError> {
        let limit = complexity(&self.simplest.board);
        let way = |run: &Outcome| (run.verdict, run.misses_the_answer());
        let failure = way(&self.simplest);
        candidates.retain(|board| complexity(board) < limit && self.tried.insert(*board));
        let is_slow =
            |run: &Outcome| matches!(run.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        let stops = |run: &Outcome| way(run) == failure || is_slow(run);
        let mut rest = &candidates[..];
        while !rest.is_empty() && self.slow_runs_left > 0 {
            let mut runs = self.runner.run_until(rest.len(), |at| rest[at], stops)?;
            runs.truncate(runs.iter().position(stops).map_or(usize::MAX, |at| at + 1));
            rest = &rest[runs.len()..];
            if runs.iter().any(is_slow) {
                self.slow_runs_left -= 1;
            }
            let simpler = runs.last().filter(|last| way(last) == failure).cloned();
            self.outcomes.extend(runs);
            if let Some(simpler) = simpler {
                self.simplest = simpler;
                break;
            }
        }
        Ok(())
    }
}

/// Unrelated boards, by size from the bottom.
fn small_boards() -> Vec<Board> {
    let of_size = |(size, count): (usize, usize)| {
        let boards = (0..).map(|index| Stream::Uniform.board(0, index));
        boards.filter(move |board| complexity(board).bites == size).take(count)
    };
    BOARDS_BY_BITES.into_iter().flat_map(of_size).collect()
}

/// Simpler mutants of a board, the simplest first. A rare bug hangs on the best route or on how
/// some fish lie, so half are those that keep the most of the route, and half are the smallest.
fn simpler_mutants(board: &Board, dice: &mut Dice) -> Vec<Board> {
    let limit = complexity(board);
    let route = best_route(board);
    let shared =
        |other: &[Fish]| other.iter().zip(route.fish()).take_while(|(a, b)| a == b).count();
    let mutants =
        (0..MUTANTS).map(|_| (0..=dice.below(3)).fold(*board, |board, _| mutate(board, dice)));
    let mut simpler: Vec<Board> = mutants.filter(|mutant| complexity(mutant) < limit).collect();
    simpler.sort_by_cached_key(|mutant| {
        (std::cmp::Reverse(shared(best_route(mutant).fish())), complexity(mutant), *mutant)
    });
    simpler.dedup();
    let mut others = simpler.split_off(simpler.len().min(CANDIDATES_OF_A_SORT));
    // A shark that faces the wall makes the smallest tree of all, and round 0 has tried that.
    others.retain(|mutant| complexity(mutant).bites > 1);
    others.sort_by_cached_key(complexity);
    simpler.extend(others.into_iter().take(CANDIDATES_OF_A_SORT));
    simpler.sort_by_cached_key(complexity);
    simpler
}

/// A simpler board than `known` on which these rules are wrong. The rules run a thousand times
/// faster than the program, so they can afford to sift uniform boards.
pub(super) fn by_rules(rules: &Rules, known: &Board) -> Option<Board> {
    let limit = complexity(known);
    let sized = (0..300_000)
        .into_par_iter()
        .map(|index| Stream::Uniform.board(1, index))
        .map(|board| (complexity(&board), board));
    sized
        .filter(|(size, board)| *size < limit && rules.are_wrong_on(board))
        .min()
        .map(|(_, board)| board)
}
