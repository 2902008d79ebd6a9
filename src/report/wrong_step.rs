//! A program's first wrong step, in words and as two boards.

use serde_json::{Value, json};

use super::picture::{self, LEGEND};
use super::terminal::{self, BAD, BOLD, DIM, paint, paragraph, quotation};
use crate::board::{Cell, Fish};
use crate::diagnose::{Inspection, Watched, WrongStep};
use crate::format::one_line;
use crate::mistakes::{Explanation, Frame, Step};

/// Where and when it happens.
pub(super) fn heading(step: &WrongStep) -> String {
    let place = step.place.as_ref().map(|(file, line)| format!(", {} line {line}", one_line(file)));
    let eaten: Vec<String> = step.eaten.iter().map(Fish::to_string).collect();
    format!(
        "First wrong step{}, after the shark has eaten {}:",
        place.unwrap_or_default(),
        eaten.join(", ")
    )
}

pub(super) fn summary(step: &WrongStep) -> String {
    format!("{} {}", heading(step), step.text)
}

pub(super) fn json(step: Option<&WrongStep>) -> Value {
    json!(step.map(|step| json!({
        "line": step.place.as_ref().map(|(_, line)| line),
        "summary": summary(step),
        "board": step.board.numbers(),
    })))
}

pub(super) fn text(indent: &str, step: &WrongStep) -> String {
    let indented = |line: &str| format!("{indent}  {line}\n");
    let words = paragraph(indent, &heading(step)) + &paragraph(&format!("{indent}  "), &step.text);
    let source =
        step.source.as_deref().map(|source| quotation(&format!("{indent}  "), source.lines()));
    words
        + &source.unwrap_or_default()
        + "\n"
        + &boards(step).lines().map(indented).collect::<String>()
}

/// The right board, and the program's beside it if that is what is wrong.
pub(super) fn boards(step: &WrongStep) -> String {
    let differs = |cell: &Cell| {
        step.seen.is_some_and(|seen| {
            seen[cell.index()] != step.right.fish[cell.index()].map(|(fish, _)| fish)
        })
    };
    // Only a move that is itself the wrong step is marked.
    let is_about_move = step.seen.is_some() && step.is_move;
    let frame = Frame {
        step: if is_about_move { step.right.step.clone() } else { Step::End { counted: true } },
        ..step.right.clone()
    };
    let right =
        [paint(BOLD, "The right game")].into_iter().chain(picture::grid(&frame, &[])).collect();
    let program = step.seen.map_or(Vec::new(), |seen| {
        let square = |cell: Cell| {
            let content = seen[cell.index()].map_or(".".to_owned(), |fish| fish.to_string());
            match (differs(&cell), seen[cell.index()]) {
                (true, _) => paint(BAD, format!("{content:>4} *")),
                (false, None) => paint(DIM, format!("{content:>4}  ")),
                (false, Some(_)) => format!("{content:>4}  "),
            }
        };
        [paint(BAD, "The program's fish")]
            .into_iter()
            .chain(picture::framed(Cell::all().map(square).collect()))
            .collect()
    });
    let legend = [
        LEGEND.split("   ").next(),
        is_about_move.then_some("{ } fish that moved"),
        step.seen.map(|_| "* differs"),
    ];
    let legend = legend.into_iter().flatten().collect::<Vec<&str>>().join("   ");
    picture::side_by_side(&[right, program], "") + &paint(DIM, legend)
}

/// What is said of a program that `explain` ran, in order: its verdict, and what watching showed.
pub(super) fn remarks(Inspection { outcome, watched, clue, .. }: &Inspection) -> Vec<String> {
    let verdict = match outcome.passed() {
        true => format!("It gives the right answer, {}.", outcome.expected),
        false => {
            format!("{}: {}", outcome.verdict, outcome.message.lines().next().unwrap_or_default())
        }
    };
    let watched = match watched {
        _ if outcome.passed() => Some(
            "A program is not faulted for its way to a right answer. `stress` finds a board that it gets wrong, if there is one.",
        ),
        Watched::Wrong(_) => None,
        Watched::NothingSeen => Some("No wrong step was seen on its board."),
        Watched::NoBoard => Some(
            "Its board could not be followed. Printing the 4×4 fish numbers after each round helps in a language that is not watched.",
        ),
    };
    [verdict].into_iter().chain(watched.map(String::from)).chain(clue.clone()).collect()
}

/// One run of a program, with all that it printed, and the right hunt if no step is to blame.
pub(crate) fn inspection(inspection: &Inspection, right: &Explanation) -> String {
    let mut sections = Vec::new();
    for (title, said) in inspection.streams() {
        sections.push(format!("{}\n{}", paint(BOLD, title), quotation("", said.lines())));
    }
    let step = inspection.watched.step();
    sections.push(step.map_or_else(|| picture::explain(right), |step| text("", step)));
    let hints = inspection.hints.iter().map(|hint| terminal::paragraph("Hint: ", hint));
    sections.push(
        remarks(inspection).iter().map(|remark| paragraph("", remark)).chain(hints).collect(),
    );
    sections.join("\n")
}
