//! Draws hunts for a terminal.

use super::captions::{self, caption_in_hunt, sum};
use super::terminal::{BAD, BOLD, DIM, GOOD, NOTABLE, SHARK, mistake, paint, paragraph};
use super::words::describe;
use crate::board::Cell;
use crate::mistakes::{Branch, Explanation, Frame, Step};

const LEGEND: &str = "<S> shark   [ ] its prey   ( ) other options   { } fish that moved";
const WRONG_RULE_LEGEND: &str = "* differs   x already eaten   <7> a fish in the shark's cell";

/// The width of each side when two stand together.
pub(super) const SIDE_COLUMNS: usize = 38;

/// The hunt bite by bite, or with a mistake, the step at which the two part.
pub(crate) fn explain(explanation: &Explanation) -> String {
    mistakes(explanation) + &parting(explanation).unwrap_or_else(|| hunt(explanation))
}

/// Every branch with its score, under the right rule and then under the wrong one.
pub(crate) fn tree(explanation: &Explanation) -> String {
    let legend = "Each line is a bite, with the score so far. The nearest prey is first.";
    let mut text = format!("{}{}\n", mistakes(explanation), paint(DIM, legend));
    for (title, side) in captions::titled_sides(explanation) {
        text += &format!("\n{}\n", paint(BOLD, title));
        draw_branch(&side.search.root, side.search.answer, ["", ""], &mut text);
    }
    text
}

fn mistakes(explanation: &Explanation) -> String {
    explanation.mistakes.chunks(1).map(|one| mistake(describe(one)) + "\n").collect()
}

/// `own` leads this branch's line, and `indent` those of the branches after it.
fn draw_branch(branch: &Branch, answer: Option<u32>, [own, indent]: [&str; 2], text: &mut String) {
    let style = if branch.counted { GOOD } else { BAD };
    let note = captions::branch_note(branch, answer).map(|note| paint(style, format!("  {note}")));
    let Branch { prey, score, .. } = branch;
    *text +=
        &format!("{}fish {prey}, score {score}{}\n", paint(DIM, own), note.unwrap_or_default());
    for (at, next) in branch.next.iter().enumerate() {
        let lines =
            if at + 1 < branch.next.len() { ["├─ ", "│  "] } else { ["└─ ", "   "] };
        let [own, indent] = lines.map(|line| format!("{indent}{line}"));
        draw_branch(next, answer, [&own, &indent], text);
    }
}

fn hunt(explanation: &Explanation) -> String {
    let side = &explanation.right;
    let mut text =
        captions::remark(explanation).map_or(String::new(), |said| format!("{said}\n\n"));
    text += &format!("{}\n", paint(DIM, LEGEND));
    let rounds = side.frames.chunk_by(|_, next| !matches!(next.step, Step::Bite { .. }));
    let mut frames_drawn = 0;
    for (number, round) in (1..).zip(rounds) {
        let title = paint(BOLD, format!("Bite {number}."));
        text += &format!("\n{title} {}\n", captions::caption(&round[0]));
        let rows = grid(&round[0], &[]).into_iter().zip(grid(&round[round.len() - 1], &[]));
        for ((left, right), between) in rows.zip(["", "", "fish swim", "-------->", "", ""]) {
            text += &format!("  {left}  {}  {right}\n", paint(DIM, format!("{between:9}")));
        }
        frames_drawn += round.len();
        text += &paragraph("  ", &caption_in_hunt(explanation, side, frames_drawn - 1));
    }
    text += "\n";
    text.extend(captions::chosen_route(explanation).map(|said| paragraph("", &said)));
    if !explanation.chosen.is_empty() {
        let title = paint(BOLD, format!("This hunt: {}", side.frames[frames_drawn - 1].score));
        text += &format!("{title} ({})\n", sum(&Frame::eaten(&side.frames)));
    }
    let title = paint(BOLD, format!("Answer: {}", side.search.root.best));
    text + &format!("{title} ({})\n", sum(&side.search.best_route()))
}

/// The right and the wrong rule side by side, at the first step where they differ.
pub(super) fn parting(explanation: &Explanation) -> Option<String> {
    let at = explanation.parting?;
    let mut text = match &Frame::eaten(&explanation.right.frames[..at])[..] {
        [] => "They part at the first bite.\n".to_owned(),
        eaten => paragraph("", &format!("They part after the shark has eaten {}.", sum(eaten))),
    };
    text.extend(captions::remark(explanation).map(|remark| format!("{remark}\n")));
    let differing = explanation.differing_cells();
    let mut columns = [Vec::new(), Vec::new()];
    for (index, (title, side)) in captions::titled_sides(explanation).enumerate() {
        columns[index].push(paint([BOLD, BAD][index], title));
        columns[index].extend(grid(&side.frames[at], &differing));
        let mut prose = caption_in_hunt(explanation, side, at);
        prose.extend(captions::source_of_answer(explanation, side).map(|it| format!("\n\n{it}")));
        columns[index]
            .extend(textwrap::wrap(&prose, SIDE_COLUMNS - 2).into_iter().map(String::from));
    }
    let legend = paint(DIM, format!("{LEGEND}\n{WRONG_RULE_LEGEND}"));
    Some(format!("{text}\n{}\n{legend}\n", side_by_side(&columns, "  ")))
}

pub(super) fn side_by_side(sides: &[Vec<String>; 2], indent: &str) -> String {
    let line = |row: usize| {
        let [left, right] = sides.each_ref().map(|side| side.get(row).map_or("", String::as_str));
        let gap = SIDE_COLUMNS.saturating_sub(textwrap::core::display_width(left));
        format!("{indent}{left}{:gap$}{right}", "").trim_end().to_owned() + "\n"
    };
    (0..sides[0].len().max(sides[1].len())).map(line).collect()
}

fn grid(frame: &Frame, differing: &[Cell]) -> Vec<String> {
    let squares = Cell::all().map(|cell| square(frame, cell, differing.contains(&cell)));
    let top = paint(DIM, format!("┌{}┐", "─".repeat(25)));
    let bottom = paint(DIM, format!("└{}┘", "─".repeat(25)));
    [vec![top], rows(squares.collect()), vec![bottom]].concat()
}

/// Sixteen squares of six columns each, between two edges.
pub(super) fn rows(squares: Vec<String>) -> Vec<String> {
    let edge = paint(DIM, '│');
    squares.chunks(4).map(|row| format!("{edge}{} {edge}", row.concat())).collect()
}

/// Six columns.
fn square(frame: &Frame, cell: Cell, differs: bool) -> String {
    let marked = |style, text: String| paint(style, format!("{text:>6}"));
    if let Step::Swim { to, eaten: true, .. } = frame.step
        && let Some((fish, facing)) = frame.drawn_mover()
        && to == cell
        && frame.fish_in(cell).is_none_or(|there| there == fish)
    {
        return marked(BAD, format!("{{x{fish}{}}}", facing.arrow()));
    }
    let Some((fish, facing)) = frame.fish[cell.index()] else {
        let shark = marked(SHARK, format!("<S{}>", frame.heading.arrow()));
        let empty = if differs { paint(BAD, "   . *") } else { paint(DIM, "   .  ") };
        return if cell == frame.shark { shark } else { empty };
    };
    let fish = format!("{fish}{}", facing.arrow());
    match &frame.step {
        // Only a wrong rule lets a fish share the shark's cell.
        _ if cell == frame.shark => marked(BAD, format!("<{fish}>")),
        Step::Choose { taken, .. } if taken.cell == cell => marked(NOTABLE, format!("[{fish}]")),
        _ if frame.drawn_options().any(|option| option == cell) => {
            marked(NOTABLE, format!("({fish})"))
        }
        Step::Swim { to, .. } if *to == cell => marked(NOTABLE, format!("{{{fish}}}")),
        _ if differs => marked(BAD, format!("{fish}*")),
        _ => format!("{fish:>5} "),
    }
}
