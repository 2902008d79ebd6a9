//! Draws hunts for a terminal.

use super::terminal::{self, BAD, BOLD, DIM, GOOD, NOTABLE, SHARK, paint};
use super::words::{self, caption};
use crate::board::{Cell, Fish};
use crate::mistakes::{Branch, Explanation, Frame, Mistake, Step, Trace};

pub(super) const LEGEND: &str =
    "<S> shark   [ ] its prey   ( ) other options   { } fish that moved";

/// The width of each side when two stand together.
const SIDE: usize = 38;

/// The hunt bite by bite, or with a mistake, the step at which the two part.
pub(crate) fn explain(explanation: &Explanation) -> String {
    let whole_hunt = || {
        let remark = words::remark(explanation).map(|remark| format!("{remark}\n\n"));
        remark.unwrap_or_default() + &hunt(explanation)
    };
    mistakes(explanation) + &parting(explanation).unwrap_or_else(whole_hunt)
}

/// Every branch with its score, under the right rule and then under the wrong one.
pub(crate) fn tree(explanation: &Explanation) -> String {
    mistakes(explanation) + &branches(explanation)
}

fn mistakes(explanation: &Explanation) -> String {
    let describe = |mistake: &&Mistake| {
        format!("Mistake: {}\n", paint(NOTABLE, mistake.id))
            + &terminal::paragraph("  Does: ", mistake.does)
            + &terminal::paragraph("  Rule: ", mistake.rule)
            + "\n"
    };
    explanation.mistakes.iter().map(describe).collect()
}

pub(super) fn branches(explanation: &Explanation) -> String {
    let (right, wrong) = explanation.trees();
    let section = |title: &str, root: &Branch, trace: &Trace| {
        let mut text =
            format!("\n{}\n", paint(BOLD, format!("{title}: {}", words::outcome(trace))));
        draw_branch(root, trace.answer, ["", ""], &mut text);
        text
    };
    let legend =
        paint(DIM, "Each line is a bite, with the score so far. The nearest prey is first.");
    let sections = match wrong.as_ref().zip(explanation.wrong.as_ref()) {
        Some((root, trace)) => {
            section("Right rule", &right, &explanation.right) + &section("Wrong rule", root, trace)
        }
        None => section("Answer", &right, &explanation.right),
    };
    format!("{legend}\n{sections}")
}

/// `own` leads this branch's line, and `indent` those of the branches after it.
fn draw_branch(branch: &Branch, answer: Option<u32>, [own, indent]: [&str; 2], text: &mut String) {
    let note = match (branch.counted, branch.next.is_empty()) {
        (true, _) if Some(branch.score) == answer => paint(GOOD, "  best"),
        (false, true) => paint(BAD, "  never recorded"),
        _ => String::new(),
    };
    *text += &format!("{}fish {}, score {}{note}\n", paint(DIM, own), branch.prey, branch.score);
    for (at, next) in branch.next.iter().enumerate() {
        let lines =
            if at + 1 < branch.next.len() { ["├─ ", "│  "] } else { ["└─ ", "   "] };
        let [own, indent] = lines.map(|line| format!("{indent}{line}"));
        draw_branch(next, answer, [&own, &indent], text);
    }
}

fn hunt(explanation: &Explanation) -> String {
    let trace = &explanation.right;
    let mut text = format!("{}\n", paint(DIM, LEGEND));
    let rounds = trace.frames.chunk_by(|_, next| !matches!(next.step, Step::Bite { .. }));
    for (number, round) in (1..).zip(rounds) {
        let (first, last) = (&round[0], &round[round.len() - 1]);
        text += &format!("\n{} {}\n", paint(BOLD, format!("Bite {number}.")), caption(first));
        for (row, (left, right)) in grid(first, &[]).iter().zip(grid(last, &[])).enumerate() {
            let between = ["", "", "fish swim", "-------->", "", ""][row];
            text += &format!("  {left}  {}  {right}\n", paint(DIM, format!("{between:9}")));
        }
        text += &terminal::paragraph("  ", &caption(last));
    }
    let total =
        |title: String, route: &[Fish]| format!("{} ({})\n", paint(BOLD, title), words::sum(route));
    text += "\n";
    text.extend(words::chosen_route(explanation).map(|said| terminal::paragraph("", &said)));
    if let Some(end) = trace.frames.last().filter(|_| !explanation.chosen.is_empty()) {
        text += &total(format!("This hunt: {}", end.score), &Frame::eaten(&trace.frames));
    }
    text + &total(format!("Answer: {}", words::outcome(trace)), &trace.best_route)
}

/// The right and the wrong rule side by side, at the first step where they differ.
pub(super) fn parting(explanation: &Explanation) -> Option<String> {
    let (right, wrong, at) =
        (&explanation.right, explanation.wrong.as_ref()?, explanation.parting?);
    let mut text = match &Frame::eaten(&right.frames[..at])[..] {
        [] => "They part at the first bite.\n".to_owned(),
        eaten => terminal::paragraph(
            "",
            &format!("They part after the shark has eaten ({}).", words::sum(eaten)),
        ),
    };
    let remarks = words::earlier_branch(explanation).into_iter().chain(words::remark(explanation));
    text.extend(remarks.map(|remark| format!("{remark}\n")));
    let differing = explanation.differing_cells();
    let side = |title: String, trace: &Trace, caption: String| -> Vec<String> {
        let prose = [caption].into_iter().chain(words::source_of_answer(trace));
        let prose = prose.collect::<Vec<String>>().join("\n\n");
        let prose = textwrap::wrap(&prose, SIDE - 2).into_iter().map(String::from);
        [title].into_iter().chain(grid(&trace.frames[at], &differing)).chain(prose).collect()
    };
    let [ours, theirs] = words::parting_captions(explanation)?;
    let left = side(paint(BOLD, format!("Right rule: {}", words::outcome(right))), right, ours);
    let right = side(paint(BAD, format!("Wrong rule: {}", words::outcome(wrong))), wrong, theirs);
    text += "\n";
    text += &side_by_side(&[left, right], "  ");
    let differs = if differing.is_empty() { "" } else { "   * differs" };
    Some(text + &format!("\n{}\n", paint(DIM, format!("{LEGEND}{differs}"))))
}

pub(super) fn side_by_side(sides: &[Vec<String>; 2], indent: &str) -> String {
    let line = |row: usize| {
        let [left, right] = sides.each_ref().map(|side| side.get(row).map_or("", String::as_str));
        let gap = SIDE.saturating_sub(textwrap::core::display_width(left));
        format!("{indent}{left}{:gap$}{right}", "").trim_end().to_owned() + "\n"
    };
    (0..sides[0].len().max(sides[1].len())).map(line).collect()
}

pub(super) fn grid(frame: &Frame, differing: &[Cell]) -> Vec<String> {
    let square = |cell: Cell| square(frame, cell, differing.contains(&cell));
    framed(Cell::all().map(square).collect())
}

/// Sixteen squares of six columns each, in a frame.
pub(super) fn framed(cells: Vec<String>) -> Vec<String> {
    let edge = paint(DIM, '│');
    let rows = cells.chunks(4).map(|row| format!("{edge}{} {edge}", row.concat()));
    let [top, bottom] = [('┌', '┐'), ('└', '┘')]
        .map(|(left, right)| paint(DIM, format!("{left}{}{right}", "─".repeat(25))));
    [top].into_iter().chain(rows).chain([bottom]).collect()
}

/// Six columns.
fn square(frame: &Frame, cell: Cell, differs: bool) -> String {
    let Some((fish, facing)) = frame.fish[cell.index()] else {
        let shark = paint(SHARK, format!("  <S{}>", frame.heading.arrow()));
        let empty = if differs { paint(BAD, "   . *") } else { paint(DIM, "   .  ") };
        return if cell == frame.shark { shark } else { empty };
    };
    let fish = format!("{fish}{}", facing.arrow());
    let marked =
        |open: char, close: char| paint(NOTABLE, format!("{:>6}", format!("{open}{fish}{close}")));
    match &frame.step {
        // Only a wrong rule lets a fish share the shark's cell.
        _ if cell == frame.shark => paint(BAD, format!("{:>6}", format!("<{fish}>"))),
        Step::Choose { taken, .. } if *taken == cell => marked('[', ']'),
        Step::Choose { options, .. } if options.iter().any(|option| option.0 == cell) => {
            marked('(', ')')
        }
        Step::Swim { to, .. } if *to == cell => marked('{', '}'),
        _ if differs => paint(BAD, format!("{fish:>5}*")),
        _ => format!("{fish:>5} "),
    }
}
