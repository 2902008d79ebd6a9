//! Looks for the simplest board that still fails: the fewest bites and choices to follow by hand.
//!
//! Nothing here depends on timing or on the number of threads, so a seed gives the same board.

use std::collections::HashSet;
use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::board::{Board, Fish};
use crate::generate::{Dice, Stream, Tree, mutate};
use crate::judge::{JudgeError, Outcome, Runner, Verdict};
use crate::mistakes::Rules;
use crate::solver::{best_route, solve};

/// The most runs, and the most when each failure costs a time limit or floods memory.
const RUNS: usize = 240;
const SLOW_RUNS: usize = 6;

/// Candidates tried in one round, and how many mutants they are picked from.
const ROUND: usize = 12;
const MUTANTS: usize = 1500;

fn complexity(board: &Board) -> (usize, u8) {
    Tree::of(board).complexity()
}

/// Shrinks the failure that ends `outcomes` by running the program, and adds those runs to them.
pub(super) fn by_trial(
    runner: &Runner,
    outcomes: &mut Vec<Outcome>,
) -> Result<Outcome, JudgeError> {
    let mut simplest = outcomes.last().expect("there is a failure").clone();
    let verdict = simplest.verdict;
    let slow = matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
    let mut runs_left = if slow { SLOW_RUNS } else { RUNS };
    let (mut tried, mut dice) = (HashSet::new(), Dice::new(0, 0));
    let mut candidates = ladder();
    for _ in 0..RUNS / ROUND {
        let limit = complexity(&simplest.board);
        candidates.retain(|board| complexity(board) < limit && tried.insert(*board));
        candidates.truncate(runs_left);
        // A failure of another kind is another bug, but a timeout is too costly to go on after.
        let stops =
            |tried: &Outcome| tried.verdict == verdict || tried.verdict == Verdict::TimeLimit;
        let seen = |tried: &Outcome| {
            if stops(tried) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut round = runner.run_until(candidates.len(), |at| candidates[at], seen)?;
        round.truncate(round.iter().position(stops).map_or(usize::MAX, |at| at + 1));
        runs_left -= round.len();
        if let Some(failure) = round.last().filter(|last| last.verdict == verdict) {
            simplest = failure.clone();
        }
        outcomes.extend(round);
        candidates = relatives(&simplest.board, &mut dice);
    }
    Ok(simplest)
}

/// Unrelated boards, from the simplest up. A common mistake fails on one of the first.
fn ladder() -> Vec<Board> {
    let mut boards = Stream::Uniform.boards(0, 0..2000);
    boards.sort_by_cached_key(complexity);
    let rungs = boards.chunk_by(|a, b| complexity(a).0 == complexity(b).0);
    let few = |rung: &[Board]| {
        rung[..rung.len().min(if complexity(&rung[0]).0 == 1 { 1 } else { 8 })].to_vec()
    };
    rungs.take(8).flat_map(few).collect()
}

/// Simpler mutants of a board, the simplest first. A rare bug hangs on the best route, so those
/// that keep the most of it are chosen.
fn relatives(board: &Board, dice: &mut Dice) -> Vec<Board> {
    let (limit, route) = (complexity(board), best_route(board));
    let shared =
        |other: &[Fish]| other.iter().zip(route.fish()).take_while(|(a, b)| a == b).count();
    let mutants =
        (0..MUTANTS).map(|_| (0..=dice.below(3)).fold(*board, |board, _| mutate(board, dice)));
    let mut simpler: Vec<Board> = mutants.filter(|mutant| complexity(mutant) < limit).collect();
    simpler.sort_by_cached_key(|mutant| {
        (std::cmp::Reverse(shared(best_route(mutant).fish())), complexity(mutant), *mutant)
    });
    simpler.dedup();
    simpler.truncate(ROUND);
    simpler.sort_by_cached_key(complexity);
    simpler
}

/// A simpler board than `known` on which these rules are wrong. The model runs a thousand times
/// faster than the program, so it can afford to sift uniform boards.
pub(super) fn by_model(rules: &Rules, known: &Board) -> Option<Board> {
    let limit = complexity(known);
    let fails = |board: &Board| rules.answer(board).is_some_and(|answer| !solve(board).is(answer));
    let sized = (0..300_000)
        .into_par_iter()
        .map(|index| Stream::Uniform.board(1, index))
        .map(|board| (complexity(&board), board));
    sized.filter(|(size, board)| *size < limit && fails(board)).min().map(|(_, board)| board)
}
