//! One CSV field or JSON string.

use std::borrow::Cow;

use super::untrusted::is_active;

pub(super) fn csv_field(field: &[u8], delimiter: u8) -> Cow<'_, [u8]> {
    // Semicolons and tabs are quoted too: some spreadsheets split on them.
    let is_special = |byte: &u8| *byte == delimiter || b",;\t\"\r\n".contains(byte);
    if !field.iter().any(is_special) {
        return field.into();
    }
    // Every byte may be a quote, which is doubled.
    let mut quoted = vec![b'"'; 2 * field.len() + 2];
    let (_, _, len) = csv_core::quote(field, &mut quoted[1..], b'"', b'"', true);
    quoted.truncate(len + 2);
    quoted.into()
}

/// JSON may leave some characters raw that a terminal would obey. Here they are escaped too.
pub(super) fn json_string(text: &str) -> String {
    let string = serde_json::to_string(text).expect("any text is a JSON string");
    if !text.contains(is_active) {
        return string;
    }
    let spell = |letter: char| {
        if is_active(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.to_string() }
    };
    string.chars().map(spell).collect()
}
