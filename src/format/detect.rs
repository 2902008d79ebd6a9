//! Recognises a layout from the first line that is more than a title.

use super::Layout;
use super::columns::{self, Columns};
use super::fields::Fields;
use super::line::{self, Line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detected {
    Text,
    Table { delimiter: u8, has_header: bool },
    Jsonl,
}

/// The layout that this line shows, or `None` if it could be a title in any of them.
pub(super) fn detect(text: &str, forced: Option<Layout>) -> Option<Detected> {
    let trimmed = text.trim_start_matches(line::is_space);
    let runs = line::digit_runs(text);
    if line::is_comment_among_records(text) {
        return None;
    }
    let is_object = trimmed.strip_prefix('{').is_some_and(|members| {
        members.trim().chars().next().is_none_or(|c| c == '"') || runs >= 16
    });
    let is_list = trimmed.strip_prefix('[').is_some_and(|items| {
        runs >= 16
            || items
                .trim_matches(|c| c == '[' || line::is_space(c))
                .chars()
                .next()
                .is_none_or(|c| c == '{')
    });
    let is_json = is_object || is_list;
    if is_json && forced.is_none() {
        return Some(Detected::Jsonl);
    }
    let numbers = line::words(text).filter(|word| line::whole_number(word).is_some()).count();
    let has_data = runs >= 16 || (numbers >= 4 && line::words(text).count() <= numbers + 1);
    let table = [b',', b';', b'\t'].into_iter().filter(|&byte| text.as_bytes().contains(&byte));
    let table = table.filter_map(|delimiter| Some((weigh(text, delimiter)?, delimiter))).max();
    match table {
        Some((Weight::Header, delimiter)) => Some(Detected::Table { delimiter, has_header: true }),
        _ if !has_data => None,
        // A row of a judge's board, or a whole board between tabs, is text like any other.
        Some((Weight::Fields(count), delimiter))
            if forced.is_some() || (count > 8 && (delimiter != b'\t' || count > 32)) =>
        {
            Some(Detected::Table { delimiter, has_header: false })
        }
        _ if forced.is_some() => Some(Detected::Table { delimiter: b',', has_header: false }),
        _ if Line::classify(text) == Line::Comment => None,
        _ => Some(Detected::Text),
    }
}

/// Whether a line that showed no layout is only a title in the one found later. If not, it is
/// something that the text grammar reads, or a damaged first record.
pub(super) fn is_title(text: &str, layout: Detected) -> bool {
    let is_number = |field: &&str| line::whole_number(field).is_some();
    match layout {
        Detected::Text => false,
        _ if line::longest_digit_run(text) >= 32 => false,
        Detected::Table { delimiter, has_header } => {
            has_header || text.split(char::from(delimiter)).filter(is_number).count() < 3
        }
        Detected::Jsonl => {
            !(text.trim_start().starts_with('[') && Line::classify(text) == Line::Row)
        }
    }
}

/// How well a delimiter explains a line, the worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Fields(usize),
    Header,
}

fn weigh(text: &str, delimiter: u8) -> Option<Weight> {
    let Some(fields) = Fields::split(text.as_bytes(), delimiter) else {
        // A quote is open, so the delimiters are all that there is to go by.
        return Some(Weight::Fields(text.split(char::from(delimiter)).count()));
    };
    let fields = fields.decoded();
    let filled = fields.iter().filter(|field| !columns::is_empty(field)).count();
    match Columns::from_header(&fields, None) {
        // "Board, then answer" is a sentence, unless it names another column that we know.
        Some(Ok(columns)) if columns.is_bare() && text.contains(", ") => None,
        Some(_) if filled > 1 => Some(Weight::Header),
        _ => (filled > 1).then_some(Weight::Fields(filled)),
    }
}
