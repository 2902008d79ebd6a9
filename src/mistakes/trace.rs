//! A search under some rules, recorded move by move as a tree of pictures.
//!
//! Each picture is taken together with the step that made it. Under a wrong rule that step may be
//! odd, such as the turn of an eaten fish, so it holds all that a caption needs to say so.

use super::Rules;
use super::hunt::{Budget, Onlooker, Shark};
use super::program_state::ProgramState;
use crate::board::{Board, Cell, Direction, Fish};

/// The fish in each cell, and the way that it faces.
pub(crate) type Grid = [Option<(Fish, Direction)>; 16];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Bite {
        prey: Fish,
    },
    /// The turn of `fish`.
    Swim {
        fish: Fish,
        from: Cell,
        to: Cell,
        direction: Direction,
        turned: bool,
        /// Who was in `from`. Under the right rules that is `fish`.
        found: Option<Fish>,
        /// Whether the shark ate `fish` earlier in this hunt.
        eaten: bool,
    },
    /// Pictured just before the bite that is taken, and so after the branches tried earlier.
    Choose {
        options: Vec<Choice>,
        taken: Choice,
        /// Whether those branches have left the board changed.
        left_changed: bool,
    },
    End {
        counted: bool,
    },
    /// A search that runs away was given up here.
    CutOff,
}

/// A bite that the shark tries, and the best score that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    pub cell: Cell,
    pub prey: Fish,
    pub best: u32,
    /// If so, `best` is only the best so far.
    pub is_cut_off: bool,
}

/// The position after a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    pub step: Step,
    pub fish: Grid,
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

    pub fn fish_in(&self, cell: Cell) -> Option<Fish> {
        self.fish[cell.index()].map(|(fish, _)| fish)
    }

    /// The cells of the shark's options, but for those whose prey a wrong rule has put elsewhere.
    pub fn drawn_options(&self) -> impl Iterator<Item = Cell> {
        let options =
            if let Step::Choose { options, .. } = &self.step { &options[..] } else { &[] };
        let drawn = options.iter().filter(|option| self.fish_in(option.cell) == Some(option.prey));
        drawn.map(|option| option.cell)
    }

    /// The fish whose turn this is, as it is drawn in its new cell. An eaten one is on no grid.
    pub fn drawn_mover(&self) -> Option<(Fish, Direction)> {
        let Step::Swim { fish, to, direction, eaten, .. } = self.step else {
            return None;
        };
        let on_grid = self.fish[to.index()].filter(|&(arrived, _)| arrived == fish);
        if eaten { on_grid.or(Some((fish, direction))) } else { on_grid }
    }
}

/// A bite, the moves after it, and the branches that follow, nearest first.
pub(crate) struct Branch {
    pub prey: Fish,
    pub score: u32,
    /// Whether that score is compared with the best so far.
    pub counted: bool,
    /// The search was given up inside this branch, so `counted` and `best` are not final.
    pub is_cut_off: bool,
    /// The best score that is recorded here or further on, or 0.
    pub best: u32,
    pub next: Vec<Self>,
    /// The bite, then each fish's move.
    pub frames: Vec<Frame>,
    before_bite: Grid,
}

impl Branch {
    /// Where the shark bites.
    pub fn cell(&self) -> Cell {
        self.frames[0].shark
    }

    /// This branch, and the best choice after it and after each of those, to the end of the hunt.
    /// Among equals, the nearest is best.
    pub fn best_hunt(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |branch| {
            branch.next.iter().rev().max_by_key(|next| next.best)
        })
    }

    /// The frame after this branch's last move: the choice of `next`, or else the end of the hunt.
    pub fn frame_towards(&self, next: Option<&Self>) -> Frame {
        let last = self.frames.last().expect("a branch starts with its bite");
        let Some(next) = next else {
            let step =
                if self.is_cut_off { Step::CutOff } else { Step::End { counted: self.counted } };
            return Frame { step, ..*last };
        };
        let choice = |next: &Self| Choice {
            cell: next.cell(),
            prey: next.prey,
            best: next.best,
            is_cut_off: next.is_cut_off,
        };
        let step = Step::Choose {
            options: self.next.iter().map(choice).collect(),
            taken: choice(next),
            left_changed: next.before_bite != last.fish,
        };
        Frame { step, fish: next.before_bite, ..*last }
    }
}

/// The whole search of a board under some rules.
pub(crate) struct Search {
    pub root: Branch,
    /// What these rules give for the board, if they finish.
    pub answer: Option<u32>,
}

impl Search {
    pub fn record(board: &Board, rules: &Rules) -> Self {
        let mut recorder = Recorder { rules, open: Vec::new() };
        let answer = rules.play(board, Budget::USUAL, &mut recorder);
        if answer.is_none() {
            for branch in &mut recorder.open {
                branch.is_cut_off = true;
            }
        }
        while recorder.open.len() > 1 {
            recorder.returned(false);
        }
        Self { root: recorder.open.pop().expect("every search has a first bite"), answer }
    }

    /// The bites that give the answer. There are none if no score is ever recorded.
    pub fn best_route(&self) -> Vec<Fish> {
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
    fn grid(&self, state: &ProgramState) -> Grid {
        std::array::from_fn(|at| {
            let cell = Cell::from_index(at);
            let fish = state.fish_in(cell)?;
            let stored = state.direction(self.rules, fish, cell);
            Some((fish, stored.turned(self.rules.fish_skew.into())))
        })
    }
}

impl Onlooker for Recorder<'_> {
    fn bit(&mut self, before: &ProgramState, after: &ProgramState, shark: Shark) {
        let Shark { cell, heading, prey, score } = shark;
        let fish = self.grid(after);
        self.open.push(Branch {
            prey,
            score,
            counted: false,
            is_cut_off: false,
            best: 0,
            next: Vec::new(),
            frames: vec![Frame { step: Step::Bite { prey }, fish, shark: cell, heading, score }],
            before_bite: self.grid(before),
        });
    }

    fn swam(&mut self, state: &ProgramState, fish: Fish, from: Cell, to: Cell) {
        let grid = self.grid(state);
        let eaten = self.open.iter().any(|branch| branch.prey == fish);
        let frames = &mut self.open.last_mut().expect("fish swim after a bite").frames;
        let before = frames.last().expect("a branch starts with its bite");
        let mut directions = (0..8).map(Direction::from_index);
        let direction =
            directions.find(|&way| from.neighbour(way) == Some(to)).expect("a move is one step");
        let found = before.fish_in(from);
        let turned = found == Some(fish) && before.fish[from.index()] != Some((fish, direction));
        let step = Step::Swim { fish, from, to, direction, turned, found, eaten };
        frames.push(Frame { step, fish: grid, ..*before });
    }

    fn returned(&mut self, counted: bool) {
        let branch = self.open.last_mut().expect("only an open branch returns");
        let own = if counted { branch.score } else { 0 };
        branch.best = branch.next.iter().map(|next| next.best).fold(own, u32::max);
        branch.counted = counted;
        if let Some(parent) = self.open.len().checked_sub(2) {
            let finished = self.open.pop();
            self.open[parent].next.extend(finished);
        }
    }
}
