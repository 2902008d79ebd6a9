//! One number, CSV field or JSON string at the end of some output.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::untrusted::is_active;

/// By number: its digits and a line feed, then in the last byte how many digits.
pub(super) const DECIMAL: [[u8; 8]; 256] = {
    let mut table = [[b'\n'; 8]; 256];
    let mut number = 0;
    while number < 256 {
        let len = 1 + (number >= 10) as usize + (number >= 100) as usize;
        let mut digit = len;
        let mut rest = number;
        while digit > 0 {
            digit -= 1;
            table[number][digit] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        table[number][7] = len as u8;
        number += 1;
    }
    table
};

/// Appends a small number. Copying too much and cutting back avoids a branch on its length.
#[inline(always)]
pub(super) fn push_number(out: &mut Vec<u8>, number: u8) {
    let entry = &DECIMAL[usize::from(number)];
    let len = out.len() + usize::from(entry[7]);
    out.extend_from_slice(entry);
    out.truncate(len);
}

/// Computed, not looked up, so that no store's address waits for a load.
#[inline(always)]
pub(super) fn digits(number: u8) -> usize {
    1 + usize::from(number >= 10) + usize::from(number >= 100)
}

pub(super) fn push_csv_field(out: &mut Vec<u8>, field: &[u8], delimiter: u8) {
    // Semicolons and tabs are quoted too: some spreadsheets split on them.
    let is_special = |byte: &u8| *byte == delimiter || b",;\t\"\r\n".contains(byte);
    if !field.iter().any(is_special) {
        return out.extend_from_slice(field);
    }
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .terminator(Terminator::Any(b'\n'))
        .buffer_capacity(128)
        .from_writer(&mut *out);
    writer.write_record([field]).expect("a Vec takes any bytes");
    drop(writer);
    // The field is not a whole record.
    out.pop();
}

/// JSON may leave some characters raw that a terminal would obey. Here they are escaped too.
pub(super) fn push_json_string(out: &mut Vec<u8>, text: &str) {
    let start = out.len();
    serde_json::to_writer(&mut *out, text).expect("a Vec takes any string");
    if text.contains(is_active) {
        for letter in String::from_utf8_lossy(&out.split_off(start)).chars() {
            if is_active(letter) {
                out.extend(format!("\\u{:04x}", u32::from(letter)).bytes());
            } else {
                out.extend(letter.encode_utf8(&mut [0; 4]).bytes());
            }
        }
    }
}
