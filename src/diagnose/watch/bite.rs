//! What a program did where a round of the right game never starts.

use super::compare::{Comparison, LOOK_AHEAD_VISITS};
use super::finding::{Call, Difference, Observation, Seen};
use super::record::CallId;
use super::rounds::{Round, RoundId};
use super::scene::{Scene, Sign};

impl Comparison<'_> {
    pub fn bite(&self, id: RoundId) -> Option<(Difference, Scene)> {
        let round = &self.game.rounds[id];
        let parent = round.parent?;
        let chosen_at = self.ended[parent]?;
        let calls = &self.record.calls;
        let recurses = |call: &CallId| {
            calls.iter().any(|other| {
                other.function == calls[*call].function && other.recursed_from.is_some()
            })
        };
        let search = self.record.stack(self.record.visits[chosen_at].call).find(recurses);
        let is_next = |call: &CallId| {
            search.is_some()
                && calls[*call].recursed_from == search
                && calls[*call].open.start > chosen_at
        };
        let next: Vec<CallId> = (0..calls.len()).filter(is_next).take(4).collect();
        let changed = self.changed_board(round, &next);
        let end = search.map_or(chosen_at + LOOK_AHEAD_VISITS, |call| calls[call].open.end);
        let mut scene = self.bite_scene(id, parent, chosen_at..end.min(self.record.visits.len()));
        scene.signs.extend(changed.as_ref().map(|_| Sign::Inherited));
        // Further on, the same board can appear in a call that belongs to another round.
        let calls = next.iter().filter(|_| parent == 0).map(|&call| self.call(call)).collect();
        let observation =
            Observation::Bite { prey: round.prey(), cell: round.start().shark, calls, changed };
        let parent = &self.game.rounds[parent];
        Some((parent.difference(parent.frames.len(), observation), scene))
    }

    /// The board that a later call starts with, if the first started with the right one.
    fn changed_board(&self, missing: &Round, calls: &[CallId]) -> Option<Seen> {
        let mut branches = self.game.children(missing.parent?);
        let nearest = branches.next().filter(|_| missing.nearer > 0)?;
        let others: Vec<&Round> = branches.collect();
        let given = |call: CallId| {
            let entered = self.record.calls[call].open.start;
            let visible = self
                .places()
                .filter(move |holder| holder.variable.owner.is_none_or(|owner| owner == call));
            visible.filter_map(move |holder| Some((holder, holder.at(entered)?, entered)))
        };
        let (first, ..) = given(*calls.first()?)
            .find(|(holder, reading, _)| holder.fits(reading, nearest.start()))?;
        for &call in &calls[1..] {
            let mut same = given(call)
                .filter(|(holder, ..)| {
                    holder.variable.name == first.variable.name && holder.layout == first.layout
                })
                .peekable();
            let &(holder, reading, entered) = same.peek()?;
            if !same.any(|(holder, reading, _)| {
                others.iter().any(|other| holder.fits(reading, other.start()))
            }) {
                let told = holder.wrong_fish(reading, missing.start());
                let chosen_on = self.game.rounds[missing.parent?].end();
                let seen = self.seen(holder, entered..entered + 1, chosen_on, &told, entered)?;
                return Some(Seen { line: self.record.visits[entered - 1].line, ..seen });
            }
        }
        None
    }

    fn call(&self, call: CallId) -> Call {
        let call = &self.record.calls[call];
        let (function, parameters) =
            self.outline.functions.get(&call.function).cloned().unwrap_or_default();
        let argument =
            |name| Some((String::from(name), self.record.number(name, call.open.start)?));
        Call {
            function: function.into(),
            arguments: parameters.into_iter().filter_map(argument).collect(),
        }
    }
}
