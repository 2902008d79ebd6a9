//! Recognises a layout from the first line that is more than a title.

use super::columns::{self, Columns};
use super::csv::Csv;
use super::grammar::{Ahead, Grammar};
use super::json::Json;
use super::line::{self, Line, LineKind};
use super::numbers::{self, FEWEST_IN_BOARD};
use super::text::Text;
use super::{HashRows, Layout, Problem, ReadError, ReadOptions, Splitter};

const DELIMITERS: [u8; 4] = *b"|,;\t";

/// So much of a line shows whether it opens JSON, which may have no line end at all.
const JSON_GLANCE_BYTES: usize = 4096;

/// The grammar for a file that starts with `start`, or `None` if its layout does not show yet.
pub(super) fn detect(
    start: Ahead,
    options: ReadOptions,
) -> Result<Option<Box<dyn Grammar>>, ReadError> {
    let as_text = |forced: Option<Layout>| -> Result<Option<Box<dyn Grammar>>, ReadError> {
        if options.wanted.rows {
            return Err(Problem::NoColumns.in_file());
        }
        Ok(Some(Box::new(Text::new(forced))))
    };
    match options.layout {
        Some(Layout::Lines | Layout::Judge) => return as_text(options.layout),
        Some(Layout::Jsonl) => return Ok(Some(Box::new(Json::new(1, options)))),
        Some(Layout::Csv) | None => {}
    }
    let mut search = Detector { options, declared: None, above: None };
    let mut ahead = start;
    while !ahead.text.is_empty() {
        if options.layout.is_none() && opens_json(ahead) {
            return Ok(Some(Box::new(Json::new(ahead.line, options))));
        }
        let Some((bytes, len)) = ahead.first_line()? else { break };
        match search.look_at(&line::decode(bytes), ahead)? {
            Shows::Nothing => ahead = ahead.after(len),
            Shows::Text => return as_text(None),
            Shows::Csv(csv) => return Ok(Some(csv)),
        }
    }
    if start.is_end || start.is_at_limit() { as_text(None) } else { Ok(None) }
}

fn opens_json(ahead: Ahead) -> bool {
    let len = ahead.text.len().min(JSON_GLANCE_BYTES);
    let glance = Ahead { text: &ahead.text[..len], ..ahead };
    let bytes = match glance.rest_of_line(0) {
        Some((line, _)) => line,
        None if len == JSON_GLANCE_BYTES => glance.text,
        None => return false,
    };
    let text = line::decode(bytes);
    let text = line::trim(&text);
    let inside = text.trim_start_matches(|c| c == '[' || c == '{' || numbers::is_space(c));
    // "[week 3]" is a heading.
    text.starts_with(['[', '{'])
        && (inside.is_empty() || inside.starts_with('"') || line::holds_data(text))
}

enum Shows {
    /// It could be a title in any layout.
    Nothing,
    Text,
    Csv(Box<Csv>),
}

impl Shows {
    fn csv_under(delimiter: u8, header_line: u64) -> Self {
        Self::Csv(Box::new(Csv::with_header(delimiter, header_line)))
    }
}

struct Detector {
    options: ReadOptions,
    /// The delimiter that Excel's `sep=` line names.
    declared: Option<u8>,
    /// The last line that was not blank, and its number. It may turn out to be a header.
    above: Option<(String, u64)>,
}

impl Detector {
    fn look_at(&mut self, text: &str, ahead: Ahead) -> Result<Shows, ReadError> {
        if let Some(delimiter) = line::declared_delimiter(text) {
            self.declared = Some(delimiter);
            return Ok(Shows::Nothing);
        }
        let kind = Line::scan(text).kind;
        if matches!(kind, LineKind::Blank | LineKind::EmptyCell)
            || line::holds_only_missing_values(text)
        {
            return Ok(Shows::Nothing);
        }
        let is_comment = kind == LineKind::Comment && !self.is_hash_record(text);
        if !is_comment {
            if let Some(delimiter) = self.header_delimiter(text) {
                return Ok(Shows::csv_under(delimiter, ahead.line));
            }
            // Names such as `f1,d1,f2` hold as many digits as a board.
            let is_names = self.delimiters(text).any(|by| columns::holds_names(text, by));
            if line::holds_data(text.trim_start_matches('#')) && !is_names {
                return self.first_record(text, ahead);
            }
        }
        // A header behind `# ` stays the header, whatever comments follow it.
        let is_known = |text: &str| self.header_delimiter(text).is_some();
        let is_dropped = is_comment
            && (self.options.hash_rows == Some(HashRows::Skip)
                || self.above.as_ref().is_some_and(|(above, _)| is_known(above)))
            && !is_known(text);
        if !is_dropped {
            self.above = Some((text.to_owned(), ahead.line));
        }
        Ok(Shows::Nothing)
    }

    /// Such as `#1,7,6,…`, whose id starts with `#`, or the header `#,board`.
    fn is_hash_record(&self, text: &str) -> bool {
        let Some(rest) = text.strip_prefix('#') else { return false };
        if rest.starts_with(' ') {
            return self.options.hash_rows == Some(HashRows::Read) && line::holds_data(rest);
        }
        self.delimiters(text).next().is_some()
    }

    fn delimiters(&self, text: &str) -> impl Iterator<Item = u8> {
        let known = if self.declared.is_some() { self.declared.as_slice() } else { &DELIMITERS };
        known.iter().copied().filter(|delimiter| text.as_bytes().contains(delimiter))
    }

    /// The delimiter by which this line is a header of several names, good or bad.
    fn header_delimiter(&self, text: &str) -> Option<u8> {
        self.delimiters(text).find(|&delimiter| {
            let names = fields(text, delimiter);
            match Columns::from_header(&names, self.options) {
                Ok(None) => false,
                // "Board, then answer" is a sentence, and a record may have the word in a cell.
                Ok(Some(columns)) if columns.is_bare() && text.contains(", ") => false,
                Ok(Some(columns))
                    if columns.is_bare() && line::digit_runs(text) >= FEWEST_IN_BOARD =>
                {
                    numbers::words(text).filter_map(numbers::whole_number).count() < FEWEST_IN_BOARD
                }
                _ => filled(&names) > 1,
            }
        })
    }

    /// Decides by the first line of numbers, which no header of several known names stood above.
    fn first_record(&self, text: &str, ahead: Ahead) -> Result<Shows, ReadError> {
        let ReadOptions { layout, board_column, id_column, wanted, .. } = self.options;
        let best = self.delimiters(text).max_by_key(|&by| filled(&fields(text, by)));
        let delimiter = best.or(self.declared).unwrap_or(b',');
        let record = fields(text, delimiter);
        let count = filled(&record);
        let Line { numbers, rest, .. } = Line::scan(text);
        let is_labelled = numbers.count == 32 && text.starts_with(char::is_alphabetic);
        let is_row = (numbers.count == 8 || is_labelled) && numbers::is_ended(rest);
        if let Some((above, line)) = &self.above {
            let names = fields(above, delimiter);
            // One plain column is text with a heading, unless the user speaks of columns.
            let has_columns = (count > 1 && !is_row && numbers.count != 32)
                || text.starts_with('"')
                || wanted.rows
                || board_column.is_some()
                || layout.is_some();
            let names_board = matches!(Columns::from_header(&names, self.options), Ok(Some(_)));
            if (has_columns && names_board && record.iter().any(|cell| line::holds_data(cell)))
                || (count > 1 && !is_row && self.header_delimiter(above) == Some(delimiter))
            {
                return Ok(Shows::csv_under(delimiter, *line));
            }
            // A first cell of several lines hides how wide its record is.
            let is_open = text.starts_with('"') && !text[1..].contains('"');
            let has_names = self.delimiters(above).any(|by| filled(&fields(above, by)) > 1);
            if (is_open && has_names && !above.contains(", "))
                || (count > 1 && !is_row && could_name(&names, &record))
            {
                return Err(columns::not_understood(self.options).at(*line));
            }
        }
        // A row of a judge's board, or a whole board between tabs, is text like any other.
        let is_table = count > 8 && !is_row && (delimiter != b'\t' || count > 32);
        if !(is_table || layout.is_some() || (self.declared.is_some() && !is_row)) {
            return Ok(Shows::Text);
        }
        match (board_column, id_column) {
            (Some(_), _) => Err(columns::not_understood(self.options).at(ahead.line)),
            (_, Some(name)) => Err(columns::no_id_column(name).at(ahead.line)),
            _ => Ok(Shows::Csv(Box::new(Csv::without_header(delimiter, ahead, self.options)))),
        }
    }
}

/// Whether these cells look like the names of a record's columns, not like a title or a record.
fn could_name(names: &[String], record: &[String]) -> bool {
    let is_number =
        |name: &&String| numbers::whole_number(name).is_some() || line::holds_data(name);
    // A wide record may have an id or an answer that has no name.
    names.len().abs_diff(record.len()) <= usize::from(record.len() >= 32)
        // A title fills few of its row's cells.
        && 2 * filled(names) >= names.len()
        // A name or two may be a year or a week, but more numbers make a damaged record.
        && names.iter().filter(is_number).count() < 3
        && !names.last().is_some_and(|last| is_number(&last))
}

fn fields(text: &str, delimiter: u8) -> Vec<String> {
    let mut splitter = Splitter::new(delimiter);
    splitter.split_line(text.as_bytes());
    splitter.decoded().into_iter().map(String::from).collect()
}

fn filled(fields: &[String]) -> usize {
    fields.iter().filter(|field| !columns::is_empty(field)).count()
}
