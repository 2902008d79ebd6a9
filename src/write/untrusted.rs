//! Keeps users' text as text where a terminal or a spreadsheet might obey it.

use std::borrow::Cow;

/// Controls, and the marks that set the direction of the text around them.
pub(super) fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn escape(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return text.into();
    }
    let spell =
        |c: char| if needs_escape(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// Spells out control characters, except line feeds and tabs.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |c| is_active(c) && c != '\n' && c != '\t')
}

/// Spells out every control character.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    escape(text, is_active)
}

/// What a formula starts with.
pub(super) const FORMULA_STARTS: [u8; 4] = *b"=+-@";

/// A formula cannot call a function, start a program or read another file without one of these.
pub(super) const CALL_SIGNS: [u8; 3] = *b"(|!";

/// Puts an apostrophe before whatever a spreadsheet would take for a formula, and spells out
/// control characters. This is for text that we write for people, such as a name in a report.
pub(crate) fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    let first = text.trim_start().bytes().next();
    let is_number = text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    // A lone dash is the name of standard input, and no formula.
    let is_formula = first.is_some_and(|first| FORMULA_STARTS.contains(&first));
    if is_formula && !is_number && text != "-" { format!("'{text}").into() } else { text }
}

/// Whether a spreadsheet could run something from a cell. A user's own cell is changed only then,
/// so that `@bob` and `+82 10-1234` still match in a join.
pub(super) fn could_run(mut cell: &[u8]) -> bool {
    // Spreadsheets look past these.
    while let [b'\t' | b'\r' | b'\n', rest @ ..] = cell {
        cell = rest;
    }
    match cell {
        [b'=', ..] => true,
        [first, rest @ ..] if FORMULA_STARTS.contains(first) => {
            rest.iter().any(|byte| CALL_SIGNS.contains(byte))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untrusted_text_cannot_drive_a_terminal_or_a_spreadsheet() {
        assert_eq!(printable("a\x1b[2J\u{202e}\u{200f}\n"), "a\\u{1b}[2J\\u{202e}\\u{200f}\n");
        assert_eq!(
            ["=1+1", " @x", "-", "a=b", "-5", "-5+1", "-inf"].map(spreadsheet_text),
            ["'=1+1", "' @x", "-", "a=b", "-5", "'-5+1", "'-inf"]
        );
    }
}
