//! The result of a stress run.

use serde_json::json;

use super::terminal::{self, BOLD, GOOD, paint, paragraph, quotation};
use super::words::counted;
use super::{picture, wrong_step};
use crate::format::one_line;
use crate::judge::{Outcome, Verdict};
use crate::stress::{Counterexample, Stressed};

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
        "hints": stressed.findings.hints,
        "compile_error": stressed.compile_error,
        "counterexample": counterexample,
    });
    format!("{whole}\n")
}

/// A failure as it is found, while the report is still some way off.
pub(crate) fn first_failure(failure: &Outcome, tried: u64) -> String {
    let (verdict, board) = (terminal::verdict(failure.verdict), failure.board);
    let message = paragraph("", &sentence(failure.message.lines().next().unwrap_or_default()));
    format!("{verdict} on board {tried}:\n\n{board}\n\n{message}")
}

/// Command lines that lead back to a counterexample.
pub(crate) struct Commands {
    /// Runs the program on that board alone. The engine has none.
    pub one_board: Option<String>,
    pub whole_run: String,
}

pub(crate) fn text(stressed: &Stressed, commands: impl Fn(&Counterexample) -> Commands) -> String {
    let findings = terminal::findings("", &stressed.findings);
    if let Some(message) = &stressed.compile_error {
        let title = format!("{} It does not compile.\n", terminal::verdict(Verdict::CompileError));
        return title + &quotation("", message.lines()) + &findings;
    }
    let Some(found) = &stressed.counterexample else {
        let passed =
            format!("All {} passed (seed {}).", counted(stressed.tried, "board"), stressed.seed);
        return format!("{} {passed}\n{findings}", paint(GOOD, "AC"));
    };
    let mut message = found.message.lines();
    let verdict = terminal::verdict(found.verdict);
    let mut failure =
        format!("{verdict} on board {}. The simplest failing board found:\n\n", stressed.tried);
    failure += &format!("{}\n\n", found.board);
    if found.verdict != Verdict::WrongAnswer {
        failure += &format!("Expected {}.\n", found.expected);
    }
    failure += &paragraph("", &sentence(message.next().unwrap_or_default()));
    failure += &quotation("", message);
    let step = stressed.findings.first_wrong_step.as_ref().map(|step| {
        let other = (step.board != found.board)
            .then(|| format!("It fails on this board too:\n\n{}\n\n", step.board));
        other.unwrap_or_default() + &wrong_step::text("", step)
    });
    let picture = step.or_else(|| picture::parting(&stressed.findings.explain(found.board))).unwrap_or_else(|| {
        "To follow the right hunt move by move, paste the board into\n`teenshark explain -o hunt.html`.\n".to_owned()
    });
    let Commands { one_board, whole_run } = commands(found);
    let mut again = one_board.map_or(String::new(), |command| {
        format!("{}\n{}\n", paint(BOLD, "After an edit, try just this board:"), one_line(&command))
    });
    again += &format!("{} {}\n", paint(BOLD, "Run again:"), one_line(&whole_run));
    let sections = [failure, findings, picture, again];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<String>>().join("\n")
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
