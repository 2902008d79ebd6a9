//! Reads each caption as a person would, and holds it to the pictures before and after its step.

use super::*;
use crate::mistakes::{Mistake, Rules};

/// The number that follows `words`, if the caption has them.
fn number_after(text: &str, words: &str) -> Option<u32> {
    text.split_once(words)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn fish_after(text: &str, words: &str) -> Option<Fish> {
    Fish::new(number_after(text, words)?.try_into().ok()?)
}

fn check_move(text: &str, before: &Frame, after: &Frame, eaten: &[Fish]) -> bool {
    let to = Cell::all().find(|cell| text.contains(&format!(" to {cell}"))).unwrap();
    let mut directions = (0..8).map(crate::Direction::from_index);
    let way = directions.find(|way| text.contains(&format!("{} to ", way.arrow()))).unwrap();
    let from = to.neighbour(way.turned(4)).unwrap();
    let fish = fish_after(text, "Fish ").unwrap();
    let is_misplaced = text.contains(&format!("looked for at {from}"));
    let mover_is_drawn = if is_misplaced {
        before.fish_in(from) == fish_after(text, "holds fish ")
            && after.fish_in(to) == fish_after(text, "So fish ")
    } else {
        let facing = text.rsplit(['.', ' ']).find(|word| !word.is_ascii()).unwrap();
        let drawn = after.drawn_mover().unwrap();
        (drawn.0, drawn.1.arrow().to_string()) == (fish, facing.to_owned())
            && (eaten.contains(&fish) || before.fish_in(from) == Some(fish))
    };
    let is_still = |cell: Cell| before.fish_in(cell) == after.fish_in(cell);
    mover_is_drawn
        && text.contains("has been eaten") == eaten.contains(&fish)
        && [before.fish_in(to), after.fish_in(from)] == [fish_after(text, "swapping with "); 2]
        && Cell::all().all(|cell| cell == from || cell == to || is_still(cell))
}

fn check_hunt(explanation: &Explanation, side: &Side) {
    let frames = &side.frames;
    for (at, frame) in frames.iter().enumerate().skip(1) {
        let text = caption_in_hunt(explanation, side, at);
        let before = &frames[at - 1];
        let ahead: Vec<Option<Fish>> =
            frame.shark.line(frame.heading).map(|cell| frame.fish_in(cell)).collect();
        let taken = fish_after(&text, "takes ").or(fish_after(&text, "tries only "));
        let agrees = if let Some(prey) = fish_after(&text, "The shark eats ") {
            before.fish_in(frame.shark) == Some(prey)
                && text.contains(&format!(
                    "faces {}. Score {}.",
                    frame.heading.arrow(),
                    frame.score
                ))
                && text.contains("stays") == frame.fish_in(frame.shark).is_some()
        } else if let Some(prey) = taken {
            let mut offers = text.match_indices(" (for ").map(|(end, _)| &text[..end]);
            let is_ahead = |said: &str| {
                ahead.contains(&said.rsplit(' ').next().unwrap().parse().ok().and_then(Fish::new))
            };
            frames[at + 1].step == Step::Bite { prey }
                && offers.all(is_ahead)
                && text.contains("tried earlier") == (before.fish != frame.fish)
        } else if let Some(score) = number_after(&text, "The hunt ends with ") {
            ahead.iter().copied().flatten().next() == fish_after(&text, "does not try ")
                && text.contains("wall") == ahead.is_empty()
                && score == frame.score
        } else if text.starts_with("The search runs away") {
            side.search.answer.is_none()
        } else {
            check_move(&text, before, frame, &Frame::eaten(&frames[..at]))
        };
        assert!(agrees, "{text}\n{before:?}\n{frame:?}\n{}", explanation.board);
    }
    if let Some(Frame { step: Step::End { counted: true }, score, .. }) = frames.last()
        && let Some(answer) = side.search.answer
    {
        let admits = |at| caption_in_hunt(explanation, side, at).contains("not its best");
        assert_eq!((0..frames.len()).any(admits), *score < answer);
    }
}

#[test]
fn caption_and_picture_agree_for_every_mistake_on_the_suite() {
    for mistake in Mistake::ALL {
        // A diagnosis may show any form of a mistake, so each board takes the next one too.
        let forms: Vec<Rules> = Rules::with(mistake).collect();
        for (board, rules) in crate::suite().into_iter().zip(forms.iter().cycle()) {
            let diagnosed = Explanation::of_rules(board, rules, vec![mistake]);
            for explanation in [Explanation::of_mistake(board, mistake), diagnosed] {
                for side in explanation.sides() {
                    check_hunt(&explanation, side);
                }
            }
        }
    }
}

#[test]
fn a_search_that_runs_away_is_not_said_to_end_or_to_lose_its_score() {
    let mistake = Mistake::ALL.iter().find(|mistake| mistake.id == "swim-not-undone").unwrap();
    let mut leaves_cut_off = 0;
    for rules in Rules::with(mistake) {
        let runaway = crate::suite().into_iter().find(|board| rules.answer(board).is_none());
        let Some(board) = runaway else { continue };
        let search = crate::mistakes::Search::record(&board, &rules);
        // This mistake records every score, and the search stopped in its last branch.
        let mut branch = &search.root;
        while let Some(next) = branch.next.last().filter(|next| !next.counted) {
            assert!(caption(&branch.frame_towards(Some(next))).contains("runs away"));
            branch = next;
        }
        if branch.next.is_empty() {
            assert_eq!(branch_note(branch, None), Some("given up here"));
            assert!(caption(&branch.frame_towards(None)).starts_with("The search runs away"));
            leaves_cut_off += 1;
        }
    }
    assert!(leaves_cut_off > 0);
}
