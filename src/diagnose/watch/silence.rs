//! What is said when there is no wrong step to show: why, and what to try next.

use std::fmt;

use super::outline::Outline;
use super::record::Record;
use super::rounds::Game;
use crate::board::Fish;
use crate::judge::Outcome;

/// Why there is no step. Of several reasons, the last in this order is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Silence {
    NoRecorder,
    DoesNotBuild,
    NoBoard,
    Unclear,
    TooLong,
    Unfinished,
    BehavesDifferently,
}

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PRINT: &str = "Print the 4×4 fish numbers to standard error each time that all the \
                             fish have moved, and run this again.";
        match self {
            Self::NoRecorder => write!(
                f,
                "Only sources in Python, C, C++, Java and JavaScript are watched, if they are given \
                 with -s. {PRINT}"
            ),
            Self::DoesNotBuild => {
                write!(f, "A copy that records its variables could not be built. {PRINT}")
            }
            Self::NoBoard => write!(
                f,
                "No variable was seen to hold the board in a form that can be followed. {PRINT}"
            ),
            Self::Unclear => write!(
                f,
                "A board of the right game was never seen, but the step at fault is unclear. {PRINT}"
            ),
            Self::TooLong => f.write_str(
                "It ran too long to be recorded to its end, so no step can be named. \
                 If `stress` finds no smaller board, compare its rounds with those that `explain` draws.",
            ),
            Self::Unfinished => f.write_str(
                "On some boards it crashes or never ends, and no wrong move was seen before that. \
                 Mend that first, and run this again.",
            ),
            Self::BehavesDifferently => f.write_str(
                "The copy that was watched printed or ended differently, so nothing is said of it. \
                 Look for an index out of range, or a variable that is read before it is set.",
            ),
        }
    }
}

/// Where a program that never ends was when its record was cut off.
pub(super) fn endless_part(record: &Record, outline: &Outline) -> Option<String> {
    const DEEP_CALLS: usize = 400;
    let last = record.visits.last().filter(|_| record.is_cut)?;
    let stack = Vec::from_iter(record.stack(last.call));
    if stack.len() > DEEP_CALLS {
        let call = &record.calls[record.calls[last.call].branch?];
        let line = record.visits[call.open.start - 1].line;
        return Some(format!(
            "On a board where it runs out of time, it went {} calls deep from line {line}.",
            stack.len()
        ));
    }
    // The innermost call that lasts all through the second half, and its outermost loop there.
    let half = record.visits.len() / 2;
    let call = stack.into_iter().find(|&call| record.calls[call].open.start <= half)?;
    let lines =
        record.visits[half..].iter().filter(|visit| visit.call == call && !visit.is_resumed);
    let loops =
        Vec::from_iter(lines.map(|visit| visit.line).filter(|&line| outline.at(line).is_loop));
    let line = loops.iter().min()?;
    let passes = loops.iter().filter(|&other| other == line).count();
    (passes > 100).then(|| {
        format!(
            "On a board where it runs out of time, the loop at line {line} was still going round when watching stopped."
        )
    })
}

/// What a wrong number happens to be on its board.
pub(super) fn clue(outcome: &Outcome) -> Option<String> {
    let number: u32 = outcome.got.parse().ok().filter(|_| outcome.ended_normally())?;
    let game = Game::of(&outcome.board);
    let best = route(&game.best().route);
    Some(match game.rounds.iter().find(|round| round.start().score == number) {
        Some(round) => {
            format!("{number} is the score of {}. The best hunt is {best}.", route(&round.route))
        }
        None => format!("No hunt on this board scores {number}. The best hunt is {best}."),
    })
}

/// `12 → 13`.
pub(crate) fn route(fish: &[Fish]) -> String {
    fish.iter().map(Fish::to_string).collect::<Vec<String>>().join(" → ")
}
