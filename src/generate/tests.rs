use std::collections::HashSet;

use super::family::Family;
use super::situation::situations;
use super::*;
use crate::mistakes::{Mistake, Rules};
use crate::{Cell, solve};

#[test]
fn uniform_boards_are_the_same_in_every_release() {
    let pinned = [
        (0, 0, "1 2 11 7 5 5 13 1 14 5 16 6 6 3 9 4 7 2 8 4 15 8 2 4 10 4 12 8 3 1 4 3"),
        (1, 999_999, "7 7 16 5 1 8 3 7 9 5 4 3 5 2 13 7 2 3 10 2 8 5 14 2 11 8 12 8 15 2 6 1"),
        (
            u64::MAX,
            u64::MAX,
            "13 4 6 4 8 2 9 2 7 3 16 2 5 6 12 7 14 7 2 5 11 3 4 4 15 1 10 5 1 7 3 1",
        ),
    ];
    for (seed, index, numbers) in pinned {
        assert_eq!(uniform_board(seed, index), numbers.parse().unwrap());
    }
}

#[test]
fn uniform_boards_are_legal_and_favour_no_fish_or_direction_in_any_cell() {
    const BOARDS: u64 = 128_000;
    let mut counts = [[0.0_f64; 128]; 16];
    for board in Stream::Uniform.boards(4, 0..BOARDS) {
        assert_eq!(Board::from_numbers(&board.numbers()), Ok(board));
        for cell in Cell::all() {
            counts[cell.index()][usize::from(board.packed()[cell.index()])] += 1.0;
        }
    }
    let mean = BOARDS as f64 / 128.0;
    let chi_square: f64 =
        counts.as_flattened().iter().map(|count| (count - mean).powi(2) / mean).sum();
    // About 2,032 degrees of freedom, so a standard deviation of 64.
    assert!((1750.0..2300.0).contains(&chi_square), "{chi_square}");
}

#[test]
fn hard_boards_are_legal_varied_and_in_the_situation_that_they_were_made_for() {
    let boards = Stream::Hard.boards(5, 0..2000);
    let mut families = HashSet::new();
    for (index, board) in (0..).zip(&boards) {
        assert_eq!(Board::from_numbers(&board.numbers()), Ok(*board));
        if let Some((situation, _)) = hard::target(5, index) {
            assert!(situations(board).contains(situation), "{situation}: rebuild the pool");
            families.insert(situation.family());
        }
    }
    assert_eq!(families.len(), Family::ALL.len());
    assert!(boards.iter().collect::<HashSet<_>>().len() > 1990);
    assert!(boards.iter().any(|board| solve(board).get() == 136));
    assert_ne!(hard_board(5, u64::MAX), hard_board(6, u64::MAX));
}

#[test]
fn the_suite_catches_every_form_of_every_mistake_twice_and_meets_every_family() {
    let suite = suite();
    assert!(suite.len() <= 150);
    let others = Stream::Hard.boards(6, 0..30);
    for mistake in Mistake::ALL {
        for (form, rules) in Rules::with(mistake).enumerate() {
            let is_caught = |board: &&Board| rules.are_wrong_on(board);
            // In some styles a form is harmless. The first never is.
            let is_wrong = form == 0 || others.iter().any(|board| is_caught(&board));
            assert!(!is_wrong || suite.iter().filter(is_caught).nth(1).is_some(), "{}", mistake.id);
        }
    }
    let families: HashSet<_> =
        suite.iter().flat_map(situations).map(|situation| situation.family()).collect();
    assert_eq!(families.len(), Family::ALL.len());
}

#[test]
fn the_suite_holds_the_record_of_every_measure() {
    let met: HashSet<_> = suite().iter().flat_map(situations).collect();
    assert!(hard::records().count() > 30);
    for (record, _) in hard::records() {
        assert!(met.contains(record), "{record}");
    }
}

/// The suite's rates exactly, and the others within the error of a smaller sample.
#[test]
fn the_manuals_table_has_each_mistakes_rates() {
    let page = include_str!("../../docs/stress.md");
    let sets = [Stream::Uniform.boards(1, 0..4000), Stream::Hard.boards(1, 0..600), suite()];
    for mistake in Mistake::ALL {
        let row = page.lines().find(|row| row.starts_with(&format!("| `{}`", mistake.id))).unwrap();
        let cells = row.split('|').filter_map(|cell| cell.trim().strip_suffix('%'));
        let stated: Vec<f64> = cells.map(|percent| percent.parse().unwrap()).collect();
        let rules = Rules::with(mistake).next().unwrap();
        for (set, tolerance) in [3.0, 6.0, 0.51].into_iter().enumerate() {
            let percent = rebuild::percent_caught(&sets[set], &rules);
            assert!((percent - stated[set]).abs() <= tolerance, "{row}: {percent}");
        }
    }
}
