//! What is said when there is no wrong step to show: why, and what to try next.

use super::outline::Outline;
use super::trace::Trace;

const PRINT: &str = "Print the 4×4 fish numbers to standard error each time that all the fish have \
                     moved, and run this again.";

/// Why there is no step. Of several reasons, the last in this order is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(super) enum Silence {
    #[error(
        "Only sources in Python, C, C++, Java and JavaScript are watched, if they are given with \
         -s. {PRINT}"
    )]
    NoRecorder,
    #[error("A copy that records its variables could not be built. {PRINT}")]
    DoesNotBuild,
    #[error("No variable was seen to hold the board in a form that can be followed. {PRINT}")]
    NoBoard,
    #[error("It reads the board, but no loop was seen to move the fish.")]
    NoRound,
    #[error("Some of its rounds could not be followed. {PRINT}")]
    Unclear,
    #[error(
        "It ran too long to be recorded to its end, so no step can be named. If `stress` finds no \
         smaller board, compare its rounds with those that `explain` draws."
    )]
    TooLong,
    #[error(
        "On some boards it crashes or is stopped, and no wrong step was seen before that. Mend \
         that first, and run this again."
    )]
    Unfinished,
    #[error(
        "The copy that was watched printed or ended differently, so nothing is said of it. Look \
         for an index out of range, or a variable that is read before it is set."
    )]
    BehavesDifferently,
}

/// Where a program that never ends was when its record was cut off.
pub(super) fn endless_part(trace: &Trace, outline: &Outline) -> Option<String> {
    const DEEP_CALLS: usize = 400;
    let last = trace.visits.last().filter(|_| trace.is_cut)?;
    let stack = Vec::from_iter(trace.stack(last.call));
    if stack.len() > DEEP_CALLS {
        let mut calls = stack.iter().map(|&call| &trace.calls[call]);
        let call = calls.find(|call| call.recursed_from.is_some())?;
        let line = trace.visits[call.open.start - 1].line;
        return Some(format!(
            "On a board where it runs out of time, it went {} calls deep from line {line}.",
            stack.len()
        ));
    }
    // The innermost call that lasts all through the second half, and its outermost loop there.
    let half = trace.visits.len() / 2;
    let call = stack.into_iter().find(|&call| trace.calls[call].open.start <= half)?;
    let lines = trace.visits[half..].iter().filter(|visit| visit.call == call && !visit.is_resumed);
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
