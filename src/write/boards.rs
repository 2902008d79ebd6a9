//! Boards as text that the readers take back.

use super::pen::Pen;
use crate::board::{Board, Score};

/// The layouts that boards are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardLayout {
    Lines,
    Judge,
    Csv,
}

/// By packed cell: `fish direction ` as text, then in the last byte its length.
type CellTexts = [[u8; 8]; 128];

const fn cells(separator: u8) -> CellTexts {
    let mut table = [[separator; 8]; 128];
    let mut packed = 0;
    while packed < 128 {
        let fish = packed as u8 % 16 + 1;
        let direction = packed as u8 / 16 + 1;
        let units = (fish >= 10) as usize;
        table[packed][0] = b'1';
        table[packed][units] = b'0' + fish % 10;
        table[packed][units + 2] = b'0' + direction;
        table[packed][7] = units as u8 + 4;
        packed += 1;
    }
    table
}

/// Offsets are taken modulo 128, so this much room spares every bounds check.
const ROOM: usize = 128 + 8;

/// Appends the 70 bytes of a board's numbers.
#[inline(always)]
fn push_board(pen: &mut Pen, board: &Board, cells: &CellTexts, between_rows: u8) {
    let text = pen.room(ROOM);
    let mut len = 0;
    for row in board.packed().as_chunks::<4>().0 {
        for entry in row.map(|packed| u64::from_le_bytes(cells[usize::from(packed) % 128])) {
            text[len % 128..][..8].copy_from_slice(&entry.to_le_bytes());
            len += (entry >> 56) as usize;
        }
        text[(len - 1) % 128] = between_rows;
    }
    pen.advance(70);
}

/// A board as the judge gives it to a program.
pub(crate) fn judge_input(board: &Board) -> String {
    format!("{board}\n")
}

impl BoardLayout {
    pub fn header(self, answers: bool) -> String {
        if self != Self::Csv {
            return String::new();
        }
        let cells: String = (1..=16).map(|cell| format!(",fish{cell},dir{cell}")).collect();
        format!("id{cells}{}\n", if answers { ",expected" } else { "" })
    }

    /// Writes boards that are numbered from `first_id`, with their answers if there are any.
    /// `follows` says that the file has boards before these.
    pub fn write(
        self,
        boards: &[Board],
        answers: &[Score],
        first_id: u64,
        follows: bool,
    ) -> Vec<u8> {
        let mut pen = Pen::new(Vec::with_capacity(boards.len() * 96 + ROOM));
        for (index, board) in boards.iter().enumerate() {
            match self {
                Self::Lines => push_board(&mut pen, board, &const { cells(b' ') }, b' '),
                Self::Judge => {
                    if follows || index > 0 {
                        pen.push(b"\n");
                    }
                    push_board(&mut pen, board, &const { cells(b' ') }, b'\n');
                }
                Self::Csv => {
                    pen.push(itoa::Buffer::new().format(first_id + index as u64).as_bytes());
                    pen.push(b",");
                    push_board(&mut pen, board, &const { cells(b',') }, b',');
                }
            }
            if let Some(answer) = answers.get(index) {
                pen.push(if self == Self::Csv { &b","[..] } else { b"\n=> " });
                pen.push_number(answer.get());
            }
            pen.push(b"\n");
        }
        pen.finish()
    }
}
