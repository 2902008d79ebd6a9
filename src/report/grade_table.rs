//! A grading, for a terminal.

use super::terminal::{self, BOLD, Column, NOTABLE, paint, paragraph, quotation};
use super::words::{self, counted, peaks};
use super::wrong_step;
use crate::grade::{Change, Checked, Counts, Fault, FaultyTest, Graded, Grading, NotGraded};
use crate::judge::Verdict;
use crate::write::one_line;

/// Faulty tests of one kind that are shown. The other formats list the rest.
const MOST_SHOWN_TESTS: usize = 50;

/// Lines of a compiler's or a program's message that are shown.
const MOST_QUOTED_LINES: usize = 10;

pub(crate) fn table(grading: &Grading) -> String {
    let Grading { checked, submissions, .. } = grading;
    let mut sections: Vec<String> =
        faulty_tests(checked).into_iter().chain(strength(checked)).collect();
    sections.extend(grading.not_graded.iter().map(reason));
    sections.extend(gone(grading));
    if submissions.is_empty() && grading.not_graded.is_empty() {
        sections.push(summary(grading) + "\n");
    } else {
        sections.push(overview(grading));
    }
    match &submissions[..] {
        [only] => sections.push(details(only, checked)),
        class => sections.push(causes(class)),
    }
    sections.retain(|section| !section.is_empty());
    let time = |graded: &&Graded| graded.slowest.as_ref().map(|slowest| slowest.cpu);
    if let Some(graded) = submissions.iter().max_by_key(time) {
        let mut title = "Slowest board".to_owned();
        if submissions.len() > 1 {
            title += &format!(", in {}", graded.name);
        }
        sections.extend(slowest(&title, graded, checked));
    }
    sections.join("\n")
}

pub(crate) fn summary(grading: &Grading) -> String {
    let Grading { checked, submissions, .. } = grading;
    let Counts { right, wrong, missing, invalid } = checked.counts;
    if !grading.is_of_programs {
        let all = counted(right + wrong + missing + invalid, "test");
        return format!(
            "{all}: {right} right, {wrong} wrong, {missing} missing, {invalid} invalid"
        );
    }
    let passed = submissions.iter().filter(|graded| graded.is_accepted()).count();
    let mut text = match submissions.len() {
        0 if grading.not_graded.is_empty() => "No solution of this puzzle was graded".to_owned(),
        all => format!(
            "{passed} of {} passed {}",
            counted(all, "submission"),
            counted(checked.tests.len(), "test")
        ),
    };
    for change in [Change::New, Change::Fixed, Change::Broken] {
        let count = submissions.iter().filter(|graded| graded.change == Some(change)).count();
        if count > 0 {
            text += &format!("; {count} {}", change.word());
        }
    }
    if !grading.not_graded.is_empty() {
        text += &format!("; {} not graded", grading.not_graded.len());
    }
    if wrong + invalid > 0 {
        text += &format!("; {} at fault", counted(wrong + invalid, "test"));
    }
    text
}

pub(super) fn slowest(title: &str, graded: &Graded, checked: &Checked) -> Option<String> {
    let slowest = graded.slowest.as_ref()?;
    Some(super::slowest::text(title, slowest, checked.name_of(&slowest.board)))
}

pub(crate) fn strength(checked: &Checked) -> Option<String> {
    checked.strength.as_ref().map(|found| super::strength::text(found, &checked.names()))
}

pub(crate) fn faulty_tests(checked: &Checked) -> Option<String> {
    if checked.faulty.is_empty() {
        return None;
    }
    let (missing, others): (Vec<&FaultyTest>, Vec<&FaultyTest>) =
        checked.faulty.iter().partition(|test| matches!(test.fault, Fault::Missing { .. }));
    let mut text = format!("{}\n", paint(BOLD, "Faulty tests"));
    let mut hidden = checked.counts.faulty();
    for test in
        others.iter().take(MOST_SHOWN_TESTS).chain(missing.iter().take(MOST_SHOWN_TESTS / 5))
    {
        let fault = format!("{}: {}", one_line(&test.name), test.message());
        text += &paragraph(&format!("{:9}", test.problem()), &fault);
        hidden -= 1;
    }
    if hidden > 0 {
        text += &format!("and {hidden} more, which --format json lists\n");
    }
    if checked.can_write_answers && checked.counts.invalid == 0 {
        text += "To write the missing answers, add --write-answers.\n";
    }
    if let Some(command) = &checked.mend_command {
        text += "For a copy with the right answers, in the judge's format:\n";
        text += &format!("  {}\n", one_line(command));
    }
    Some(text)
}

/// The submissions of an earlier report that this one lacks.
pub(crate) fn gone(grading: &Grading) -> Option<String> {
    let names = grading.gone.as_ref().filter(|names| !names.is_empty())?;
    let rows: String = names.iter().map(|name| format!("  {}\n", one_line(name))).collect();
    Some(format!("{}\n{rows}", paint(BOLD, "Gone since the earlier report")))
}

pub(crate) fn overview(grading: &Grading) -> String {
    let Grading { checked, submissions, .. } = grading;
    let row = |graded: &Graded| {
        let [time, memory] = peaks(graded).unwrap_or_default();
        let failure =
            graded.failure().map(|(at, _)| last_part(&checked.tests[at].name)).unwrap_or_default();
        let passed = format!("{}/{}", graded.passed(), graded.total);
        let verdict = format!("{}{}", graded.verdict(), words::change(graded));
        [graded.name.clone(), verdict, passed, time, memory, failure]
    };
    let columns = [
        ("submission", Column::Wraps),
        ("verdict", Column::Word),
        ("passed", Column::Number),
        ("time", Column::Number),
        ("memory", Column::Number),
        ("first failure", Column::Word),
    ];
    let blank_row =
        |entry: &NotGraded| [&entry.name, "none", "", "", "", "not graded"].map(String::from);
    let rows = submissions.iter().map(row).chain(grading.not_graded.iter().map(blank_row));
    // Colour goes on after the layout, which would count its codes as text.
    let mut table = terminal::table(columns, rows);
    for verdict in submissions.iter().map(Graded::verdict) {
        table =
            table.replace(&format!("  {verdict} "), &format!("  {} ", terminal::verdict(verdict)));
    }
    table
}

/// A long name without its folders.
fn last_part(name: &str) -> String {
    const MOST_CHARACTERS: usize = 20;
    match name.rfind(['/', '\\']) {
        Some(at) if name.chars().count() > MOST_CHARACTERS => format!("…{}", &name[at..]),
        _ => name.to_owned(),
    }
}

pub(super) fn reason(entry: &NotGraded) -> String {
    let title =
        format!("{} {}\n", paint(NOTABLE, "Not graded:"), paint(BOLD, one_line(&entry.name)));
    title + &paragraph("  ", &one_line(&entry.reason))
}

/// What is wrong with a submission, and its hints. Empty if there is nothing to say.
pub(super) fn details(graded: &Graded, checked: &Checked) -> String {
    if let Some(screen) = wrong_step::screen::of_submission(graded, checked) {
        return screen;
    }
    let mut lines = graded.message().lines();
    let mut text = String::new();
    if graded.verdict() == Verdict::Local {
        text += &paragraph("", &format!("Every answer is {}.", lines.next().unwrap_or_default()));
    }
    text + &quotation(lines.take(MOST_QUOTED_LINES)) + &terminal::advice(&graded.findings)
}

/// A line for each member of a class who fails or has a hint. The reports have the details.
fn causes(class: &[Graded]) -> String {
    let mut text = String::new();
    for graded in class {
        let said = words::cause(graded).into_iter().chain(graded.findings.hints.first().cloned());
        let cause = Vec::from_iter(said).join(" ");
        if cause.is_empty() {
            continue;
        }
        let name = one_line(&graded.name);
        let line = paragraph("  ", &format!("{name}: {}", one_line(&cause)));
        text += &line.trim_start().replacen(&*name, &paint(BOLD, &name), 1);
    }
    if !text.is_empty() {
        text += "For the details, add `-o report.html`, or run `teenshark explain TEST -s FILE`.\n";
    }
    text
}
