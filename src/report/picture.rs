//! Draws hunts for a terminal.

use super::terminal::{self, BAD, BOLD, DIM, NOTABLE, SHARK, paint};
use super::words::{self, caption};
use crate::board::Cell;
use crate::mistakes::{Explanation, Frame, Step, Story};

const LEGEND: &str = "<S> shark   [ ] its prey   ( ) other options   { } fish that moved";

/// The width of each side when two stand together.
const SIDE: usize = 38;

/// The best hunt bite by bite, or with a mistake, the step at which the two part.
pub(crate) fn explain(explanation: &Explanation) -> String {
    let mut text = String::new();
    for mistake in &explanation.mistakes {
        text += &format!("Mistake: {}\n", paint(NOTABLE, mistake.id));
        text += &(terminal::paragraph("  Does: ", mistake.does)
            + &terminal::paragraph("  Rule: ", mistake.rule));
        text += "\n";
    }
    let said = words::no_parting(explanation).map(|sentence| format!("{sentence}\n\n"));
    text + &parting(explanation)
        .unwrap_or_else(|| said.unwrap_or_default() + &hunt(&explanation.right))
}

fn hunt(story: &Story) -> String {
    let mut text = format!("{}\n", paint(DIM, LEGEND));
    let rounds = story.frames.chunk_by(|_, next| !matches!(next.step, Step::Bite { .. }));
    for (number, round) in (1..).zip(rounds) {
        let (first, last) = (&round[0], &round[round.len() - 1]);
        text += &format!("\n{} {}\n", paint(BOLD, format!("Bite {number}.")), caption(first));
        for (row, (left, right)) in grid(first).iter().zip(grid(last)).enumerate() {
            let between = ["", "", "fish swim", "-------->", "", ""][row];
            text += &format!("  {left}  {}  {right}\n", paint(DIM, format!("{between:9}")));
        }
        text += &terminal::paragraph("  ", &caption(last));
    }
    text + &format!(
        "\n{} {}\n",
        paint(BOLD, format!("Answer: {}", words::outcome(story))),
        route(&story.frames)
    )
}

/// The fish eaten in these frames, as `(7 + 15)`.
fn route(frames: &[Frame]) -> String {
    let eaten = frames.iter().filter_map(|frame| match frame.step {
        Step::Bite { prey } => Some(prey.to_string()),
        _ => None,
    });
    format!("({})", eaten.collect::<Vec<String>>().join(" + "))
}

/// The right and the wrong rule side by side, at the first step where they differ.
pub(super) fn parting(explanation: &Explanation) -> Option<String> {
    let (right, wrong, at) =
        (&explanation.right, explanation.wrong.as_ref()?, explanation.parting?);
    let mut text = match at {
        0 => "They part at the first bite.\n".to_owned(),
        _ => terminal::paragraph(
            "",
            &format!("They part after the shark has eaten {}.", route(&right.frames[..at])),
        ),
    };
    let is_bite = at > 0 && matches!(wrong.frames[at].step, Step::Bite { .. });
    if is_bite && explanation.mistakes.iter().any(|it| it.spoils_branches()) {
        text += "Under the wrong rule, a branch tried earlier has left the board changed.\n";
    }
    let side = |title: String, story: &Story| -> Vec<String> {
        let caption = caption(&story.frames[at]);
        let caption = textwrap::wrap(&caption, SIDE - 2).into_iter().map(String::from);
        [title].into_iter().chain(grid(&story.frames[at])).chain(caption).collect()
    };
    let left = side(paint(BOLD, format!("Right rule: {}", words::outcome(right))), right);
    let right = side(paint(BAD, format!("Wrong rule: {}", words::outcome(wrong))), wrong);
    text += "\n";
    for row in 0..left.len().max(right.len()) {
        let [left, right] = [&left, &right].map(|side| side.get(row).map_or("", String::as_str));
        let gap = SIDE.saturating_sub(textwrap::core::display_width(left));
        text += format!("  {left}{:gap$}{right}", "").trim_end();
        text += "\n";
    }
    Some(text + &format!("\n{}\n", paint(DIM, LEGEND)))
}

fn grid(frame: &Frame) -> Vec<String> {
    let cells: Vec<String> = Cell::all().map(|cell| square(frame, cell)).collect();
    let edge = paint(DIM, '│');
    let rows = cells.chunks(4).map(|row| format!("{edge}{} {edge}", row.concat()));
    let [top, bottom] = [('┌', '┐'), ('└', '┘')]
        .map(|(left, right)| paint(DIM, format!("{left}{}{right}", "─".repeat(25))));
    [top].into_iter().chain(rows).chain([bottom]).collect()
}

/// Six columns.
fn square(frame: &Frame, cell: Cell) -> String {
    let Some((fish, facing)) = frame.fish[cell.index()] else {
        let shark = paint(SHARK, format!("  <S{}>", frame.heading.arrow()));
        return if cell == frame.shark { shark } else { paint(DIM, "   .  ") };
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
        _ => format!("{fish:>5} "),
    }
}
