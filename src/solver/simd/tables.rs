//! The board's geometry as tables, each one byte shuffle away.
//!
//! A set of directions is a byte with bit `d` for the direction of index `d`.

use fearless_simd::{prelude::*, u8x16};

use crate::board::{Cell, Direction};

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

/// By direction: the set that holds it alone. A fish that turns past the last one has index 8,
/// which means 0. Higher ones are open nowhere.
pub(super) const ALONE: Table = table!(|own| directions!(|way| own <= 8 && way.index() == own % 8));

/// By direction: its index in the high nibble, as a fish has it.
pub(super) const FACING: Table = table!(|way| (way as u8 % 8) << 4);

/// By direction: its offset.
pub(super) const STEP: Table = table!(|way| offset(Direction::from_index(way)));

/// By cell: the direction that a fish reaches by turning away from a wall. Those that are open lie
/// side by side, so it is the same from every wall.
pub(super) const FIRST_OPEN: Table = table!(|cell| {
    let open = OPEN.0[cell];
    (open & !open.rotate_left(1)).trailing_zeros() as u8
});

/// By cell: the next one in its [`FIRST_OPEN`] direction.
pub(super) const FIRST_CELL: Table =
    table!(|cell| (cell as u8).wrapping_add(STEP.0[FIRST_OPEN.0[cell] as usize]));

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
