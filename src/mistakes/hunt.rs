//! The shark's search under some rules, on one shared state, as a wrong program runs it.

use super::program_state::{Occupant, ProgramState, RoundSetup};
use super::rules::{Cleared, Ghosts, Reach, Recorded, Rules, Saved};
use crate::board::{Board, Cell, Direction, Fish};
use crate::solver::solve;

/// Where a search is given up. A program whose eaten fish come back may take long, or for ever.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    bites: u32,
    depth: u32,
}

impl Budget {
    /// Several times the largest right tree.
    pub const USUAL: Self = Self { bites: 1000, depth: 48 };
    /// About what a program gets through within the judge's second.
    pub const GREAT: Self = Self { bites: 2_000_000, depth: 500 };
}

/// The shark just after a bite.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shark {
    pub cell: Cell,
    pub heading: Direction,
    pub prey: Fish,
    pub score: u32,
}

/// Sees the search as it goes. The unit type sees nothing, at no cost.
pub(super) trait Onlooker {
    fn bit(&mut self, _before: &ProgramState, _after: &ProgramState, _shark: Shark) {}
    fn swam(&mut self, _state: &ProgramState, _fish: Fish, _from: Cell, _to: Cell) {}
    /// The branch of the latest unfinished bite is over.
    fn returned(&mut self, _counted: bool) {}
}

impl Onlooker for () {}

struct Hunt<'a, W> {
    rules: &'a Rules,
    onlooker: &'a mut W,
    state: ProgramState,
    /// The one snapshot of a program that shares it between depths.
    snapshot: ProgramState,
    board: &'a Board,
    best: u32,
    budget: Budget,
}

impl Rules {
    /// What a program with these rules prints, or `None` if its search runs away.
    pub fn answer(&self, board: &Board) -> Option<u32> {
        self.play(board, Budget::USUAL, &mut ())
    }

    /// Whether they finish on this board, and with a wrong answer.
    pub fn are_wrong_on(&self, board: &Board) -> bool {
        self.answer(board).is_some_and(|answer| !solve(board).is(answer))
    }

    pub(super) fn play(
        &self,
        board: &Board,
        budget: Budget,
        onlooker: &mut impl Onlooker,
    ) -> Option<u32> {
        let state = ProgramState::new(board);
        let (first_prey, _) = board.at(Cell::START);
        let mut hunt =
            Hunt { rules: self, onlooker, state, snapshot: state, board, best: 0, budget };
        hunt.bite(None, Cell::START, first_prey, 0)?;
        Some(hunt.best)
    }

    pub(super) fn first_score(&self, board: &Board) -> u32 {
        (board.at(Cell::START).0.number() * self.first_fish_counts).into()
    }
}

impl<W: Onlooker> Hunt<'_, W> {
    /// Searches the branch of one bite, after `previous`. `None` if the budget runs out.
    fn bite(&mut self, previous: Option<Shark>, cell: Cell, prey: Fish, depth: u32) -> Option<()> {
        if self.budget.bites == 0 || depth > self.budget.depth {
            return None;
        }
        self.budget.bites -= 1;
        let rules = self.rules;
        self.save(Saved::BeforeBite);
        let before = self.state;
        let heading = self.state.direction(rules, prey, cell).turned(rules.shark_skew.into());
        let score = match previous {
            Some(previous) => previous.score + u32::from(prey.number()),
            None => rules.first_score(self.board),
        };
        let shark = Shark { cell, heading, prey, score };
        let marked = previous.filter(|_| rules.style.marks_shark).map(|previous| previous.cell);
        if let Some(from) = marked {
            self.state.set(from, Occupant::Empty);
        }
        if rules.ghosts != Ghosts::OnGrid {
            let left = if rules.style.marks_shark { Occupant::Shark } else { Occupant::Empty };
            self.state.set(cell, left);
        }
        let was_eaten = std::mem::replace(&mut self.state.eaten[prey.index()], true);
        if rules.style.scans {
            self.state.cell_of[prey.index()] = cell;
        }
        self.onlooker.bit(&before, &self.state, shark);

        let backup = self.state;
        self.save(Saved::BeforeSwim);
        if rules.swims_again || depth == 0 {
            let round = RoundSetup { rules, shark: cell, board: self.board };
            self.state
                .swim(&round, |state, fish, from, to| self.onlooker.swam(state, fish, from, to));
        }
        let counted = self.choose(shark, depth)?;
        if counted {
            self.best = self.best.max(score);
        }
        self.onlooker.returned(counted);

        match rules.undo.one_snapshot {
            None => self.state.restore(&backup, rules.undo.swim),
            Some((Saved::BeforeSwim, parts)) => self.state.restore(&self.snapshot, parts),
            // A snapshot from before the bite is trusted to undo the bite too.
            Some((Saved::BeforeBite, parts)) => {
                self.state.eaten[prey.index()] = was_eaten && !rules.style.clears_flag;
                self.state.restore(&self.snapshot, parts);
                return Some(());
            }
        }
        if rules.undo.revives {
            self.state.eaten[prey.index()] = was_eaten && !rules.style.clears_flag;
        }
        match rules.undo.cell {
            Cleared::Refilled => self.state.grid[cell.index()] = before.grid[cell.index()],
            Cleared::Emptied => self.state.set(cell, Occupant::Empty),
            Cleared::StillMarked => {}
            Cleared::Untouched => return Some(()),
        }
        if let Some(from) = marked {
            self.state.set(from, Occupant::Shark);
        }
        Some(())
    }

    fn save(&mut self, now: Saved) {
        if self.rules.undo.one_snapshot.is_some_and(|(when, _)| when == now) {
            self.snapshot = self.state;
        }
    }

    /// Follows each of the shark's choices, and says whether its present score is recorded.
    fn choose(&mut self, shark: Shark, depth: u32) -> Option<bool> {
        let rules = self.rules;
        let ahead = || shark.cell.line(shark.heading).take(rules.steps.into());
        let mut largest = None;
        let mut left_board = ahead().count() < rules.steps.into();
        let bites_left = self.budget.bites;
        for (passed, cell) in ahead().enumerate() {
            // Looked up afresh, because an earlier branch may have changed the state.
            match (self.edible(cell), rules.reach) {
                (Some(prey), _) if rules.greedy => largest = largest.max(Some((prey, cell))),
                (Some(prey), _) => self.bite(Some(shark), cell, prey, depth + 1)?,
                (None, Reach::PastEmpty) => {}
                (None, Reach::IfNextFilled) if passed > 0 => {}
                (None, Reach::UntilEmpty | Reach::IfNextFilled) => {
                    left_board = false;
                    break;
                }
            }
        }
        if let Some((prey, cell)) = largest {
            self.bite(Some(shark), cell, prey, depth + 1)?;
        }
        let scoring = rules.scoring;
        let went_on = self.budget.bites < bites_left;
        let is_lost = (went_on && !scoring.midway)
            || (depth == 0 && !scoring.after_first_fish)
            || (depth == 15 && !scoring.after_last_fish);
        let is_recorded = match scoring.when {
            Recorded::Always => true,
            Recorded::WhenStepsLeave => left_board,
            Recorded::FacingWall => ahead().next().is_none(),
        };
        Some(is_recorded && !is_lost)
    }

    fn edible(&self, cell: Cell) -> Option<Fish> {
        let checks = self.rules.style.checks_flag || self.rules.ghosts == Ghosts::OnGrid;
        self.state.fish_in(cell).filter(|fish| !(checks && self.state.eaten[fish.index()]))
    }
}
