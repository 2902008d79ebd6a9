//! The situations that a board's answer depends on.
//!
//! A bug shows only if it strikes the best route and no other route is as good. So, apart from the
//! extremes, situations are read off boards with one best route, along that route. They describe
//! the game and the shapes of search over it, not any known mistake.

use std::fmt;

use super::tree::{Bite, Tree};
use crate::board::Board;

macro_rules! families {
    ($($(#[$doc:meta])* $family:ident $name:literal $share:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(super) enum Family { $($(#[$doc])* $family,)* }

        impl Family {
            /// Each with its name in the pool's file, and its share of the hard stream.
            pub const ALL: &[(Self, &str, usize)] = &[$((Self::$family, $name, $share),)*];
        }
    };
}

families! {
    /// The first fish and its direction.
    Opening "opening" 1,
    /// The answer itself.
    Answer "answer" 2,
    /// Fourteen fish or more are eaten: how many, and which one last.
    Feast "feast" 3,
    /// The size of the tree, and how late in it the best route is found.
    Size "size" 4,
    /// The most bites at one depth.
    Width "width" 2,
    /// The place on the route, and what the shark passes over.
    Jump "jump" 4,
    /// Where a jump starts, its direction, and what it passes over.
    JumpFrom "jump-from" 5,
    /// Two jumps in a row: their lengths, and the angle between them.
    JumpPair "jump-pair" 2,
    /// What the shark passes over, and the fish that it gets.
    JumpTo "jump-to" 2,
    /// How many bites the hunt has, and how many empty cells it ends before.
    Ending "ending" 2,
    /// Where it ends, facing which way.
    EndingAt "ending-at" 3,
    /// It ends before three empty cells: where, and with which fish.
    OpenEnding "open-ending" 4,
    /// The place on the route, and the most turns that a fish makes there.
    Turn "turn" 2,
    /// A fish makes many turns: in which cell, with the shark where.
    TurnAt "turn-at" 2,
    /// Many fish swim into one cell in a round.
    Crowd "crowd" 1,
    /// How far the route trails another at the same depth, and which is searched first.
    PoorStart "poor-start" 4,
    /// How far it trails the best finished hunt, with how many fish left.
    Comeback "comeback" 4,
    /// The place on the route, the number of options, and the rank of the one taken.
    Choice "choice" 2,
    /// What another bite shares with one on the route, and which is searched first.
    LookAlike "look-alike" 8,
    /// How close the runner-up is, and where it forks off.
    NearTie "near-tie" 2,
    /// A narrow win: the bites since the fork, the last jump, and the size of the last fish.
    Finish "finish" 4,
    /// How much longer the longest route is than the best.
    Shortcut "shortcut" 1,
    /// How often the route does some one thing, in all or in a row.
    Habit "habit" 5,
}

/// One member of a family. Its details are written as pairs of decimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Situation {
    pub family: Family,
    details: u32,
}

impl Situation {
    pub fn parse(text: &str) -> Option<Self> {
        let (name, details) = text.rsplit_once('-')?;
        let &(family, ..) = Family::ALL.iter().find(|family| family.1 == name)?;
        Some(Self { family, details: details.parse().ok()? })
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", Family::ALL[self.family as usize].1, self.details)
    }
}

struct Found(Vec<Situation>);

impl Found {
    fn add<const N: usize>(&mut self, family: Family, details: [usize; N]) {
        let details = details.iter().fold(0, |all, &detail| all * 100 + detail as u32);
        self.0.push(Situation { family, details });
    }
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
        rivals(bites, &indices, &mut found);
    }
    found.0
}

/// The tree around the best route: what overruns a stack or a queue, or ends a search early.
fn shape(tree: &Tree, route: &[usize], found: &mut Found) {
    let (bites, last) = (&tree.bites, route[route.len() - 1]);
    found.add(Family::Size, [bites.len() / 10, 4 * last / bites.len()]);
    let mut widths = [0; 16];
    bites.iter().for_each(|bite| widths[usize::from(bite.depth)] += 1);
    let (width, depth) = widths.iter().copied().zip(0..).max().unwrap_or_default();
    let passes =
        route.get(depth).map(|&at| bites[..at].iter().filter(|it| usize::from(it.depth) == depth));
    found.add(Family::Width, [width, passes.map_or(2, |earlier| 2 * earlier.count() / width)]);
    found.add(Family::Shortcut, [usize::from(tree.complexity().1) - route.len(), route.len() / 4]);
    let other_ends = (0..bites.len()).filter(|&at| at != last && bites[at].options == 0);
    if let Some(second) = other_ends.max_by_key(|&at| bites[at].score) {
        let margin = usize::from(bites[last].score.get() - bites[second].score.get());
        let shared = tree.route_to(second).iter().zip(route).filter(|(a, b)| a == b).count();
        if margin <= 2 {
            let (side, end) = (usize::from(second < last), &bites[last]);
            found.add(Family::NearTie, [margin, shared, side]);
            let since_fork = (route.len() - shared).min(3);
            let last_bite = 10 * end.jump.ilog2() as usize + end.prey.index() / 6;
            found.add(Family::Finish, [margin, side, since_fork, last_bite]);
        }
    }
}

fn steps(route: &[Bite], found: &mut Found) {
    for (place, pair) in route.windows(2).enumerate() {
        let (from, to) = (&pair[0], &pair[1]);
        let jump = usize::from(to.jump);
        found.add(Family::Jump, [place, jump]);
        found.add(Family::JumpFrom, [from.cell.index(), from.heading.index(), jump]);
        if place > 0 {
            let angle = (8 + from.heading.index() - route[place - 1].heading.index()) % 8;
            found.add(Family::JumpPair, [from.jump.ilog2() as usize, angle, jump]);
        }
        found.add(Family::JumpTo, [jump, to.prey.index()]);
        found.add(
            Family::Choice,
            [place, from.options.count_ones() as usize, larger_options(from, to)],
        );
        // A fish's move reaches the answer only through later rounds.
        if place + 3 < route.len() {
            let (turns, cell) = from.round.most_turns;
            found.add(Family::Turn, [place, turns.into()]);
            found.add(Family::Crowd, [from.round.most_arrivals.into(), place / 3]);
            if turns >= 4 {
                found.add(Family::TurnAt, [turns.into(), cell.into(), from.cell.index()]);
            }
        }
    }
    let end = &route[route.len() - 1];
    let empty_ahead = end.cell.line(end.heading).count();
    found.add(Family::Ending, [route.len(), empty_ahead]);
    found.add(Family::EndingAt, [end.cell.index(), end.heading.index(), end.jump.ilog2() as usize]);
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
    let habits: [fn(&Bite, &Bite) -> bool; 12] = [
        |_, to| to.jump == 1,
        |_, to| to.jump.ilog2() == 1,
        |_, to| to.jump.ilog2() == 2,
        |_, to| to.jump.count_ones() > 1,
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
        let (mut total, mut run, mut longest) = (0, 0, 0);
        for pair in route.windows(2) {
            run = if habit(&pair[0], &pair[1]) { run + 1 } else { 0 };
            (total, longest) = (total + usize::from(run > 0), longest.max(run));
        }
        found.add(Family::Habit, [kind, 0, total]);
        found.add(Family::Habit, [kind, 1, longest]);
    }
    let mut visits = [0; 16];
    route.iter().for_each(|bite| visits[bite.cell.index()] += 1);
    for (cell, &count) in visits.iter().enumerate().filter(|&(_, &count)| count >= 3) {
        found.add(Family::Habit, [habits.len(), cell, count]);
    }
}

/// The other bites, as they would tempt a search that prunes or remembers.
fn rivals(bites: &[Bite], route: &[usize], found: &mut Found) {
    for (place, &at) in route.iter().enumerate().skip(1) {
        let ours = &bites[at];
        let lead = |other: &Bite| usize::from(other.score.get().saturating_sub(ours.score.get()));
        // Whatever comes after this branch is searched first by one that starts with the farthest.
        let after = (at + 1..bites.len()).find(|&it| bites[it].depth <= ours.depth);
        for (side, others) in
            [&bites[..at], &bites[after.unwrap_or(bites.len())..]].into_iter().enumerate()
        {
            let level = others.iter().filter(|other| other.depth == ours.depth);
            found.add(Family::PoorStart, [side, place / 2, level.map(lead).max().unwrap_or(0) / 6]);
            found.add(
                Family::Comeback,
                [side, place / 2, others.iter().map(lead).max().unwrap_or(0) / 12],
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
