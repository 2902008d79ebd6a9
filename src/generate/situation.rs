//! The situations that a board's answer depends on.
//!
//! A bug shows only if it strikes the best route and no other route is as good. So, apart from the
//! extremes, situations are read off boards with one best route, along that route. They describe
//! the game and the shapes of search over it, not any known mistake.

use super::family::{Family, Situation};
use super::tree::{Bite, Tree};
use crate::board::Board;

// Amounts are rounded into classes, since a bug that strikes at one amount mostly strikes at its
// neighbours too, and every further member of a family thins out the stream.

/// Fish are small (1 to 6), middling (7 to 12) or large (13 to 16).
const FISH_IN_A_CLASS: usize = 6;
/// A lead over a hunt of the same length is counted in steps of about one small fish.
const POOR_START_STEP: usize = 6;
/// A lead of any hunt, however long, can be about twice as large. So is its step.
const COMEBACK_STEP: usize = 12;

/// A tree is a giant from this many bites, which few uniform boards reach.
const GIANT_BITES: usize = 100;

struct Found(Vec<Situation>);

impl Found {
    fn add<const N: usize>(&mut self, family: Family, details: [usize; N]) {
        self.0.push(Situation::new(family, details));
    }
}

/// Every situation of a board, once each.
pub(super) fn distinct_situations(board: &Board) -> Vec<Situation> {
    let mut all = situations(board);
    all.sort_unstable();
    all.dedup();
    all
}

/// Every situation of a board, perhaps with repeats.
pub(super) fn situations(board: &Board) -> Vec<Situation> {
    let tree = Tree::of(board);
    let bites = &tree.bites;
    let mut found = Found(Vec::with_capacity(256));
    let last = (0..bites.len()).rev().max_by_key(|&at| bites[at].score).unwrap_or(0);
    let end = &bites[last];
    found.add(Family::Opening, [bites[0].prey.index(), bites[0].heading.index()]);
    found.add(Family::Answer, [end.score.get().into()]);
    if end.depth >= 13 {
        found.add(Family::Feast, [usize::from(end.depth) + 1, end.prey.index()]);
    }
    if bites.iter().filter(|bite| bite.score == end.score).count() == 1 {
        let indices = tree.route_to(last);
        let route: Vec<Bite> = indices.iter().map(|&at| bites[at]).collect();
        shape(&tree, &indices, &mut found);
        steps(&route, &mut found);
        habits(&route, &mut found);
        revisits(&route, &mut found);
        last_fish(&route, &mut found);
        giant(bites, last, &mut found);
        rivals(bites, &indices, &mut found);
    }
    found.0
}

/// The tree around the best route: what overruns a stack or a queue, or ends a search early.
fn shape(tree: &Tree, route: &[usize], found: &mut Found) {
    let bites = &tree.bites;
    let last = route[route.len() - 1];
    found.add(Family::Size, [bites.len() / 10, 4 * last / bites.len()]);
    let mut widths = [0; 16];
    for bite in bites {
        widths[usize::from(bite.depth)] += 1;
    }
    let (width, depth) = widths.iter().copied().zip(0..).max().unwrap_or_default();
    let passes = route
        .get(depth)
        .map(|&at| bites[..at].iter().filter(|bite| usize::from(bite.depth) == depth));
    found.add(Family::Width, [width, passes.map_or(2, |earlier| 2 * earlier.count() / width)]);
    found.add(
        Family::Shortcut,
        [usize::from(tree.complexity().depth) - route.len(), route.len() / 4],
    );
    let other_ends = (0..bites.len()).filter(|&at| at != last && bites[at].options == 0);
    if let Some(second) = other_ends.max_by_key(|&at| bites[at].score) {
        let margin = usize::from(bites[last].score.get() - bites[second].score.get());
        let shared = tree.route_to(second).iter().zip(route).filter(|(a, b)| a == b).count();
        if margin <= 2 {
            let side = usize::from(second < last);
            let end = &bites[last];
            found.add(Family::NearTie, [margin, shared, side]);
            let since_fork = (route.len() - shared).min(3);
            let last_bite = 10 * end.jump.length() + end.prey.index() / FISH_IN_A_CLASS;
            found.add(Family::Finish, [margin, side, since_fork, last_bite]);
        }
    }
}

fn steps(route: &[Bite], found: &mut Found) {
    for (place, [from, to]) in route.array_windows().enumerate() {
        let jump = to.jump.pattern();
        found.add(Family::Jump, [place, jump]);
        found.add(Family::JumpFrom, [from.cell.index(), from.heading.index(), jump]);
        if place > 0 {
            let angle = (8 + from.heading.index() - route[place - 1].heading.index()) % 8;
            found.add(Family::JumpPair, [from.jump.length(), angle, jump]);
        }
        found.add(Family::JumpTo, [jump, to.prey.index()]);
        found.add(
            Family::Choice,
            [place, from.options.count_ones() as usize, larger_options(from, to)],
        );
        // A fish's move reaches the answer only through later rounds.
        if place + 3 < route.len() {
            let (turns, cell) = from.swim.most_turns;
            found.add(Family::Turn, [place, turns.into()]);
            found.add(Family::Crowd, [from.swim.most_arrivals.into(), place / 3]);
            if turns >= 4 {
                found.add(Family::TurnAt, [turns.into(), cell.into(), from.cell.index()]);
            }
        }
    }
    let end = &route[route.len() - 1];
    let empty_ahead = end.cell.line(end.heading).count();
    found.add(Family::Ending, [route.len(), empty_ahead]);
    found.add(Family::EndingAt, [end.cell.index(), end.heading.index(), end.jump.length()]);
    if empty_ahead == 3 {
        found.add(Family::OpenEnding, [0, end.cell.index(), end.heading.index()]);
        found.add(Family::OpenEnding, [1, 0, end.prey.index()]);
    }
}

/// How many fish in reach were larger than the one taken.
fn larger_options(from: &Bite, to: &Bite) -> usize {
    (from.options >> to.prey.index()).count_ones() as usize - 1
}

fn habits(route: &[Bite], found: &mut Found) {
    let habits: [fn(&Bite, &Bite) -> bool; 13] = [
        |_, to| to.jump.length() == 1,
        |_, to| to.jump.length() == 2,
        |_, to| to.jump.length() == 3,
        |_, to| to.jump.length() > 1,
        |_, to| to.jump.passes_empty_cell(),
        |_, to| to.prey.number() <= 4,
        |from, to| to.heading == from.heading,
        |from, to| to.heading == from.heading.turned(4),
        |from, to| to.prey < from.prey,
        |from, to| to.prey > from.prey,
        |from, to| larger_options(from, to) > 0,
        |from, _| from.options.count_ones() == 3,
        |from, _| from.options.count_ones() == 1,
    ];
    for (kind, habit) in habits.iter().enumerate() {
        let mut total = 0;
        let mut longest = 0;
        let mut run = 0;
        for [from, to] in route.array_windows() {
            if habit(from, to) {
                total += 1;
                run += 1;
                longest = longest.max(run);
            } else {
                run = 0;
            }
        }
        found.add(Family::Habit, [kind, total]);
        if longest >= 2 {
            found.add(Family::Streak, [0, kind, longest]);
        }
    }
    for run in route.chunk_by(|a, b| a.heading == b.heading).filter(|run| run.len() >= 3) {
        found.add(Family::Streak, [1, run[0].heading.index(), run.len()]);
    }
}

fn revisits(route: &[Bite], found: &mut Found) {
    let mut visits = [0; 16];
    for bite in route {
        visits[bite.cell.index()] += 1;
    }
    for (cell, &count) in visits.iter().enumerate().filter(|&(_, &count)| count >= 3) {
        found.add(Family::Revisit, [0, cell, count]);
    }
    let jumps = || route.array_windows().map(|[from, to]| (from.cell, to.cell, to.jump.length()));
    for jump @ (.., length) in jumps() {
        let count = jumps().filter(|&other| other == jump).count();
        if count >= 2 {
            found.add(Family::Revisit, [1, length, count]);
        }
    }
}

/// The end of a hunt on a nearly empty board, where a program may take a shortcut.
fn last_fish(route: &[Bite], found: &mut Found) {
    let end = &route[route.len() - 1];
    let alive = 16 - route.len();
    if alive <= 2 {
        let swam_into_line = route[route.len() - 2].in_line >> end.prey.index() & 1 == 0;
        found.add(Family::LastFish, [0, alive, end.jump.length(), swam_into_line.into()]);
    }
    if alive == 1 {
        found.add(Family::LastFish, [1, 0, 0, end.eaten.trailing_ones() as usize]);
    }
}

/// What overruns an array of states or of results. It does harm if the best route is found late.
fn giant(bites: &[Bite], best: usize, found: &mut Found) {
    if bites.len() < GIANT_BITES {
        return;
    }
    let is_end = |bite: &&Bite| bite.options == 0;
    let searched_breadth_first = bites.iter().filter(|bite| bite.depth < bites[best].depth).count();
    // All bites; those before the best hunt in three orders of search; the hunts that end before it.
    let amounts = [
        bites.len() / 20,
        best / 20,
        (bites.len() - best) / 20,
        searched_breadth_first / 20,
        bites[..best].iter().filter(is_end).count() / 10,
    ];
    for (kind, amount) in amounts.into_iter().enumerate() {
        found.add(Family::Giant, [kind, amount]);
    }
}

/// The other bites, as they would tempt a search that prunes or remembers.
fn rivals(bites: &[Bite], route: &[usize], found: &mut Found) {
    for (place, &at) in route.iter().enumerate().skip(1) {
        let ours = &bites[at];
        let lead = |other: &Bite| usize::from(other.score.get().saturating_sub(ours.score.get()));
        // Whatever comes after this branch is searched first by one that starts with the farthest.
        let after = (at + 1..bites.len()).find(|&later| bites[later].depth <= ours.depth);
        for (side, others) in
            [&bites[..at], &bites[after.unwrap_or(bites.len())..]].into_iter().enumerate()
        {
            let level = others.iter().filter(|other| other.depth == ours.depth);
            found.add(
                Family::PoorStart,
                [side, place / 2, level.map(lead).max().unwrap_or(0) / POOR_START_STEP],
            );
            found.add(
                Family::Comeback,
                [side, place / 2, others.iter().map(lead).max().unwrap_or(0) / COMEBACK_STEP],
            );
            for other in others {
                let shared = [
                    other.cell == ours.cell,
                    other.heading == ours.heading,
                    other.prey == ours.prey,
                    other.depth == ours.depth,
                    other.score == ours.score,
                    other.eaten == ours.eaten,
                    other.empty_cells == ours.empty_cells,
                    other.score >= ours.score,
                ];
                let set = shared.iter().fold(0_usize, |set, &same| set << 1 | usize::from(same));
                if set.count_ones() >= 3 {
                    found.add(Family::LookAlike, [side, set / 16, set % 16]);
                }
            }
        }
    }
}
