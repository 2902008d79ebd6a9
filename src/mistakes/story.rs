//! A hunt as a sequence of pictures, and the place where a wrong rule parts from the right one.

use super::hunt::{Patience, Shark, Watcher};
use super::program_state::Pond;
use super::{Mistake, Rules};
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
    /// Whether the two look alike now. Where their options lead is a later matter.
    fn agrees_with(&self, other: &Self) -> bool {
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
pub(crate) struct Story {
    pub frames: Vec<Frame>,
    /// What these rules give for the board, if they finish.
    pub answer: Option<u32>,
}

/// A board's best hunt, perhaps with a wrong one beside it.
#[derive(Clone, Debug)]
pub(crate) struct Explanation {
    pub board: Board,
    pub right: Story,
    pub wrong: Option<Story>,
    pub mistakes: Vec<&'static Mistake>,
    /// The index of the first frame in which the two stories differ.
    pub parting: Option<usize>,
}

impl Explanation {
    pub fn of_best_hunt(board: Board) -> Self {
        let tree = Tree::grow(&board, &Rules::RIGHT);
        let right = Story { frames: tree.root.tell(&[]), answer: tree.answer };
        Self { board, right, wrong: None, mistakes: Vec::new(), parting: None }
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
        let (right, wrong) = (Tree::grow(&board, &Rules::RIGHT), Tree::grow(&board, rules));
        let leader = if wrong.answer > right.answer { &wrong } else { &right };
        let guide = leader.root.tell(&[]);
        let tell = |tree: &Tree| Story { frames: tree.root.tell(&guide), answer: tree.answer };
        let (right, wrong) = (tell(&right), tell(&wrong));
        let parting = right.frames.iter().zip(&wrong.frames).position(|(a, b)| !a.agrees_with(b));
        Self { board, right, wrong: Some(wrong), mistakes, parting }
    }
}

/// A bite, the moves after it, and the branches that follow.
#[derive(Default)]
struct Branch {
    frames: Vec<Frame>,
    next: Vec<Self>,
    counted: bool,
    best: u32,
}

impl Branch {
    /// Follows `guide` for as long as it agrees, and then the best branches, nearest first.
    fn tell(&self, guide: &[Frame]) -> Vec<Frame> {
        let (mut frames, mut branch) = (Vec::new(), self);
        loop {
            frames.extend(branch.frames.iter().cloned());
            let last = branch.frames.last().expect("a branch starts with its bite");
            let agreed = frames.iter().zip(guide).all(|(ours, theirs)| ours.agrees_with(theirs));
            let cell = |next: &Self| next.frames[0].shark;
            let guided = match guide.get(frames.len()).map(|frame| &frame.step) {
                Some(Step::Choose { taken, .. }) if agreed => {
                    branch.next.iter().find(|next| cell(next) == *taken)
                }
                _ => None,
            };
            let Some(next) = guided.or(branch.next.iter().rev().max_by_key(|next| next.best))
            else {
                frames.push(Frame { step: Step::End { counted: branch.counted }, ..*last });
                return frames;
            };
            let options = branch.next.iter().map(|next| (cell(next), next.best)).collect();
            frames.push(Frame { step: Step::Choose { options, taken: cell(next) }, ..*last });
            branch = next;
        }
    }
}

struct Tree {
    root: Branch,
    answer: Option<u32>,
}

impl Tree {
    fn grow(board: &Board, rules: &Rules) -> Self {
        let mut recorder = Recorder { rules, open: Vec::new() };
        let answer = rules.watch(board, Patience::USUAL, &mut recorder);
        // A search that was cut off leaves branches open.
        while recorder.open.len() > 1 {
            recorder.returned(false);
        }
        Self { root: recorder.open.pop().unwrap_or_default(), answer }
    }
}

struct Recorder<'a> {
    rules: &'a Rules,
    /// The branches from the first bite to the present one.
    open: Vec<Branch>,
}

impl Recorder<'_> {
    fn frame(&self, pond: &Pond, shark: &Shark, step: Step) -> Frame {
        let fish = std::array::from_fn(|at| {
            let cell = Cell::from_index(at);
            let fish = pond.fish_in(cell)?;
            Some((fish, pond.direction(self.rules, fish, cell).turned(self.rules.fish_skew.into())))
        });
        Frame { step, fish, shark: shark.cell, heading: shark.heading, score: shark.score }
    }
}

impl Watcher for Recorder<'_> {
    fn bit(&mut self, pond: &Pond, shark: &Shark) {
        let frames = vec![self.frame(pond, shark, Step::Bite { prey: shark.prey })];
        self.open.push(Branch { frames, ..Branch::default() });
    }

    fn swam(&mut self, pond: &Pond, shark: &Shark, fish: Fish, from: Cell, to: Cell) {
        let mut directions = (0..8).map(Direction::from_index);
        let direction =
            directions.find(|&it| from.neighbour(it) == Some(to)).expect("a move is one step");
        let before = self.open.last().and_then(|branch| branch.frames.last()?.fish[from.index()]);
        let turned = before.is_some_and(|(was, facing)| was == fish && facing != direction);
        let frame = self.frame(pond, shark, Step::Swim { fish, from, to, direction, turned });
        if let Some(branch) = self.open.last_mut() {
            branch.frames.push(frame);
        }
    }

    fn returned(&mut self, counted: bool) {
        if let Some(branch) = self.open.last_mut() {
            let own = counted.then_some(branch.frames[0].score);
            branch.best = branch.next.iter().map(|next| next.best).chain(own).max().unwrap_or(0);
            branch.counted = counted;
        }
        if let [.., parent, branch] = &mut self.open[..] {
            parent.next.push(std::mem::take(branch));
            self.open.pop();
        }
    }
}
