//! Finds the first state of the right game that a program never holds.
//!
//! Nothing that the program holds is judged for itself, so a half-made swap, a move that is taken
//! back and a search in any order need no rules. A round passes if its last board appears. Only in
//! one that fails are single moves looked for, and then what became of the last right board.

use std::ops::Range;

use super::finding::{Difference, Entry, Seen};
use super::holder::{FEWEST_FISH, Holder};
use super::layout::{Layout, Meaning, Reading, living};
use super::outline::Outline;
use super::record::{Moment, Record, Variable};
use super::rounds::{Game, RoundId};
use super::scene::Scene;
use crate::board::Fish;
use crate::mistakes::Frame;

/// How far past the last right board a search for one fish's move can reach.
pub(super) const LOOK_AHEAD_VISITS: usize = 400;

pub(super) struct Comparison<'a> {
    pub record: &'a Record<'a>,
    pub outline: &'a Outline<'a>,
    pub game: &'a Game,
    pub holders: Vec<Holder<'a>>,
    /// For each round, when its boards first appear, as far as they do so in order. The first
    /// moment stands for the bite, and is that of the board which the shark chose on.
    pub held: Vec<Vec<Moment>>,
    /// When the living fish are first seen where each round leaves them.
    pub ended: Vec<Option<Moment>>,
}

impl<'a> Comparison<'a> {
    /// `None` if no variable holds the first board.
    pub fn new(
        record: &'a Record<'a>,
        outline: &'a Outline<'a>,
        game: &'a Game,
        layouts: &[Layout],
    ) -> Option<Self> {
        let frames =
            Vec::from_iter(game.rounds.iter().flat_map(|round| [round.start(), round.end()]));
        let holders = Holder::all(record, layouts, &frames);
        let mut this = Self { record, outline, game, holders, held: Vec::new(), ended: Vec::new() };
        let first = this.first_fit(game.rounds[0].start(), 0)?;
        for round in &game.rounds {
            let start = round.parent.map_or(Some(first), |parent| this.ended[parent]);
            let mut held = Vec::from_iter(start);
            for frame in 1..round.frames.len() {
                let shows =
                    |holder: &Holder, reading: &Reading| holder.shows(reading, round, frame);
                match held.last().and_then(|&last| this.first_held(last, shows)) {
                    Some(moment) => held.push(moment),
                    None => break,
                }
            }
            let ended = held.get(round.frames.len() - 1).copied();
            this.ended.push(ended.or_else(|| this.first_fit(round.end(), *held.last()?)));
            this.held.push(held);
        }
        Some(this)
    }

    /// The rounds that are never finished, though the one before is. The shallowest is first.
    pub fn failures(&self) -> impl Iterator<Item = RoundId> {
        (0..self.game.rounds.len()).filter(|&round| {
            let is_reached = !self.held[round].is_empty();
            // A program with a board for each depth keeps a later one where it is not looked for.
            let is_sought = living(self.game.rounds[round].start()).count() >= FEWEST_FISH;
            is_reached
                && is_sought
                && self.ended[round].is_none()
                && self.game.rounds[round].must_be_played()
        })
    }

    /// What went wrong in a round that fails. That something is never held can be said only of a
    /// program that `has_finished`.
    pub fn explain(&self, id: RoundId, has_finished: bool) -> Option<(Difference, Scene)> {
        let round = &self.game.rounds[id];
        let missing = self.held[id].len();
        let last = self.held[id][missing - 1];
        let departure = self.departure(id, missing);
        let is_unclear = match &departure {
            Some(departure) => departure.is_many_moves(&round.frames[missing - 1]),
            None => !has_finished,
        };
        if is_unclear {
            return None;
        }
        let is_bite = departure.is_none() && missing == 1 && round.parent.is_some();
        let suspect = match round.parent {
            // The shark faces the way that its last prey did.
            Some(parent) if is_bite => self.game.rounds[parent].prey(),
            _ => round.mover(missing)?,
        };
        let until = departure.as_ref().map_or(last + LOOK_AHEAD_VISITS, |found| found.start);
        if let Some(earlier) = self.disagreement(id, suspect, until) {
            return Some(earlier);
        }
        match departure {
            Some(departure) => self.wrong_move(id, missing, &departure),
            None if is_bite => self.bite(id),
            None => self.no_move(id, missing),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = &Holder<'a>> {
        self.holders.iter().filter(|holder| !holder.has_directions())
    }

    pub fn first_fit(&self, frame: &Frame, from: Moment) -> Option<Moment> {
        self.first_held(from, |holder, reading| holder.fits(reading, frame))
    }

    /// When any holder of places first comes to hold a reading that passes a test.
    pub fn first_held(
        &self,
        from: Moment,
        test: impl Fn(&Holder, &Reading) -> bool,
    ) -> Option<Moment> {
        let first = |holder: &Holder| {
            holder.since(from).iter().find(|(_, reading)| test(holder, reading)).map(|&(at, _)| at)
        };
        self.places().filter_map(first).min()
    }

    /// The holders that the lines of these moments name, and that exist at `now`.
    pub fn in_use(&self, moments: Range<Moment>, now: Moment) -> Vec<&Holder<'a>> {
        let visits = &self.record.visits[moments];
        let is_in_use = |holder: &&Holder| {
            let Variable { name, owner } = holder.variable;
            let mut own =
                visits.iter().filter(|visit| self.record.owner(name, visit.call) == owner);
            owner.is_none_or(|call| self.record.calls[call].open.contains(&now))
                && holder.index_at(now).is_some()
                && own.any(|visit| self.outline.at(visit.line).mentions(name))
        };
        self.holders.iter().filter(is_in_use).collect()
    }

    /// The holder that agrees best with a frame. A caller's variable is left out: it may have been
    /// changed through another name, which is recorded only when the call returns.
    pub fn nearest<'h>(
        &self,
        holders: &[&'h Holder<'a>],
        at: Moment,
        frame: &Frame,
    ) -> Option<&'h Holder<'a>> {
        let running = self.record.visits[at].call;
        let visible =
            holders.iter().filter(|it| it.variable.owner.is_none_or(|call| call == running));
        visible
            .copied()
            .min_by_key(|it| it.at(at).map(|reading| it.wrong_fish(reading, frame).len()))
    }

    /// Whether the program has been down another branch before this one.
    pub fn is_later_branch(&self, id: RoundId) -> bool {
        let parent = self.game.rounds[id].parent;
        let mut siblings = (0..id).filter(|&other| self.game.rounds[other].parent == parent);
        siblings.any(|other| {
            let is_played = self.held[other].len() > 1 || self.ended[other].is_some();
            is_played || !self.game.rounds[other].must_be_played()
        })
    }

    /// What a holder has after some `stores`. Its picture takes the places or the directions that
    /// it lacks from the same variable, or else from one that has been in use `since` a moment.
    pub fn seen(
        &self,
        holder: &Holder<'a>,
        stores: Range<Moment>,
        right: &Frame,
        told: &[Fish],
        since: Moment,
    ) -> Option<Seen> {
        let at = stores.end - 1;
        let mut others = self.in_use(since..stores.end, at);
        others.retain(|other| other.has_directions() != holder.has_directions());
        // A grid's direction is that of the fish in its own cell, which a table may put elsewhere.
        others.retain(|other| {
            let meanings = [holder.layout.meaning, other.layout.meaning];
            !meanings.contains(&Meaning::DirectionByCell) || meanings.contains(&Meaning::FishByCell)
        });
        if others.iter().any(|other| other.variable == holder.variable) {
            others.retain(|other| other.variable == holder.variable);
        }
        let other = self.nearest(&others, at, right);
        let [places, directions] =
            if holder.has_directions() { [other, Some(holder)] } else { [Some(holder), other] };
        let cells_of = |places: &Holder, fish: Fish| {
            let [before, mut cells] = [since, at]
                .map(|moment| places.at(moment).map_or(Vec::new(), |it| places.cells(it, fish)));
            // A number that already stood in the shark's cell is its mark, such as its score.
            if before.len() > 1 && before.contains(&right.shark) {
                cells.retain(|&cell| cell != right.shark);
            }
            cells
        };
        let mut fish = Vec::new();
        for number in Fish::all() {
            for cell in places.map_or(Vec::new(), |it| cells_of(it, number)) {
                let facing = |it: &Holder| it.facing(it.at(at)?, number, cell);
                let drawn = directions.and_then(facing);
                // Where two variables differ, one is a saved copy, and it is not known which.
                let is_sure =
                    holder.has_directions() || others.iter().all(|it| facing(it) == drawn);
                fish.push((number, cell, drawn.filter(|_| is_sure)));
            }
        }
        let reading = holder.at(at)?;
        let entry = |told: &Fish| {
            let (fish, cell, facing) = living(right).find(|(fish, ..)| fish == told)?;
            if !holder.has_directions() {
                return Some(Entry::Cells(fish, cells_of(holder, fish)));
            }
            let (index, number) = holder.layout.entry((fish, cell, facing));
            let first = holder.layout.first;
            let stored = reading[index].map(|read| read + first);
            Some(Entry::Direction { fish, stored, right: (facing, number + first) })
        };
        // All of this holds from the last change of either holder, so that is the line to name.
        let changes =
            [places, directions].into_iter().flatten().flat_map(|it| it.since(stores.start));
        let last_change = changes.map(|&(moment, _)| moment).filter(|&moment| moment <= at).max();
        Some(Seen {
            variable: holder.variable.name.into(),
            line: self.record.visits[last_change.unwrap_or(at)].line,
            fish,
            entries: told.iter().filter_map(entry).collect(),
        })
    }
}
