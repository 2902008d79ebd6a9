//! Recognises how a program stores its board, from a value that holds the starting position.
//!
//! However arrays, structs and dictionaries are nested, padded or transposed, the places of their
//! elements are evenly spaced. So three cells fix where a grid keeps every cell, two fish fix where
//! a table keeps every fish, and all the others are a check.

use super::record::{Place, Value};
use crate::board::{Board, Cell, Fish};

/// A value with more numbers is not tried as a table, which would take quadratic time.
const LARGEST_TABLE: usize = 256;

/// By fish, a bit for each cell that a program has it in. A damaged board may have none or two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Arrangement(pub [u16; 16]);

impl Arrangement {
    pub fn cells(&self, fish: Fish) -> impl Iterator<Item = Cell> + use<> {
        let cells = self.0[fish.index()];
        Cell::all().filter(move |cell| cells >> cell.index() & 1 == 1)
    }

    pub fn add(&mut self, fish: Fish, cell: Cell) {
        self.0[fish.index()] |= 1 << cell.index();
    }
}

/// Evenly spaced places, whose numbers count from `zero`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Series {
    first: Place,
    step: Place,
    zero: i32,
}

impl Series {
    fn get(self, value: &Value, index: usize) -> Option<usize> {
        let place = self.first.wrapping_add(self.step.wrapping_mul(index as Place));
        usize::try_from(value.numbers.get(&place)?.checked_sub(self.zero)?).ok()
    }

    /// Every series in `value` that has each `(index, number)` of `wanted`, counting from 0 or 1.
    /// The first two of those must have neighbouring indices.
    fn find(value: &Value, wanted: &[(usize, usize)]) -> Vec<Self> {
        let mut found = Vec::new();
        for zero in [0, 1] {
            let places = |(_, number): (usize, usize)| {
                value
                    .numbers
                    .iter()
                    .filter(move |(_, held)| **held == number as i32 + zero)
                    .map(|(place, _)| *place)
            };
            for (place, next) in
                places(wanted[0]).flat_map(|place| places(wanted[1]).map(move |next| (place, next)))
            {
                let step = next.wrapping_sub(place);
                let series = Self {
                    first: place.wrapping_sub(step.wrapping_mul(wanted[0].0 as Place)),
                    step,
                    zero,
                };
                let fits =
                    wanted.iter().all(|&(index, number)| series.get(value, index) == Some(number));
                found.extend(fits.then_some(series));
            }
        }
        found.sort_by_key(|series| (series.first, series.step));
        found
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    /// The fish in each cell: the top row, and how far on each next row is.
    Grid { top: Series, down: Place },
    /// Each fish's row and column, or with no `columns` its cell. A list of another length has had
    /// a fish taken out, and no longer has each at its number.
    Table { rows: Series, columns: Option<Series>, len: Option<usize> },
}

impl Storage {
    /// The ways in which `value` holds `board`. The first fish may have been eaten already.
    pub fn recognise(value: &Value, board: &Board) -> Vec<Self> {
        let fish_in = |cell: Cell| board.at(cell).0;
        let row = |row: usize| -> Vec<(usize, usize)> {
            (0..4)
                .map(|column| (column, fish_in(Cell::from_index(4 * row + column)).index()))
                .collect()
        };
        let mut found = Vec::new();
        for second in Series::find(value, &row(1)) {
            for third in Series::find(value, &row(2)) {
                let down = third.first.wrapping_sub(second.first);
                found.push(Self::Grid {
                    top: Series { first: second.first.wrapping_sub(down), ..second },
                    down,
                });
            }
        }
        if value.numbers.len() <= LARGEST_TABLE {
            let mut cells: Vec<Cell> = Cell::all().skip(1).collect();
            cells.sort_by_key(|&cell| fish_in(cell));
            // The first fish is missing, and may part the lowest two.
            cells.rotate_left(usize::from(fish_in(Cell::START).index() == 1));
            let by_fish = |part: fn(Cell) -> usize| {
                let wanted: Vec<(usize, usize)> =
                    cells.iter().map(|&cell| (fish_in(cell).index(), part(cell))).collect();
                Series::find(value, &wanted).into_iter().next()
            };
            let pair = by_fish(|cell| cell.row().into()).zip(by_fish(|cell| cell.column().into()));
            let table = pair
                .map(|(rows, columns)| (rows, Some(columns)))
                .or_else(|| Some((by_fish(Cell::index)?, None)));
            found.extend(table.map(|(rows, columns)| Self::Table {
                rows,
                columns,
                len: value.len,
            }));
        }
        let is_right = |storage: &Self| {
            let read = storage.read(value).unwrap_or_default();
            Cell::all().skip(1).all(|cell| read.cells(fish_in(cell)).eq([cell]))
        };
        found.retain(is_right);
        found
    }

    /// Where `value` has the fish, if it is stored in this way.
    pub fn read(&self, value: &Value) -> Option<Arrangement> {
        let mut arrangement = Arrangement::default();
        match *self {
            Self::Grid { top, down } => {
                for cell in Cell::all() {
                    let row = Series {
                        first: top.first.wrapping_add(down.wrapping_mul(cell.row().into())),
                        ..top
                    };
                    if let Some(index @ 0..16) = row.get(value, cell.column().into()) {
                        arrangement.add(Fish::from_index(index), cell);
                    }
                }
            }
            Self::Table { len, .. } if len != value.len => return None,
            Self::Table { rows, columns, .. } => {
                for fish in Fish::all() {
                    let part = |series: Series| u8::try_from(series.get(value, fish.index())?).ok();
                    let cell = part(rows).and_then(|row| match columns {
                        Some(columns) => Cell::new(row, part(columns)?),
                        None => Cell::new(row / 4, row % 4),
                    });
                    cell.into_iter().for_each(|cell| arrangement.add(fish, cell));
                }
            }
        }
        Some(arrangement)
    }
}
