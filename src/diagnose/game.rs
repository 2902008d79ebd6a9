//! The right rules, applied to any position: a program's own as well as the right game's.

use crate::board::{Board, Cell, Direction, Fish};

/// The shark and the living fish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// By fish.
    pub places: [Option<(Cell, Direction)>; 16],
    pub shark: Cell,
    pub heading: Direction,
}

impl Position {
    /// Just after the first bite.
    pub fn first(board: &Board) -> Self {
        let mut places = [None; 16];
        for cell in Cell::all().filter(|&cell| cell != Cell::START) {
            let (fish, facing) = board.at(cell);
            places[fish.index()] = Some((cell, facing));
        }
        Self { places, shark: Cell::START, heading: board.at(Cell::START).1 }
    }

    pub fn place(&self, fish: Fish) -> Option<(Cell, Direction)> {
        self.places[fish.index()]
    }

    pub fn living(&self) -> impl Iterator<Item = (Fish, Cell, Direction)> {
        let places = Fish::all().zip(self.places);
        places.filter_map(|(fish, place)| place.map(|(cell, facing)| (fish, cell, facing)))
    }

    pub fn fish_in(&self, cell: Cell) -> Option<Fish> {
        self.living().find(|living| living.1 == cell).map(|living| living.0)
    }

    pub fn after_eating(mut self, prey: Fish) -> Self {
        if let Some(place) = self.places[prey.index()].take() {
            (self.shark, self.heading) = place;
        }
        self
    }

    /// A fish goes to a cell and swaps with whatever is there, whether the rules allow it or not.
    pub fn after_swap(mut self, fish: Fish, to: Cell, facing: Direction) -> Self {
        let Some((from, _)) = self.place(fish) else { return self };
        for (cell, _) in self.places.iter_mut().flatten().filter(|(cell, _)| *cell == to) {
            *cell = from;
        }
        self.places[fish.index()] = Some((to, facing));
        self
    }

    pub fn after_turn_of(self, fish: Fish) -> Self {
        let Some((from, facing)) = self.place(fish) else { return self };
        let free = (0..8).map(|turns| facing.turned(turns)).find_map(|facing| {
            from.neighbour(facing).filter(|&to| to != self.shark).map(|to| (to, facing))
        });
        free.map_or(self, |(to, facing)| self.after_swap(fish, to, facing))
    }

    pub fn after_swim(self) -> Self {
        Fish::all().fold(self, Self::after_turn_of)
    }

    /// The nearest first.
    pub fn in_reach(&self) -> Vec<Fish> {
        self.shark.line(self.heading).filter_map(|cell| self.fish_in(cell)).collect()
    }

    /// From just after a bite.
    pub fn most_to_gain(self) -> i64 {
        let end = self.after_swim();
        let gain = |prey: Fish| i64::from(prey.number()) + end.after_eating(prey).most_to_gain();
        end.in_reach().into_iter().map(gain).max().unwrap_or(0)
    }

    /// Then the hunt is over wherever the fish swim, so a right program need not move them.
    pub fn is_hopeless(&self) -> bool {
        self.shark.neighbour(self.heading).is_none() || self.living().next().is_none()
    }
}

/// A bite, and the moves that follow it.
pub(crate) struct RightRound {
    /// The fish eaten so far, this round's last.
    pub route: Vec<Fish>,
    pub start: Position,
    pub end: Position,
}

/// Every round of the right game, the shallowest first.
pub(crate) fn right_rounds(board: &Board) -> Vec<RightRound> {
    let round = |route, start: Position| RightRound { route, start, end: start.after_swim() };
    let mut rounds = vec![round(vec![board.at(Cell::START).0], Position::first(board))];
    let mut done = 0;
    while let Some(parent) = rounds.get(done) {
        let child = |prey| round(extended(&parent.route, prey), parent.end.after_eating(prey));
        let children = Vec::from_iter(parent.end.in_reach().into_iter().map(child));
        rounds.extend(children);
        done += 1;
    }
    rounds
}

pub(super) fn extended(route: &[Fish], prey: Fish) -> Vec<Fish> {
    [route, &[prey]].concat()
}

pub(crate) fn total(route: &[Fish]) -> i64 {
    route.iter().map(|fish| i64::from(fish.number())).sum()
}

/// `12 → 13`.
pub(crate) fn route(fish: &[Fish]) -> String {
    fish.iter().map(Fish::to_string).collect::<Vec<String>>().join(" → ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_round_has_the_solvers_answer() {
        for board in (0..300).map(|index| crate::uniform_board(1, index)) {
            let best = right_rounds(&board).iter().map(|round| total(&round.route)).max();
            assert_eq!(best, Some(crate::solver::solve(&board).get().into()));
        }
    }
}
