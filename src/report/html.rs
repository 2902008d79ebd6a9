//! Self-contained pages. The templates escape all text, and the scripts write only text nodes.

use std::collections::BTreeMap;
use std::{fmt, io};

use askama::Template;
use askama::filters::{Escaper, Html};
use serde_json::{Value, json};

use super::player::{self, Player};
use super::{grade_table, terminal, words, wrong_step};
use crate::diagnose::Inspection;
use crate::grade::{Graded, Grading};
use crate::judge::Verdict;
use crate::mistakes::Explanation;
use crate::write::printable;

const LEGEND: [Verdict; 8] = [
    Verdict::Accepted,
    Verdict::Local,
    Verdict::WrongAnswer,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::RuntimeError,
    Verdict::CompileError,
];

/// Escapes every value in a template, and spells out its control characters. See `askama.toml`.
#[derive(Clone, Copy)]
struct PrintableHtml;

impl Escaper for PrintableHtml {
    fn write_escaped_str<W: fmt::Write>(&self, page: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(page, &printable(text))
    }
}

/// What an `explain` page shows besides its hunt.
pub(crate) enum Extra<'a> {
    Nothing,
    Tree,
    /// With the names of the program and of the test.
    Program(&'a Inspection, &'a [String; 2]),
    CompileError(&'a str),
}

#[derive(Template)]
#[template(path = "explain.html", config = "src/report/pages/askama.toml")]
struct ExplainPage<'a> {
    explanation: &'a Explanation,
    extra: Extra<'a>,
    player: Player,
}

#[derive(Template)]
#[template(path = "grade.html", config = "src/report/pages/askama.toml")]
struct GradePage<'a> {
    grading: &'a Grading,
}

pub(crate) fn explain(explanation: &Explanation, extra: Extra) -> io::Result<String> {
    let step = match extra {
        Extra::Program(run, _) if explanation.chosen.is_empty() => {
            run.findings.watched.shown_step()
        }
        _ => None,
    };
    let player = step.map_or_else(|| Player::new(explanation), Player::at_wrong_step);
    ExplainPage { explanation, extra, player }.render().map_err(io::Error::other)
}

pub(crate) fn grade(grading: &Grading) -> io::Result<String> {
    GradePage { grading }.render().map_err(io::Error::other)
}

/// What the terminal lists above its table, each with a class for the page.
fn lists(Grading { checked, not_graded, .. }: &Grading) -> Vec<(&'static str, String)> {
    let mut lists = Vec::from_iter(grade_table::faulty_tests(checked).map(|it| ("faulty", it)));
    lists.extend(grade_table::strength(checked).map(|it| ("strength", it)));
    lists.extend(not_graded.iter().map(|entry| ("not-graded", grade_table::reason(entry))));
    lists.into_iter().map(|(class, text)| (class, terminal::plain(&text))).collect()
}

/// A sentence in pieces, each with whether it stood between backticks.
fn code_spans(sentence: &str) -> Vec<(&str, bool)> {
    if sentence.matches('`').count() % 2 == 1 {
        return vec![(sentence, false)];
    }
    sentence.split('`').zip([false, true].into_iter().cycle()).collect()
}

/// By verdict, an SVG path over the tests that got it.
fn strip(graded: &Graded) -> BTreeMap<&'static str, String> {
    let mut paths = BTreeMap::<&str, String>::new();
    let mut start = 0;
    for run in graded.outcomes.chunk_by(|a, b| a.verdict == b.verdict) {
        let path = paths.entry(run[0].verdict.code()).or_default();
        *path += &format!("M{start} 0h{}v1H{start}z", run.len());
        start += run.len();
    }
    paths
}

/// Each test's name, and each failure with its board and message. A board or a message that many
/// failures share is written once.
fn grid(grading: &Grading) -> Value {
    let Grading { checked, submissions, .. } = grading;
    let mut boards = BTreeMap::new();
    let mut error_numbers = BTreeMap::new();
    let mut errors = Vec::new();
    let mut rows = Vec::new();
    for graded in submissions {
        let mut failed = Vec::new();
        let mut passed = Verdict::Accepted;
        for (test, outcome) in graded.outcomes.iter().enumerate() {
            if outcome.passed() {
                passed = outcome.verdict;
                continue;
            }
            boards
                .entry(test)
                .or_insert_with(|| (outcome.board.to_string(), outcome.expected.get()));
            let error = error_numbers.entry((outcome.verdict.code(), &outcome.message));
            failed.push([
                test,
                *error.or_insert_with(|| {
                    let message = printable(&outcome.message);
                    errors.push(json!([words::reason(outcome.verdict, &message), message]));
                    errors.len() - 1
                }),
            ]);
        }
        let passed = words::verdict(passed);
        rows.push(json!({ "ran": graded.outcomes.len(), "passed": passed, "failed": failed }));
    }
    let tests = Vec::from_iter(checked.tests.iter().map(|test| printable(&test.name)));
    json!({ "tests": tests, "boards": boards, "errors": errors, "rows": rows })
}
