//! Recognises a layout from the first line that is more than a title.

use super::Layout;
use super::columns::{self, Columns};
use super::line::{self, Line};
use super::table::{self, Splitter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detected {
    Text,
    Table { delimiter: u8 },
    Jsonl,
}

/// The layout that this line shows, or `None` if it could be a title in any of them.
pub(super) fn detect(text: &str, forced: Option<Layout>) -> Option<Detected> {
    let trimmed = text.trim_start_matches(line::is_space);
    let runs = line::digit_runs(text);
    let is_json = trimmed.starts_with('{') || (trimmed.starts_with('[') && runs >= 16);
    if is_json && forced.is_none() {
        return Some(Detected::Jsonl);
    }
    let numbers = line::words(text).filter(|word| line::whole_number(word).is_some()).count();
    let has_data = runs >= 16 || (numbers >= 4 && line::words(text).count() <= numbers + 1);
    let table = [b',', b';', b'\t'].into_iter().filter(|&byte| text.as_bytes().contains(&byte));
    let table = table.filter_map(|delimiter| Some((weigh(text, delimiter)?, delimiter))).max();
    match table {
        Some((Weight::Header, delimiter)) => Some(Detected::Table { delimiter }),
        _ if !has_data => None,
        // A row of a judge's board, or a whole board between tabs, is text like any other.
        Some((Weight::Fields(count), delimiter))
            if forced.is_some() || (count > 8 && (delimiter != b'\t' || count > 32)) =>
        {
            Some(Detected::Table { delimiter })
        }
        _ if forced.is_some() => Some(Detected::Table { delimiter: b',' }),
        _ if Line::classify(text) == Line::Comment => None,
        _ => Some(Detected::Text),
    }
}

/// How well a delimiter explains a line, the worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Fields(usize),
    Header,
}

fn weigh(text: &str, delimiter: u8) -> Option<Weight> {
    let mut splitter = Splitter::new(delimiter);
    if !splitter.push(text.as_bytes()) {
        // A quote is open, so the delimiters are all that there is to go by.
        return Some(Weight::Fields(text.split(char::from(delimiter)).count()));
    }
    let fields = table::decode(&splitter.take());
    let filled = fields.iter().filter(|field| !columns::is_empty(field)).count();
    match Columns::from_header(&fields) {
        Some(_) if filled > 1 => Some(Weight::Header),
        _ => (filled > 1).then_some(Weight::Fields(filled)),
    }
}
