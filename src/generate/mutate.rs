//! Small random changes to a board.

use super::Dice;
use crate::board::{Board, Cell};

/// Turns one fish, or exchanges two. Exchanging neighbours in number is the gentlest change: it
/// matters only where their moves meet.
pub(crate) fn mutate(mut board: Board, dice: &mut Dice) -> Board {
    let cell = Cell::from_index(dice.below(16));
    let other = Cell::from_index(dice.below(16));
    let (fish, direction) = board.at(cell);
    match dice.below(8) {
        0..3 => board.face(cell, direction.turned(1 + dice.below(7))),
        3 => board.swap(cell, other),
        kind => {
            let next =
                Cell::all().find(|&next| board.at(next).0.index() == (fish.index() + 1) % 16);
            let other = next.filter(|_| kind > 4).unwrap_or(other);
            let (_, other_direction) = board.at(other);
            board.swap(cell, other);
            board.face(cell, direction);
            board.face(other, other_direction);
        }
    }
    board
}
