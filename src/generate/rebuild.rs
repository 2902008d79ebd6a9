//! The searches that make the embedded pool and suite, and their measure. All are deterministic.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::cover::{ESSENTIAL, cover};
use super::family::Situation;
use super::hard::{descend, records};
use super::situation::{distinct_situations, situations};
use super::{Dice, Stream, Tree, mutate, suite, uniform_board};
use crate::board::Board;
use crate::mistakes::{Mistake, Rules};
use crate::solver::Solver;
use crate::write::BoardLayout;

/// Independent searches. Each gives a situation one parent, so its parents are unrelated.
const ISLANDS: u64 = 4;
const SAMPLED_BOARDS: u64 = 2_000_000;
const MUTATED_BOARDS: usize = 1_000_000;
const CLIMBING_STEPS: usize = 200_000;

/// How many bites below its record a climb may go, so as not to end on the first hilltop.
const SLACK_BITES: usize = 25;

/// A situation needs no parents of its own if more than one in this many of the other families'
/// parents are in it anyway.
const COMMON_ONE_IN: usize = 80;

const SUITE_BOARDS: usize = 150;

/// The text of `data/hard-pool.csv`.
pub(crate) fn rebuild_pool() -> String {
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
        for other in met.filter(|other| other.family() != situation.family()) {
            *met_anyway.entry(other).or_default() += 1;
        }
    }
    let all: usize = parents.values().map(Vec::len).sum();
    parents.retain(|situation, _| {
        met_anyway.get(situation).is_none_or(|met| met * COMMON_ONE_IN < all)
    });

    let mut text = BoardLayout::Csv.header(false);
    for (situation, boards) in &parents {
        for board in boards {
            text += &format!(
                "{situation},{}\n",
                board.numbers().map(|number| number.to_string()).join(",")
            );
        }
    }
    text
}

#[derive(Default)]
struct Island {
    parents: Vec<(Situation, Board)>,
    known: HashSet<Situation>,
}

impl Island {
    fn search(seed: u64) -> Self {
        let mut island = Self::default();
        let mut dice = Dice::new(seed, u64::MAX);
        for index in 0..SAMPLED_BOARDS {
            island.meet(uniform_board(seed, index));
        }
        for _ in 0..MUTATED_BOARDS {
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
        let sized = |board: Board| (Tree::of(&board).complexity().bites, board);
        let largest = self.parents.iter().map(|&(_, board)| sized(board)).max();
        let (mut record, mut board) = largest.expect("the first board is in some situation");
        for _ in 0..CLIMBING_STEPS {
            let (size, mutant) = sized(mutate(board, dice));
            if size + SLACK_BITES >= record {
                record = record.max(size);
                board = mutant;
                self.meet(board);
            }
        }
    }

    fn meet(&mut self, board: Board) {
        let new = situations(&board).into_iter().filter(|&situation| self.known.insert(situation));
        self.parents.extend(new.map(|situation| (situation, board)));
    }
}

/// The text of `data/suite.csv`.
pub(crate) fn rebuild_suite() -> String {
    let mut boards = Stream::Hard.boards(0, 0..8000);
    boards.extend(Stream::Uniform.boards(0, 0..200));
    boards.extend(records().flat_map(|(_, parents)| parents));
    let mut suite = cover(&boards, &[], SUITE_BOARDS, [ESSENTIAL; 3]);
    // A submission is shown its first failure, so the simplest boards come first.
    suite.sort_by_cached_key(|board| Tree::of(board).complexity());
    let answers = Solver::new().solve_all(&suite);
    let rows = BoardLayout::Csv.write(&suite, &answers, 1, false);
    BoardLayout::Csv.header(true) + &String::from_utf8_lossy(&rows)
}

pub(super) fn percent_caught(boards: &[Board], rules: &Rules) -> f64 {
    let caught = boards.par_iter().filter(|board| rules.are_wrong_on(board)).count();
    100.0 * caught as f64 / boards.len() as f64
}

/// The table of detection rates in `docs/stress.md`, for the first form of each mistake.
pub(crate) fn rebuild_rates() -> String {
    let sets =
        [Stream::Uniform.boards(1, 0..1_000_000), Stream::Hard.boards(1, 0..10_000), suite()];
    let mut text =
        "| Id | The program | Uniform | Hard | Suite |\n|---|---|--:|--:|--:|\n".to_owned();
    for mistake in Mistake::ALL {
        let rules = Rules::with(mistake).next().expect("a mistake has a form");
        let [uniform, hard, suite] = sets.each_ref().map(|boards| {
            let percent = percent_caught(boards, &rules);
            format!("{percent:.*}%", if percent < 1.0 { 3 } else { 0 })
        });
        text +=
            &format!("| `{}` | {} | {uniform} | {hard} | {suite} |\n", mistake.id, mistake.does);
    }
    text
}
