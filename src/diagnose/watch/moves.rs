//! Takes a round that ends on a wrong board move by move, to find the first that goes wrong.

use std::ops::Range;

use super::holder::{Snapshot, View};
use super::rounds::{Round, TracedRun};
use super::trace::Moment;
use crate::board::{Cell, Fish};
use crate::diagnose::finding::{Seen, Symptom};
use crate::diagnose::game::Position;

pub(super) struct WrongMove {
    pub symptom: Symptom,
    pub right: Position,
    pub seen: Seen,
    /// The passes of the swimming loop that are at fault.
    pub moments: Range<Moment>,
}

/// `None` if the run ends before anything is wrong.
pub(super) fn first_wrong(
    run: &TracedRun,
    round: &Round,
    view: View,
    start: Position,
) -> Option<WrongMove> {
    let moments = &round.stretch.moments;
    // Other boards may come between the right ones, such as that of a half-made swap.
    let mut turns = start.living().map(|(fish, ..)| fish).peekable();
    let (mut held, mut since, mut last_mover) = (start, moments.start, None);
    for at in view.changes_in(moments) {
        if let Some(fish) = turns.next_if(|&fish| view.at(at).shows(&held.after_turn_of(fish))) {
            (held, since, last_mover) = (held.after_turn_of(fish), at, Some(fish));
        }
    }
    let mut passes = run.passes(round.stretch);
    passes.retain(|pass| pass.end > since);
    let after_last_move = last_mover.map_or(since, |_| passes[0].end.min(moments.end - 1));
    let is_whole = run.goes_on_from(moments.end);
    passes.truncate(passes.len() - usize::from(!is_whole));
    let shifted = passes.iter().find(|pass| !view.at(pass.end - 1).has_cells_of(&held));
    let pass = shifted.cloned().or(is_whole.then_some(moments.end - 1..moments.end))?;
    let (end, changes) = (pass.end - 1, view.changes_in(&(since.max(pass.start - 1)..pass.end)));
    let showing = |it: Position| changes.iter().copied().rfind(|&at| view.at(at).has_cells_of(&it));
    let wrong = |symptom, right, at, moments| {
        Some(WrongMove { symptom, right, seen: view.seen(at, &right), moments })
    };

    let due = turns.next();
    let is_eaten_mover = |&fish: &Fish| {
        let moves = |view: &View| view.at(pass.start).cells(fish) != view.at(end).cells(fish);
        let is_its_turn = Some(fish) > last_mover && due.is_none_or(|due| fish < due);
        is_its_turn && round.others.iter().chain([&view]).any(moves)
    };
    let right_cells = due.and_then(|fish| showing(held.after_turn_of(fish)));
    if let Some(eaten) = Fish::all().find(is_eaten_mover).filter(|_| right_cells.is_none()) {
        return wrong(Symptom::EatenMoves(eaten), held, end, pass);
    }
    let Some(fish) = due.filter(|_| pass.start >= after_last_move) else {
        let fish = last_mover?;
        return match showing(held.after_turn_of(fish)) {
            Some(at) => wrong(Symptom::SecondTurn(fish), held, at, since..pass.end),
            None => wrong(Symptom::WrongState(fish), held, end, passes[0].clone()),
        };
    };
    let right = held.after_turn_of(fish);
    // If a later fish swaps with this one, only the passes between tell which of them moved.
    let made = |fish| {
        showing(held.after_turn_of(fish)).filter(|&at| view.at(at).shows(&held.after_turn_of(fish)))
    };
    let next_moves = turns.take(3).find_map(made);
    let is_skipped = next_moves.is_some() && pass.start > after_last_move;
    if let Some(at) = right_cells.filter(|_| !is_skipped) {
        return wrong(Symptom::WrongDirection(fish), right, at, pass);
    }
    if let Some(other) = round.others.iter().find(|it| misleads(it, view, &held, fish, &pass)) {
        let symptom = Symptom::OutOfDate(fish);
        let seen = other.seen(pass.start, &held);
        return Some(WrongMove { symptom, right: held, seen, moments: pass });
    }
    let elsewhere = Cell::all().filter(|&to| held.fish_in(to) != Some(fish));
    let swapped = elsewhere.filter_map(|to| showing(held.after_swap(fish, to, held.heading))).min();
    let after = view.at(end);
    let is_lost = |(other, ..): (Fish, _, _)| after.cells(other).only().is_none();
    match swapped.filter(|_| !is_skipped) {
        Some(at) if view.at(at).cells(fish).has(held.shark) => {
            wrong(Symptom::IntoShark(fish), right, at, pass)
        }
        Some(at) if held.fish_in(right.place(fish)?.0).is_none() => {
            wrong(Symptom::AvoidsEmpty(fish), right, at, pass)
        }
        Some(at) => wrong(Symptom::WrongCell(fish), right, at, pass),
        None if !is_skipped && (has_moved(after, &held, fish) || held.living().any(is_lost)) => {
            wrong(Symptom::WrongState(fish), right, end, pass)
        }
        None => {
            let is_own_pass = next_moves.is_none() && pass.start == after_last_move;
            let idle = after_last_move..if is_own_pass { pass.end } else { pass.start + 1 };
            let aims = |at| run.statement(at).has_sum && run.statement(at).has_subscript;
            let mut whole = passes.iter().filter(|it| it.start >= idle.start && it.end <= idle.end);
            match whole.find(|&it| it.clone().any(aims)) {
                Some(own) => wrong(Symptom::Stuck(fish), right, own.end - 1, own.clone()),
                None => wrong(Symptom::LostTurn(fish), right, idle.end - 1, idle),
            }
        }
    }
}

fn has_moved(snapshot: Snapshot, held: &Position, fish: Fish) -> bool {
    held.place(fish).is_some_and(|(cell, _)| snapshot.cells(fish).only() != Some(cell))
}

/// Whether another view is wrong about a fish when its turn comes, and is in use.
fn misleads(other: &View, view: View, held: &Position, fish: Fish, pass: &Range<Moment>) -> bool {
    let (claim, after) = (other.at(pass.start), view.at(pass.end - 1));
    let is_used = match claim.place(fish) {
        Some((cell, Some(facing))) => {
            after.has_cells_of(&held.after_swap(fish, cell, facing).after_turn_of(fish))
        }
        place => {
            let there = place.and_then(|(cell, _)| held.fish_in(cell));
            !other.changes_in(pass).is_empty() || there.is_some_and(|it| has_moved(after, held, it))
        }
    };
    is_used && claim.differences(held).contains(&fish)
}
