//! Keeps users' text as text where a terminal or a spreadsheet might obey it.

use std::borrow::Cow;

/// Controls, and the marks that reorder the text around them.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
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

/// Such as `-5`, `+0.25` or `-1e-3`, which a spreadsheet shows and does not run.
pub(super) fn is_plain_number(text: &str) -> bool {
    text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok()
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
pub(crate) fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    // A lone dash is the name of standard input, and no formula.
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
        && text != "-"
        && !is_plain_number(&text);
    if is_formula { format!("'{text}").into() } else { text }
}
