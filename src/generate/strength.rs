//! How strong a set of tests is: what it lets through, what it repeats, and what would mend it.
//!
//! The suite is the yardstick. Whatever it catches or meets is asked of the tests, so there are
//! always boards of the suite that close their holes.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::family::{Family, Situation};
use super::situation::situations;
use super::{hard, suite};
use crate::board::Board;
use crate::mistakes::{Mistake, Rules};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Strength {
    /// Mistakes that, in some form, pass every test.
    pub missed: Vec<&'static Mistake>,
    /// Families with no rare member that a test is in.
    pub unmet: Vec<Family>,
    /// Indices of the tests that catch and meet nothing that earlier ones do not.
    pub redundant: Vec<usize>,
    /// The fewest boards of the suite that leave nothing missed or unmet, by their numbers from 1.
    pub closing: Vec<usize>,
}

impl Strength {
    pub fn of(tests: &[Board]) -> Self {
        let suite = suite();
        let met = first_meetings(tests);
        let mut useful: HashSet<usize> = met.values().copied().collect();
        // Each hole is given as the boards of the suite that close it.
        let mut holes: Vec<Vec<usize>> = Vec::new();

        let mut missed: Vec<&'static Mistake> = Vec::new();
        for mistake in Mistake::ALL {
            for rules in Rules::with(mistake) {
                // In some styles a form is harmless.
                if !suite.iter().any(|board| rules.are_wrong_on(board)) {
                    continue;
                }
                if let Some(first) =
                    tests.par_iter().position_first(|test| rules.are_wrong_on(test))
                {
                    useful.insert(first);
                } else {
                    missed.push(mistake);
                    holes.push(indices(&suite, |board| rules.are_wrong_on(board)));
                }
            }
        }
        missed.dedup();

        let is_unmet = |family: &Family| met.keys().all(|situation| situation.family() != *family);
        let unmet: Vec<Family> = Family::ALL.iter().copied().filter(is_unmet).collect();
        let families: Vec<HashSet<Family>> = (suite.iter())
            .map(|&board| first_meetings(&[board]).keys().map(|met| met.family()).collect())
            .collect();
        holes.extend(unmet.iter().map(|family| indices(&families, |met| met.contains(family))));

        let redundant = (0..tests.len()).filter(|test| !useful.contains(test)).collect();
        let closing = fewest(holes).into_iter().map(|index| index + 1).collect();
        Self { missed, unmet, redundant, closing }
    }
}

fn indices<T: Sync>(items: &[T], is_wanted: impl Fn(&T) -> bool + Sync) -> Vec<usize> {
    (0..items.len()).into_par_iter().filter(|&at| is_wanted(&items[at])).collect()
}

/// Each rare situation that these boards are in, with the index of the first such board.
fn first_meetings(boards: &[Board]) -> HashMap<Situation, usize> {
    let mut first = HashMap::new();
    for (at, board) in boards.iter().enumerate() {
        for situation in situations(board).into_iter().filter(hard::is_rare) {
            first.entry(situation).or_insert(at);
        }
    }
    first
}

/// A smallest set that has a board from each of `holes`. A handful always does, so trying every
/// size in turn is quick.
fn fewest(mut holes: Vec<Vec<usize>>) -> Vec<usize> {
    // The holes that few boards close leave the least to try.
    holes.sort_by_key(Vec::len);
    let closed = (0..=holes.len()).find_map(|most| close(&holes, Vec::new(), most));
    let mut boards = closed.expect("the suite meets every family");
    boards.sort_unstable();
    boards
}

fn close(holes: &[Vec<usize>], chosen: Vec<usize>, most: usize) -> Option<Vec<usize>> {
    let is_open = |closers: &Vec<usize>| !chosen.iter().any(|board| closers.contains(board));
    let Some(open) = holes.iter().position(is_open) else {
        return Some(chosen);
    };
    let with = |&board: &usize| close(&holes[open + 1..], [&chosen[..], &[board]].concat(), most);
    if chosen.len() < most { holes[open].iter().find_map(with) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closing_boards_close_every_hole_and_each_is_needed() {
        let suite = suite();
        for tests in [&suite[..8], &[]] {
            let closing = Strength::of(tests).closing;
            let mended: Vec<_> = tests
                .iter()
                .copied()
                .chain(closing.iter().map(|number| suite[number - 1]))
                .collect();
            let Strength { missed, unmet, redundant, .. } = Strength::of(&mended);
            assert_eq!((missed, unmet), (vec![], vec![]));
            assert!(redundant.iter().all(|&test| test < tests.len()));
        }
    }

    #[test]
    fn a_repeated_test_adds_nothing() {
        let boards = suite();
        assert_eq!(Strength::of(&[boards[0], boards[149], boards[0]]).redundant, [2]);
    }

    #[test]
    fn the_fewest_are_found_where_the_greediest_choice_takes_more() {
        let holes = vec![vec![0, 1], vec![0, 1], vec![0, 2], vec![0, 2], vec![1, 3], vec![2, 4]];
        assert_eq!(fewest(holes), [1, 2]);
    }
}
