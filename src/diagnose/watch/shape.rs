//! How a program stores the board, found by looking for the input among its values.
//!
//! However arrays, lists, objects and dictionaries are nested, the numbers of a grid or a table
//! are evenly spaced in them. So a shape is little more than an origin and two strides.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::trace::{Label, Trace};
use crate::diagnose::game::Position;

/// Where a number stands in a value. Each index on the way down to it is a digit in base [`BASE`].
type Address = i64;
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

    pub fn in_order(&self) -> Vec<i32> {
        self.0.iter().map(|&(_, number)| number).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    FishByCell,
    RowAndColumnByFish,
    /// As `4 * row + column`.
    CellByFish,
    DirectionByCell,
    DirectionByFish,
}

impl Content {
    pub const PLACES: [Self; 3] = [Self::FishByCell, Self::RowAndColumnByFish, Self::CellByFish];
    pub const DIRECTIONS: [Self; 2] = [Self::DirectionByFish, Self::DirectionByCell];

    /// The numbers that stand for a position, counted from 0.
    fn terms(self, position: &Position) -> BTreeMap<Coordinates, i32> {
        let terms = position.living().flat_map(|(fish, cell, facing)| {
            let (row, column, fish) =
                (cell.row().into(), cell.column().into(), fish.index() as i64);
            match self {
                Self::FishByCell => vec![([row, column], fish)],
                Self::RowAndColumnByFish => vec![([fish, 0], row), ([fish, 1], column)],
                Self::CellByFish => vec![([fish, 0], 4 * row + column)],
                Self::DirectionByCell => vec![([row, column], facing.index() as i64)],
                Self::DirectionByFish => vec![([fish, 0], facing.index() as i64)],
            }
        });
        terms.map(|(at, number)| (at, number as i32)).collect()
    }
}

/// What a shape gives for each cell or each fish, counted from 0.
pub(super) type Slots = [Option<i32>; 16];

/// How many of each stride lead to a number.
type Coordinates = [Address; 2];

/// Each shape that a program uses, and the variables that held the input in it.
pub(super) type Shapes<'a> = BTreeMap<Shape, BTreeSet<Label<'a>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub content: Content,
    /// What the program counts from: 0 or 1.
    pub first: i32,
    origin: Address,
    strides: [Address; 2],
}

impl Shape {
    /// Looks for `start` among the early values of each variable. The board must have no pattern.
    pub fn discover<'a>(trace: &Trace<'a>, start: &Position) -> Shapes<'a> {
        // Enough for a board that is read one number at a time.
        const EARLY_VALUES: usize = 100;
        let mut tried: HashMap<Label, usize> = HashMap::new();
        let mut shapes = Shapes::new();
        let contents = Content::PLACES.into_iter().chain(Content::DIRECTIONS);
        let sought = Vec::from_iter(contents.map(|content| (content, content.terms(start))));
        for (variable, values) in &trace.values {
            let tried = tried.entry(trace.label(variable)).or_default();
            let values = values.iter().filter(|(_, text)| Numbers::may_be_board(text));
            for numbers in values.take(EARLY_VALUES - *tried).map(|it| Numbers::parse(it.1)) {
                *tried += 1;
                for ((content, terms), first) in sought.iter().flat_map(|it| [(it, 0), (it, 1)]) {
                    let unplaced = Self { content: *content, first, origin: 0, strides: [0, 0] };
                    for shape in unplaced.placings(&numbers, terms) {
                        shapes.entry(shape).or_default().insert(trace.label(variable));
                    }
                }
            }
        }
        shapes
    }

    /// This shape with each origin and strides under which `numbers` have these terms. One term and
    /// its two neighbours fix them, and the others confirm.
    fn placings(self, numbers: &Numbers, terms: &BTreeMap<Coordinates, i32>) -> Vec<Self> {
        const MOST_ADDRESSES: usize = 40;
        let is_there = |row: Address| terms.contains_key(&[row, 0]);
        let row = (0..16).find(|&row| is_there(row) && is_there(row + 1)).unwrap_or(0);
        let [anchors, below, beside] = [[row, 0], [row + 1, 0], [row, 1]].map(|at| {
            let fitting =
                numbers.0.iter().filter(|it| terms.get(&at).map(|n| n + self.first) == Some(it.1));
            Vec::from_iter(fitting.map(|&(address, _)| address).take(MOST_ADDRESSES))
        });
        let period = if Content::DIRECTIONS.contains(&self.content) { 8 } else { i32::MAX };
        let mut found = Vec::new();
        for (anchor, below) in
            anchors.iter().flat_map(|&it| below.iter().map(move |below| (it, below)))
        {
            // A table of single numbers has no second stride.
            let alone = Some(&anchor).filter(|_| !terms.contains_key(&[row, 1]));
            for beside in beside.iter().chain(alone) {
                let strides = [below, beside].map(|next| next.wrapping_sub(anchor));
                let origin = anchor.wrapping_sub(strides[0].wrapping_mul(row));
                let shape = Self { origin, strides, ..self };
                if terms.iter().all(|(&at, &right)| {
                    shape.number(numbers, at).is_some_and(|it| it % period == right)
                }) {
                    found.push(shape);
                }
            }
        }
        found
    }

    pub fn read(&self, numbers: &Numbers) -> Slots {
        std::array::from_fn(|index| {
            let index = index as Address;
            let axis = |axis| self.number(numbers, [index, axis]).filter(|it| (0..4).contains(it));
            match self.content {
                Content::RowAndColumnByFish => Some(4 * axis(0)? + axis(1)?),
                Content::CellByFish | Content::DirectionByFish => self.number(numbers, [index, 0]),
                _ => self.number(numbers, [index / 4, index % 4]),
            }
        })
    }

    fn number(&self, numbers: &Numbers, [a, b]: Coordinates) -> Option<i32> {
        let offset = a.wrapping_mul(self.strides[0]).wrapping_add(b.wrapping_mul(self.strides[1]));
        let index = numbers.0.binary_search_by_key(&self.origin.wrapping_add(offset), |it| it.0);
        let number = numbers.0[index.ok()?].1.checked_sub(self.first)?;
        // A program that takes directions 1 to 8 modulo 8 stores the last as 0. That counts as
        // the eighth, but is kept out of range, since the program may mean something else by it.
        let is_eighth =
            number == -1 && self.first == 1 && Content::DIRECTIONS.contains(&self.content);
        Some(if is_eighth { 15 } else { number })
    }
}
