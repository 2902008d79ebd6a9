//! How strong a set of tests is, as text and as JSON. `names` are the tests', in their order.

use serde_json::{Value, json};

use super::terminal::{BOLD, GOOD, NOTABLE, paint, paragraph};
use super::words::counted;
use crate::generate::Strength;
use crate::write::one_line;

/// Tests that add nothing, of which the text names so many.
const MOST_NAMED: usize = 10;

pub(crate) fn json(strength: &Strength, names: &[&str]) -> Value {
    json!({
        "missed": strength.missed.iter().map(|mistake| mistake.id).collect::<Vec<&str>>(),
        "unmet": strength.unmet.iter().map(|family| family.name()).collect::<Vec<&str>>(),
        "redundant": strength.redundant.iter().map(|&test| names[test]).collect::<Vec<&str>>(),
        "closing": strength.closing,
        "command": command(strength),
    })
}

/// One list of a report, in plain text.
pub(super) struct Section {
    pub title: &'static str,
    /// A name, and what it means if that needs saying.
    pub entries: Vec<(String, &'static str)>,
}

/// The lists that are not empty.
pub(super) fn sections(strength: &Strength, names: &[&str]) -> Vec<Section> {
    let missed = strength.missed.iter().map(|mistake| (mistake.id.into(), mistake.does));
    let unmet = strength.unmet.iter().map(|family| (family.name().into(), family.about()));
    let mut redundant: Vec<(String, &str)> = Vec::new();
    for &test in strength.redundant.iter().take(MOST_NAMED) {
        redundant.push((names[test].into(), ""));
    }
    let more = strength.redundant.len() - redundant.len();
    if more > 0 {
        redundant.push((format!("and {more} more"), ""));
    }
    let mut sections = vec![
        Section { title: "Known bugs that pass all of these tests", entries: missed.collect() },
        Section { title: "Rare situations that no test has", entries: unmet.collect() },
        Section { title: "Tests that add nothing known to those before them", entries: redundant },
    ];
    sections.retain(|section| !section.entries.is_empty());
    sections
}

/// The last sentence, which leads to the [`command`] if there is one.
pub(super) fn conclusion(strength: &Strength) -> String {
    match strength.closing.len() {
        0 => "These tests catch every known bug, and have every kind of rare situation.".into(),
        boards => format!("To cover all that is missed, add {}:", counted(boards, "board")),
    }
}

pub(crate) fn text(strength: &Strength, names: &[&str]) -> String {
    let mut text = String::new();
    for Section { title, entries } in sections(strength, names) {
        text += &format!("{}\n", paint(BOLD, title));
        for (name, meaning) in entries {
            text += &format!("  {}\n", paint(NOTABLE, one_line(&name)));
            if !meaning.is_empty() {
                text += &paragraph("    ", meaning);
            }
        }
        text.push('\n');
    }
    text + &match command(strength) {
        Some(command) => format!("{}\n  {command}\n", conclusion(strength)),
        None => paint(GOOD, conclusion(strength)) + "\n",
    }
}

/// Only what is missed, for boards that have no names.
pub(crate) fn holes(strength: &Strength) -> String {
    text(&Strength { redundant: Vec::new(), ..strength.clone() }, &[])
}

/// The command line that writes the closing boards, if any are needed.
pub(super) fn command(strength: &Strength) -> Option<String> {
    if strength.closing.is_empty() {
        return None;
    }
    let numbers: Vec<String> = strength.closing.iter().map(usize::to_string).collect();
    Some(format!("teenshark gen --kind suite --only {} --dir more-tests", numbers.join(",")))
}
