//! Boards whose answer depends on a rare situation.
//!
//! Finding such a board takes up to millions of tries, far too many at run time. So a pool of
//! parents is found in advance, a few for each situation. The stream takes the situations in turn,
//! and mutates a parent for as long as its situation survives.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::family::{Family, Situation};
use super::situation::{GIANT_BITES, situations};
use super::{Dice, Tree, mutate, uniform_board};
use crate::board::{Board, Cell, Direction, Score};
use crate::read::read_boards;
use crate::solver::{Sea, Solver, Split, Stroke};

/// Generations of mutants, and how many are tried in each.
const GENERATIONS: usize = 4;
const MUTANTS: usize = 12;

/// One board in this many owes nothing to the pool: it is the best scorer of some uniform boards.
const FRESH_EVERY: u64 = 12;
const FRESH_FROM: usize = 512;

struct ParentPool {
    /// By family: each situation with its parents.
    families: Vec<Vec<(Situation, Vec<Board>)>>,
    /// The families in turn, each as often as its share, with its count of turns so far.
    schedule: Vec<(Family, usize)>,
}

static POOL: LazyLock<ParentPool> = LazyLock::new(|| {
    let mut families = vec![Vec::<(Situation, Vec<Board>)>::new(); Family::ALL.len()];
    for record in read_boards(&include_bytes!("../../data/hard-pool.csv")[..], None) {
        let record = record.expect("the pool holds legal boards");
        let situation = Situation::parse(&record.id).expect("the pool names known situations");
        let family = &mut families[situation.family() as usize];
        match family.last_mut() {
            Some((last, parents)) if *last == situation => parents.push(record.board),
            _ => family.push((situation, vec![record.board])),
        }
    }
    let turns = |&family: &Family| (0..family.share()).map(move |turn| (family, turn));
    let mut schedule: Vec<(Family, usize)> = Family::ALL.iter().flat_map(turns).collect();
    // Each family's turns are spaced evenly over a thousand places.
    schedule.sort_by_key(|&(family, turn)| (2 * turn + 1) * 1000 / family.share());
    ParentPool { families, schedule }
});

/// Board number `index` (from 0) of the hard stream for `seed`.
///
/// It is the same on every platform, but may improve between releases.
pub fn hard_board(seed: u64, index: u64) -> Board {
    let mut dice = Dice::new(!seed, index);
    let Some((situation, parents)) = target(seed, index) else {
        let stream = dice.word();
        let boards: Vec<Board> =
            (0..FRESH_FROM as u64).map(|at| uniform_board(stream, at)).collect();
        let scored = answers(&boards).into_iter().zip(boards);
        return scored.max().expect("there are boards").1;
    };
    descend(parents[dice.below(parents.len())], *situation, &mut dice)
}

/// The situation that a board of the stream is made for, with its parents.
pub(super) fn target(seed: u64, index: u64) -> Option<&'static (Situation, Vec<Board>)> {
    if index % FRESH_EVERY == FRESH_EVERY - 1 {
        return None;
    }
    let turn = index - index / FRESH_EVERY;
    let length = POOL.schedule.len() as u64;
    let (family, nth) = POOL.schedule[(turn % length) as usize];
    let members = &POOL.families[family as usize];
    let visit = u128::from(turn / length) * family.share() as u128 + nth as u128;
    // A prime stride meets every member before any comes again, and scatters neighbours.
    let start = Dice::new(seed, family as u64).word();
    members.get(((u128::from(start) + visit * 1_000_003) % members.len().max(1) as u128) as usize)
}

/// Every situation that is rare enough to have parents, with those.
fn pool() -> impl Iterator<Item = &'static (Situation, Vec<Board>)> {
    POOL.families.iter().flatten()
}

/// The situation with the highest amount of each measure. The pool is sorted, so that is the last.
pub(super) fn records() -> impl Iterator<Item = &'static (Situation, Vec<Board>)> {
    let last: HashMap<Situation, _> =
        pool().filter_map(|member| Some((member.0.measure()?, member))).collect();
    last.into_values()
}

pub(super) fn is_rare(situation: &Situation) -> bool {
    let members = &POOL.families[situation.family() as usize];
    members.binary_search_by_key(situation, |(member, _)| *member).is_ok()
}

/// Boards with trees of a hundred bites or more, repeated to make `count`.
pub(crate) fn largest_trees(count: usize) -> Vec<Board> {
    let parents = pool().flat_map(|(_, parents)| parents.iter().copied());
    let large: Vec<Board> =
        parents.filter(|board| Tree::of(board).complexity().bites >= GIANT_BITES).collect();
    large.into_iter().cycle().take(count).collect()
}

fn answers(boards: &[Board]) -> Vec<Score> {
    Solver::new().split(Split::Boards).solve_all(boards)
}

/// A descendant of `parent` that is still in the situation.
///
/// Reading a board's situations costs a hundred times as much as solving it. So mutants are first
/// chosen by an answer near their parent's, which mostly means that the route has survived.
pub(super) fn descend(parent: Board, situation: Situation, dice: &mut Dice) -> Board {
    let mut line = vec![parent];
    for _ in 0..GENERATIONS {
        let latest = line[line.len() - 1];
        let mut mutants: Vec<Board> = (0..MUTANTS).map(|_| mutate(latest, dice)).collect();
        mutants.push(latest);
        let scores = answers(&mutants);
        let near = |at: &usize| scores[*at].get().abs_diff(scores[MUTANTS].get()) <= 2;
        let mut similar = (0..MUTANTS).filter(near).map(|at| mutants[at]);
        if let Some(new) = similar.find(|mutant| !line.contains(mutant)) {
            line.push(new);
        }
    }
    let mut youngest_first = line.iter().rev().map(|&board| reaim(board, dice));
    youngest_first.find(|board| situations(board).contains(&situation)).unwrap_or(parent)
}

/// Re-aims some fish that start out facing a wall. Such a fish turns to the same free cell
/// whichever part of the wall it faces, so the tree stays as it is unless it is displaced first.
fn reaim(mut board: Board, dice: &mut Dice) -> Board {
    let mut unmoved = [true; 16];
    let mut movers: Vec<Cell> = Vec::new();
    Sea::enter(&board).swim(|Stroke { from, to, .. }| {
        if unmoved[from.index()] {
            movers.push(from);
        }
        unmoved[from.index()] = false;
        unmoved[to.index()] = false;
    });
    for cell in movers {
        let (_, facing) = board.at(cell);
        let other = Direction::from_index(dice.below(8));
        if cell.neighbour(facing).is_none() && cell.neighbour(other).is_none() {
            board.face(cell, other);
        }
    }
    board
}
