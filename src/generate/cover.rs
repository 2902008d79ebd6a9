//! Picks the boards that do the most between them: each in turn, the one that adds the most.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::family::{Family, Situation};
use super::hard::records;
use super::situation::distinct_situations;
use super::{Strength, suite};
use crate::board::{Board, Cell, Direction};
use crate::mistakes::{Mistake, Rules};
use crate::solver::solve;

/// The worth of a goal that comes before meeting any ordinary situation.
pub(super) const ESSENTIAL: u64 = 1 << 32;

/// What a board can do for a set of tests.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    /// The form of a mistake with this index.
    Catch(usize),
    Meet(Situation),
    /// The shark's first direction: five of the eight end the hunt at once.
    Start(Direction),
}

fn goals(board: &Board, forms: &[Rules]) -> Vec<Goal> {
    let right = solve(board);
    let is_caught = |&form: &usize| forms[form].answer(board).is_some_and(|got| !right.is(got));
    let mut goals: Vec<Goal> = (0..forms.len()).filter(is_caught).map(Goal::Catch).collect();
    goals.extend(distinct_situations(board).into_iter().map(Goal::Meet));
    goals.push(Goal::Start(board.at(Cell::START).1));
    goals
}

/// `count` of the `boards`, starting with those that are `required`. `catches` is the worth of
/// catching a mistake for the first, the second and the third time.
pub(super) fn cover(
    boards: &[Board],
    required: &[Board],
    count: usize,
    catches: [u64; 3],
) -> Vec<Board> {
    let forms: Vec<Rules> = Mistake::ALL.iter().flat_map(Rules::with).collect();
    let records: HashSet<Situation> = records().map(|(record, _)| *record).collect();
    let candidates: Vec<(Board, Vec<Goal>)> =
        boards.par_iter().map(|board| (*board, goals(board, &forms))).collect();
    let mut met: HashMap<Goal, usize> =
        candidates.iter().flat_map(|(_, goals)| goals).map(|&goal| (goal, 0)).collect();
    let mut family_sizes = vec![0_u64; Family::ALL.len()];
    for goal in met.keys() {
        if let Goal::Meet(situation) = goal {
            family_sizes[situation.family() as usize] += 1;
        }
    }
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let worth = |goal: &Goal| match (goal, met[goal]) {
            (Goal::Catch(_), times) if times < catches.len() => catches[times],
            (Goal::Start(_), 0) => ESSENTIAL,
            (Goal::Meet(situation), 0) if records.contains(situation) => ESSENTIAL,
            // A family's share is spread over its members, in units fine enough not to round to 0.
            (Goal::Meet(situation), 0) => {
                let family = situation.family();
                ((family.share() as u64) << 20) / family_sizes[family as usize]
            }
            _ => 0,
        };
        let unused = candidates.par_iter().filter(|(board, _)| !chosen.contains(board));
        let best = unused.max_by_key(|(board, goals)| {
            (required.contains(board), goals.iter().map(worth).sum::<u64>(), *board)
        });
        let (board, goals) = best.expect("there are enough candidates");
        for goal in goals {
            *met.entry(*goal).or_default() += 1;
        }
        chosen.push(*board);
    }
    chosen
}

/// The `count` boards of the suite that catch the most between them, simplest first.
pub(crate) fn strongest(count: usize) -> Vec<Board> {
    let mut suite = suite();
    let closing = Strength::of(&[]).closing;
    let mut required = Vec::new();
    if closing.len() <= count {
        required.extend(closing.iter().map(|number| suite[number - 1]));
    }
    // One more mistake caught outweighs everything else.
    let chosen = cover(&suite, &required, count, [ESSENTIAL << 16, ESSENTIAL, ESSENTIAL]);
    suite.retain(|board| chosen.contains(board));
    suite
}
