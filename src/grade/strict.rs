//! Holds tests to the judge's exact format, which is all that a submission there must cope with.

use std::collections::HashMap;
use std::io::Read;

use super::Test;
use crate::board::Board;
use crate::files::Input;

/// Enough to hold a board and to see that more follows it.
const GLANCE_BYTES: u64 = 1024;

/// The first place where a file is not exactly this text, and how.
pub(super) fn departure(file: &Input, exact: &str) -> Option<String> {
    let mut bytes = Vec::new();
    if let Err(cause) =
        file.open().and_then(|opened| opened.take(GLANCE_BYTES).read_to_end(&mut bytes))
    {
        return Some(format!("cannot read: {cause}"));
    }
    if encoding_rs::Encoding::for_bom(&bytes).is_some() {
        return Some("line 1: it starts with a byte-order mark".into());
    }
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.split_inclusive('\n');
    let mut wanted_lines = exact.split_inclusive('\n');
    for number in 1_u32.. {
        let line = lines.next();
        let wanted = wanted_lines.next();
        if line != wanted {
            return Some(format!(
                "line {number}: {}",
                difference(line.unwrap_or_default(), wanted)
            ));
        }
        if line.is_none() {
            break;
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

/// Each test whose board came before, with the test that had it first.
pub(super) fn repeats(tests: &[Test]) -> impl Iterator<Item = (&Test, &Test)> {
    let mut firsts: HashMap<Board, &Test> = HashMap::new();
    tests.iter().filter_map(move |test| {
        let first = *firsts.entry(test.board).or_insert(test);
        (!std::ptr::eq(first, test)).then_some((test, first))
    })
}
