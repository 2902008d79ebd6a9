//! The variables that hold the board, each with all that it held.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::layout::{Address, Layout, Living, Meaning, Numbers, Reading, living};
use super::record::{Moment, Record, Variable};
use super::rounds::Round;
use crate::board::{Cell, Direction, Fish};
use crate::mistakes::Frame;

/// With fewer fish than this, a grid may fit by chance. A table needs more still.
pub(super) const FEWEST_FISH: usize = 6;

/// One variable, read in one layout. A grid of pairs is two holders: of fish, and of directions.
pub(super) struct Holder<'a> {
    pub variable: Variable<'a>,
    pub layout: Layout,
    /// No two in a row are the same.
    pub history: Vec<(Moment, Reading)>,
}

impl<'a> Holder<'a> {
    /// A name that holds one of `frames` in any call is read in the same way in every call.
    pub fn all(record: &Record<'a>, layouts: &[Layout], frames: &[&Frame]) -> Vec<Self> {
        const MOST_VALUES: usize = 1500;
        let mut sought = Vec::new();
        for layout in layouts {
            let fewest = if layout.meaning == Meaning::FishByCell { FEWEST_FISH } else { 10 };
            let frames = frames.iter().filter(|frame| living(frame).count() >= fewest);
            sought.extend(frames.map(|frame| (*layout, layout.terms(frame))));
        }
        let mut tried: HashMap<&str, HashSet<&str>> = HashMap::new();
        let mut views: BTreeMap<&str, BTreeSet<(Layout, Address)>> = BTreeMap::new();
        for (Variable { name, .. }, values) in &record.values {
            let tried = tried.entry(name).or_default();
            for (_, text) in values {
                if Numbers::may_be_board(text) && tried.len() < MOST_VALUES && tried.insert(text) {
                    let numbers = Numbers::parse(text);
                    for (layout, terms) in &sought {
                        for origin in layout.origins(&numbers, terms) {
                            views.entry(name).or_default().insert((*layout, origin));
                        }
                    }
                }
            }
        }
        let mut holders = Vec::new();
        for (&variable, values) in &record.values {
            let Some(views) = views.get(variable.name) else {
                continue;
            };
            let first = holders.len();
            holders.extend(views.iter().map(|&(layout, _)| Self {
                variable,
                layout,
                history: Vec::new(),
            }));
            for &(moment, text) in values {
                let numbers = Numbers::parse(text);
                for (holder, (layout, origin)) in holders[first..].iter_mut().zip(views) {
                    let reading = layout.read(&numbers, *origin);
                    if holder.history.last().is_none_or(|(_, last)| *last != reading) {
                        holder.history.push((moment, reading));
                    }
                }
            }
        }
        holders
    }

    pub fn has_directions(&self) -> bool {
        self.layout.meaning.is_direction()
    }

    /// The index in its history of what it holds at a moment.
    pub fn index_at(&self, moment: Moment) -> Option<usize> {
        self.history.partition_point(|&(at, _)| at <= moment).checked_sub(1)
    }

    pub fn at(&self, moment: Moment) -> Option<&Reading> {
        Some(&self.history[self.index_at(moment)?].1)
    }

    /// Only the living fish count, since many programs leave an eaten one where it is.
    pub fn fits(&self, reading: &Reading, frame: &Frame) -> bool {
        living(frame).all(|fish| self.has(reading, fish))
    }

    /// Whether a reading is this frame of this round, and of no other branch. Sibling branches can
    /// have their living fish in the same cells, so there only a missing prey tells them apart.
    pub fn shows(&self, reading: &Reading, round: &Round, frame: usize) -> bool {
        self.fits(reading, &round.frames[frame])
            && (round.parent.is_none() || self.cells(reading, round.prey()).is_empty())
    }

    /// Whether a reading says where the fish are. A table that lacks a living fish may be a list of
    /// those that have yet to move, and so is no evidence of a wrong move.
    pub fn is_evidence(&self, reading: &Reading, frame: &Frame) -> bool {
        let is_table =
            matches!(self.layout.meaning, Meaning::RowAndColumnByFish | Meaning::CellByFish);
        !is_table || self.has_all(reading, frame)
    }

    /// Whether every living fish is in some cell, right or wrong.
    pub fn has_all(&self, reading: &Reading, frame: &Frame) -> bool {
        living(frame).all(|(fish, ..)| !self.cells(reading, fish).is_empty())
    }

    /// What it came to hold from a moment on.
    pub fn since(&self, moment: Moment) -> &[(Moment, Reading)] {
        &self.history[self.history.partition_point(|&(at, _)| at < moment)..]
    }

    /// What it came to hold at this very moment, if it changed then.
    pub fn change_at(&self, moment: Moment) -> Option<&Reading> {
        self.since(moment).first().filter(|(at, _)| *at == moment).map(|(_, reading)| reading)
    }

    fn has(&self, reading: &Reading, fish: Living) -> bool {
        let (index, right) = self.layout.entry(fish);
        self.layout.means(reading[index], right)
    }

    /// The living fish that a reading has wrong, or has twice. A program may keep any number in the
    /// shark's cell.
    pub fn wrong_fish(&self, reading: &Reading, frame: &Frame) -> Vec<Fish> {
        let is_wrong = |&fish: &Living| {
            !self.has(reading, fish)
                || self.is_doubled(reading, fish.0)
                    && !self.cells(reading, fish.0).contains(&frame.shark)
        };
        living(frame).filter(is_wrong).map(|(fish, ..)| fish).collect()
    }

    pub fn is_doubled(&self, reading: &Reading, fish: Fish) -> bool {
        // A stored 0 may as well be an empty cell.
        self.cells(reading, fish).len() > 1 && (self.layout.first > 0 || fish.index() > 0)
    }

    /// Where a reading puts a fish. One of directions puts it nowhere.
    pub fn cells(&self, reading: &Reading, fish: Fish) -> Vec<Cell> {
        let holds = |cell: &Cell| match self.layout.meaning {
            Meaning::FishByCell => reading[cell.index()] == Some(fish.index() as i32),
            _ => !self.has_directions() && reading[fish.index()] == Some(cell.index() as i32),
        };
        Cell::all().filter(holds).collect()
    }

    /// The direction that a reading of directions gives the fish in a cell. A number out of range
    /// gives none, since the program may not take it modulo 8.
    pub fn facing(&self, reading: &Reading, fish: Fish, cell: Cell) -> Option<Direction> {
        let mut directions = (0..8).map(Direction::from_index);
        directions.find(|&facing| {
            let (index, number) = self.layout.entry((fish, cell, facing));
            reading[index] == Some(number)
        })
    }
}
