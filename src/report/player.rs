//! Hunts as the data that `pages/player.js` draws.

use serde_json::{Value, json};

use super::captions::{self, caption, caption_in_hunt};
use crate::board::{Board, Cell, Direction, Fish};
use crate::diagnose::{Findings, Part, Symptom, WrongStep};
use crate::judge::{Outcome, Verdict};
use crate::mistakes::{Branch, Explanation, Frame, Step};

pub(super) struct Player {
    /// The board that is offered to copy.
    pub board: Board,
    pub remarks: Vec<String>,
    pub data: Value,
}

impl Player {
    /// Opens where the sides part, if they do.
    pub fn new(explanation: &Explanation) -> Self {
        let mut sides = Vec::new();
        for (title, side) in captions::titled_sides(explanation) {
            let captioned = |at| frame(&side.frames[at], caption_in_hunt(explanation, side, at));
            sides.push(json!({
                "title": title,
                "source": captions::source_of_answer(explanation, side),
                "frames": Vec::from_iter((0..side.frames.len()).map(captioned)),
            }));
        }
        let differing = Vec::from_iter(explanation.differing_cells().into_iter().map(Cell::index));
        let landmark = explanation.parting.map(|at| json!({ "at": at, "name": "Where they part" }));
        let remark = captions::remark(explanation).map(String::from);
        Self {
            board: explanation.board,
            remarks: remark.into_iter().chain(captions::chosen_route(explanation)).collect(),
            data: json!({ "sides": sides, "landmark": landmark, "differing": differing }),
        }
    }

    /// The right game, opened where a step happens if the program's own game is right until then.
    pub fn at_wrong_step(step: &WrongStep) -> Self {
        let mut hunt = Explanation::of_best_hunt(step.board);
        let mut route = step.route.clone();
        if let Symptom::MissedBite(prey) = step.symptom {
            route.push(prey);
        }
        let is_on_route = hunt.follow(&route).is_ok();
        let (part, right) = (step.symptom.part(), step.right);
        let wants_move = part == Part::Move || matches!(step.symptom, Symptom::StaysEaten(_));
        let fish = |cell| right.living().find(|it| it.1 == cell).map(|it| (it.0, it.2));
        let is_there = |frame: &Frame| {
            matches!(frame.step, Step::Swim { .. } | Step::Bite { .. }) == wants_move
                && frame.shark == right.shark
                && Cell::all().map(fish).eq(frame.fish)
        };
        let Some(at) = hunt.right.frames.iter().position(is_there).filter(|_| is_on_route) else {
            return Self::expected(step.board);
        };
        let name = match part {
            Part::Move => "The move in question",
            Part::Restore | Part::Bite => "Before the bite in question",
            Part::Score => "The end of the best hunt",
        };
        let mut player = Self::new(&hunt);
        player.data["landmark"] = json!({ "at": at, "name": name });
        player.remarks = vec!["This is the right game, not what the program did.".to_owned()];
        player
    }

    fn expected(board: Board) -> Self {
        let remarks = vec!["This is the expected hunt, not what the program did.".to_owned()];
        Self { remarks, ..Self::new(&Explanation::of_best_hunt(board)) }
    }

    /// The hunt on the board of the failure that is shown.
    pub fn of_failure(failure: &Outcome, findings: &Findings) -> Self {
        // A known mistake says nothing of how a program crashes.
        let is_known = failure.verdict == Verdict::WrongAnswer && findings.diagnosis.is_some();
        match findings.watched.shown_step() {
            Some(step) if !is_known || step.symptom.part() != Part::Score => {
                Self::at_wrong_step(step)
            }
            _ if is_known => Self::new(&findings.explain(failure.board)),
            _ => Self::expected(failure.board),
        }
    }
}

/// Each side's whole search, from which the page puts together the hunt through any branch.
pub(super) fn trees(explanation: &Explanation) -> Value {
    let sides = captions::titled_sides(explanation).map(|(title, side)| {
        json!({ "title": title, "root": tree(&side.search.root, None, side.search.answer) })
    });
    sides.collect()
}

fn tree(branch: &Branch, parent: Option<&Branch>, answer: Option<u32>) -> Value {
    let mut frames = Vec::from_iter(parent.map(|parent| parent.frame_towards(Some(branch))));
    frames.extend_from_slice(&branch.frames);
    if branch.next.is_empty() {
        frames.push(branch.frame_towards(None));
    }
    json!({
        "label": format!("fish {}, score {}", branch.prey, branch.score),
        "note": captions::branch_note(branch, answer),
        "best": branch.best,
        "frames": Vec::from_iter(frames.iter().map(|shown| frame(shown, caption(shown)))),
        "next": Vec::from_iter(branch.next.iter().map(|next| tree(next, Some(branch), answer))),
    })
}

/// An array and not an object, because a page may hold thousands.
fn frame(frame: &Frame, caption: String) -> Value {
    // Eight times the fish's number plus its direction's index, or 0 for none.
    let packed = |fish: Option<(Fish, Direction)>| {
        fish.map_or(0, |(fish, facing)| usize::from(fish.number()) * 8 + facing.index())
    };
    // The cells to tint. The fish in the first is marked.
    let (kind, tinted) = match &frame.step {
        Step::Bite { .. } => ("bite", Vec::new()),
        Step::Swim { from, to, .. } => ("swim", vec![to.index(), from.index()]),
        Step::Choose { taken, .. } => (
            "choose",
            [taken.cell].into_iter().chain(frame.drawn_options()).map(Cell::index).collect(),
        ),
        Step::End { .. } | Step::CutOff => ("end", Vec::new()),
    };
    let is_eaten = matches!(frame.step, Step::Swim { eaten: true, .. });
    let eaten_mover = packed(frame.drawn_mover().filter(|_| is_eaten));
    let shark = [frame.shark.index(), frame.heading.index()];
    json!([kind, frame.fish.map(packed), shark, frame.score, tinted, eaten_mover, caption])
}
