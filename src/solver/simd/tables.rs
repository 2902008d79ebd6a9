//! The board's geometry as tables, each one byte shuffle away.
//!
//! A set of directions is a byte with bit `d` for the direction of index `d`.

use fearless_simd::{prelude::*, u8x16};

use crate::board::{Cell, Direction};

/// The direction index of a fish that has nowhere to go. Only eaten fish get it.
const STILL: u8 = 8;

/// Added to `shark - fish` so that the eight neighbours fall in `0..=10`.
pub(super) const NEAR: u8 = 5;

pub(super) struct Table([u8; 16]);

impl Table {
    /// Looks up every lane. Indices stay below 16: platforms disagree about larger ones.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, indices: S::u8s) -> S::u8s {
        debug_assert!(indices.simd_lt(16).all_true());
        S::u8s::block_splat(u8x16::from_slice(simd, &self.0)).swizzle_dyn_within_blocks(indices)
    }
}

macro_rules! table {
    (|$index:ident| $entry:expr) => {{
        let mut entries = [0; 16];
        let mut $index = 0;
        while $index < 16 {
            entries[$index] = $entry;
            $index += 1;
        }
        Table(entries)
    }};
}

/// The set of directions for which a condition holds.
macro_rules! directions {
    (|$direction:ident| $condition:expr) => {{
        let mut set = 0_u8;
        let mut index = 0;
        while index < 8 {
            let $direction = Direction::from_index(index);
            set |= ($condition as u8) << index;
            index += 1;
        }
        set
    }};
}

/// What one step adds to a cell's index, modulo 256.
const fn offset(direction: Direction) -> u8 {
    let (down, right) = direction.step();
    (down * 4 + right) as u8
}

/// By cell: the directions with no wall.
pub(super) const OPEN: Table =
    table!(|cell| directions!(|way| Cell::from_index(cell).neighbour(way).is_some()));

/// The directions in which the shark can leave its first cell.
pub(super) const OPEN_AT_START: u8 = OPEN.0[Cell::START.index()];

/// By `shark - fish + NEAR`, capped at 15: the directions that miss the shark. A difference that
/// wraps round the board's edge removes a direction that the wall has closed already. A fish in
/// the shark's own cell has been eaten, and gets none.
pub(super) const CLEAR: Table = table!(|gap| directions!(
    |way| gap as u8 != NEAR && offset(way).wrapping_add(NEAR) != gap as u8
));

/// By direction: itself and those that follow it before the numbering starts again.
pub(super) const ONWARD: Table = table!(|own| directions!(|way| way.index() >= own));

/// By direction: the set that holds it alone.
pub(super) const ALONE: Table = table!(|own| directions!(|way| way.index() == own));

/// The first of a set of directions: its index over its offset plus [`NEAR`], a nibble each.
const fn first(set: usize) -> u8 {
    let way = (set | 1 << STILL).trailing_zeros() as u8;
    way << 4 | STEP.0[way as usize].wrapping_add(NEAR)
}

/// By the low half of a set of directions: the [`first`] of them.
pub(super) const FIRST_LOW: Table = table!(|set| first(set));

/// By the high half of a set of directions: the [`first`] of them.
pub(super) const FIRST_HIGH: Table = table!(|set| first(set << 4));

/// By direction: its offset, or none for [`STILL`].
pub(super) const STEP: Table =
    table!(|way| if way < STILL as usize { offset(Direction::from_index(way)) } else { 0 });

/// By a fish's direction and cell: its direction's index over its cell, after a move.
pub(super) struct Ways(pub [[u8; 16]; 8]);

/// The move that a fish makes unless the shark is in its way.
pub(super) const FIRST_WAY: Ways = Ways::skipping(0);

/// The move that it makes if the shark is.
pub(super) const SECOND_WAY: Ways = Ways::skipping(1);

impl Ways {
    const fn skipping(blocked: usize) -> Self {
        let mut entries = [[0; 16]; 8];
        let mut index = 0;
        while index < 128 {
            let cell = Cell::from_index(index % 16);
            let mut way = index / 16;
            let mut open = 0;
            while open <= blocked {
                if let Some(to) = cell.neighbour(Direction::from_index(way)) {
                    entries[index / 16][index % 16] = (way << 4 | to.index()) as u8;
                    open += 1;
                }
                way = (way + 1) % 8;
            }
            index += 1;
        }
        Self(entries)
    }

    /// Looks up every lane, packed as an entry is. Only two vectors of 64 hold the whole table.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, indices: S::u8s) -> S::u8s {
        let half = |half: usize| {
            S::u8s::from_slice(simd, &self.0.as_flattened()[64 * half..][..S::u8s::LEN])
        };
        half(0).concat_swizzle_dyn(half(1), indices)
    }
}
