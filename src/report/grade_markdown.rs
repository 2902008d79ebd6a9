//! A grading as Markdown, for a pull request or a chat.
//!
//! Names and whatever a program said stand in code, where no link, tag or mention works.

use super::{grade_table, terminal, words};
use crate::grade::{Graded, Grading};
use crate::write::one_line;

pub(crate) fn markdown(grading: &Grading) -> String {
    let Grading { checked, submissions, .. } = grading;
    let mut text = format!("## {}\n", grade_table::summary(grading));
    if !submissions.is_empty() {
        text += "\n| Submission | Verdict | Passed |\n|---|---|--:|\n";
    }
    for graded in submissions {
        let name = code(&graded.name).replace('|', "\\|");
        text +=
            &format!("| {name} | {} | {}/{} |\n", verdict(graded), graded.passed(), graded.total);
    }
    let gone = grade_table::gone(grading);
    for section in [gone, grade_table::faulty_tests(checked), grade_table::strength(checked)] {
        text.extend(section.as_deref().map(code_block));
    }
    for graded in submissions {
        text += &format!("\n### {}: {}\n", code(&graded.name), verdict(graded));
        let mut details = grade_table::details(graded, checked);
        details.extend(grade_table::slowest("Slowest board", graded, checked));
        text += &code_block(&details);
    }
    for entry in &grading.not_graded {
        text += &format!("\n### {}: Not graded\n{}", code(&entry.name), code_block(&entry.reason));
    }
    text
}

fn verdict(graded: &Graded) -> String {
    format!("{}{}", words::verdict(graded.verdict()), words::change(graded))
}

/// More backticks than `text` has in a row, so that nothing in it ends the code.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn code(name: &str) -> String {
    let name = one_line(name);
    let padding = if name.contains('`') { " " } else { "" };
    format!("{0}{padding}{name}{padding}{0}", fence(&name, 1))
}

fn code_block(coloured: &str) -> String {
    let text = terminal::plain(coloured);
    format!("\n{0}text\n{1}\n{0}\n", fence(&text, 3), text.trim_end())
}
