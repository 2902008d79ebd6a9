//! What a program's output tells where recording it told nothing.

use super::finding::{Part, Seen, Standing, Symptom, Watched, WrongStep};
use super::game::{Position, right_rounds, route};
use crate::board::{Board, Cell, Fish};
use crate::judge::{Ending, Outcome, Runner};

impl Runner<'_> {
    /// Looks for boards in its debugging output.
    pub(super) fn read_output(&self, failures: &[&Outcome], watched: &mut Watched) {
        let mut unchecked = failures.iter().filter(|_| watched.parts.is_none());
        let Some((failure, found)) = unchecked.find_map(|&it| Some((it, self.compare(it)?))) else {
            return;
        };
        let standing =
            |part| if part == Part::Move { Standing::Wrong } else { Standing::Unchecked };
        watched.failure = Some(failure.clone());
        watched.parts = found.is_ok().then(|| Part::ALL.map(standing));
        watched.not_watched = found.map(|step| watched.steps.push(step)).err();
    }

    fn compare(&self, failure: &Outcome) -> Option<Result<WrongStep, String>> {
        // The judge keeps only the two ends of a longer standard error.
        const MOST_ERROR_BYTES: usize = 500_000;
        if !failure.ended_normally() || Position::first(&failure.board).is_hopeless() {
            return None;
        }
        let run = self.observe(failure.board, None).ok()?;
        let is_whole = run.ending == Ending::Exited(0) && run.errors.len() < MOST_ERROR_BYTES;
        first_missing(&[run.output, run.errors].join("\n"), failure.board).filter(|_| is_whole)
    }
}

/// The fish in each cell, in reading order.
type Printed = [Option<Fish>; 16];

/// The first round whose last board is never printed: a wrong move if it is the first round,
/// and otherwise a sentence, since any part may be at fault. `None` if it prints no such boards.
fn first_missing(output: &str, board: Board) -> Option<Result<WrongStep, String>> {
    let printed = boards(output);
    let fits = |printed: &Printed, position: &Position| {
        position.living().all(|(fish, cell, _)| printed[cell.index()] == Some(fish))
    };
    let is_printed = |position: &Position| printed.iter().any(|it| fits(it, position));
    let rounds = right_rounds(&board);
    let is_moved = |it: &&Printed| it.iter().flatten().count() >= 12 && !fits(it, &rounds[0].start);
    let first_moved = printed.iter().find(is_moved)?;
    // One that prints just after each bite shows a round's last board less the next prey.
    let prints_ends = rounds.iter().any(|round| is_printed(&round.end));
    let Some(round) = rounds.iter().find(|round| {
        let prey = round.end.in_reach();
        let is_shown = is_printed(&round.end)
            || prey.iter().any(|&prey| is_printed(&round.end.after_eating(prey)));
        !is_shown && !round.start.is_hopeless() && (prints_ends || !prey.is_empty())
    }) else {
        let said = "It prints every board of the right game, so look at how it keeps the score.";
        return Some(Err(said.into()));
    };
    if round.route.len() > 1 {
        return Some(Err(format!(
            "The first right board that it never prints is the one after the shark eats {} and \
             the fish move.",
            route(&round.route)
        )));
    }
    let fish = Cell::all().filter_map(|cell| Some((first_moved[cell.index()]?, cell, None)));
    Some(Ok(WrongStep {
        board,
        symptom: Symptom::NotPrinted,
        route: round.route.clone(),
        right: round.end,
        seen: Some(Seen { fish: fish.collect(), ..Seen::default() }),
        lines: Vec::new(),
    }))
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
