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

pub(crate) fn text(strength: &Strength, names: &[&str]) -> String {
    let Strength { missed, unmet, redundant, closing } = strength;
    let missed = missed.iter().map(|mistake| entry(mistake.id) + &paragraph("    ", mistake.does));
    let unmet =
        unmet.iter().map(|family| entry(family.name()) + &paragraph("    ", family.about()));
    let mut named =
        String::from_iter(redundant.iter().take(MOST_NAMED).map(|&at| entry(names[at])));
    if redundant.len() > MOST_NAMED {
        named += &entry(&format!("and {} more", redundant.len() - MOST_NAMED));
    }
    let mut text = String::new();
    for (title, entries) in [
        ("Known bugs that pass all of these tests", missed.collect()),
        ("Rare situations that no test has", unmet.collect()),
        ("Tests that add nothing known to those before them", named),
    ] {
        if !entries.is_empty() {
            text += &format!("{}\n{entries}\n", paint(BOLD, title));
        }
    }
    let Some(command) = command(strength) else {
        let said = "These tests catch every known bug, and have every kind of rare situation.";
        return text + &paint(GOOD, said) + "\n";
    };
    text + &format!(
        "To cover all that is missed, add {}:\n  {command}\n",
        counted(closing.len(), "board")
    )
}

fn entry(name: &str) -> String {
    format!("  {}\n", paint(NOTABLE, one_line(name)))
}

/// Only what is missed, for boards that have no names.
pub(crate) fn holes(strength: &Strength) -> String {
    text(&Strength { redundant: Vec::new(), ..strength.clone() }, &[])
}

/// The command line that writes the closing boards, if any are needed.
fn command(strength: &Strength) -> Option<String> {
    if strength.closing.is_empty() {
        return None;
    }
    let numbers: Vec<String> = strength.closing.iter().map(usize::to_string).collect();
    Some(format!("teenshark gen --kind suite --only {} --dir more-tests", numbers.join(",")))
}
