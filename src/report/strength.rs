//! How strong a set of tests is, as text and as JSON. `names` are the tests', in their order.

use serde_json::{Value, json};

use super::terminal::{BOLD, GOOD, NOTABLE, paint, paragraph};
use super::words::counted;
use crate::format::one_line;
use crate::generate::Strength;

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
    let entry = |name: &str, about: &str| {
        format!("  {}\n{}", paint(NOTABLE, name), paragraph("    ", about))
    };
    let section = |title: &str, entries: String| {
        (!entries.is_empty()).then(|| format!("{}\n{entries}", paint(BOLD, title)))
    };
    let named = redundant.iter().take(MOST_NAMED).map(|&test| one_line(names[test]));
    let more = (redundant.len() > MOST_NAMED)
        .then(|| format!("and {} more", redundant.len() - MOST_NAMED).into());
    let sections = [
        section(
            "Mistakes that can pass all of these tests",
            missed.iter().map(|mistake| entry(mistake.id, mistake.does)).collect(),
        ),
        section(
            "Families of situations with no rare member in these tests",
            unmet.iter().map(|family| entry(family.name(), family.about())).collect(),
        ),
        section(
            "Tests that add no known mistake or rare situation to those before them",
            named.chain(more).map(|name| format!("  {name}\n")).collect(),
        ),
        Some(match command(strength) {
            Some(command) => {
                format!(
                    "To close every hole with {}:\n  {command}\n",
                    counted(closing.len(), "board")
                )
            }
            None => {
                paint(GOOD, "These tests catch every known mistake, and meet every family.") + "\n"
            }
        }),
    ];
    sections.into_iter().flatten().collect::<Vec<String>>().join("\n")
}

/// The command line that writes the closing boards, if any are needed.
fn command(strength: &Strength) -> Option<String> {
    let numbers: Vec<String> = strength.closing.iter().map(usize::to_string).collect();
    (!numbers.is_empty()).then(|| {
        format!("teenshark gen --kind suite --only {} --dir more-tests", numbers.join(","))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::suite;

    #[test]
    fn weak_tests_get_their_holes_and_a_command_that_closes_them() {
        let (strength, names) = (Strength::of(&[suite()[0]; 2]), ["first", "again\x1b[2J"]);
        let (text, json) = (text(&strength, &names), json(&strength, &names));
        assert!(text.contains("clockwise") && text.contains("The largest trees"), "{text}");
        assert!(text.contains("  again") && !text.contains("\x1b[2J"), "{text}");
        assert!(text.contains(json["command"].as_str().unwrap()));
        assert!(json["missed"].as_array().unwrap().contains(&json!("clockwise")));
        assert_eq!(json["redundant"], json!([names[1]]));
    }

    #[test]
    fn tests_with_no_holes_get_no_command() {
        let strength =
            Strength { missed: vec![], unmet: vec![], redundant: vec![], closing: vec![] };
        assert!(text(&strength, &[]).contains("catch every known mistake"));
        assert_eq!(json(&strength, &[])["command"], Value::Null);
    }
}
