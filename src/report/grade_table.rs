//! A grading, for a terminal.

use super::terminal::{self, BOLD, Column, NOTABLE, paint, paragraph, quotation};
use super::words::{counted, peaks};
use crate::format::one_line;
use crate::grade::{Checked, Fault, Graded, Grading, NotGraded};
use crate::judge::Verdict;

/// Faulty tests of one kind that are shown. The other formats list the rest.
const MOST_SHOWN: usize = 50;

/// Lines of a compiler's or a program's message that are shown.
const MOST_QUOTED: usize = 10;

pub(crate) fn table(grading: &Grading) -> String {
    let Grading { checked, submissions } = grading;
    if submissions.is_blank() {
        let summary = summary(grading) + "\n";
        return faulty_tests(checked)
            .into_iter()
            .chain(strength(checked))
            .chain([summary])
            .collect::<Vec<String>>()
            .join("\n");
    }
    let details = submissions.iter().filter_map(|graded| details(graded, checked));
    let sections = faulty_tests(checked).into_iter().chain(strength(checked)).chain(details);
    let sections = sections.chain(submissions.not_graded.iter().map(reason));
    // The table comes last, where a terminal leaves it in view.
    sections.chain([overview(grading)]).collect::<Vec<String>>().join("\n")
}

pub(crate) fn summary(Grading { checked, submissions }: &Grading) -> String {
    let Checked { right, wrong, missing, invalid, .. } = checked;
    if submissions.is_blank() {
        let all = counted(right + wrong + missing + invalid, "test");
        return format!(
            "{all}: {right} right, {wrong} wrong, {missing} missing, {invalid} invalid"
        );
    }
    let passed = submissions.iter().filter(|graded| graded.verdict() == Verdict::Accepted).count();
    let faulty =
        (wrong + invalid > 0).then(|| format!("; {} at fault", counted(wrong + invalid, "test")));
    let (all, tests) =
        (counted(submissions.len(), "submission"), counted(checked.tests.len(), "test"));
    let left_out = match submissions.not_graded.len() {
        0 => String::new(),
        count => format!("; {count} not graded"),
    };
    format!("{passed} of {all} passed {tests}{left_out}{}", faulty.unwrap_or_default())
}

pub(crate) fn strength(checked: &Checked) -> Option<String> {
    checked.strength.as_ref().map(|found| super::strength::text(found, &checked.names()))
}

pub(crate) fn faulty_tests(checked: &Checked) -> Option<String> {
    let (missing, others): (Vec<_>, Vec<_>) =
        checked.faulty.iter().partition(|test| matches!(test.fault, Fault::Missing { .. }));
    let shown: Vec<_> = others
        .into_iter()
        .take(MOST_SHOWN)
        .chain(missing.into_iter().take(MOST_SHOWN / 5))
        .collect();
    let hidden = checked.wrong + checked.missing + checked.invalid - shown.len() as u64;
    let lines = shown.iter().map(|test| {
        paragraph(
            &format!("{:9}", test.problem()),
            &format!("{}: {}", one_line(&test.name), test.message()),
        )
    });
    let more = (hidden > 0).then(|| format!("and {hidden} more, which --format csv lists\n"));
    let remedy = (checked.missing > 0 && checked.invalid == 0)
        .then(|| "To write the missing answers, add --write-answers.\n".into());
    (!shown.is_empty()).then(|| {
        format!("{}\n", paint(BOLD, "Faulty tests"))
            + &lines.chain(more).chain(remedy).collect::<String>()
    })
}

fn overview(Grading { checked, submissions }: &Grading) -> String {
    let row = |graded: &Graded| {
        let [time, memory] = peaks(graded).unwrap_or_default();
        let failure =
            graded.failure().map(|(at, _)| last_part(&checked.tests[at].name)).unwrap_or_default();
        let passed = format!("{}/{}", graded.passed(), graded.total);
        [graded.name.clone(), graded.verdict().to_string(), passed, time, memory, failure]
    };
    let columns = [
        ("submission", Column::Wraps),
        ("verdict", Column::Word),
        ("passed", Column::Number),
        ("time", Column::Number),
        ("memory", Column::Number),
        ("first failure", Column::Wraps),
    ];
    let blank_row =
        |entry: &NotGraded| [&entry.name, "none", "", "", "", "not graded"].map(String::from);
    let rows = submissions.iter().map(row).chain(submissions.not_graded.iter().map(blank_row));
    // Colour goes on after the layout, which would count its codes as text.
    let verdicts = submissions.iter().map(Graded::verdict);
    verdicts.fold(terminal::table(columns, rows), |table, verdict| {
        table.replace(&format!("  {verdict}  "), &format!("  {}  ", terminal::verdict(verdict)))
    })
}

/// The end of a long name, which is where tests differ.
fn last_part(name: &str) -> String {
    const MOST: usize = 20;
    let excess = name.chars().count().saturating_sub(MOST);
    if excess == 0 {
        name.to_owned()
    } else {
        ['…'].into_iter().chain(name.chars().skip(excess + 1)).collect()
    }
}

fn reason(entry: &NotGraded) -> String {
    let title =
        format!("{} {}\n", paint(NOTABLE, "Not graded:"), paint(BOLD, one_line(&entry.name)));
    title + &paragraph("  ", &one_line(&entry.reason))
}

fn details(graded: &Graded, checked: &Checked) -> Option<String> {
    let mut lines = graded.message().lines();
    let mut text = String::new();
    if let Some((at, _)) = graded.failure() {
        text +=
            &paragraph("  ", &format!("{}: {}", one_line(&checked.tests[at].name), lines.next()?));
    }
    text += &quotation("  ", lines.take(MOST_QUOTED));
    text += &terminal::findings("  ", &graded.findings);
    if let Some(step) = &graded.findings.first_wrong_step {
        let test = checked.tests.iter().find(|test| test.board == step.board);
        text.extend(
            test.map(|test| paragraph("  ", &format!("Watched on {}.", one_line(&test.name)))),
        );
        text += &super::wrong_step::text("  ", step);
    }
    let title = format!(
        "{} {}\n",
        terminal::verdict(graded.verdict()),
        paint(BOLD, one_line(&graded.name))
    );
    (!text.is_empty()).then(|| title + &text)
}
