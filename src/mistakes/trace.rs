//! A search under some rules, recorded move by move, and one hunt of it as a sequence of pictures.

use super::Rules;
use super::hunt::{Patience, Shark, Watcher};
use super::program_state::ProgramState;
use crate::board::{Board, Cell, Direction, Fish};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Bite {
        prey: Fish,
    },
    Swim {
        fish: Fish,
        from: Cell,
        to: Cell,
        direction: Direction,
        turned: bool,
    },
    /// Each option is a cell, with the best score that it leads to.
    Choose {
        options: Vec<(Cell, u32)>,
        taken: Cell,
    },
    End {
        counted: bool,
    },
}

/// The position after a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    pub step: Step,
    pub fish: [Option<(Fish, Direction)>; 16],
    pub shark: Cell,
    pub heading: Direction,
    pub score: u32,
}

impl Frame {
    /// The fish that are eaten in these frames.
    pub fn eaten(frames: &[Self]) -> Vec<Fish> {
        let prey = |frame: &Self| match frame.step {
            Step::Bite { prey } => Some(prey),
            _ => None,
        };
        frames.iter().filter_map(prey).collect()
    }

    /// Whether the two look alike now. Where their options lead is a later matter.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let same_step = match (&self.step, &other.step) {
            (Step::Choose { options: ours, .. }, Step::Choose { options: theirs, .. }) => {
                ours.iter().map(|option| option.0).eq(theirs.iter().map(|option| option.0))
            }
            (ours, theirs) => ours == theirs,
        };
        same_step && Self { step: other.step.clone(), ..*self } == *other
    }
}

/// One hunt from its first bite to its end.
#[derive(Clone, Debug)]
pub(crate) struct Trace {
    pub frames: Vec<Frame>,
    /// What these rules give for the board, if they finish.
    pub answer: Option<u32>,
    /// The bites that give the answer, which need not be those of this hunt. None are, if no score
    /// is ever recorded.
    pub best_route: Vec<Fish>,
}

/// A bite, the moves after it, and the branches that follow, nearest first.
pub(crate) struct Branch {
    pub prey: Fish,
    pub score: u32,
    /// Whether that score is compared with the best so far.
    pub counted: bool,
    /// The best score that is recorded here or further on, or 0.
    pub best: u32,
    pub next: Vec<Self>,
    /// The bite, then each fish's move.
    pub frames: Vec<Frame>,
}

impl Branch {
    /// This branch, and the best choice after it and after each of those, to the end of the hunt.
    pub(super) fn best_hunt(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |branch| branch.best_choice())
    }

    /// Among equals, the nearest.
    fn best_choice(&self) -> Option<&Self> {
        self.next.iter().rev().max_by_key(|next| next.best)
    }

    fn cell(&self) -> Cell {
        self.frames[0].shark
    }
}

/// The whole search of a board under some rules.
pub(super) struct Search {
    pub root: Branch,
    answer: Option<u32>,
}

impl Search {
    pub fn record(board: &Board, rules: &Rules) -> Self {
        let mut recorder = Recorder { rules, open: Vec::new() };
        let answer = rules.watch(board, Patience::USUAL, &mut recorder);
        // A search that was cut off leaves branches open.
        while recorder.open.len() > 1 {
            recorder.returned(false);
        }
        Self { root: recorder.open.pop().expect("every search has a first bite"), answer }
    }

    /// The hunt that follows `route` for as long as it can, and then the best branches.
    pub fn trace(&self, route: &[Fish]) -> Trace {
        let (mut frames, mut branch) = (Vec::new(), &self.root);
        let mut route = route.get(1..).unwrap_or_default();
        loop {
            frames.extend(branch.frames.iter().cloned());
            let last = branch.frames.last().expect("a branch starts with its bite");
            let guided = branch.next.iter().find(|next| Some(&next.prey) == route.first());
            route = if guided.is_some() { &route[1..] } else { &[] };
            let Some(next) = guided.or(branch.best_choice()) else {
                frames.push(Frame { step: Step::End { counted: branch.counted }, ..*last });
                return Trace { frames, answer: self.answer, best_route: self.best_route() };
            };
            let options = branch.next.iter().map(|next| (next.cell(), next.best)).collect();
            frames.push(Frame { step: Step::Choose { options, taken: next.cell() }, ..*last });
            branch = next;
        }
    }

    fn best_route(&self) -> Vec<Fish> {
        let gives_answer = |branch: &Branch| branch.counted && Some(branch.score) == self.answer;
        let length = self.root.best_hunt().position(gives_answer).map_or(0, |at| at + 1);
        self.root.best_hunt().take(length).map(|branch| branch.prey).collect()
    }
}

struct Recorder<'a> {
    rules: &'a Rules,
    /// The branches from the first bite to the present one.
    open: Vec<Branch>,
}

impl Recorder<'_> {
    fn frame(&self, state: &ProgramState, shark: &Shark, step: Step) -> Frame {
        let fish = std::array::from_fn(|at| {
            let cell = Cell::from_index(at);
            let fish = state.fish_in(cell)?;
            Some((
                fish,
                state.direction(self.rules, fish, cell).turned(self.rules.fish_skew.into()),
            ))
        });
        Frame { step, fish, shark: shark.cell, heading: shark.heading, score: shark.score }
    }
}

impl Watcher for Recorder<'_> {
    fn bit(&mut self, state: &ProgramState, shark: &Shark) {
        let frames = vec![self.frame(state, shark, Step::Bite { prey: shark.prey })];
        let Shark { prey, score, .. } = *shark;
        self.open.push(Branch { prey, score, counted: false, best: 0, next: Vec::new(), frames });
    }

    fn swam(&mut self, state: &ProgramState, shark: &Shark, fish: Fish, from: Cell, to: Cell) {
        let mut directions = (0..8).map(Direction::from_index);
        let direction =
            directions.find(|&way| from.neighbour(way) == Some(to)).expect("a move is one step");
        let before = self.open.last().and_then(|branch| branch.frames.last()?.fish[from.index()]);
        let turned = before.is_some_and(|(was, facing)| was == fish && facing != direction);
        let frame = self.frame(state, shark, Step::Swim { fish, from, to, direction, turned });
        if let Some(branch) = self.open.last_mut() {
            branch.frames.push(frame);
        }
    }

    fn returned(&mut self, counted: bool) {
        if let Some(branch) = self.open.last_mut() {
            let own = counted.then_some(branch.score);
            branch.best = branch.next.iter().map(|next| next.best).chain(own).max().unwrap_or(0);
            branch.counted = counted;
        }
        if let Some(parent) = self.open.len().checked_sub(2) {
            let finished = self.open.pop();
            self.open[parent].next.extend(finished);
        }
    }
}
