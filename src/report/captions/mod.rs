//! What is said of a hunt. A caption is read off the frame that is drawn, so the two agree.

#[cfg(test)]
mod tests;

use crate::board::{Cell, Fish};
use crate::mistakes::{Branch, Choice, Explanation, Frame, Side, Step};

/// Where two sides part, more differing cells than these are counted, not listed.
const MOST_LISTED_CELLS: usize = 3;

/// Each side, under a title that gives its answer.
pub(super) fn titled_sides(explanation: &Explanation) -> impl Iterator<Item = (String, &Side)> {
    let names = [if explanation.wrong.is_some() { "Right rule" } else { "Answer" }, "Wrong rule"];
    explanation.sides().zip(names).map(|(side, name)| match side.search.answer {
        Some(answer) => (format!("{name}: {answer}"), side),
        None => (format!("{name}: its search runs away"), side),
    })
}

/// What stands beside a branch in a tree whose search gave `answer`.
pub(super) fn branch_note(branch: &Branch, answer: Option<u32>) -> Option<&'static str> {
    match (branch.counted, branch.next.is_empty()) {
        (true, _) if Some(branch.score) == answer => Some("best"),
        (_, true) if branch.is_cut_off => Some("given up here"),
        (false, true) => Some("never recorded"),
        _ => None,
    }
}

/// `7 + 15 + 11`.
pub(super) fn sum(route: &[Fish]) -> String {
    route.iter().map(Fish::to_string).collect::<Vec<String>>().join(" + ")
}

/// Said of a wrong rule that leaves the answer alone, or looks no different along this hunt.
pub(super) fn remark(explanation: &Explanation) -> Option<&'static str> {
    let same_answer = explanation.wrong.as_ref()?.search.answer == explanation.right.search.answer;
    match (same_answer, explanation.parting) {
        (true, None) => Some("The mistake makes no difference to this hunt, or to the answer."),
        (true, Some(_)) => Some("The mistake changes this hunt, but not this board's answer."),
        (false, None) => Some("The two agree along this hunt, and part on another branch."),
        (false, Some(_)) => None,
    }
}

/// How much of the hunt that is shown was chosen by the user, if the shark went on from there.
pub(super) fn chosen_route(explanation: &Explanation) -> Option<String> {
    let chosen = &explanation.chosen;
    let eaten = Frame::eaten(&explanation.right.frames);
    if chosen.is_empty() || !eaten.starts_with(chosen) || eaten.len() == chosen.len() {
        return None;
    }
    let score: u32 = chosen.iter().map(|fish| u32::from(fish.number())).sum();
    Some(format!("The route {} scores {score}. From there, the best bites are shown.", sum(chosen)))
}

/// Where a side's answer comes from, if not from the end of the hunt that is shown.
pub(super) fn source_of_answer(explanation: &Explanation, side: &Side) -> Option<String> {
    let answer = side.search.answer?;
    let end = side.frames.last()?;
    let is_counted = end.step == Step::End { counted: true };
    let source = match &side.search.best_route()[..] {
        _ if is_counted && end.score == answer => return None,
        [] => format!("No other is recorded, so the answer stays {answer}."),
        route => format!("The {answer} comes from eating {}.", sum(route)),
    };
    let guide = (0..side.frames.len()).find_map(|at| guide_to_worse_bite(explanation, side, at));
    let follows = guide.map_or(String::new(), |guide| format!(" follows {guide}, and"));
    let lost = if is_counted { "" } else { ", unrecorded" };
    Some(format!("This hunt{follows} ends with {}{lost}. {source}", end.score))
}

/// What a side follows, if the frame `at` is a choice in which it passes over a better bite.
fn guide_to_worse_bite(explanation: &Explanation, side: &Side, at: usize) -> Option<&'static str> {
    let Step::Choose { options, taken, .. } = &side.frames[at].step else {
        return None;
    };
    if taken.is_cut_off || options.iter().all(|option| option.best <= taken.best) {
        return None;
    }
    let is_chosen = Frame::eaten(&side.frames[..at]).len() < explanation.chosen.len();
    Some(if is_chosen { "the chosen route" } else { "the other side's bites" })
}

/// A frame's caption, with why a worse bite is taken, and with what differs where the sides part.
pub(super) fn caption_in_hunt(explanation: &Explanation, side: &Side, at: usize) -> String {
    let frame = &side.frames[at];
    let mut text = caption(frame);
    if let Some(guide) = guide_to_worse_bite(explanation, side, at) {
        text += &format!(" That is not its best: it follows {guide}.");
    }
    // The caption of a move already says what it changed.
    let is_move = |side: &Side| matches!(side.frames[at].step, Step::Swim { .. });
    if explanation.parting != Some(at) || explanation.sides().any(is_move) {
        return text;
    }
    let cells = explanation.differing_cells();
    if cells.len() > MOST_LISTED_CELLS {
        return format!("{text} The two boards differ in {} cells.", cells.len());
    }
    for cell in cells {
        text += &match frame.fish[cell.index()] {
            Some((fish, facing)) => {
                format!(" Fish {fish} is at {cell}, facing {}.", facing.arrow())
            }
            None => format!(" No fish is at {cell}."),
        };
    }
    text
}

/// What happened to reach a frame.
pub(super) fn caption(frame: &Frame) -> String {
    let Frame { shark, heading, score, .. } = *frame;
    match frame.step {
        Step::Bite { prey } => {
            let stays = frame.fish_in(shark).map_or("", |_| " The eaten fish stays on the board.");
            format!("The shark eats {prey} and faces {}. Score {score}.{stays}", heading.arrow())
        }
        Step::Swim { fish, from, to, direction, turned, found, eaten } => {
            let who =
                if eaten { format!("{fish}, which has been eaten,") } else { format!("{fish}") };
            let arrived = frame.fish[to.index()];
            let mover = if found == Some(fish) || (eaten && found.is_none()) {
                format!("Fish {who} {}", if turned { "turns and swims" } else { "swims" })
            } else {
                let held = found.map_or("no fish".to_owned(), |other| format!("fish {other}"));
                let outcome = match arrived {
                    Some((other, _)) if other != fish => format!("fish {other} is moved"),
                    Some(_) => format!("fish {fish} is written there, and moved"),
                    None => "the empty cell is moved".to_owned(),
                };
                format!("Fish {who} is looked for at {from}, which holds {held}. So {outcome}")
            };
            let mut text = format!("{mover} {} to {to}", direction.arrow());
            if let Some(displaced) = frame.fish_in(from) {
                text += &format!(", swapping with {displaced}");
            }
            match arrived {
                Some((mover, facing)) if mover == fish && facing != direction => {
                    format!("{text}. It is left facing {}.", facing.arrow())
                }
                _ => text + ".",
            }
        }
        Step::Choose { ref options, taken, left_changed } => {
            let prey = taken.prey;
            let takes = format!("The shark takes {}.", with_total(&taken));
            if left_changed {
                format!("A branch tried earlier has left the board changed. {takes}")
            } else if frame.drawn_options().count() < options.len() {
                format!("{takes} Its other branches find the board changed.")
            } else if options.len() == 1 && !taken.is_cut_off {
                format!("The shark tries only {prey}.")
            } else {
                let each: Vec<String> = options.iter().map(with_total).collect();
                format!("The shark can eat {}. It takes {prey}.", each.join(" or "))
            }
        }
        Step::End { counted } => {
            let ahead: Vec<Cell> = shark.line(heading).collect();
            let why = match ahead.iter().find_map(|&cell| frame.fish_in(cell)) {
                Some(fish) => format!("does not try {fish}, which lies ahead"),
                None if ahead.is_empty() => "faces a wall".to_owned(),
                None => "finds no prey".to_owned(),
            };
            let lost = if counted { "" } else { ", which is never recorded" };
            format!("The shark {why}. The hunt ends with {score}{lost}.")
        }
        Step::CutOff => "The search runs away, and is followed no further.".to_owned(),
    }
}

/// `15 (for 33 in all)`.
fn with_total(choice: &Choice) -> String {
    if choice.is_cut_off {
        return format!("{} (where the search runs away)", choice.prey);
    }
    format!("{} (for {} in all)", choice.prey, choice.best)
}
