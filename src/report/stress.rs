//! The result of a stress run.

use serde_json::json;

use super::terminal::{self, BOLD, paint, paragraph, quotation};
use super::words::counted;
use super::{picture, slowest, wrong_step};
use crate::judge::{Outcome, Verdict};
use crate::stress::Stressed;
use crate::write::one_line;

const NO_PICTURE: &str = "To follow the right hunt move by move, paste the board into\n\
    `teenshark explain -o hunt.html`.\n";

pub(crate) fn json(stressed: &Stressed) -> String {
    let counterexample = stressed.counterexample.as_ref().map(|found| {
        json!({
            "board": found.board.numbers(),
            "verdict": found.verdict.code(),
            "expected": found.expected.get(),
            "got": found.got,
            "message": found.message,
        })
    });
    let whole = json!({
        "seed": stressed.seed.to_string(),
        "tried": stressed.tried,
        "diagnosis": stressed.findings.ids(),
        "first_wrong_step": wrong_step::json(stressed.findings.first_wrong_step.as_ref()),
        "not_watched": stressed.findings.not_watched,
        "hints": stressed.findings.hints,
        "verdict": stressed.verdict().code(),
        "slowest": slowest::json(stressed.slowest.as_ref()),
        "compile_error": stressed.compile_error,
        "counterexample": counterexample,
    });
    format!("{whole}\n")
}

/// A failure as it is found, while the report is still some way off. `command` prints its board.
pub(crate) fn first_failure(failure: &Outcome, tried: u64, command: &str) -> String {
    let verdict = terminal::verdict(failure.verdict);
    format!("{verdict} on board {tried} ({command}). Simplifying it…\n")
}

/// A command line that can be pasted, behind its title.
pub(crate) fn command(title: &str, line: &str) -> String {
    format!("{}{}\n", paint(BOLD, title), one_line(line))
}

pub(crate) fn text(stressed: &Stressed) -> String {
    let findings = terminal::findings("", &stressed.findings);
    if let Some(message) = &stressed.compile_error {
        let title = format!("{} It does not compile.\n", terminal::verdict(Verdict::CompileError));
        return title + &quotation("", message.lines()) + &findings;
    }
    let Some(found) = &stressed.counterexample else {
        let passed =
            format!("All {} passed (seed {}).", counted(stressed.tried, "board"), stressed.seed);
        let mut text = format!("{} {passed}\n", terminal::verdict(stressed.verdict()));
        if let Some(how) = &stressed.local_io {
            text += &paragraph("", &format!("Every answer is {how}."));
        }
        text += &findings;
        if let Some(slowest) = &stressed.slowest {
            text += &format!("\n{}", slowest::text("Slowest board", slowest, None));
        }
        return text;
    };
    let mut message = found.message.lines();
    let verdict = terminal::verdict(found.verdict);
    let mut failure =
        format!("{verdict} on board {}. The simplest failing board found:\n\n", stressed.tried);
    failure += &format!("{}\n\n", found.board);
    if found.verdict != Verdict::WrongAnswer {
        failure += &format!("Expected {}.\n", found.expected);
    }
    failure += &paragraph("", &capitalised(message.next().unwrap_or_default()));
    failure += &quotation("", message);
    let picture = match &stressed.findings.first_wrong_step {
        Some(step) if step.board == found.board => wrong_step::text("", step),
        Some(step) => format!(
            "It fails on this board too:\n\n{}\n\n{}",
            step.board,
            wrong_step::text("", step)
        ),
        None => {
            picture::parting(&stressed.findings.explain(found.board)).unwrap_or(NO_PICTURE.into())
        }
    };
    if !findings.is_empty() {
        failure += &format!("\n{findings}");
    }
    format!("{failure}\n{picture}")
}

fn capitalised(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
