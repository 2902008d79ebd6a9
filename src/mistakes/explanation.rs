//! A board's hunt under the right rules, perhaps beside a wrong rule's, and where the two part.

use super::trace::{Branch, Frame, Search, Trace};
use super::{Mistake, Rules};
use crate::board::{Board, Cell, Fish};

#[derive(Clone, Debug)]
pub(crate) struct Explanation {
    pub board: Board,
    pub right: Trace,
    pub wrong: Option<Trace>,
    pub mistakes: Vec<&'static Mistake>,
    /// The index of the first frame in which the two traces differ.
    pub parting: Option<usize>,
    /// The first bites, if somebody chose them. After those, the shark does its best.
    pub chosen: Vec<Fish>,
    wrong_rules: Option<Rules>,
}

/// Why a route cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NoSuchBite {
    /// The part of the route that can be followed.
    pub eaten: Vec<Fish>,
    pub wanted: Fish,
    pub in_reach: Vec<Fish>,
}

impl Explanation {
    pub fn of_best_hunt(board: Board) -> Self {
        Self::new(board, None, Vec::new(), &[])
    }

    /// Shows a mistake in the first of its forms that changes this board's answer.
    pub fn of_mistake(board: Board, mistake: &'static Mistake) -> Self {
        let right = Rules::RIGHT.answer(&board);
        let shows =
            |rules: &Rules| rules.answer(&board).is_some_and(|answer| Some(answer) != right);
        let rules = Rules::with(mistake).find(shows).or(Rules::with(mistake).next());
        Self::of_rules(board, &rules.unwrap_or(Rules::RIGHT), vec![mistake])
    }

    /// Both sides follow the route that the other cannot match: the best one of whichever scores
    /// more. A difference on any other route would not explain the answer.
    pub fn of_rules(board: Board, rules: &Rules, mistakes: Vec<&'static Mistake>) -> Self {
        Self::new(board, Some(*rules), mistakes, &[])
    }

    /// The same, along a hunt that starts with these bites. Either rule may be what allows them.
    pub fn along(self, route: &[Fish]) -> Result<Self, NoSuchBite> {
        let (right, wrong) = self.trees();
        if wrong.is_none_or(|wrong| wrong.check(route).is_err()) {
            right.check(route)?;
        }
        Ok(Self::new(self.board, self.wrong_rules, self.mistakes, route))
    }

    /// Every branch under the right rules, and under the wrong ones.
    pub fn trees(&self) -> (Branch, Option<Branch>) {
        let tree = |rules: Rules| Search::record(&self.board, &rules).root;
        (tree(Rules::RIGHT), self.wrong_rules.map(tree))
    }

    /// The cells whose contents differ in the frame where the two part.
    pub fn differing_cells(&self) -> Vec<Cell> {
        let Some((wrong, at)) = self.wrong.as_ref().zip(self.parting) else {
            return Vec::new();
        };
        let (right, wrong) = (&self.right.frames[at].fish, &wrong.frames[at].fish);
        Cell::all().filter(|cell| right[cell.index()] != wrong[cell.index()]).collect()
    }

    fn new(
        board: Board,
        wrong_rules: Option<Rules>,
        mistakes: Vec<&'static Mistake>,
        chosen: &[Fish],
    ) -> Self {
        let right = Search::record(&board, &Rules::RIGHT);
        let wrong = wrong_rules.map(|rules| Search::record(&board, &rules));
        let promise = |search: &Search| search.root.check(chosen).ok().map(|branch| branch.best);
        let leader = wrong.as_ref().filter(|wrong| promise(wrong) > promise(&right));
        let route = leader.unwrap_or(&right).root.best_route_after(chosen);
        let frames = right.trace(&route).frames;
        let parting = wrong.as_ref().and_then(|wrong| {
            frames.iter().zip(&wrong.trace(&route).frames).position(|(a, b)| !a.agrees_with(b))
        });
        // Once they have parted, each side does its own best.
        let shared = parting.map_or(route.len(), |at| Frame::eaten(&frames[..=at]).len());
        let route = &route[..shared.max(chosen.len()).min(route.len())];
        let (right, wrong) = (right.trace(route), wrong.map(|wrong| wrong.trace(route)));
        Self { board, right, wrong, mistakes, parting, chosen: chosen.to_vec(), wrong_rules }
    }
}

impl Branch {
    /// The branch at the end of a route that starts with this one's bite.
    fn check(&self, route: &[Fish]) -> Result<&Self, NoSuchBite> {
        let (mut reached, mut choices) = (self, std::slice::from_ref(self));
        for (at, &wanted) in route.iter().enumerate() {
            reached = choices.iter().find(|choice| choice.prey == wanted).ok_or_else(|| {
                let in_reach = choices.iter().map(|choice| choice.prey).collect();
                NoSuchBite { eaten: route[..at].to_vec(), wanted, in_reach }
            })?;
            choices = &reached.next;
        }
        Ok(reached)
    }

    /// The fish of `start`, and then those of the best hunt from there.
    fn best_route_after(&self, start: &[Fish]) -> Vec<Fish> {
        let reached = self.check(start).unwrap_or(self);
        let before = &start[..start.len().saturating_sub(1)];
        before.iter().copied().chain(reached.best_hunt().map(|branch| branch.prey)).collect()
    }
}
