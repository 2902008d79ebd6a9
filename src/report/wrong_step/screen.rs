//! A failure on one screen. What the author needs comes last, where a terminal leaves it in sight.

use console::truncate_str;
use textwrap::core::display_width;

use super::{caption, headline, note, other_parts, sides};
use crate::diagnose::{Findings, Inspection, Watched, WrongStep};
use crate::grade::{Checked, Graded};
use crate::judge::{Outcome, Verdict};
use crate::mistakes::Explanation;
use crate::report::terminal::{self, BAD, BOLD, DIM, GOOD, NOTABLE, WIDTH_COLUMNS};
use crate::report::terminal::{paint, paragraph, quotation};
use crate::report::{picture, words};
use crate::write::one_line;

/// Of the 24 lines that a terminal shows and the 32 that a report may have, these are left once
/// the lines around it are counted, such as the next command and the prompt.
const LINES_IN_SIGHT: usize = 20;
const MOST_LINES: usize = 27;

/// `place` names the board. `instead` is drawn where watching gives no picture.
pub(crate) fn failure(run: &Outcome, place: &str, findings: &Findings, instead: &str) -> String {
    const MOST_QUOTED_LINES: usize = 10;
    let watched = &findings.watched;
    let mut message = run.message.lines();
    let mut said = message.next().unwrap_or_default().to_owned();
    if run.verdict != Verdict::WrongAnswer {
        said += &format!("; expected {}", run.expected);
    }
    let verdict = |place: &str| {
        let text = paragraph("", &format!("{}: {said}, on {place}", run.verdict));
        text.replacen(run.verdict.code(), &terminal::verdict(run.verdict), 1)
    };
    let mut top = verdict(place);
    top.extend(run.board.to_string().lines().map(|row| format!("  {row}\n")));
    let mut drawing = watched.shown_step().map_or(instead.into(), |step| drawing(step) + "\n");
    let mut middle = String::new();
    let mistakes = words::mistakes(findings);
    // The verdict has a crash's line, so beside a step only our own sentences are kept.
    let message = message.filter(|line| watched.steps.is_empty() || line.ends_with('.'));
    top += &quotation(message.take(MOST_QUOTED_LINES));
    if watched.steps.is_empty() {
        middle.extend(words::mistakes(findings).into_iter().map(terminal::mistake));
    }
    middle += &terminal::advice(findings);
    let mut named = Vec::from_iter(mistakes.iter().map(|it| &*it.ids)).join(", ");
    if let ([mistake], [_]) = (&mistakes[..], &watched.steps[..]) {
        named += &format!(". {}", mistake.does);
    }
    let is_named = !mistakes.is_empty() && !watched.steps.is_empty();
    let named = if is_named { paragraph("Mistake: ", &named) } else { String::new() };
    let last = named + &parts(watched);
    let height = |texts: &[&str]| texts.iter().map(|text| text.lines().count()).sum::<usize>() + 1;
    let again = verdict("the board above");
    if watched.steps.len() == 1 && height(&[&top, &drawing, &middle, &again, &last]) > MOST_LINES {
        drawing = watched.shown_step().map_or(String::new(), |step| paragraph("", &caption(step)));
    }
    if height(&[&top, &drawing, &middle, &last]) > LINES_IN_SIGHT {
        middle += &again;
    }
    format!("{top}\n{drawing}{middle}{last}").trim_end().to_owned() + "\n"
}

fn drawing(step: &WrongStep) -> String {
    let mut drawn = [Vec::new(), Vec::new()];
    for (lines, side) in drawn.iter_mut().zip(sides(step)) {
        let squares = side.squares.iter().map(|(text, differs)| {
            let text = if text.is_empty() { ". " } else { text };
            if *differs { paint(BAD, format!("{text:>5}*")) } else { format!("{text:>5} ") }
        });
        lines.push(paint(BOLD, truncate_str(&one_line(&side.title), picture::SIDE_COLUMNS, "…")));
        lines.extend(picture::rows(squares.collect()));
    }
    paragraph("", &caption(step)) + &picture::side_by_side(&drawn, "  ")
}

fn parts(watched: &Watched) -> String {
    // What is left of a row for a line of source and its values.
    const ROOM: usize = WIDTH_COLUMNS - "       9999 | ".len();
    let mut text = String::new();
    for step in &watched.steps {
        let is_shown = watched.is_shown(step);
        let headline = paragraph("wrong  ", &headline(step, is_shown));
        text += &headline.replacen("wrong", &paint(BAD, "wrong"), 1);
        for shown in &step.lines {
            let source = one_line(&shown.source.replace('\t', " ")).into_owned();
            // The source has the first claim to the room, and no value is cut in two.
            let room = ROOM.saturating_sub(display_width(&source) + 2).max(ROOM / 3);
            let mut note =
                if is_shown { one_line(&note(shown)).into_owned() } else { String::new() };
            while display_width(&note) > room {
                note.truncate(note.rfind(", ").unwrap_or(0));
            }
            let room = if note.is_empty() { ROOM } else { ROOM - display_width(&note) - 2 };
            let source = truncate_str(&source, room, "…");
            let number = paint(BOLD, format!("{:>4}", shown.line));
            text += &format!("       {number} {} {source}", paint(DIM, '|'));
            if !note.is_empty() {
                text +=
                    &format!("{:1$}  {2}", "", room - display_width(&source), paint(NOTABLE, note));
            }
            text += "\n";
        }
    }
    for (word, sentence) in other_parts(watched) {
        text += &format!("{}  {sentence}\n", paint(GOOD, format!("{word:5}")));
    }
    text
}

/// The failing run that a report speaks of, and the name of its test if it is one.
pub(in crate::report) fn shown_failure<'a>(
    graded: &'a Graded,
    checked: &'a Checked,
) -> Option<(&'a Outcome, Option<&'a str>)> {
    let (index, first) = graded.failure()?;
    Some(match &graded.findings.watched.failure {
        Some(run) if run.board != first.board => (run, checked.name_of(&run.board)),
        _ => (first, Some(&checked.tests[index].name)),
    })
}

pub(crate) fn of_submission(graded: &Graded, checked: &Checked) -> Option<String> {
    let (run, test) = shown_failure(graded, checked)?;
    Some(failure(run, &one_line(test.unwrap_or("this board")), &graded.findings, ""))
}

/// One run of a program, with all that it printed, and the right hunt if no step is to blame.
pub(crate) fn inspection(inspection: &Inspection, right: &Explanation) -> String {
    let Inspection { outcome, findings, .. } = inspection;
    let mut text = String::new();
    for (title, said) in inspection.streams() {
        text += &format!("{}\n{}\n", paint(BOLD, title), quotation(said.lines()));
    }
    if findings.watched.steps.is_empty() {
        text += &(picture::explain(right) + "\n");
    }
    if outcome.passed() {
        return text + &paragraph("", &words::pass(outcome)) + &terminal::advice(findings);
    }
    text + &failure(outcome, "this board", findings, "")
}
