//! A grading, for other programs: CSV, JSON and JUnit.

use std::io;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use super::{grade_github, slowest, strength, words, wrong_step};
use crate::grade::{Change, Checked, Counts, Fault, FaultyTest, Graded, Grading, NotGraded, Test};
use crate::judge::{Outcome, Verdict};
use crate::write::{printable, spreadsheet_text};

/// Stands where a verdict would.
const NOT_GRADED: &str = "not_graded";

#[derive(Serialize)]
struct Whole<'a> {
    faulty_tests: Vec<Faulty<'a>>,
    test_counts: Counts,
    submissions: Vec<SubmissionResult<'a>>,
    not_graded: &'a [NotGraded],
    left_out: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    gone: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strength: Option<serde_json::Value>,
}

#[derive(Serialize)]
struct Faulty<'a> {
    name: &'a str,
    problem: &'static str,
    stated: Option<u32>,
    answer: Option<u8>,
    message: String,
}

#[derive(Serialize)]
struct SubmissionResult<'a> {
    name: &'a str,
    verdict: &'static str,
    passed: usize,
    skipped: usize,
    total: usize,
    message: &'a str,
    hints: Vec<&'a String>,
    diagnosis: Vec<&'static str>,
    #[serde(flatten)]
    watched: serde_json::Value,
    slowest: serde_json::Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<&'static str>,
    tests: Vec<TestResult<'a>>,
}

#[derive(Serialize)]
struct TestResult<'a> {
    name: &'a str,
    verdict: &'static str,
    expected: u8,
    got: &'a str,
    cpu_ms: u128,
    memory_kb: u64,
}

fn faulty(test: &FaultyTest) -> Faulty<'_> {
    let (stated, answer) = match test.fault {
        Fault::Wrong { stated, answer } => (Some(stated), Some(answer.get())),
        Fault::Missing { answer } => (None, Some(answer.get())),
        Fault::Invalid { .. } => (None, None),
    };
    Faulty { name: &test.name, problem: test.problem(), stated, answer, message: test.message() }
}

fn submission<'a>(graded: &'a Graded, tests: &'a [Test]) -> SubmissionResult<'a> {
    let run = |(test, outcome): (&'a Test, &'a Outcome)| TestResult {
        name: &test.name,
        verdict: outcome.verdict.code(),
        expected: outcome.expected.get(),
        got: &outcome.got,
        cpu_ms: outcome.cpu.as_millis(),
        memory_kb: outcome.memory_kb,
    };
    SubmissionResult {
        name: &graded.name,
        verdict: graded.verdict().code(),
        passed: graded.passed(),
        skipped: graded.skipped(),
        total: graded.total,
        message: graded.message(),
        hints: graded.findings.hints.iter().chain(&graded.asides).collect(),
        diagnosis: graded.findings.ids(),
        watched: wrong_step::fields(&graded.findings.watched),
        slowest: slowest::json(graded.slowest.as_ref()),
        change: graded.change.map(Change::word),
        tests: tests.iter().zip(&graded.outcomes).map(run).collect(),
    }
}

pub(crate) fn json(grading: &Grading) -> io::Result<String> {
    let Grading { checked, submissions, .. } = grading;
    let whole = Whole {
        faulty_tests: checked.faulty.iter().map(faulty).collect(),
        test_counts: checked.counts,
        submissions: submissions.iter().map(|graded| submission(graded, &checked.tests)).collect(),
        not_graded: &grading.not_graded,
        left_out: &grading.left_out,
        gone: grading.gone.as_deref(),
        strength: checked.strength.as_ref().map(|found| strength::json(found, &checked.names())),
    };
    Ok(serde_json::to_string(&whole)? + "\n")
}

/// A row for each submission or, with none, for each faulty test.
pub(crate) fn csv(grading: &Grading) -> io::Result<String> {
    let Grading { checked, submissions, .. } = grading;
    fn text(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    // The last column is there only beside an earlier report.
    let lacks_change =
        grading.is_of_programs && submissions.iter().all(|graded| graded.change.is_none());
    let mut write = |row: &[String]| {
        let cells = if lacks_change { &row[..row.len() - 1] } else { row };
        writer.write_record(cells.iter().map(|cell| spreadsheet_text(cell).into_owned()))
    };
    let header = |names: &str| names.split(',').map(String::from).collect::<Vec<String>>();
    if !grading.is_of_programs {
        write(&header("name,problem,stated,answer,message"))?;
        for Faulty { name, problem, stated, answer, message } in checked.faulty.iter().map(faulty) {
            write(&[name.into(), problem.into(), text(stated), text(answer), message])?;
        }
    } else {
        write(&header(
            "name,verdict,passed,skipped,total,cpu_ms,memory_kb,first_failure,diagnosis,message,hints,change",
        ))?;
    }
    for graded in submissions {
        write(&[
            graded.name.clone(),
            graded.verdict().to_string(),
            graded.passed().to_string(),
            graded.skipped().to_string(),
            graded.total.to_string(),
            text(graded.peaks().map(|(cpu, _)| cpu.as_millis())),
            text(graded.peaks().map(|(_, memory_kb)| memory_kb)),
            text(graded.failure().map(|(at, _)| &checked.tests[at].name)),
            graded.findings.ids().join(" "),
            graded.message().to_owned(),
            graded.findings.hints.join(" "),
            text(graded.change.map(Change::word)),
        ])?;
    }
    for NotGraded { name, reason } in &grading.not_graded {
        write(&[name, NOT_GRADED, "", "", "", "", "", "", "", reason, "", ""].map(String::from))?;
    }
    String::from_utf8(writer.into_inner().map_err(|error| error.into_error())?)
        .map_err(io::Error::other)
}

/// A suite for each submission, and one for the test files if they were all that was graded or
/// any is at fault.
pub(crate) fn junit(grading: &Grading) -> io::Result<String> {
    let Grading { checked, submissions, .. } = grading;
    let mut report = Report::new("teenshark");
    if !grading.is_of_programs || !checked.faulty.is_empty() {
        report.add_test_suite(test_files(checked));
    }
    report.add_test_suites(submissions.iter().map(|graded| suite(graded, &checked.tests)));
    report.add_test_suites(grading.not_graded.iter().map(not_graded));
    // Jenkins fails a build whose report has no case.
    if report.tests == 0 {
        let only = TestCase::new("nothing to grade", TestCaseStatus::success());
        report.add_test_suite(suite_of("sources", [only]));
    }
    report.to_string().map_err(io::Error::other)
}

/// Every case takes its suite's name as its class, since GitLab and Jenkins group by that alone.
/// Jenkins takes what comes before a dot for a package.
fn suite_of(name: &str, cases: impl IntoIterator<Item = TestCase>) -> TestSuite {
    let name = printable(name);
    let mut suite = TestSuite::new(&*name);
    for mut case in cases {
        case.set_classname(name.replace('.', "_"));
        case.extra.insert("file".into(), (&*name).into());
        suite.add_test_case(case);
    }
    suite
}

/// GitLab shows only a failure's text, so that repeats the message before any `notes`.
fn case(
    name: &str,
    mut status: TestCaseStatus,
    kind: &str,
    message: &str,
    notes: &str,
) -> TestCase {
    let text = format!("{kind}: {message}\n\n{notes}");
    status.set_type(kind).set_message(&*printable(message));
    status.set_description(&*printable(text.trim_end()));
    TestCase::new(&*printable(name), status)
}

fn test_files(checked: &Checked) -> TestSuite {
    let mut cases = Vec::new();
    if checked.counts.right > 0 {
        let name =
            format!("{} with the right answer", words::counted(checked.counts.right, "test"));
        cases.push(TestCase::new(name, TestCaseStatus::success()));
    }
    for test in &checked.faulty {
        let status = match test.fault {
            Fault::Wrong { .. } => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Fault::Invalid { .. } | Fault::Missing { .. } => {
                TestCaseStatus::non_success(NonSuccessKind::Error)
            }
        };
        cases.push(case(&test.name, status, test.problem(), &test.message(), ""));
    }
    suite_of("test files", cases)
}

fn not_graded(entry: &NotGraded) -> TestSuite {
    let status = TestCaseStatus::non_success(NonSuccessKind::Error);
    suite_of(&entry.name, [case("not graded", status, NOT_GRADED, &entry.reason, "")])
}

fn suite(graded: &Graded, tests: &[Test]) -> TestSuite {
    let failure = || TestCaseStatus::non_success(NonSuccessKind::Failure);
    let mut notes = Vec::new();
    for mistake in words::mistakes(&graded.findings) {
        notes.push(format!("{}: {}", mistake.ids, mistake.does));
    }
    notes.extend(graded.findings.watched.steps.iter().map(wrong_step::on_any_board));
    notes.extend_from_slice(&graded.findings.hints);
    let notes = notes.join("\n");
    let run = |(at, test): (usize, &Test)| {
        let Some(outcome) = graded.outcomes.get(at) else {
            let reason = "it kept going over a limit";
            return case(&test.name, TestCaseStatus::skipped(), "skipped", reason, "");
        };
        let is_accepted = outcome.verdict == Verdict::Accepted;
        let status = if is_accepted { TestCaseStatus::success() } else { failure() };
        let notes = format!("{}\n\n{notes}", outcome.board);
        let mut case = case(&test.name, status, outcome.verdict.code(), &outcome.message, &notes);
        case.set_time(outcome.cpu);
        case
    };
    let mut suite = match &graded.compile_error {
        Some(message) => {
            suite_of(&graded.name, [case("compile", failure(), "CE", message, &notes)])
        }
        None => suite_of(&graded.name, tests.iter().enumerate().map(run)),
    };
    if let Some(line) = grade_github::wrong_line(graded) {
        for case in &mut suite.test_cases {
            case.extra.insert("line".into(), line.to_string().into());
        }
    }
    if !notes.is_empty() {
        suite.set_system_out(&*printable(&notes));
    }
    suite
}
