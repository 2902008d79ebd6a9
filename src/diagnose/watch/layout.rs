//! How a program stores the board, found by looking for the input among its values.
//!
//! However arrays, lists, objects and dictionaries are nested, the numbers of a grid or a table
//! are evenly spaced in them. So a layout is only a meaning, two strides and a first number.

use std::collections::{BTreeSet, HashMap};

use super::record::Record;
use crate::board::{Cell, Direction, Fish};
use crate::mistakes::Frame;

/// Where a number stands in a value. Each index on the way down to it is a digit in base [`BASE`].
pub(super) type Address = i64;
const BASE: Address = 4099;

/// The numbers in one value of a variable, in the order of their addresses.
pub(super) struct Numbers(Vec<(Address, i32)>);

impl Numbers {
    pub fn parse(text: &str) -> Self {
        let below = |outer: Address, index: Address| {
            outer.wrapping_mul(BASE).wrapping_add(index).wrapping_add(1)
        };
        let mut numbers = Vec::new();
        // For each open bracket: its own address, and the items in it so far.
        let mut open: Vec<(Address, Address)> = Vec::new();
        let mut key: Option<Address> = None;
        let mut is_in_key = false;
        let words =
            text.split_inclusive(['[', ']', '{', '}', '(', ')', '_', ' ']).flat_map(|piece| {
                let digits = piece.trim_end_matches(|last: char| !last.is_ascii_digit());
                [digits, piece[digits.len()..].trim()]
            });
        for word in words.filter(|word| !word.is_empty()) {
            match word {
                "(" => {
                    key = open.last().map(|(address, _)| *address);
                    is_in_key = true;
                }
                ")" => is_in_key = false,
                _ if is_in_key => key = key.map(|outer| below(outer, word.parse().unwrap_or(0))),
                "]" | "}" => drop(open.pop()),
                _ => {
                    let listed = open.last_mut().map_or(0, |(outer, items)| {
                        *items += 1;
                        below(*outer, *items - 1)
                    });
                    let address = key.take().unwrap_or(listed);
                    if let Ok(number) = word.parse() {
                        numbers.push((address, number));
                    } else if matches!(word, "[" | "{") {
                        open.push((address, 0));
                    }
                }
            }
        }
        numbers.sort_unstable();
        Self(numbers)
    }

    /// Whether a value can be long enough for a board, without parsing it.
    pub fn may_be_board(text: &str) -> bool {
        text.len() >= 24
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0.iter().any(|&(_, held)| i64::from(held) == i64::from(number))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    FishByCell,
    RowAndColumnByFish,
    /// As `4 * row + column`.
    CellByFish,
    DirectionByCell,
    DirectionByFish,
}

impl Meaning {
    pub const ALL: [Self; 5] = [
        Self::FishByCell,
        Self::RowAndColumnByFish,
        Self::CellByFish,
        Self::DirectionByCell,
        Self::DirectionByFish,
    ];

    pub fn is_direction(self) -> bool {
        matches!(self, Self::DirectionByCell | Self::DirectionByFish)
    }

    fn is_by_cell(self) -> bool {
        matches!(self, Self::FishByCell | Self::DirectionByCell)
    }
}

/// What a layout gives for each cell or each fish, counted from 0.
pub(super) type Reading = [Option<i32>; 16];

/// A living fish of the right game.
pub(super) type Living = (Fish, Cell, Direction);

pub(super) fn living(frame: &Frame) -> impl Iterator<Item = Living> {
    let cells = Cell::all().zip(frame.fish);
    cells.filter_map(|(cell, content)| content.map(|(fish, facing)| (fish, cell, facing)))
}

/// How many of each stride lead to a number.
type Coordinates = [Address; 2];

/// The numbers that a layout must have for a frame.
pub(super) type Terms = Vec<(Coordinates, i32)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layout {
    pub meaning: Meaning,
    /// What the program counts from: 0 or 1.
    pub first: i32,
    strides: [Address; 2],
}

impl Layout {
    /// Every layout in which some early value holds `start`. The board must have no pattern.
    pub fn discover(record: &Record, start: &Frame) -> Vec<Self> {
        // Enough for a board that is read one number at a time.
        const EARLY_VALUES: usize = 100;
        let mut tried: HashMap<&str, usize> = HashMap::new();
        let mut layouts = BTreeSet::new();
        for (variable, values) in &record.values {
            let tried = tried.entry(variable.name).or_default();
            let values = values.iter().filter(|(_, text)| Numbers::may_be_board(text));
            for (_, text) in values.take(EARLY_VALUES - *tried) {
                *tried += 1;
                let numbers = Numbers::parse(text);
                for meaning in Meaning::ALL {
                    for first in [0, 1] {
                        let unspaced = Self { meaning, first, strides: [0, 0] };
                        layouts.extend(unspaced.spacings(&numbers, start));
                    }
                }
            }
        }
        layouts.into_iter().collect()
    }

    /// This layout with each pair of strides under which `numbers` hold the frame.
    fn spacings(self, numbers: &Numbers, frame: &Frame) -> Vec<Self> {
        let terms = self.terms(frame);
        let find = |at: Coordinates| terms.iter().find(|term| term.0 == at);
        let has_neighbours = |term: &&(Coordinates, i32)| {
            let [a, b] = term.0;
            find([a + 1, b]).is_some() && (find([a, b + 1]).is_some() || !self.meaning.is_by_cell())
        };
        let Some(&([a, b], anchor)) =
            terms.iter().filter(|term| term.0[1] == 0).find(has_neighbours)
        else {
            return Vec::new();
        };
        let addresses = |at| find(at).map(|term| self.addresses_of(term.1, numbers));
        let [below, beside] = [[a + 1, b], [a, b + 1]].map(addresses);
        let mut found = Vec::new();
        for origin in self.addresses_of(anchor, numbers) {
            let holds = |layout: &Self, term: &(Coordinates, i32)| {
                let at = [term.0[0] - a, term.0[1] - b];
                layout.means(layout.number(numbers, origin, at), term.1)
            };
            for &next in below.iter().flatten() {
                let partial = Self { strides: [next.wrapping_sub(origin), 0], ..self };
                if !terms.iter().filter(|term| term.0[1] == b).all(|term| holds(&partial, term)) {
                    continue;
                }
                for &next in beside.as_deref().unwrap_or(&[origin]) {
                    let whole =
                        Self { strides: [partial.strides[0], next.wrapping_sub(origin)], ..self };
                    if terms.iter().all(|term| holds(&whole, term)) {
                        found.push(whole);
                    }
                }
            }
        }
        found
    }

    /// Each address from which `numbers` have these terms. One value can hold many boards.
    pub fn origins(&self, numbers: &Numbers, terms: &Terms) -> Vec<Address> {
        // The greatest is the least likely to be padding.
        let Some(&([a, b], anchor)) = terms.iter().max_by_key(|term| term.1) else {
            return Vec::new();
        };
        let origins =
            self.addresses_of(anchor, numbers).into_iter().map(|at| self.step(at, [-a, -b]));
        let holds = |&origin: &Address| {
            terms.iter().all(|&(at, right)| self.means(self.number(numbers, origin, at), right))
        };
        origins.filter(holds).collect()
    }

    pub fn read(&self, numbers: &Numbers, origin: Address) -> Reading {
        std::array::from_fn(|index| {
            let index = index as Address;
            let number = |at: Coordinates| self.number(numbers, origin, at);
            match self.meaning {
                Meaning::FishByCell | Meaning::DirectionByCell => number([index / 4, index % 4]),
                Meaning::CellByFish | Meaning::DirectionByFish => number([index, 0]),
                Meaning::RowAndColumnByFish => {
                    let [row, column] =
                        [0, 1].map(|b| number([index, b]).filter(|n| (0..4).contains(n)));
                    Some(row? * 4 + column?)
                }
            }
        })
    }

    /// Where a reading tells of this fish, and what it should say there.
    pub fn entry(&self, (fish, cell, facing): Living) -> (usize, i32) {
        let index = if self.meaning.is_by_cell() { cell.index() } else { fish.index() };
        let right = match self.meaning {
            Meaning::FishByCell => fish.index(),
            Meaning::RowAndColumnByFish | Meaning::CellByFish => cell.index(),
            Meaning::DirectionByCell | Meaning::DirectionByFish => facing.index(),
        };
        (index, right as i32)
    }

    /// Programs take a direction modulo 8, and so may store 8 as 0 or let it grow.
    pub fn means(&self, read: Option<i32>, right: i32) -> bool {
        match read {
            Some(read) if self.meaning.is_direction() => {
                read + self.first >= 0 && read.rem_euclid(8) == right
            }
            _ => read == Some(right),
        }
    }

    pub fn terms(&self, frame: &Frame) -> Terms {
        let mut terms = Vec::new();
        for fish in living(frame) {
            let (index, right) = self.entry(fish);
            let index = index as Address;
            match self.meaning {
                Meaning::RowAndColumnByFish => {
                    terms.extend([([index, 0], right / 4), ([index, 1], right % 4)]);
                }
                _ if self.meaning.is_by_cell() => terms.push(([index / 4, index % 4], right)),
                _ => terms.push(([index, 0], right)),
            }
        }
        terms
    }

    fn addresses_of(&self, right: i32, numbers: &Numbers) -> Vec<Address> {
        const MOST_ADDRESSES: usize = 100;
        let fitting =
            numbers.0.iter().filter(|(_, n)| self.means(n.checked_sub(self.first), right));
        fitting.map(|&(address, _)| address).take(MOST_ADDRESSES).collect()
    }

    fn number(&self, numbers: &Numbers, origin: Address, at: Coordinates) -> Option<i32> {
        let address = self.step(origin, at);
        let index = numbers.0.binary_search_by_key(&address, |&(address, _)| address).ok()?;
        numbers.0[index].1.checked_sub(self.first)
    }

    fn step(&self, origin: Address, [a, b]: Coordinates) -> Address {
        let [down, across] = self.strides;
        origin.wrapping_add(a.wrapping_mul(down)).wrapping_add(b.wrapping_mul(across))
    }
}
