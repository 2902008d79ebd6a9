//! Self-contained pages. The templates escape all text, and the scripts write only text nodes.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io;

use askama::Template;
use serde_json::{Value, json};

use super::words::{self, Described};
use super::{grade_table, picture, wrong_step};
use crate::board::{Cell, Direction, Fish};
use crate::diagnose::{Findings, Inspection, WrongStep};
use crate::format::printable;
use crate::grade::{Graded, Grading, Test};
use crate::judge::{Outcome, Verdict};
use crate::mistakes::{Explanation, Frame, Step, Trace};

/// Faulty tests that a page lists.
const MOST_FAULTY: usize = 200;

const LEGEND: [Verdict; 7] = [
    Verdict::Accepted,
    Verdict::WrongAnswer,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::RuntimeError,
    Verdict::CompileError,
];

#[derive(Template)]
#[template(path = "explain.html", config = "src/report/pages/askama.toml")]
struct ExplainPage {
    mistakes: Vec<Described>,
    hunt: Hunt,
    is_chosen: bool,
    branches: Option<String>,
    program: Option<ProgramRun>,
}

/// What `explain -s` saw.
struct ProgramRun {
    remarks: Vec<String>,
    step: Option<ShownStep>,
    /// Each title, and what was printed.
    streams: Vec<(&'static str, String)>,
}

struct ShownStep {
    heading: String,
    text: String,
    source: Option<String>,
    board: String,
    /// Each title, and its sixteen cells: the text, and whether it differs from the right one.
    sides: Vec<(&'static str, Vec<(String, bool)>)>,
}

/// A board to copy, and what the player needs to draw it.
struct Hunt {
    board: String,
    remarks: Vec<String>,
    data: Value,
}

#[derive(Template)]
#[template(path = "grade.html", config = "src/report/pages/askama.toml")]
struct GradePage {
    summary: String,
    faulty: Vec<[String; 3]>,
    unlisted: u64,
    /// Each name, with the reason.
    not_graded: Vec<[String; 2]>,
    authors: Vec<Author>,
    /// Each verdict's code and words.
    legend: [(&'static str, &'static str); LEGEND.len()],
    grid: Value,
}

struct Author {
    name: String,
    verdict: &'static str,
    /// What a closed entry says.
    reason: String,
    passed: usize,
    total: usize,
    usage: String,
    /// By verdict, an SVG path over the tests that got it.
    strips: BTreeMap<&'static str, String>,
    failed_test: Option<String>,
    message: String,
    mistakes: Vec<Described>,
    support: Option<String>,
    step: Option<ShownStep>,
    hints: Vec<String>,
    hunt: Option<Hunt>,
}

pub(crate) fn explain(explanation: &Explanation) -> io::Result<String> {
    explain_page(explanation, None, None)
}

/// The same page, under what a program did on that board.
pub(crate) fn inspection(inspection: &Inspection, explanation: &Explanation) -> io::Result<String> {
    let remarks = wrong_step::remarks(inspection).into_iter().chain(inspection.hints.clone());
    let program = ProgramRun {
        remarks: remarks.map(|remark| text(&remark)).collect(),
        step: inspection.watched.step().map(shown_step),
        streams: inspection.streams().map(|(title, said)| (title, text(said))).collect(),
    };
    explain_page(explanation, None, Some(program))
}

fn shown_step(step: &WrongStep) -> ShownStep {
    let right = Cell::all().map(|cell| match step.right.fish[cell.index()] {
        Some((fish, facing)) => (format!("{fish}{}", facing.arrow()), false),
        None if cell == step.right.shark => (format!("S{}", step.right.heading.arrow()), false),
        None => (String::new(), false),
    });
    let seen = step.seen.map(|seen| {
        let shown = |(seen, right): (Option<Fish>, Option<(Fish, Direction)>)| {
            (
                seen.map_or(String::new(), |fish| fish.to_string()),
                seen != right.map(|(fish, _)| fish),
            )
        };
        ("The program's fish", seen.into_iter().zip(step.right.fish).map(shown).collect())
    });
    ShownStep {
        heading: wrong_step::heading(step),
        text: text(&step.text),
        source: step.source.as_deref().map(text),
        board: step.board.to_string(),
        sides: [("The right game", right.collect())].into_iter().chain(seen).collect(),
    }
}

/// The same page, with every branch listed under the hunt.
pub(crate) fn tree(explanation: &Explanation) -> io::Result<String> {
    let branches = anstream::adapter::strip_str(&picture::branches(explanation)).to_string();
    explain_page(explanation, Some(branches), None)
}

fn explain_page(
    explanation: &Explanation,
    branches: Option<String>,
    program: Option<ProgramRun>,
) -> io::Result<String> {
    let mistakes =
        explanation.mistakes.iter().map(|&mistake| words::describe(&[mistake])).collect();
    let is_chosen = !explanation.chosen.is_empty();
    let page = ExplainPage { mistakes, hunt: hunt(explanation), is_chosen, branches, program };
    page.render().map_err(io::Error::other)
}

pub(crate) fn grade(grading: &Grading) -> io::Result<String> {
    let Grading { checked, submissions } = grading;
    let listed = checked.faulty.iter().take(MOST_FAULTY);
    let faulty: Vec<[String; 3]> = listed
        .map(|test| [test.problem().into(), text(&test.name), text(&test.message())])
        .collect();
    let not_graded = submissions.not_graded.iter();
    let page = GradePage {
        summary: grade_table::summary(grading),
        unlisted: checked.wrong + checked.missing + checked.invalid - faulty.len() as u64,
        faulty,
        not_graded: not_graded.map(|entry| [text(&entry.name), text(&entry.reason)]).collect(),
        authors: submissions.iter().map(|graded| author(graded, &checked.tests)).collect(),
        grid: grid(submissions, &checked.tests),
        legend: LEGEND.map(|verdict| (verdict.code(), words::verdict(verdict))),
    };
    page.render().map_err(io::Error::other)
}

fn text(untrusted: &str) -> String {
    printable(untrusted).into_owned()
}

fn author(graded: &Graded, tests: &[Test]) -> Author {
    let (mut strips, mut start) = (BTreeMap::<&str, String>::new(), 0);
    for run in graded.outcomes.chunk_by(|a, b| a.verdict == b.verdict) {
        let path = strips.entry(run[0].verdict.code()).or_default();
        write!(path, "M{start} 0h{}v1H{start}z", run.len()).expect("a String takes any text");
        start += run.len();
    }
    let usage = words::peaks(graded).map(|peaks| peaks.join(", "));
    let mistakes = words::mistakes(&graded.findings);
    let reason = if graded.verdict() == Verdict::WrongAnswer && !mistakes.is_empty() {
        let does: Vec<&str> = mistakes.iter().map(|mistake| mistake.does.as_str()).collect();
        format!("{}: {}", words::verdict(graded.verdict()), does.join(" "))
    } else if let Some(step) = graded
        .findings
        .first_wrong_step
        .as_ref()
        .filter(|_| graded.verdict() == Verdict::WrongAnswer)
    {
        format!("{}: {}", words::verdict(graded.verdict()), text(&step.text))
    } else {
        reason(graded.verdict(), &text(graded.message()))
    };
    Author {
        name: text(&graded.name),
        verdict: graded.verdict().code(),
        reason,
        passed: graded.passed(),
        total: graded.total,
        usage: usage.unwrap_or_default(),
        strips,
        failed_test: graded.failure().map(|(at, _)| text(&tests[at].name)),
        message: text(graded.message()),
        mistakes,
        support: words::support(&graded.findings),
        step: graded.findings.first_wrong_step.as_ref().map(shown_step),
        hints: graded.findings.hints.iter().map(|hint| text(hint)).collect(),
        hunt: graded.failure().map(|(_, outcome)| failed_hunt(&graded.findings, outcome)),
    }
}

/// Each test's name, and each failure with its board and message. A board or a message that many
/// failures share is written once.
fn grid(submissions: &[Graded], tests: &[Test]) -> Value {
    let mut boards: BTreeMap<usize, String> = BTreeMap::new();
    let mut numbers: BTreeMap<(&str, String), usize> = BTreeMap::new();
    let mut errors: Vec<[String; 2]> = Vec::new();
    let mut rows: Vec<Value> = Vec::new();
    for graded in submissions {
        let mut failed: Vec<[usize; 2]> = Vec::new();
        let outcomes = graded.outcomes.iter().enumerate();
        for (at, outcome) in outcomes.filter(|(_, outcome)| !outcome.passed()) {
            boards.entry(at).or_insert_with(|| outcome.board.to_string());
            let error = (outcome.verdict.code(), text(&outcome.message));
            let number = numbers.entry(error).or_insert_with_key(|(_, message)| {
                errors.push([reason(outcome.verdict, message), message.clone()]);
                errors.len() - 1
            });
            failed.push([at, *number]);
        }
        rows.push(json!({ "ran": graded.outcomes.len(), "failed": failed }));
    }
    let tests: Vec<String> = tests.iter().map(|test| text(&test.name)).collect();
    json!({ "tests": tests, "boards": boards, "errors": errors, "rows": rows })
}

/// A verdict in words, with the line of its message that tells the most.
fn reason(verdict: Verdict, message: &str) -> String {
    const MOST_LETTERS: usize = 120;
    // Compilers and runtimes indent the source and the stack frames that they quote.
    let names_error = |line: &&str| {
        !line.starts_with(char::is_whitespace)
            && ["error", "Error", "Exception"].iter().any(|word| line.contains(word))
    };
    let Some(line) = message.lines().find(names_error).or(message.lines().next()) else {
        return words::verdict(verdict).to_owned();
    };
    let cut = if line.chars().count() > MOST_LETTERS { "…" } else { "" };
    let line: String = line.chars().take(MOST_LETTERS).collect();
    format!("{}: {line}{cut}", words::verdict(verdict))
}

/// The hunt on a board that a program failed. A known mistake says nothing of how it crashes.
fn failed_hunt(findings: &Findings, failure: &Outcome) -> Hunt {
    if failure.verdict == Verdict::WrongAnswer && findings.diagnosis().is_some() {
        return hunt(&findings.explain(failure.board));
    }
    let remarks = vec!["This is the expected hunt, not what the program did.".to_owned()];
    Hunt { remarks, ..hunt(&Explanation::of_best_hunt(failure.board)) }
}

fn hunt(explanation: &Explanation) -> Hunt {
    let parting = explanation.parting.zip(words::parting_captions(explanation));
    let side = |(side, trace): (usize, &Trace)| {
        let captioned = |(at, shown): (usize, &Frame)| match &parting {
            Some((parting, captions)) if *parting == at => frame(shown, &captions[side]),
            _ => frame(shown, &words::caption(shown)),
        };
        json!({
            "answer": words::outcome(trace),
            "source": words::source_of_answer(trace),
            "frames": trace.frames.iter().enumerate().map(captioned).collect::<Vec<Value>>(),
        })
    };
    let traces = [&explanation.right].into_iter().chain(&explanation.wrong);
    let remarks = words::earlier_branch(explanation).into_iter().chain(words::remark(explanation));
    let differing = explanation.differing_cells().into_iter().map(Cell::index);
    Hunt {
        board: explanation.board.to_string(),
        remarks: remarks.map(String::from).chain(words::chosen_route(explanation)).collect(),
        data: json!({
            "traces": traces.enumerate().map(side).collect::<Vec<Value>>(),
            "parting": explanation.parting,
            "differing": differing.collect::<Vec<usize>>(),
        }),
    }
}

fn frame(frame: &Frame, caption: &str) -> Value {
    let (kind, marked, options) = match &frame.step {
        Step::Bite { .. } => ("bite", None, Vec::new()),
        Step::Swim { from, to, .. } => ("swim", Some(to.index()), vec![from.index()]),
        Step::Choose { options, taken } => {
            ("choose", Some(taken.index()), options.iter().map(|(cell, _)| cell.index()).collect())
        }
        Step::End { .. } => ("end", None, Vec::new()),
    };
    // Eight times the fish's number plus its direction's index, or 0 for an empty cell.
    let cells = frame.fish.map(|cell| {
        cell.map_or(0, |(fish, facing)| usize::from(fish.number()) * 8 + facing.index())
    });
    let (shark, heading) = (frame.shark.index(), frame.heading.index());
    json!([kind, cells, shark, heading, frame.score, marked, options, caption])
}
