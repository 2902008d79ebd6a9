//! Holds tests to the judge's exact format, which is all that a submission there must cope with.

use std::io::Read;

use crate::files::Input;

/// Enough to hold a board and to see that more follows it.
const GLANCE_BYTES: u64 = 1024;

/// The first place where a file is not exactly this text, and how.
pub(super) fn departure(file: &Input, exact: &str) -> Option<String> {
    let mut bytes = Vec::new();
    let read = file.open().and_then(|opened| opened.take(GLANCE_BYTES).read_to_end(&mut bytes));
    if let Err(cause) = read {
        return Some(format!("cannot read: {cause}"));
    }
    if encoding_rs::Encoding::for_bom(&bytes).is_some() {
        return Some("line 1: it starts with a byte-order mark".into());
    }
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.split_inclusive('\n');
    // After the last line, the file must end.
    let wanted_lines = exact.split_inclusive('\n').map(Some).chain([None]);
    for (number, wanted) in (1_u32..).zip(wanted_lines) {
        let line = lines.next();
        if line != wanted {
            let difference = difference(line.unwrap_or_default(), wanted);
            return Some(format!("line {number}: {difference}"));
        }
    }
    None
}

fn difference(line: &str, wanted: Option<&str>) -> String {
    match wanted.map(str::trim_end) {
        _ if line.trim().is_empty() => "a blank line".into(),
        None => "more follows, but the judge's file ends before this line".into(),
        Some(_) if line.contains('\r') => {
            "it ends in CR, and the judge's lines end in LF alone".into()
        }
        Some(wanted) if line == wanted => "no final newline".into(),
        Some(wanted) if line.split_whitespace().eq(wanted.split(' ')) => {
            "the judge has one space between numbers, and none around them".into()
        }
        Some(wanted) => format!("the judge would have `{wanted}` here, and nothing else"),
    }
}
