//! Puts the lines of a wrong move or bite in order. Each line gets the points of the [`RULES`] that
//! it meets.
//!
//! An order is a guess, and is shown as one. The values beside each line are from the record.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::finding::ShownLine;
use super::record::Moment;
use super::scene::{Scene, Sign};
use super::suspects::{Ranker, Suspect};
use crate::board::{Cell, Fish};

/// When a line ran. An aim is a pair of coordinates that sums have just made, such as `nx, ny`.
#[derive(Clone, Copy)]
enum Zone {
    /// The search and the stores.
    Step,
    /// From the last right board to the stores.
    Search,
    Stores,
    /// Among the stores, but it changed no board.
    Idle,
    GuardOfStores,
    /// It is the loop over the fish, and its body never ran for this one.
    FishLoop,
    /// It makes an aim, or feeds one.
    Aims,
    AfterRightAim,
    AfterLastAim,
    /// In the step, but in no right move.
    Untried,
    /// It ran in right moves, and this time led to a line that did not.
    BeforeUntried,
    /// From the shark's choice to the first move.
    Eating,
    /// Just before a recursive call.
    Calling,
    /// At the end of a recursive call, or just after it.
    Returning,
    /// Until the first board is read.
    Reading,
    /// After that, but in no right move.
    Hunting,
}

/// What a line does.
#[derive(Clone, Copy)]
enum Kind {
    Any,
    /// It stores in a container, or runs only for its effect.
    Effect,
    /// An `if`, or a `return` with a value, which is how a helper such as `inside` tests.
    Decision,
    /// A test or a loop with many terms, as that of the walls has.
    LongTest,
    Loop,
    /// A `break`, a `continue` or a bare `return`.
    Jump,
    Sum,
    /// It copies a board, or names one anew.
    Copy,
    /// See [`super::twins`].
    Lopsided,
}

/// If the step has this sign, a line of this zone and kind gets these points. They follow a fit to
/// small edits of right solutions, in which the edited line is known.
const RULES: &[(Sign, Zone, Kind, u32)] = &[
    (Sign::Always, Zone::Step, Kind::Any, 2),
    (Sign::Always, Zone::Step, Kind::Lopsided, 9),
    (Sign::Always, Zone::Hunting, Kind::Lopsided, 8),
    (Sign::Always, Zone::Search, Kind::Decision, 2),
    (Sign::Always, Zone::AfterRightAim, Kind::Any, 2),
    (Sign::Move, Zone::FishLoop, Kind::Any, 7),
    (Sign::Move, Zone::BeforeUntried, Kind::Any, 3),
    (Sign::Move, Zone::Untried, Kind::Any, 2),
    (Sign::Move, Zone::AfterLastAim, Kind::LongTest, 1),
    (Sign::Move, Zone::Eating, Kind::Effect, 1),
    (Sign::FirstMove, Zone::Reading, Kind::Effect, 4),
    (Sign::HalfMade, Zone::Idle, Kind::Effect, 4),
    (Sign::HalfMade, Zone::Stores, Kind::Any, 2),
    (Sign::HalfMade, Zone::GuardOfStores, Kind::Any, 1),
    (Sign::Elsewhere, Zone::Aims, Kind::Sum, 2),
    (Sign::Stays, Zone::Search, Kind::Jump, 4),
    (Sign::MovesAgain, Zone::Search, Kind::Jump, 4),
    (Sign::EatenMoves, Zone::Eating, Kind::Effect, 5),
    (Sign::LastAimed, Zone::Stores, Kind::Effect, 2),
    (Sign::NeverAimed, Zone::Aims, Kind::Sum, 3),
    (Sign::NeverAimed, Zone::Search, Kind::Decision, 1),
    (Sign::NeverAimed, Zone::Search, Kind::Loop, 1),
    (Sign::Bite, Zone::Aims, Kind::Loop, 4),
    (Sign::Blocked, Zone::AfterLastAim, Kind::LongTest, 3),
    (Sign::Blocked, Zone::Eating, Kind::Effect, 3),
    (Sign::Bite, Zone::Search, Kind::Effect, 2),
    (Sign::Bite, Zone::Calling, Kind::Any, 2),
    (Sign::Bite, Zone::Eating, Kind::Any, 1),
    (Sign::LaterRound, Zone::Eating, Kind::Effect, 2),
    (Sign::LaterBranch, Zone::Returning, Kind::Effect, 3),
    (Sign::LaterBranch, Zone::Hunting, Kind::Copy, 5),
    (Sign::Inherited, Zone::Hunting, Kind::Copy, 4),
    (Sign::Inherited, Zone::Returning, Kind::Effect, 3),
];

/// What the zones of one scene are made from.
struct Zones<'z, 'a> {
    ranker: &'z Ranker<'z, 'a>,
    scene: &'z Scene,
    /// The lines that right moves have run.
    proven: BTreeSet<u32>,
    search: Vec<Moment>,
    aims: Vec<(Moment, [i64; 2])>,
}

impl Ranker<'_, '_> {
    pub fn for_step(&self, scene: &Scene) -> Vec<ShownLine> {
        let zones = Zones::of(self, scene);
        let signs = zones.signs();
        // Among equals the nearest to the step comes first, and only those near it show values.
        let near = [zones.lines(Zone::Step), zones.lines(Zone::Eating)].concat();
        let far = self.run.outline.lines.keys().map(|&line| (line, None));
        let mut ranked = Vec::from_iter(near.into_iter().chain(far).map(|suspect| (suspect, 0)));
        for &(_, zone, kind, points) in RULES.iter().filter(|rule| signs.contains(&rule.0)) {
            let lines = BTreeSet::from_iter(zones.lines(zone).into_iter().map(|(line, _)| line));
            for ((line, _), total) in &mut ranked {
                if lines.contains(line) && self.is_kind(*line, kind) {
                    *total += points;
                }
            }
        }
        ranked.retain(|&(_, total)| total > 0);
        ranked.sort_by_key(|&(_, total)| Reverse(total));
        self.show(ranked.into_iter().map(|(suspect, _)| suspect))
    }

    fn is_kind(&self, line: u32, kind: Kind) -> bool {
        let it = self.run.outline.at(line);
        let is_decision = it.is_test && !it.is_loop || it.is_jump && !it.reads.is_empty();
        match kind {
            Kind::Any => true,
            Kind::Effect => !it.is_test && !it.is_jump && (it.is_store || it.writes.is_empty()),
            Kind::Decision => is_decision,
            Kind::LongTest => (is_decision || it.is_loop) && it.reads.len() >= 4,
            Kind::Loop => it.is_loop,
            Kind::Jump => it.is_jump && it.reads.is_empty(),
            Kind::Sum => it.has_sum && !it.is_loop,
            Kind::Copy => {
                let boards = BTreeSet::from_iter(it.names().filter(|name| self.is_board(name)));
                let is_renamed = !it.is_store && it.writes.iter().any(|name| boards.contains(name));
                (!it.is_test || it.is_loop) && (boards.len() > 1 || is_renamed)
            }
            Kind::Lopsided => self.lopsided.contains(&line),
        }
    }
}

impl<'z, 'a> Zones<'z, 'a> {
    fn of(ranker: &'z Ranker<'z, 'a>, scene: &'z Scene) -> Self {
        let proven = ranker.lines_run(scene.right_moves.clone());
        let search = ranker.run.record.without_branches(scene.search.clone());
        let mut zones = Self { ranker, scene, proven, search, aims: Vec::new() };
        if scene.signs.contains(&Sign::Bite) {
            zones.search = zones.unproven(zones.search.clone());
        }
        zones.aims = ranker.aims(&zones.search);
        zones
    }

    fn signs(&self) -> Vec<Sign> {
        let last = self.aims.last().map(|aim| aim.1);
        let is_blocked = |pair: [i64; 2]| {
            aims_at(pair, self.scene.shark) || pair.iter().any(|at| !(0..4).contains(at))
        };
        let mut signs = self.scene.signs.clone();
        signs.extend(self.right_aim().is_none().then_some(Sign::NeverAimed));
        signs.extend(last.filter(|&it| aims_at(it, self.scene.target)).map(|_| Sign::LastAimed));
        signs.extend(last.filter(|&it| is_blocked(it)).map(|_| Sign::Blocked));
        signs
    }

    fn lines(&self, zone: Zone) -> Vec<Suspect> {
        let Self { ranker, scene, search, .. } = self;
        let (record, outline) = (ranker.run.record, ranker.run.outline);
        let first_board = ranker.run.held[0][0];
        let branches = record.calls.iter().filter(|call| call.recursed_from.is_some()).take(20);
        let untried = || {
            let step = search.iter().copied().chain(scene.stores.clone());
            self.unproven(step.filter(|_| !self.proven.is_empty()))
        };
        match zone {
            Zone::Step => [self.lines(Zone::Stores), self.lines(Zone::Search)].concat(),
            Zone::Search => ranker.latest(search.iter().copied()),
            Zone::Stores => ranker.earliest(scene.stores.clone()),
            Zone::Idle => ranker.earliest(scene.stores.clone().filter(|&at| {
                !ranker.run.holders.iter().any(|holder| holder.change_at(at).is_some())
            })),
            Zone::GuardOfStores => {
                let stores = self.lines(Zone::Stores).into_iter();
                stores.filter_map(|(line, _)| Some((outline.at(line).guard?, None))).collect()
            }
            Zone::FishLoop => {
                let skips = |it: &Suspect| scene.mover.is_some_and(|fish| self.skips(it.0, fish));
                self.lines(Zone::Search).into_iter().filter(skips).collect()
            }
            Zone::Aims => {
                let aims = ranker.latest(self.aims.iter().map(|aim| aim.0));
                ranker.feeders(&aims, &self.lines(Zone::Step))
            }
            Zone::AfterRightAim => self.tests_after(self.right_aim()),
            Zone::AfterLastAim => self.tests_after(self.aims.last().map(|aim| aim.0)),
            Zone::Untried => ranker.earliest(untried()),
            Zone::BeforeUntried => {
                let before = untried().into_iter().map(|at| at.saturating_sub(1));
                ranker.earliest(before.filter(|&at| self.is_proven(at)))
            }
            Zone::Eating => {
                ranker.latest(self.unproven(record.without_branches(scene.bite.clone())))
            }
            Zone::Calling => ranker.earliest(branches.flat_map(|call| {
                record.start_of_pass(call.open.start - 1, outline)..call.open.start
            })),
            Zone::Returning => {
                const LAST_LINES: usize = 6;
                let mut lines = Vec::new();
                for call in branches.filter(|call| call.open.end < record.visits.len()) {
                    let own = self.unproven(record.without_branches(call.open.clone()));
                    lines.extend(ranker.latest(own).into_iter().take(LAST_LINES));
                    lines
                        .extend(ranker.earliest(call.open.end..=record.end_of_pass(call.open.end)));
                }
                lines
            }
            Zone::Reading => ranker.earliest(0..=record.end_of_pass(first_board)),
            Zone::Hunting => ranker
                .earliest(self.unproven(record.end_of_pass(first_board) + 1..record.visits.len())),
        }
    }

    fn is_proven(&self, at: Moment) -> bool {
        self.proven.contains(&self.ranker.run.record.visits[at].line)
    }

    fn unproven(&self, moments: impl IntoIterator<Item = Moment>) -> Vec<Moment> {
        moments.into_iter().filter(|&at| !self.is_proven(at)).collect()
    }

    fn right_aim(&self) -> Option<Moment> {
        self.aims.iter().rfind(|aim| aims_at(aim.1, self.scene.target)).map(|aim| aim.0)
    }

    /// The tests that follow an aim, as far as the next loop.
    fn tests_after(&self, aim: Option<Moment>) -> Vec<Suspect> {
        let run = self.ranker.run;
        let mut tests = Vec::new();
        for &at in self.search.iter().filter(|&&at| aim.is_some_and(|aim| at > aim)) {
            let line = run.record.visits[at].line;
            let is_loop = run.outline.at(line).is_loop;
            if is_loop || self.ranker.is_kind(line, Kind::Decision) {
                tests.push((line, Some(at)));
            }
            if is_loop {
                break;
            }
        }
        tests
    }

    /// Whether this line is a loop over the fish whose body never runs for this one.
    fn skips(&self, line: u32, fish: Fish) -> bool {
        let (record, outline) = (self.ranker.run.record, self.ranker.run.outline);
        let statement = outline.at(line);
        let Some(&counter) = statement.writes.first().filter(|_| statement.is_loop) else {
            return false;
        };
        let mut passes = self.search.iter().copied().filter(|&at| record.visits[at].line == line);
        let is_over_fish = ["16", "17"].iter().any(|end| self.ranker.text(line).contains(end))
            || passes.clone().any(|at| record.number(counter, at) > Some(9));
        let runs_for_fish = |at: Moment| {
            let next = record.visits.get(at + 1);
            record.number(counter, at) == Some(fish.number().into())
                && next.is_some_and(|next| outline.at(next.line).guard == Some(line))
        };
        is_over_fish && !passes.any(runs_for_fish)
    }
}

/// Programs put the row or the column first.
fn aims_at(pair: [i64; 2], cell: Cell) -> bool {
    let [row, column] = [cell.row(), cell.column()].map(i64::from);
    pair == [row, column] || pair == [column, row]
}
