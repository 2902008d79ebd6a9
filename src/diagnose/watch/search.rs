//! The tree of a run's rounds, and what ran between them.

use std::ops::Range;

use super::rounds::{Round, Site, TracedRun};
use super::trace::Moment;
use crate::board::Fish;
use crate::diagnose::game::Position;

/// An index into a run's rounds, which are in the order in which they began.
pub(super) type RoundId = usize;

pub(super) struct RoundTree<'r> {
    run: &'r TracedRun<'r>,
    rounds: &'r [Round<'r>],
    /// A first round has none.
    pub parents: Vec<Option<RoundId>>,
    /// Each round, with all that follows from it.
    branches: Vec<Range<Moment>>,
}

impl<'r> RoundTree<'r> {
    pub fn of(run: &'r TracedRun<'r>, rounds: &'r [Round<'r>]) -> Self {
        let mut search = Self { run, rounds, parents: Vec::new(), branches: Vec::new() };
        search.parents = (0..rounds.len()).map(|id| search.parent(id)).collect();
        search.branches = (0..rounds.len()).map(|id| search.branch(id)).collect();
        search
    }

    /// The latest round whose recursive calls lead to this one's. In a search by queue or stack
    /// there is none, and it is the round whose last board is nearest to this one's first.
    fn parent(&self, id: RoundId) -> Option<RoundId> {
        let round = &self.rounds[id];
        let leads_here = |it: &Round| it.path != round.path && round.path.starts_with(&it.path);
        self.rounds[..id].iter().rposition(leads_here).or_else(|| {
            let start = round.view?.at(round.start());
            let distance = |&other: &RoundId| {
                let end = self.rounds[other].view.map(|view| view.at(self.rounds[other].last()));
                Fish::all()
                    .filter(|&it| end.map(|end| end.place(it)) != Some(start.place(it)))
                    .count()
            };
            let is_first = start.shows(&Position::first(&self.run.board));
            (0..id).rev().min_by_key(distance).filter(|_| !is_first)
        })
    }

    fn branch(&self, id: RoundId) -> Range<Moment> {
        let TracedRun { trace, recursive, .. } = self.run;
        let round = &self.rounds[id];
        let lineage = |other| std::iter::successors(Some(other), |&it| self.parents[it]);
        let next = (id..self.rounds.len()).find(|&other| lineage(other).all(|it| it != id));
        let mut end =
            self.end_of_call(id).min(next.map_or(Moment::MAX, |it| self.rounds[it].start()));
        // A round inside the loop over the bites has its branch in the recursive call after it.
        let own =
            (0..=round.start()).rfind(|&at| Some(&trace.visits[at].call) == round.path.last());
        let mut loops = own.iter().flat_map(|&at| &self.run.statement(at).loops);
        if loops.any(|&line| round.stretch.site != Site::Loop(line)) {
            let mut calls = trace.calls.iter().filter(|call| recursive.contains(&call.function));
            let below = calls.find(|call| (round.last()..end).contains(&call.open.start));
            end = below.map_or(end, |call| call.open.end);
        }
        round.start()..end
    }

    /// By then, all the bites that follow a round have been made.
    pub fn end_of_call(&self, id: RoundId) -> Moment {
        let trace = &self.run.trace;
        self.rounds[id].path.last().map_or(trace.visits.len(), |&call| trace.calls[call].open.end)
    }

    /// Whether some branch has ended by this moment, so that a board had to be put back.
    pub fn is_later(&self, moment: Moment) -> bool {
        self.branches.iter().skip(1).any(|branch| branch.end <= moment)
    }

    pub fn outside_rounds(&self, moments: Range<Moment>) -> impl Iterator<Item = Moment> {
        moments.filter(|&at| {
            let begun = self.rounds.partition_point(|round| round.start() <= at);
            self.rounds[..begun].last().is_none_or(|round| round.last() < at)
        })
    }

    /// What ran from the end of a round's parent to its own start, less the earlier branches.
    pub fn way_to(&self, id: RoundId) -> Vec<Moment> {
        match self.parents[id] {
            Some(parent) => self.after(parent, self.rounds[id].start()),
            None => self.outside_rounds(0..self.rounds[id].start()).collect(),
        }
    }

    /// What ran after a round to choose its bites.
    pub fn choosing_after(&self, id: RoundId) -> Vec<Moment> {
        self.after(id, self.branches[id].end)
    }

    fn after(&self, id: RoundId, until: Moment) -> Vec<Moment> {
        let children = self.parents.iter().zip(&self.branches).filter(|it| *it.0 == Some(id));
        let branches = Vec::from_iter(children.map(|(_, branch)| branch));
        let moments = self.outside_rounds(self.rounds[id].last()..until);
        moments.filter(|at| !branches.iter().any(|branch| branch.contains(at))).collect()
    }
}
