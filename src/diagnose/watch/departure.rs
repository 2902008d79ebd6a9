//! What became of the last right board, where a move of the right game is never seen.

use std::ops::Range;

use super::compare::{Comparison, LOOK_AHEAD_VISITS};
use super::finding::{Difference, Observation};
use super::holder::Holder;
use super::layout::{Meaning, living};
use super::rank::{MoveScene, Scene, Symptom};
use super::record::Moment;
use super::rounds::RoundId;
use crate::board::Fish;
use crate::mistakes::{Frame, Step};

/// A holder leaves a right board.
pub(super) struct Departure<'h, 'a> {
    holder: &'h Holder<'a>,
    /// When it last held that board, when it first changed, and when it had finished.
    before: Moment,
    pub start: Moment,
    end: Moment,
}

impl Departure<'_, '_> {
    /// Then the moves were made out of the recorder's sight, and the first may well be right.
    pub fn is_many_moves(&self, before: &Frame) -> bool {
        self.holder.at(self.end).is_some_and(|it| self.holder.wrong_fish(it, before).len() > 4)
    }
}

impl<'a> Comparison<'a> {
    /// The first change of the board before move `missing` that leads to no board of the right game.
    pub fn departure(&self, id: RoundId, missing: usize) -> Option<Departure<'_, 'a>> {
        let round = &self.game.rounds[id];
        let before = &round.frames[missing - 1];
        let is_first_move = missing == 1;
        let mut found: Option<Departure> = None;
        for holder in self.places() {
            for pair in holder.history.windows(2) {
                let [(held_at, held), (start, changed)] = [pair[0], pair[1]];
                let is_in_time = held_at >= self.held[id][missing - 1]
                    && found.as_ref().is_none_or(|found| start < found.start);
                if !is_in_time || !holder.fits(&held, before) || holder.fits(&changed, before) {
                    continue;
                }
                // Until its prey is gone, the board may be that of any branch.
                let is_bitten = !holder.cells(&held, round.prey()).contains(&before.shark)
                    && holder.wrong_fish(&held, before).is_empty();
                let start = self.put_down(holder, start, before).unwrap_or(start);
                let end = self.record.end_of_pass(start);
                let after = holder.at(end)?;
                let mut frames = self.game.rounds.iter().flat_map(|round| &round.frames);
                let is_right = frames.any(|frame| {
                    living(frame).count() >= living(before).count() && holder.fits(after, frame)
                });
                // A list that loses an item seems to move all the fish after it.
                let is_shifted = is_first_move
                    && holder.layout.meaning != Meaning::FishByCell
                    && holder.wrong_fish(after, before).len() > 3;
                // A crash may have come between two stores.
                let goes_on = self.record.visits[end + 1..].iter().any(|visit| !visit.is_resumed);
                // After the search has gone deeper, a change belongs to another round.
                let mut deeper =
                    self.record.calls.iter().filter(|call| call.recursed_from.is_some());
                if !is_first_move
                    && deeper
                        .any(|call| (self.held[id][missing - 1]..=end).contains(&call.open.start))
                {
                    continue;
                }
                if (is_bitten || !is_first_move || round.parent.is_none())
                    && !is_right
                    && !is_shifted
                    && goes_on
                {
                    found = Some(Departure { holder, before: held_at, start, end });
                }
            }
        }
        found
    }

    /// A program may take a fish off the board at `lifted`, turn it in a loop, and only then put it
    /// down. This is when it does so, which is where its move shows.
    fn put_down(&self, holder: &Holder, lifted: Moment, before: &Frame) -> Option<Moment> {
        let has_all = |pass: Moment| {
            let reading = holder.at(self.record.end_of_pass(pass));
            reading.is_some_and(|it| {
                living(before).all(|(fish, ..)| !holder.cells(it, fish).is_empty())
            })
        };
        let (next, _) =
            *holder.history.get(holder.index_at(self.record.end_of_pass(lifted))? + 1)?;
        let is_same_call = self.record.visits[next].call == self.record.visits[lifted].call;
        (is_same_call && !has_all(lifted) && has_all(next)).then_some(next)
    }

    pub fn wrong_move(
        &self,
        id: RoundId,
        missing: usize,
        found: &Departure,
    ) -> (Difference, Scene) {
        let round = &self.game.rounds[id];
        let &Departure { holder, before, start, end } = found;
        let [old, right] = [&round.frames[missing - 1], &round.frames[missing]];
        let reading = holder.at(end).unwrap_or(&[None; 16]);
        let moved = holder.wrong_fish(reading, old);
        let mover = round.mover(missing).unwrap_or(round.prey());
        let is_in_place = !holder.wrong_fish(reading, right).contains(&mover);
        let is_begun = moved
            .iter()
            .any(|fish| living(old).any(|it| it.0 == *fish && right.fish_in(it.1) != Some(*fish)));
        let has_swum = |&eaten: &Fish| {
            let cells = holder.cells(reading, eaten);
            !cells.is_empty()
                && holder.at(before).is_some_and(|old| holder.cells(old, eaten) != cells)
        };
        let symptom = if is_in_place
            || is_begun && moved.iter().any(|&fish| holder.cells(reading, fish).len() != 1)
        {
            Symptom::Stores
        } else if moved.contains(&mover) {
            Symptom::Elsewhere
        } else if round.route.iter().any(has_swum) {
            Symptom::EatenMoves
        } else if round.mover(missing - 1).is_some_and(|fish| moved.contains(&fish)) {
            Symptom::MovesAgain
        } else {
            Symptom::Stays
        };
        let mut told = vec![mover];
        told.extend(
            holder
                .wrong_fish(reading, right)
                .into_iter()
                .filter(|fish| *fish != mover && (is_in_place || moved.contains(fish))),
        );
        let seen = self.seen(holder, start..end + 1, right, &told, before);
        let since = if missing == 1 { before } else { self.held[id][missing - 1] };
        let scene = self.move_scene(id, missing, symptom, since, start..end + 1, Some(holder));
        (round.difference(missing, Observation::WrongMove(seen)), scene)
    }

    pub fn no_move(&self, id: RoundId, missing: usize) -> Option<(Difference, Scene)> {
        let round = &self.game.rounds[id];
        let last = self.held[id][missing - 1];
        // A copy of the input that nothing looks at is not the program's board.
        let is_tested = |name: &str| {
            let mut lines =
                self.record.visits[last..].iter().map(|visit| self.outline.at(visit.line));
            lines.any(|statement| statement.is_test && statement.mentions(name))
        };
        let holder = self.places().find(|holder| {
            let mut later = holder.history.iter().filter(|(at, _)| *at >= last);
            later.any(|(_, reading)| holder.fits(reading, &round.frames[missing - 1]))
                && (missing > 1 || is_tested(holder.variable.name))
        })?;
        let end = self.record.visits.len().min(last + LOOK_AHEAD_VISITS);
        let scene = self.move_scene(id, missing, Symptom::Stays, last, end..end, None);
        let observation = Observation::NoMove { variable: holder.variable.name.into() };
        Some((round.difference(missing, observation), scene))
    }

    pub fn move_scene(
        &self,
        id: RoundId,
        frame: usize,
        symptom: Symptom,
        since: Moment,
        stores: Range<Moment>,
        holder: Option<&Holder<'a>>,
    ) -> Scene {
        let held = &self.held[id];
        let right = &self.game.rounds[id].frames[frame];
        let target = match right.step {
            Step::Swim { to, .. } => to,
            _ => right.shark,
        };
        let first_move = if frame > 1 { held[1] } else { stores.start };
        let changes = holder.iter().flat_map(|holder| &holder.history).map(|&(at, _)| at);
        Scene::Move(MoveScene {
            symptom,
            target,
            shark: right.shark,
            mover: self.game.rounds[id].mover(frame),
            variable: holder.map_or("", |holder| holder.variable.name).into(),
            right_moves: self.held[0]
                .get(1)
                .filter(|_| (id, frame) != (0, 1))
                .map_or(0..0, |&first| {
                    first..if id == 0 { since } else { self.ended[0].unwrap_or(since) }
                }),
            bite: held[0]..first_move,
            search: since..stores.start,
            changes: changes.filter(|at| stores.contains(at)).collect(),
            stores,
            is_first_round: id == 0,
            is_later_branch: self.is_later_branch(id),
        })
    }
}
