//! Traces a wrong move back to a variable that was already wrong.

use super::compare::Comparison;
use super::finding::{Difference, Observation};
use super::holder::Holder;
use super::layout::{Meaning, living};
use super::record::Moment;
use super::rounds::RoundId;
use super::scene::{Scene, Sign};
use crate::board::Fish;

impl<'a> Comparison<'a> {
    /// A fish that swims wrongly has often had a wrong direction, or a wrong place in a table, for
    /// some time. This goes back to the right move since which it has.
    pub fn disagreement(
        &self,
        id: RoundId,
        suspect: Fish,
        until: Moment,
    ) -> Option<(Difference, Scene)> {
        let since = Meaning::ALL.map(|meaning| self.wrong_since(id, suspect, until, meaning));
        let (id, frame, holder, fish) =
            since.into_iter().flatten().min_by_key(|&(id, frame, ..)| (id, frame))?;
        let round = &self.game.rounds[id];
        let [previous, start] = [self.held[id][frame - 1], self.held[id][frame]];
        let end = self.record.end_of_pass(start);
        let right = &round.frames[frame];
        let wrong = holder.wrong_fish(holder.at(end)?, right);
        // A variable that is wrong all over from the start was not read rightly.
        if (id, frame) == (0, 1) && wrong.len() > 2 {
            return None;
        }
        round.mover(frame)?;
        let has_moved = round.is_moved_by(frame, fish);
        let was_wrong = holder
            .at(start - 1)
            .is_some_and(|old| holder.wrong_fish(old, round.start()).contains(&fish));
        let is_inherited = frame == 1 && id > 0 && !has_moved && was_wrong;

        // A board that differs before the first move may be that of another branch.
        if is_inherited && holder.layout.meaning != Meaning::DirectionByFish {
            return None;
        }
        let made_in =
            self.places().find(|it| it.change_at(start).is_some_and(|new| it.fits(new, right)));
        let made_in = made_in?.variable.name.into();
        let symptom = if is_inherited { Sign::Inherited } else { Sign::HalfMade };
        let first_store =
            self.record.start_of_pass(start, self.outline).max(previous + 1).min(start);
        let seen = self.seen(holder, first_store..end + 1, right, &[fish], previous)?;
        let scene = self.move_scene(id, frame, symptom, previous, first_store..end + 1);
        Some((
            round.difference(frame, Observation::Disagreement { made_in, seen, is_inherited }),
            scene,
        ))
    }

    /// A fish that stays in the cell which it left spoils no board, but the shark can eat it there.
    pub fn left_behind(&self, id: RoundId) -> Option<(Difference, Scene)> {
        let round = &self.game.rounds[id];
        let last_move = *self.held[id].get(round.frames.len() - 1)?;
        let end = self.record.end_of_pass(last_move);
        let has_copy = |holder: &&Holder| {
            holder.at(end).is_some_and(|reading| {
                holder.fits(reading, round.end())
                    && !holder.wrong_fish(reading, round.end()).is_empty()
            })
        };
        self.in_use(last_move..end + 1, end).into_iter().find(has_copy)?;
        self.disagreement(id, round.prey(), end)
    }

    fn wrong_since(
        &self,
        failing: RoundId,
        suspect: Fish,
        mut until: Moment,
        meaning: Meaning,
    ) -> Option<(RoundId, usize, &Holder<'a>, Fish)> {
        let mut found = None;
        for id in self.game.lineage(failing) {
            let held = &self.held[id];
            for frame in (1..held.len()).rev() {
                let right = &self.game.rounds[id].frames[frame];
                let end = self.record.end_of_pass(held[frame]);
                // The next move's own stores could make it look right by chance.
                let next = until.saturating_sub(1).max(end);
                until = self.record.start_of_pass(held[frame], self.outline);
                // Any fish in the wrong cell of a grid can mislead another, even for a while.
                let is_grid = meaning == Meaning::FishByCell;
                let mut fish: Vec<Fish> = living(right).map(|(fish, ..)| fish).collect();
                fish.retain(|&fish| is_grid || fish == suspect);
                if fish.is_empty() {
                    continue;
                }
                let moments = match frame {
                    1 => {
                        self.record.start_of_pass(held[1], self.outline)
                            ..held.get(2).unwrap_or(&end) + 1
                    }
                    _ => held[frame - 1]..end + 1,
                };
                let mut holders = self.in_use(moments, end);
                holders.retain(|holder| {
                    holder.layout.meaning == meaning
                        && holder.at(end).is_some_and(|it| holder.is_evidence(it, right))
                });
                for holder in &holders {
                    for (_, reading) in
                        &holder.history[holder.index_at(end)?..=holder.index_at(next)?]
                    {
                        let wrong = holder.wrong_fish(reading, right);
                        fish.retain(|fish| wrong.contains(fish));
                    }
                }
                match (self.nearest(&holders, end, right), fish.first()) {
                    (Some(holder), Some(&fish)) => found = Some((id, frame, holder, fish)),
                    _ if is_grid => {}
                    _ => return found,
                }
            }
        }
        found
    }
}
