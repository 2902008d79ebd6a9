//! What became of the last right board, where a move of the right game is never seen.

use super::compare::{Comparison, LOOK_AHEAD_VISITS};
use super::finding::{Difference, Observation};
use super::holder::Holder;
use super::layout::living;
use super::record::Moment;
use super::rounds::RoundId;
use super::scene::{Scene, Sign};
use crate::board::Fish;
use crate::mistakes::Frame;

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
        let last_right = self.held[id][missing - 1];
        let mut found = Vec::new();
        for holder in self.places() {
            for pair in holder.since(last_right).windows(2) {
                let [(held_at, held), (start, changed)] = [pair[0], pair[1]];
                // Half a swap can also hide the prey, by holding another fish twice.
                let was_right = holder.shows(&held, round, missing - 1)
                    && (missing > 1 || !living(before).any(|it| holder.is_doubled(&held, it.0)));
                if !was_right || holder.fits(&changed, before) || self.is_no_move(holder, start) {
                    continue;
                }
                let start = self.put_down(holder, start, before).unwrap_or(start);
                let end = self.record.end_of_pass(start);
                let after = holder.at(end)?;
                let mut frames = self.game.rounds.iter().flat_map(|round| &round.frames);
                let is_right = frames.any(|frame| {
                    living(frame).count() >= living(before).count() && holder.fits(after, frame)
                });
                // A crash may have come between two stores.
                let goes_on = self.record.visits[end + 1..].iter().any(|visit| !visit.is_resumed);
                // After the search has gone deeper, a change belongs to another round.
                let has_gone_deeper = missing > 1 && self.record.recurses_in(last_right..end + 1);
                // Fish that only vanish, and have no part in this move, may have been eaten.
                let is_bite = holder.wrong_fish(after, before).into_iter().all(|fish| {
                    holder.cells(after, fish).is_empty() && !round.is_moved_by(missing, fish)
                });
                let is_move = holder.is_evidence(after, before) && !is_bite && !has_gone_deeper;
                if is_move && goes_on && !is_right {
                    found.push(Departure { holder, before: held_at, start, end });
                }
            }
        }
        found.into_iter().min_by_key(|departure| departure.start)
    }

    /// Whether a change is part of a copy from another board, or is a library's unfinished work,
    /// such as a sort that has called back.
    fn is_no_move(&self, holder: &Holder, at: Moment) -> bool {
        let visit = self.record.visits[at];
        if self.record.calls[visit.call].open.start == at {
            return true;
        }
        let statement = self.outline.at(visit.line);
        let is_source = |other: &Holder| {
            other.layout.meaning == holder.layout.meaning
                && other.variable.name != holder.variable.name
                && statement.mentions(other.variable.name)
        };
        statement.writes.contains(&holder.variable.name) && self.places().any(is_source)
    }

    /// A program may take a fish off the board at `lifted`, turn it in a loop, and only then put it
    /// down. This is when it does so, which is where its move shows.
    fn put_down(&self, holder: &Holder, lifted: Moment, before: &Frame) -> Option<Moment> {
        let has_all = |pass: Moment| {
            holder.at(self.record.end_of_pass(pass)).is_some_and(|it| holder.has_all(it, before))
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
    ) -> Option<(Difference, Scene)> {
        let round = &self.game.rounds[id];
        let &Departure { holder, before, start, end } = found;
        let [old, right] = [&round.frames[missing - 1], &round.frames[missing]];
        let reading = holder.at(end)?;
        let moved = holder.wrong_fish(reading, old);
        let mover = round.mover(missing)?;
        let is_in_place = !holder.wrong_fish(reading, right).contains(&mover);
        let is_begun = moved
            .iter()
            .any(|fish| living(old).any(|it| it.0 == *fish && right.fish_in(it.1) != Some(*fish)));
        let has_swum = |&eaten: &Fish| {
            let cells = holder.cells(reading, eaten);
            !cells.is_empty()
                && holder.at(before).is_some_and(|old| holder.cells(old, eaten) != cells)
        };
        let eaten = round.route.iter().copied().find(has_swum);
        let last_mover = round.mover(missing - 1).filter(|fish| moved.contains(fish));
        let symptom = if is_in_place
            || is_begun && moved.iter().any(|&fish| holder.cells(reading, fish).len() != 1)
        {
            Sign::HalfMade
        } else if moved.contains(&mover) {
            Sign::Elsewhere
        } else if eaten.is_some() {
            Sign::EatenMoves
        } else if last_mover.is_some() {
            Sign::MovesAgain
        } else {
            Sign::Stays
        };
        let mut told = vec![mover];
        told.extend(
            holder
                .wrong_fish(reading, right)
                .into_iter()
                .filter(|fish| *fish != mover && (is_in_place || moved.contains(fish))),
        );
        let since = if missing == 1 { before } else { self.held[id][missing - 1] };
        let seen = self.seen(holder, start..end + 1, right, &told, since)?;
        let scene = self.move_scene(id, missing, symptom, since, start..end + 1);
        let out_of_turn =
            eaten.or(last_mover).filter(|_| matches!(symptom, Sign::EatenMoves | Sign::MovesAgain));
        Some((round.difference(missing, Observation::WrongMove { seen, out_of_turn }), scene))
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
        let before = &round.frames[missing - 1];
        let has_board = |holder: &&Holder| {
            let later = holder.since(last);
            let held = later.iter().position(|(_, it)| holder.shows(it, round, missing - 1));
            held.is_some_and(|held| {
                later.get(held + 1).is_none_or(|(_, next)| holder.is_evidence(next, before))
            })
        };
        let mut holders = self.places().filter(has_board);
        let holder = holders.find(|holder| missing > 1 || is_tested(holder.variable.name))?;
        // A variable that keeps the prey may have the move, in this branch or in another.
        if self.first_fit(&round.frames[missing], last).is_some() {
            return None;
        }
        let end = self.record.visits.len().min(last + LOOK_AHEAD_VISITS);
        let scene = self.move_scene(id, missing, Sign::Stays, last, end..end);
        let observation = Observation::NoMove { variable: holder.variable.name.into() };
        Some((round.difference(missing, observation), scene))
    }
}
