//! The variables that hold the board, and what they show at any moment.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::shape::{Content, Numbers, Shapes, Slots};
use super::trace::{Moment, Trace, Variable};
use crate::board::{Cell, Direction, Fish};
use crate::diagnose::finding::Seen;
use crate::diagnose::game::Position;

/// One variable, read in one shape. A grid of pairs is two holders: of fish, and of directions.
pub(super) struct Holder<'a> {
    pub variable: Variable<'a>,
    pub content: Content,
    /// No two in a row are the same.
    pub history: Vec<(Moment, Slots)>,
}

impl<'a> Holder<'a> {
    /// A variable holds the board if it held the input, or if it ever equals one that does.
    pub fn all(trace: &Trace<'a>, shapes: &Shapes<'a>) -> Vec<Self> {
        let is_large = |(_, text): &(Moment, &str)| Numbers::may_be_board(text);
        let large = Vec::from_iter(trace.values.iter().filter(|it| it.1.iter().any(is_large)));
        let texts = HashSet::<&str>::from_iter(large.iter().flat_map(|it| it.1).map(|it| it.1));
        let parsed: HashMap<_, _> = texts.into_iter().map(|it| (it, Numbers::parse(it))).collect();
        let mut holders = Vec::new();
        for (shape, labels) in shapes {
            let mut others = Vec::from_iter(large.iter().map(|&(&variable, values)| {
                let slots = values.iter().map(|(at, text)| (*at, shape.read(&parsed[text])));
                let mut history = Vec::from_iter(slots);
                history.dedup_by_key(|(_, slots)| *slots);
                Self { variable, content: shape.content, history }
            }));
            let (mut labels, mut held) = (labels.clone(), HashSet::new());
            while !labels.is_empty() {
                for found in others.extract_if(.., |it| labels.contains(&trace.label(&it.variable)))
                {
                    held.extend(found.history.iter().map(|(_, slots)| *slots).filter(is_telling));
                    holders.push(found);
                }
                let equal =
                    others.iter().filter(|it| it.history.iter().any(|it| held.contains(&it.1)));
                labels = equal.map(|other| trace.label(&other.variable)).collect();
            }
        }
        holders
    }

    pub fn at(&self, moment: Moment) -> Option<&Slots> {
        let known = self.history.partition_point(|&(at, _)| at <= moment);
        self.history[..known].last().map(|(_, slots)| slots)
    }

    pub fn changes_in(&self, moments: &Range<Moment>) -> impl Iterator<Item = Moment> {
        let [first, end] = [moments.start + 1, moments.end]
            .map(|limit| self.history.partition_point(|&(at, _)| at < limit));
        self.history[first.min(end)..end].iter().map(|&(at, _)| at)
    }

    /// Where it has each fish. A holder of directions has them nowhere.
    pub fn cells(&self, slots: &Slots) -> [Cells; 16] {
        let mut cells = [Cells::default(); 16];
        for (slot, number) in slots.iter().enumerate() {
            let Some(number @ 0..16) = *number else { continue };
            match self.content {
                Content::FishByCell => cells[number as usize].0 |= 1 << slot,
                Content::DirectionByCell | Content::DirectionByFish => {}
                _ => cells[slot].0 |= 1 << number,
            }
        }
        cells
    }
}

/// Whether two variables could not both have these numbers by chance, as they could all zeros.
fn is_telling(slots: &Slots) -> bool {
    slots.iter().flatten().count() >= 10 && BTreeSet::from_iter(slots.iter().flatten()).len() >= 5
}

/// The cells that have some fish, a bit each. A wrong program may have it in none, or in several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Cells(u16);

impl Cells {
    pub fn has(self, cell: Cell) -> bool {
        self.0 >> cell.index() & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn only(self) -> Option<Cell> {
        self.0.is_power_of_two().then(|| Cell::from_index(self.0.trailing_zeros() as usize))
    }

    pub fn without(self, cell: Cell) -> Self {
        Self(self.0 & !(1 << cell.index()))
    }
}

/// Holders that show a board together.
#[derive(Clone, Copy)]
pub(super) struct View<'h> {
    pub places: &'h Holder<'h>,
    pub facings: Option<&'h Holder<'h>>,
}

impl View<'_> {
    pub fn at(&self, moment: Moment) -> Snapshot {
        let cells = self.places.at(moment).map(|slots| self.places.cells(slots));
        let facings =
            self.facings.map(|it| (it.content, it.at(moment).copied().unwrap_or_default()));
        Snapshot { cells: cells.unwrap_or_default(), facings }
    }

    /// In order.
    pub fn changes_in(&self, moments: &Range<Moment>) -> Vec<Moment> {
        let holders = [self.places].into_iter().chain(self.facings);
        let changes = BTreeSet::from_iter(holders.flat_map(|holder| holder.changes_in(moments)));
        changes.into_iter().collect()
    }

    /// What it shows, to be set beside the board that it should show.
    pub fn seen(&self, moment: Moment, right: &Position) -> Seen {
        let mut variables = vec![self.places.variable.name.to_owned()];
        variables.extend(self.facings.map(|facings| facings.variable.name.to_owned()));
        variables.dedup();
        let snapshot = self.at(moment);
        let mut fish = Vec::new();
        for (one, cell) in Fish::all().flat_map(|fish| Cell::all().map(move |cell| (fish, cell))) {
            let cells = snapshot.cells(one);
            // A number out of range is drawn as no arrow: the program may not take it modulo 8.
            let is_drawn = snapshot.number(one, cell) < Some(8);
            if cells.has(cell) && (cell != right.shark || cells.only().is_some()) {
                fish.push((one, cell, snapshot.facing(one, cell).filter(|_| is_drawn)));
            }
        }
        let is_moved = |it: (Fish, Cell, _)| !snapshot.cells(it.0).without(it.1).is_empty();
        let is_there = |fish: &Fish| !snapshot.cells(*fish).is_empty();
        let only_turns =
            !right.living().any(is_moved) && snapshot.differences(right).iter().any(is_there);
        let at_fault = variables[if only_turns { variables.len() - 1 } else { 0 }].clone();
        Seen { variables, at_fault, fish }
    }
}

/// What a view shows at one moment, by fish. It may be no legal position.
#[derive(Clone, Copy)]
pub(super) struct Snapshot {
    cells: [Cells; 16],
    facings: Option<(Content, Slots)>,
}

impl Snapshot {
    pub fn cells(&self, fish: Fish) -> Cells {
        self.cells[fish.index()]
    }

    fn number(&self, fish: Fish, cell: Cell) -> Option<i32> {
        let (content, slots) = self.facings?;
        let slot = if content == Content::DirectionByCell { cell.index() } else { fish.index() };
        slots[slot].filter(|&number| number >= 0)
    }

    /// Of a fish that is in this cell.
    pub fn facing(&self, fish: Fish, cell: Cell) -> Option<Direction> {
        self.number(fish, cell).map(|number| Direction::from_index(number as usize))
    }

    /// Its cell and direction, if it is in one cell.
    pub fn place(&self, fish: Fish) -> Option<(Cell, Option<Direction>)> {
        self.cells(fish).only().map(|cell| (cell, self.facing(fish, cell)))
    }

    /// Whether each living fish is in its cell and in no other. Only the living count, since many
    /// programs leave an eaten fish where it is, and some keep a number in the shark's cell.
    pub fn has_cells_of(&self, position: &Position) -> bool {
        position.living().all(|(fish, cell, _)| {
            let cells = self.cells(fish);
            cells.only().or(cells.without(position.shark).only()) == Some(cell)
        })
    }

    pub fn shows(&self, position: &Position) -> bool {
        self.has_cells_of(position) && self.differences(position).is_empty()
    }

    /// The living fish that it lacks in their cells, or has facing another way.
    pub fn differences(&self, position: &Position) -> Vec<Fish> {
        let differs = |&(fish, cell, facing): &(Fish, Cell, Direction)| {
            !self.cells(fish).has(cell)
                || self.facings.is_some() && self.facing(fish, cell) != Some(facing)
        };
        position.living().filter(differs).map(|(fish, ..)| fish).collect()
    }

    /// The position that it has for the fish of `like`, if that is a legal one.
    pub fn position(&self, like: &Position) -> Option<Position> {
        let mut position = Position { places: [None; 16], ..*like };
        for (fish, ..) in like.living() {
            let (cell, facing) = self.place(fish)?;
            if cell == like.shark || position.fish_in(cell).is_some() {
                return None;
            }
            position.places[fish.index()] = Some((cell, facing?));
        }
        Some(position)
    }
}
