//! The situations that a board's answer depends on.
//!
//! A bug shows only if it strikes the best route and no other route is as good. So, apart from the
//! extremes, situations are read off boards with one best route, along that route. They describe
//! the game and the shapes of search over it, not any known mistake.
//!
//! Among the details, a `step` is a jump's place in the route, and a `stage` is a place rounded down
//! to every second, third or fourth. A `side` is 0 or 1, for the two orders in which a search can
//! meet the best route and another one.

use super::family::Situation;
use super::tree::{Bite, Swim, Tree};
use crate::board::Board;

// Amounts are rounded into classes, since a bug that strikes at one amount mostly strikes at its
// neighbours too, and every further member of a family thins out the stream.

/// Fish are small (1 to 6), middling (7 to 12) or large (13 to 16).
const FISH_IN_A_CLASS: usize = 6;
/// A lead over a hunt of the same length is counted in steps of about one small fish.
const POOR_START_STEP: usize = 6;
/// A lead of any hunt, however long, can be about twice as large. So is its step.
const COMEBACK_STEP: usize = 12;

/// With two fish left or fewer, a program may take a shortcut or overrun an array.
const FEAST_BITES: usize = 14;

/// A tree is a giant from this many bites, which few uniform boards reach.
pub(super) const GIANT_BITES: usize = 100;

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
    let mut found = Vec::with_capacity(256);
    let last = (0..bites.len()).rev().max_by_key(|&at| bites[at].score).unwrap_or(0);
    let end = &bites[last];
    found.push(Situation::Opening {
        fish: bites[0].prey.index(),
        heading: bites[0].heading.index(),
    });
    found.push(Situation::Answer { score: end.score.get().into() });
    let eaten = usize::from(end.depth) + 1;
    if eaten >= FEAST_BITES {
        found.push(Situation::Feast { bites: eaten, last_fish: end.prey.index() });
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
    found
}

/// The tree around the best route: what overruns a stack or a queue, or ends a search early.
fn shape(tree: &Tree, route: &[usize], found: &mut Vec<Situation>) {
    let bites = &tree.bites;
    let last = route[route.len() - 1];
    let quarter_with_best = 4 * last / bites.len();
    found.push(Situation::Size { tens_of_bites: bites.len() / 10, quarter_with_best });
    let mut widths = [0; 16];
    for bite in bites {
        widths[usize::from(bite.depth)] += 1;
    }
    let (width, depth) = widths.iter().copied().zip(0..).max().unwrap_or_default();
    let earlier = |at: usize| bites[..at].iter().filter(|bite| usize::from(bite.depth) == depth);
    // A route that ends before the widest depth is in neither half of it.
    let half_with_best = route.get(depth).map_or(2, |&at| 2 * earlier(at).count() / width);
    found.push(Situation::Width { bites: width, half_with_best });
    let bites_fewer = usize::from(tree.complexity().depth) - route.len();
    found.push(Situation::Shortcut { bites_fewer, stage: route.len() / 4 });
    let other_ends = (0..bites.len()).filter(|&at| at != last && bites[at].options == 0);
    let Some(second) = other_ends.max_by_key(|&at| bites[at].score) else { return };
    let margin = usize::from(bites[last].score.get() - bites[second].score.get());
    if margin <= 2 {
        let shared_bites = tree.route_to(second).iter().zip(route).filter(|(a, b)| a == b).count();
        let side = usize::from(second < last);
        found.push(Situation::NearTie { margin, shared_bites, side });
        let since_fork = (route.len() - shared_bites).min(3);
        let last_length = bites[last].jump.length();
        let last_size = bites[last].prey.index() / FISH_IN_A_CLASS;
        found.push(Situation::Finish { margin, side, since_fork, last_length, last_size });
    }
}

fn steps(route: &[Bite], found: &mut Vec<Situation>) {
    for (step, [from, to]) in route.array_windows().enumerate() {
        let (shark, heading, jump) = (from.cell.index(), from.heading.index(), to.jump.pattern());
        found.push(Situation::Jump { step, jump });
        found.push(Situation::JumpFrom { cell: shark, heading, jump });
        if step > 0 {
            let angle = (8 + heading - route[step - 1].heading.index()) % 8;
            found.push(Situation::JumpPair { first_length: from.jump.length(), angle, jump });
        }
        found.push(Situation::JumpTo { jump, fish: to.prey.index() });
        let options = from.options.count_ones() as usize;
        found.push(Situation::Choice { step, options, larger: larger_options(from, to) });
        // A fish's move reaches the answer only through later rounds.
        if step + 3 < route.len() {
            let Swim { most_turns: (turns, cell), most_arrivals } = from.swim;
            found.push(Situation::Turn { step, turns: turns.into() });
            found.push(Situation::Crowd { arrivals: most_arrivals.into(), stage: step / 3 });
            if turns >= 4 {
                found.push(Situation::TurnAt { turns: turns.into(), cell: cell.into(), shark });
            }
        }
    }
    let end = &route[route.len() - 1];
    let (cell, heading) = (end.cell.index(), end.heading.index());
    let empty_ahead = end.cell.line(end.heading).count();
    found.push(Situation::Ending { bites: route.len(), empty_ahead });
    found.push(Situation::EndingAt { cell, heading, last_length: end.jump.length() });
    if empty_ahead == 3 {
        found.push(Situation::OpenEndingAt { cell, heading });
        found.push(Situation::OpenEndingOn { fish: end.prey.index() });
    }
}

/// How many fish in reach were larger than the one taken.
fn larger_options(from: &Bite, to: &Bite) -> usize {
    (from.options >> to.prey.index()).count_ones() as usize - 1
}

fn habits(route: &[Bite], found: &mut Vec<Situation>) {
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
    for (habit, has_habit) in habits.iter().enumerate() {
        let mut total = 0;
        let mut longest = 0;
        let mut run = 0;
        for [from, to] in route.array_windows() {
            if has_habit(from, to) {
                total += 1;
                run += 1;
                longest = longest.max(run);
            } else {
                run = 0;
            }
        }
        found.push(Situation::Habit { habit, times: total });
        if longest >= 2 {
            found.push(Situation::Streak { habit, times: longest });
        }
    }
    for run in route.chunk_by(|a, b| a.heading == b.heading).filter(|run| run.len() >= 3) {
        found.push(Situation::SameHeading { heading: run[0].heading.index(), times: run.len() });
    }
}

fn revisits(route: &[Bite], found: &mut Vec<Situation>) {
    let mut visits = [0; 16];
    for bite in route {
        visits[bite.cell.index()] += 1;
    }
    for (cell, times) in visits.into_iter().enumerate().filter(|&(_, times)| times >= 3) {
        found.push(Situation::SameCell { cell, times });
    }
    let jumps = || route.array_windows().map(|[from, to]| (from.cell, to.cell, to.jump.length()));
    for jump @ (.., length) in jumps() {
        let times = jumps().filter(|&other| other == jump).count();
        if times >= 2 {
            found.push(Situation::SameJump { length, times });
        }
    }
}

/// The end of a hunt on a nearly empty board, where a program may take a shortcut.
fn last_fish(route: &[Bite], found: &mut Vec<Situation>) {
    let end = &route[route.len() - 1];
    let alive = 16 - route.len();
    if route.len() >= FEAST_BITES {
        let swam_into_line = (route[route.len() - 2].in_line >> end.prey.index() & 1 == 0).into();
        found.push(Situation::FewLeft { alive, last_length: end.jump.length(), swam_into_line });
    }
    if alive == 1 {
        found.push(Situation::OneLeft { fish: end.eaten.trailing_ones() as usize });
    }
}

/// What overruns an array of states or of results. It does harm if the best route is found late.
fn giant(bites: &[Bite], best: usize, found: &mut Vec<Situation>) {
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
    for (counted, amount) in amounts.into_iter().enumerate() {
        found.push(Situation::Giant { counted, amount });
    }
}

/// The other bites, as they would tempt a search that prunes or remembers.
fn rivals(bites: &[Bite], route: &[usize], found: &mut Vec<Situation>) {
    for (place, &at) in route.iter().enumerate().skip(1) {
        let ours = &bites[at];
        let stage = place / 2;
        let lead = |other: &Bite| usize::from(other.score.get().saturating_sub(ours.score.get()));
        // Whatever comes after this branch is searched first by one that starts with the farthest.
        let after = (at + 1..bites.len()).find(|&later| bites[later].depth <= ours.depth);
        for (side, others) in
            [&bites[..at], &bites[after.unwrap_or(bites.len())..]].into_iter().enumerate()
        {
            let level = others.iter().filter(|other| other.depth == ours.depth);
            let behind = level.map(lead).max().unwrap_or(0) / POOR_START_STEP;
            found.push(Situation::PoorStart { side, stage, behind });
            let behind = others.iter().map(lead).max().unwrap_or(0) / COMEBACK_STEP;
            found.push(Situation::Comeback { side, stage, behind });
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
                let likenesses = shared.iter().fold(0, |bits, &same| bits << 1 | usize::from(same));
                if likenesses.count_ones() >= 3 {
                    found.push(Situation::LookAlike { side, likenesses });
                }
            }
        }
    }
}
