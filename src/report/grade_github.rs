//! A grading as GitHub's workflow commands, which put notes on a pull request's lines.

use std::path::Path;

use super::{grade_table, terminal, words};
use crate::grade::{Graded, Grading};
use crate::write::printable;

pub(crate) fn github(grading: &Grading) -> String {
    let mut text = String::new();
    for graded in grading.submissions.iter().filter(|graded| !graded.is_accepted()) {
        let details = terminal::plain(&grade_table::details(graded, &grading.checked));
        let title = words::verdict(graded.verdict());
        text += &error(&graded.name, wrong_line(graded), title, &details);
    }
    for entry in &grading.not_graded {
        text += &error(&entry.name, None, "Not graded", &entry.reason);
    }
    for test in &grading.checked.faulty {
        let file = test.name.rsplit_once('#').map_or(&*test.name, |(file, _)| file);
        text += &error(file, None, &test.name, &test.message());
    }
    text + &grade_table::summary(grading) + "\n"
}

/// The likeliest line at fault. A notebook has none, since its code's lines are not its file's.
pub(super) fn wrong_line(graded: &Graded) -> Option<u32> {
    let mut shown = graded.findings.watched.steps.iter().flat_map(|step| &step.lines);
    let line = line_of_error(graded).or(shown.next().map(|shown| shown.line));
    line.filter(|_| !graded.name.ends_with(".ipynb"))
}

/// From a compiler's or a crash's `a.cpp:12`, `a.cs(12,3)`, `"a.py", line 12` or `(a.py, line 12)`.
fn line_of_error(graded: &Graded) -> Option<u32> {
    let file = Path::new(&graded.name).file_name()?.to_str()?;
    let mut said: Vec<&str> = graded.message().lines().collect();
    // A compiler may begin with a warning.
    said.sort_by_key(|line| graded.compile_error.is_some() && !line.contains("error"));
    said.iter().find_map(|line| {
        let (_, after) = line.split_once(file)?;
        let number =
            [":", "(", "\", line ", ", line "].iter().find_map(|mark| after.strip_prefix(mark))?;
        number.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    })
}

/// One line, whatever the name and the message hold.
fn error(file: &str, line: Option<u32>, title: &str, message: &str) -> String {
    let escape = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| escape(text).replace(':', "%3A").replace(',', "%2C");
    let file = property(file.strip_prefix("./").unwrap_or(file));
    let line = line.map_or(String::new(), |line| format!(",line={line}"));
    format!("::error file={file}{line},title={}::{}\n", property(title), escape(message.trim_end()))
}
