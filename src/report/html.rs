//! Self-contained pages. The templates escape all text, and the scripts write only text nodes.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io;

use askama::Template;
use serde_json::{Value, json};

use super::words::{self, Described};
use super::{grade_table, picture};
use crate::format::printable;
use crate::grade::{Graded, Grading, Test};
use crate::mistakes::{Explanation, Frame, Step, Trace};

/// Faulty tests that a page lists.
const MOST_FAULTY: usize = 200;

#[derive(Template)]
#[template(path = "explain.html", config = "src/report/pages/askama.toml")]
struct ExplainPage {
    mistakes: Vec<Described>,
    hunt: Hunt,
    is_chosen: bool,
    branches: Option<String>,
}

/// A board to copy, and what the player needs to draw it.
struct Hunt {
    board: String,
    remark: Option<&'static str>,
    data: Value,
}

#[derive(Template)]
#[template(path = "grade.html", config = "src/report/pages/askama.toml")]
struct GradePage {
    summary: String,
    faulty: Vec<[String; 3]>,
    unlisted: u64,
    authors: Vec<Author>,
    /// Each test's name, and each submission's verdicts and wrong outputs, for the grid's read-out.
    grid: Value,
}

struct Author {
    name: String,
    verdict: &'static str,
    passed: usize,
    total: usize,
    usage: String,
    /// By verdict, an SVG path over the tests that got it.
    strips: BTreeMap<&'static str, String>,
    failed_test: Option<String>,
    message: String,
    mistakes: Vec<Described>,
    support: Option<String>,
    hints: Vec<String>,
    hunt: Option<Hunt>,
}

pub(crate) fn explain(explanation: &Explanation) -> io::Result<String> {
    explain_page(explanation, None)
}

/// The same page, with every branch listed under the hunt.
pub(crate) fn tree(explanation: &Explanation) -> io::Result<String> {
    let branches = anstream::adapter::strip_str(&picture::branches(explanation)).to_string();
    explain_page(explanation, Some(branches))
}

fn explain_page(explanation: &Explanation, branches: Option<String>) -> io::Result<String> {
    let mistakes =
        explanation.mistakes.iter().map(|&mistake| words::describe(&[mistake])).collect();
    let is_chosen = !explanation.chosen.is_empty();
    let page = ExplainPage { mistakes, hunt: hunt(explanation), is_chosen, branches };
    page.render().map_err(io::Error::other)
}

pub(crate) fn grade(grading: &Grading) -> io::Result<String> {
    let Grading { checked, submissions } = grading;
    let listed = checked.faulty.iter().take(MOST_FAULTY);
    let faulty: Vec<[String; 3]> =
        listed.map(|it| [it.problem().into(), text(&it.name), text(&it.message())]).collect();
    let failures = |graded: &Graded| -> Value {
        let failed = graded.outcomes.iter().enumerate().filter(|(_, outcome)| !outcome.passed());
        let brief = |message: &str| {
            text(message.lines().next().unwrap_or_default()).chars().take(60).collect::<String>()
        };
        let failed: BTreeMap<usize, String> = failed
            .map(|(at, it)| (at, format!("{}, {}", it.verdict, brief(&it.message))))
            .collect();
        json!({ "ran": graded.outcomes.len(), "failed": failed })
    };
    let page = GradePage {
        summary: grade_table::summary(grading),
        unlisted: checked.wrong + checked.missing + checked.invalid - faulty.len() as u64,
        faulty,
        authors: submissions.iter().map(|graded| author(graded, &checked.tests)).collect(),
        grid: json!({
            "tests": checked.tests.iter().map(|test| text(&test.name)).collect::<Vec<String>>(),
            "rows": submissions.iter().map(failures).collect::<Vec<Value>>(),
        }),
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
    Author {
        name: text(&graded.name),
        verdict: graded.verdict().code(),
        passed: graded.passed(),
        total: graded.total,
        usage: usage.unwrap_or_default(),
        strips,
        failed_test: graded.failure().map(|(at, _)| text(&tests[at].name)),
        message: text(graded.message()),
        mistakes: words::mistakes(&graded.findings),
        support: words::support(&graded.findings),
        hints: graded.findings.hints.iter().map(|hint| text(hint)).collect(),
        hunt: graded.failure().map(|(_, outcome)| hunt(&graded.findings.explain(outcome.board))),
    }
}

fn hunt(explanation: &Explanation) -> Hunt {
    let story = |story: &Trace| json!({ "answer": words::outcome(story), "frames": story.frames.iter().map(frame).collect::<Vec<Value>>() });
    let stories: Vec<Value> =
        [&explanation.right].into_iter().chain(&explanation.wrong).map(story).collect();
    Hunt {
        board: explanation.board.to_string(),
        remark: words::remark(explanation),
        data: json!({ "stories": stories, "parting": explanation.parting }),
    }
}

fn frame(frame: &Frame) -> Value {
    let (kind, marked, options) = match &frame.step {
        Step::Bite { .. } => ("bite", None, Vec::new()),
        Step::Swim { from, to, .. } => ("swim", Some(to.index()), vec![from.index()]),
        Step::Choose { options, taken } => {
            ("choose", Some(taken.index()), options.iter().map(|it| it.0.index()).collect())
        }
        Step::End { .. } => ("end", None, Vec::new()),
    };
    // Eight times the fish's number plus its direction's index, or 0 for an empty cell.
    let cells = frame
        .fish
        .map(|it| it.map_or(0, |(fish, facing)| usize::from(fish.number()) * 8 + facing.index()));
    let (shark, heading) = (frame.shark.index(), frame.heading.index());
    json!([kind, cells, shark, heading, frame.score, marked, options, words::caption(frame)])
}
