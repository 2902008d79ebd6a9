//! The searches that make the embedded pool and suite, and their measure. All are deterministic.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::family::{Family, Situation};
use super::hard::{descend, pool};
use super::situation::{distinct_situations, situations};
use super::{Dice, Stream, Tree, mutate, suite, uniform_board};
use crate::board::{Board, Cell, Score};
use crate::format::BoardLayout;
use crate::mistakes::{Mistake, Rules};
use crate::solver::{Solver, solve};

/// Independent searches. Each gives a situation one parent, so its parents are unrelated.
const ISLANDS: u64 = 4;
const SAMPLED: u64 = 2_000_000;
const MUTATED: usize = 1_000_000;
const CLIMBED: usize = 200_000;

/// How many bites below its record a climb may go, so as not to end on the first hilltop.
const SLACK: usize = 25;

/// A situation needs no parents of its own if more than one in this many of the other families'
/// parents are in it anyway.
const COMMON: usize = 80;

const SUITE_SIZE: usize = 150;

/// How often the suite catches each form of each mistake.
const CATCHES: usize = 3;

/// The text of `data/hard-pool.csv`.
pub(crate) fn rebuild_pool() -> Vec<u8> {
    let islands: Vec<Island> = (0..ISLANDS).into_par_iter().map(Island::search).collect();
    let mut parents: BTreeMap<Situation, Vec<Board>> = BTreeMap::new();
    for (situation, board) in islands.iter().flat_map(|island| &island.parents) {
        parents.entry(*situation).or_default().push(*board);
    }
    // What some island missed is too rare for a program to be wrong only there. An amount is
    // another matter: a limit that the author thought safe lies just beyond what is usual.
    parents.retain(|situation, boards| {
        boards.len() as u64 == ISLANDS || situation.measure().is_some()
    });
    let mut met_anyway: HashMap<Situation, usize> = HashMap::new();
    for (situation, boards) in &parents {
        let met = boards.iter().flat_map(distinct_situations);
        met.filter(|other| other.family != situation.family)
            .for_each(|other| *met_anyway.entry(other).or_default() += 1);
    }
    let all: usize = parents.values().map(Vec::len).sum();
    parents.retain(|situation, _| met_anyway.get(situation).is_none_or(|met| met * COMMON < all));

    let mut text = BoardLayout::Csv.header(false);
    for (situation, boards) in &parents {
        for board in boards {
            text += &format!(
                "{situation},{}\n",
                board.numbers().map(|number| number.to_string()).join(",")
            );
        }
    }
    text.into_bytes()
}

#[derive(Default)]
struct Island {
    parents: Vec<(Situation, Board)>,
    known: HashSet<Situation>,
}

impl Island {
    fn search(seed: u64) -> Self {
        let (mut island, mut dice) = (Self::default(), Dice::new(seed, u64::MAX));
        (0..SAMPLED).for_each(|index| island.meet(uniform_board(seed, index)));
        for _ in 0..MUTATED {
            // The later a situation was found, the rarer it is, and the nearer to unknown ones.
            let known = island.parents.len();
            let (_, parent) = island.parents[dice.below(known).max(dice.below(known))];
            island.meet(mutate(parent, &mut dice));
        }
        island.climb(&mut dice);
        // One board may be the first in many situations. Let each of its copies drift away.
        for (situation, board) in &mut island.parents {
            *board = (0..20).fold(*board, |board, _| descend(board, *situation, &mut dice));
        }
        island
    }

    /// Grows the largest tree so far, one mutation at a time.
    fn climb(&mut self, dice: &mut Dice) {
        let sized = |board: Board| (Tree::of(&board).complexity().0, board);
        let largest = self.parents.iter().map(|&(_, board)| sized(board)).max();
        let (mut record, mut board) = largest.expect("the first board is in some situation");
        for _ in 0..CLIMBED {
            let (size, mutant) = sized(mutate(board, dice));
            if size + SLACK >= record {
                (record, board) = (record.max(size), mutant);
                self.meet(board);
            }
        }
    }

    fn meet(&mut self, board: Board) {
        let new = situations(&board).into_iter().filter(|&situation| self.known.insert(situation));
        self.parents.extend(new.map(|situation| (situation, board)));
    }
}

/// What a board can do for the suite.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Catch {
        rules: usize,
    },
    Meet(Situation),
    /// The shark's first direction: five of the eight end the hunt at once.
    Start {
        direction: usize,
    },
}

/// The text of `data/suite.csv`: a greedy cover of the mistakes and the records first, then of the
/// other situations.
pub(crate) fn rebuild_suite() -> Vec<u8> {
    let wrong_rules: Vec<Rules> = Mistake::ALL.iter().flat_map(Rules::with).collect();
    let goals = |board: Board| {
        let right = u32::from(solve(&board).get());
        let caught = (0..wrong_rules.len()).filter(|&rules| {
            wrong_rules[rules].answer(&board).is_some_and(|answer| answer != right)
        });
        let start = Goal::Start { direction: board.at(Cell::START).1.index() };
        let met = distinct_situations(&board).into_iter().map(Goal::Meet);
        (board, caught.map(|rules| Goal::Catch { rules }).chain(met).chain([start]).collect())
    };
    // The pool is sorted, so the last amount of each measure is its record.
    let records: HashMap<Situation, &(Situation, Vec<Board>)> =
        pool().filter_map(|member| Some((member.0.measure()?, member))).collect();
    let is_record = |situation: &Situation| {
        let record = situation.measure().and_then(|measure| records.get(&measure));
        record.is_some_and(|(record, _)| record == situation)
    };
    let holders = records.values().flat_map(|(_, parents)| parents.clone()).collect();
    let boards =
        [Stream::Hard.boards(0, 0..8000), Stream::Uniform.boards(0, 0..200), holders].concat();
    let candidates: Vec<(Board, Vec<Goal>)> = boards.into_par_iter().map(goals).collect();

    let mut met: HashMap<Goal, usize> =
        candidates.iter().flat_map(|(_, goals)| goals).map(|&goal| (goal, 0)).collect();
    let mut family_sizes = vec![0_u64; Family::ALL.len()];
    for goal in met.keys() {
        if let Goal::Meet(situation) = goal {
            family_sizes[situation.family as usize] += 1;
        }
    }
    let mut suite = Vec::new();
    while suite.len() < SUITE_SIZE {
        let worth = |goal: &Goal| match (goal, met[goal]) {
            (Goal::Catch { .. }, 0..CATCHES) | (Goal::Start { .. }, 0) => 1 << 32,
            (Goal::Meet(situation), 0) if is_record(situation) => 1 << 32,
            (Goal::Meet(Situation { family, .. }), 0) => {
                ((family.share() as u64) << 20) / family_sizes[*family as usize]
            }
            _ => 0,
        };
        let unused = candidates.par_iter().filter(|(board, _)| !suite.contains(board));
        let best =
            unused.max_by_key(|(board, goals)| (goals.iter().map(worth).sum::<u64>(), *board));
        let (board, goals) = best.expect("there are more candidates than places");
        goals.iter().for_each(|&goal| *met.entry(goal).or_default() += 1);
        suite.push(*board);
    }
    // A submission is shown its first failure, so the simplest boards come first.
    suite.sort_by_cached_key(|board| Tree::of(board).complexity());
    let answers = Solver::new().solve_all(&suite);
    [BoardLayout::Csv.header(true).into_bytes(), BoardLayout::Csv.write(&suite, &answers, 1, false)]
        .concat()
}

/// The table of detection rates in `docs/stress.md`, for the first form of each mistake.
pub(crate) fn rebuild_rates() -> Vec<u8> {
    let sets =
        [Stream::Uniform.boards(1, 0..1_000_000), Stream::Hard.boards(1, 0..10_000), suite()];
    let answers = sets.each_ref().map(|boards| Solver::new().solve_all(boards));
    let mut text =
        "| Id | The program | Uniform | Hard | Suite |\n|---|---|--:|--:|--:|\n".to_owned();
    for mistake in Mistake::ALL {
        let rules = Rules::with(mistake).next().expect("a mistake has a form");
        let [uniform, hard, suite] = [0, 1, 2].map(|set| {
            let is_caught = |(board, right): &(&Board, &Score)| {
                !rules.answer(board).is_some_and(|answer| right.is(answer))
            };
            let caught = sets[set].par_iter().zip(&answers[set]).filter(is_caught).count();
            let percent = 100.0 * caught as f64 / sets[set].len() as f64;
            format!("{percent:.*}%", if percent < 1.0 { 3 } else { 0 })
        });
        text +=
            &format!("| `{}` | {} | {uniform} | {hard} | {suite} |\n", mistake.id, mistake.does);
    }
    text.into_bytes()
}
