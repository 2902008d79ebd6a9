//! A program's state, kept as programs keep it, and the fish's moves under some rules.
//!
//! The grid and the table say the same thing twice. Wrong programs let them drift apart, and their
//! answers can be reproduced only by drifting in the same way.

use super::rules::{Displaced, Ghosts, Order, Parts, Rules};
use crate::board::{Board, Cell, Direction, Fish};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occupant {
    Empty,
    Shark,
    Fish(Fish),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ProgramState {
    /// By cell. The direction is used only by programs that keep directions on the grid.
    pub grid: [(Occupant, Direction); 16],
    /// This and the next two are the table, by fish.
    pub cell_of: [Cell; 16],
    pub facing: [Direction; 16],
    pub eaten: [bool; 16],
}

/// What stays the same through a round.
pub(super) struct RoundSetup<'a> {
    pub rules: &'a Rules,
    pub shark: Cell,
    pub board: &'a Board,
}

impl ProgramState {
    pub fn new(board: &Board) -> Self {
        let any = Direction::from_index(0);
        let grid = [(Occupant::Empty, any); 16];
        let mut state =
            Self { grid, cell_of: [Cell::START; 16], facing: [any; 16], eaten: [false; 16] };
        for cell in Cell::all() {
            let (fish, facing) = board.at(cell);
            state.grid[cell.index()] = (Occupant::Fish(fish), facing);
            state.cell_of[fish.index()] = cell;
            state.facing[fish.index()] = facing;
        }
        state
    }

    pub fn fish_in(&self, cell: Cell) -> Option<Fish> {
        match self.grid[cell.index()] {
            (Occupant::Fish(fish), _) => Some(fish),
            _ => None,
        }
    }

    pub fn set(&mut self, cell: Cell, occupant: Occupant) {
        self.grid[cell.index()].0 = occupant;
    }

    /// The direction that the program has stored for a fish in a cell.
    pub fn direction(&self, rules: &Rules, fish: Fish, cell: Cell) -> Direction {
        let (_, on_grid) = self.grid[cell.index()];
        if rules.style.turns_on_grid { on_grid } else { self.facing[fish.index()] }
    }

    pub fn restore(&mut self, saved: &Self, parts: Parts) {
        let pick = |wanted: bool| if wanted { saved } else { &*self };
        *self = Self {
            grid: pick(parts.grid).grid,
            cell_of: pick(parts.cells).cell_of,
            facing: pick(parts.facing).facing,
            eaten: pick(parts.eaten).eaten,
        };
    }

    /// Gives every fish its turn. `swam` is told of each move: who made it, from where and to where.
    pub fn swim(&mut self, round: &RoundSetup, mut swam: impl FnMut(&Self, Fish, Cell, Cell)) {
        let rules = round.rules;
        if rules.displaced == Displaced::FoundEachRound {
            for cell in Cell::all() {
                if let Some(fish) = self.fish_in(cell) {
                    self.cell_of[fish.index()] = cell;
                }
            }
        }
        let before = *self;
        let mut moved = [false; 16];
        for (numbered, cell) in Fish::all().zip(Cell::all()) {
            let fish = match rules.order {
                Order::Number => Some(numbered),
                Order::Cell => self.fish_in(cell),
                Order::CellOnce => self.fish_in(cell).filter(|fish| !moved[fish.index()]),
                Order::StartingCell => before.fish_in(cell),
                Order::Input => Some(round.board.at(cell).0),
            };
            let Some(fish) = fish.filter(|fish| fish.number() <= rules.last_mover) else {
                continue;
            };
            moved[fish.index()] = true;
            if let Some(from) = self.find(round, &before, fish)
                && let Some(to) = self.move_fish(round, fish, from)
            {
                swam(self, fish, from, to);
            }
        }
    }

    /// Where the program believes a fish to be, if it gets a turn at all.
    fn find(&self, round: &RoundSetup, before: &Self, fish: Fish) -> Option<Cell> {
        let rules = round.rules;
        let moves_if_eaten = match rules.ghosts {
            Ghosts::None => false,
            Ghosts::All | Ghosts::OnGrid => true,
            Ghosts::First => fish == round.board.at(Cell::START).0,
            Ghosts::AllButFirst => fish != round.board.at(Cell::START).0,
        };
        let table = if rules.displaced == Displaced::Outdated { before } else { self };
        let recorded = table.cell_of[fish.index()];
        if !rules.style.scans {
            return (moves_if_eaten || !self.eaten[fish.index()]).then_some(recorded);
        }
        let seen = if rules.displaced == Displaced::Followed { self } else { before };
        let scanned = Cell::all().find(|&cell| seen.fish_in(cell) == Some(fish));
        if moves_if_eaten { scanned.or(Some(recorded)) } else { scanned }
    }

    /// Turns and moves one fish, and says where to.
    fn move_fish(&mut self, round: &RoundSetup, fish: Fish, from: Cell) -> Option<Cell> {
        let rules = round.rules;
        let is_free = |to: &Cell| {
            let (occupant, _) = self.grid[to.index()];
            let is_shark = if rules.style.marks_shark {
                occupant == Occupant::Shark
            } else {
                *to == round.shark
            };
            let is_blocked = if is_shark {
                rules.shark_blocks
            } else {
                rules.empty_blocks && occupant == Occupant::Empty
            };
            !(is_blocked || rules.start_blocks && *to == Cell::START)
        };
        let stored = self.direction(rules, fish, from);
        let (direction, to) = (0..8).find_map(|turns| {
            let direction = stored.turned(turns * usize::from(rules.turn));
            let to = from.neighbour(direction.turned(rules.fish_skew.into())).filter(is_free)?;
            Some((direction, to))
        })?;
        if rules.keeps_turn {
            self.facing[fish.index()] = direction;
            self.grid[from.index()].1 = direction;
        }
        let displaced = self.fish_in(to);
        self.grid.swap(from.index(), to.index());
        if rules.style.trades_cells && displaced.is_none() {
            // Such a program has a case of its own for an empty cell, and it writes both cells.
            self.set(from, Occupant::Empty);
            self.set(to, Occupant::Fish(fish));
        } else if rules.style.writes {
            self.set(to, Occupant::Fish(fish));
        }
        if !rules.style.scans {
            let traded = displaced.filter(|_| rules.style.trades_cells);
            self.cell_of[fish.index()] = traded.map_or(to, |other| self.cell_of[other.index()]);
            let late = rules.displaced == Displaced::ReadAfterSwap;
            let displaced = if late { self.fish_in(to) } else { displaced };
            if let Some(displaced) =
                displaced.filter(|&other| other != fish || rules.style.mover_first)
            {
                self.record_displaced(rules, displaced, from, to);
            }
        }
        Some(to)
    }

    fn record_displaced(&mut self, rules: &Rules, displaced: Fish, from: Cell, to: Cell) {
        let cell = &mut self.cell_of[displaced.index()];
        let mixed =
            |row: Cell, column: Cell| Cell::from_index((row.row() * 4 + column.column()).into());
        *cell = match rules.displaced {
            Displaced::Followed | Displaced::Outdated | Displaced::ReadAfterSwap => from,
            Displaced::Forgotten | Displaced::FoundEachRound => *cell,
            Displaced::GivenNewCell => to,
            Displaced::RowOnly => mixed(from, *cell),
            Displaced::ColumnOnly => mixed(*cell, from),
        };
    }
}
