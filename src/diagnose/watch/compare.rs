//! Finds the first state of the right game that a program never holds.
//!
//! Nothing that the program holds is judged for itself, so a half-made swap, a move that is taken
//! back and a search in any order need no rules. A round passes if its last board appears. Only in
//! one that fails are single moves looked for, and then what became of the last right board.

use std::ops::Range;

use super::finding::{Difference, Entry, Seen};
use super::holder::{FEWEST_FISH, Holder};
use super::layout::{Layout, Meaning, living};
use super::outline::Outline;
use super::rank::Scene;
use super::record::{Moment, Record, Variable};
use super::rounds::{Game, Round, RoundId};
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
    /// When each round's last board first appears.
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
        let first = this.first_held(game.rounds[0].start(), 0)?;
        for round in &game.rounds {
            let start = round.parent.map_or(Some(first), |parent| this.ended[parent]);
            let mut held = Vec::from_iter(start);
            for frame in &round.frames[1..] {
                match held.last().and_then(|&last| this.first_held(frame, last)) {
                    Some(moment) => held.push(moment),
                    None => break,
                }
            }
            let ended = held.get(round.frames.len() - 1).copied();
            this.ended.push(ended.or_else(|| this.first_held(round.end(), *held.last()?)));
            if this.ended[this.held.len()].is_none()
                && held.len() > 1
                && this.never_bites(round, held[0])
            {
                held.truncate(1);
            }
            this.held.push(held);
        }
        Some(this)
    }

    /// Whether a program that takes each prey off its grid never starts this round. Its first moves
    /// can still appear in another branch, since only the living fish are compared.
    fn never_bites(&self, round: &Round, from: Moment) -> bool {
        let shows = |round: &Round, frame: &Frame, from: Moment| {
            let mut grids = self.places().filter(|it| it.layout.meaning == Meaning::FishByCell);
            grids.any(|grid| {
                let mut later = grid.history.iter().filter(|(at, _)| *at >= from);
                later.any(|(_, reading)| {
                    grid.cells(reading, round.prey()).is_empty()
                        && grid.wrong_fish(reading, frame).len() <= 1
                })
            })
        };
        let first = &self.game.rounds[0];
        round.parent.is_some()
            && shows(first, first.end(), 0)
            && !shows(round, &round.frames[1], from)
    }

    /// Whether the grid in use at a move still has this round's prey, and lacks another fish. The
    /// program has then eaten that one, and only its moves are the same.
    fn is_other_branch(&self, round: &Round, at: Moment) -> bool {
        let end = self.record.end_of_pass(at);
        let holders = self.in_use(self.record.start_of_pass(at, self.outline)..end + 1, end);
        let mut grids = holders.iter().filter(|it| it.layout.meaning == Meaning::FishByCell);
        round.parent.is_some()
            && grids.any(|grid| {
                let lacks =
                    |fish: Fish| grid.at(end).is_some_and(|it| grid.cells(it, fish).is_empty());
                !lacks(round.prey()) && living(round.start()).any(|(fish, ..)| lacks(fish))
            })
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
        if departure.is_none() && !has_finished {
            return None;
        }
        let moves = self.held[id][1..].iter().copied();
        if moves
            .chain(departure.as_ref().map(|found| found.start))
            .any(|at| self.is_other_branch(round, at))
            || departure
                .as_ref()
                .is_some_and(|found| found.is_many_moves(&round.frames[missing - 1]))
        {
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
            Some(departure) => Some(self.wrong_move(id, missing, &departure)),
            None if is_bite => self.bite(id),
            None => self.no_move(id, missing),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = &Holder<'a>> {
        self.holders.iter().filter(|holder| !holder.has_directions())
    }

    fn first_held(&self, frame: &Frame, from: Moment) -> Option<Moment> {
        let first = |holder: &Holder| {
            let later = &holder.history[holder.history.partition_point(|&(at, _)| at < from)..];
            later.iter().find(|(_, reading)| holder.fits(reading, frame)).map(|&(at, _)| at)
        };
        self.places().filter_map(first).min()
    }

    /// The holders that the lines of these moments name, and that exist at `now`.
    pub fn in_use(&self, moments: Range<Moment>, now: Moment) -> Vec<&Holder<'a>> {
        let visits = &self.record.visits[moments];
        let is_in_use = |holder: &&Holder| {
            let Variable { name, owner } = holder.variable;
            let mut own = visits.iter().filter(|visit| owner.is_none_or(|call| call == visit.call));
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
        siblings
            .any(|other| self.held[other].len() > 1 || !self.game.rounds[other].must_be_played())
    }

    /// What a holder has after some `stores`, drawn with the directions in use `since` a moment.
    pub fn seen(
        &self,
        holder: &Holder<'a>,
        stores: Range<Moment>,
        right: &Frame,
        told: &[Fish],
        since: Moment,
    ) -> Seen {
        let at = stores.end - 1;
        let index = holder.index_at(at).unwrap_or(0);
        let (changed_at, reading) = &holder.history[index];
        let mut directions = self.in_use(since..stores.end, at);
        directions.retain(|other| other.has_directions());
        let directions = if holder.has_directions() {
            Some(holder)
        } else {
            self.nearest(&directions, at, right)
        };
        let mut fish = Vec::new();
        let mut entries = Vec::new();
        for (number, right_cell, right_facing) in living(right) {
            let cells = if holder.has_directions() {
                vec![right_cell]
            } else {
                holder.cells(reading, number)
            };
            for &cell in &cells {
                let facing = directions.and_then(|other| other.facing(other.at(at)?, number, cell));
                fish.push((number, cell, facing));
            }
            let (index, right) = holder.layout.entry((number, right_cell, right_facing));
            let first = holder.layout.first;
            let entry = if holder.has_directions() {
                let stored = reading[index].map(|read| read + first);
                Entry::Direction { fish: number, stored, right: (right_facing, right + first) }
            } else {
                Entry::Cells(number, cells)
            };
            entries
                .extend(told.iter().position(|&fish| fish == number).map(|place| (place, entry)));
        }
        entries.sort_by_key(|(place, _)| *place);
        // The line of its last change, or else the last of the move.
        let line =
            self.record.visits[if stores.contains(changed_at) { *changed_at } else { at }].line;
        let entries = entries.into_iter().map(|(_, entry)| entry).collect();
        Seen { variable: holder.variable.name.into(), line, fish, entries }
    }
}
