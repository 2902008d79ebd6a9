//! The result of a stress run.

use serde_json::json;

use super::terminal::{self, BOLD, paint, paragraph, quotation};
use super::words::counted;
use super::{picture, slowest, wrong_step};
use crate::judge::{Outcome, Verdict};
use crate::stress::Stressed;
use crate::write::one_line;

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
    let mut whole = wrong_step::fields(&stressed.findings.watched);
    let own = [
        ("seed", json!(stressed.seed.to_string())),
        ("tried", json!(stressed.tried)),
        ("diagnosis", json!(stressed.findings.ids())),
        ("hints", stressed.findings.hints.iter().chain(&stressed.asides).cloned().collect()),
        ("verdict", json!(stressed.verdict().code())),
        ("slowest", slowest::json(stressed.slowest.as_ref())),
        ("compile_error", json!(stressed.compile_error)),
        ("counterexample", json!(counterexample)),
    ];
    for (name, value) in own {
        whole[name] = value;
    }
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
    let findings = terminal::advice(&stressed.findings);
    if let Some(message) = &stressed.compile_error {
        let title = format!("{} It does not compile.\n", terminal::verdict(Verdict::CompileError));
        return title + &quotation(message.lines()) + &findings;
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
    let parting = picture::parting(&stressed.findings.explain(found.board));
    let instead = parting.map_or(String::new(), |picture| picture + "\n");
    wrong_step::screen::failure(found, "this board", &stressed.findings, &instead)
}
