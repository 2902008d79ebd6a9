//! The boards in a program's debugging output, for a program that cannot be recorded.

use super::finding::{Difference, Observation, Seen};
use super::layout::living;
use super::rounds::Game;
use crate::board::{Cell, Fish};
use crate::mistakes::Frame;

/// The fish in each cell, in reading order.
type Printed = [Option<Fish>; 16];

/// The first round whose last board is never printed. `None` if it prints no board but the first.
pub(super) fn compare(output: &str, game: &Game) -> Option<Difference> {
    let boards = boards(output);
    let fits = |board: &Printed, frame: &Frame| {
        living(frame).all(|(fish, cell, _)| board[cell.index()] == Some(fish))
    };
    let find = |frame: &Frame| boards.iter().position(|board| fits(board, frame));
    let start = game.rounds[0].start();
    boards.iter().find(|board| board.iter().flatten().count() >= 12 && !fits(board, start))?;
    let mut rounds = 0;
    // One that prints just after each bite shows the last round's board, less the prey.
    let prints_after_moves = game.rounds.iter().any(|round| find(round.end()).is_some());
    for (id, round) in game.rounds.iter().enumerate() {
        let is_shown = find(round.end()).is_some()
            || game.children(id).any(|next| find(next.start()).is_some());
        rounds += usize::from(is_shown);
        if is_shown || !round.must_be_played() || round.is_last && id > 0 && !prints_after_moves {
            continue;
        }
        // Only in the first round is it certain which printed board is meant.
        let next = boards
            .iter()
            .find(|board| id == 0 && !round.frames.iter().any(|frame| fits(board, frame)));
        let next = next.map(|board| {
            let fish = Cell::all().filter_map(|cell| Some((board[cell.index()]?, cell, None)));
            Seen { variable: String::new(), line: 0, fish: fish.collect(), entries: Vec::new() }
        });
        return Some(round.difference(round.frames.len() - 1, Observation::NotPrinted { next }));
    }
    Some(game.score(rounds, None))
}

/// A board is four lines or one, of fish numbers that may each have a direction after them.
fn boards(output: &str) -> Vec<Printed> {
    const MOST_BOARDS: usize = 10_000;
    let rows: Vec<Vec<Option<Fish>>> = output.lines().map(fish_in).collect();
    let mut boards = Vec::new();
    let mut at = 0;
    while at < rows.len() && boards.len() < MOST_BOARDS {
        let lines = if rows[at].len() < 16 { 4 } else { 1 };
        let rows = rows
            .get(at..at + lines)
            .filter(|some| some.iter().all(|row| row.len() == some[0].len()));
        let numbers = rows.unwrap_or_default().concat();
        if matches!(numbers.len(), 16 | 32) {
            let board: Printed = std::array::from_fn(|cell| numbers[cell * numbers.len() / 16]);
            // A grid of directions has most numbers twice, and a wrong board only a few.
            let distinct = Fish::all().filter(|&fish| board.contains(&Some(fish))).count();
            if board.iter().flatten().count() <= distinct + 3 && distinct > 0 {
                boards.push(board);
            }
            at += lines;
        } else {
            at += 1;
        }
    }
    boards
}

/// The numbers of a line, with `None` for what commonly stands for an empty cell or the shark.
fn fish_in(line: &str) -> Vec<Option<Fish>> {
    let words = line.split(|letter: char| !(letter.is_alphanumeric() || "-._*#".contains(letter)));
    let fish = |word: &str| match word {
        "." | "_" | "*" | "#" | "S" | "X" | "x" | "None" | "null" | "nil" | "undefined" => {
            Some(None)
        }
        _ => Some(u8::try_from(word.parse::<i32>().ok()?).ok().and_then(Fish::new)),
    };
    words.filter_map(fish).collect()
}
