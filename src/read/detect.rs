//! Recognises a layout from the first line that is more than a title.

use super::columns::{self, Columns};
use super::csv::Csv;
use super::grammar::{Ahead, Grammar};
use super::json::Json;
use super::line::{self, Line};
use super::text::Text;
use super::{HashRows, Layout, Problem, ReadError, ReadOptions, Splitter};

const DELIMITERS: [u8; 3] = *b",;\t";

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
        Some(Layout::Jsonl) => return Ok(Some(Box::new(Json::new(1)))),
        Some(Layout::Csv) | None => {}
    }
    let mut search = Search { options, declared: None, above: None };
    let mut ahead = start;
    while !ahead.text.is_empty() {
        if options.layout.is_none() && opens_json(ahead) {
            return Ok(Some(Box::new(Json::new(ahead.line))));
        }
        let Some((bytes, len)) = ahead.first_line()? else { break };
        match search.look_at(&String::from_utf8_lossy(bytes), ahead)? {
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
    let text = String::from_utf8_lossy(bytes);
    let text = line::trim(&text);
    let inside = text.trim_start_matches(|c| c == '[' || c == '{' || line::is_space(c));
    // "[week 3]" is a heading.
    text.starts_with(['[', '{'])
        && (inside.is_empty() || inside.starts_with('"') || line::digit_runs(text) >= 16)
}

enum Shows {
    /// It could be a title in any layout.
    Nothing,
    Text,
    Csv(Box<Csv>),
}

struct Search {
    options: ReadOptions,
    /// The delimiter that Excel's `sep=` line names.
    declared: Option<u8>,
    /// The last line that was not blank, and its number. It may turn out to be a header.
    above: Option<(String, u64)>,
}

impl Search {
    fn look_at(&mut self, text: &str, ahead: Ahead) -> Result<Shows, ReadError> {
        if let Some(delimiter) = line::declared_delimiter(text) {
            self.declared = Some(delimiter);
            return Ok(Shows::Nothing);
        }
        let kind = Line::classify(text);
        if line::holds_only_missing_values(text) {
            return Ok(Shows::Nothing);
        }
        let is_comment = kind == Line::Comment && !self.is_hash_record(text);
        if !is_comment {
            if let Some(delimiter) = self.delimiters(text).find(|&by| self.is_header(text, by)) {
                return Ok(Shows::Csv(Box::new(Csv::with_header(delimiter, ahead.line))));
            }
            if line::holds_data(text) && !self.could_be_header(text) {
                return self.first_record(text, ahead);
            }
        }
        // A header behind `# ` stays the header, whatever comments follow it.
        let is_known = |text: &str| self.delimiters(text).any(|by| self.is_header(text, by));
        let is_dropped = is_comment
            && (self.options.hash_rows == Some(HashRows::Skip)
                || self.above.as_ref().is_some_and(|(above, _)| is_known(above)))
            && !is_known(text);
        if kind != Line::Blank && !is_dropped {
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

    /// Names such as `f1,d1,f2` hold as many digits as a board.
    fn could_be_header(&self, text: &str) -> bool {
        let is_name = |word: &str| word.starts_with(char::is_alphabetic);
        self.delimiters(text).next().is_some()
            && line::words(text).filter(|word| is_name(word)).count() >= 32
            && line::words(text).filter(|word| line::whole_number(word).is_some()).count() < 4
    }

    fn delimiters(&self, text: &str) -> impl Iterator<Item = u8> {
        let known = self.declared.map_or(DELIMITERS.to_vec(), |delimiter| vec![delimiter]);
        known.into_iter().filter(|delimiter| text.as_bytes().contains(delimiter))
    }

    fn is_header(&self, text: &str, delimiter: u8) -> bool {
        // Splitting is slow, and a document among tests has thousands of lines to look at.
        let letters = columns::tidy(text);
        let has_known_name = ["board", "fish", "dir"].iter().any(|name| letters.contains(name));
        if !has_known_name && self.options.board_column.is_none() {
            return false;
        }
        let fields = fields(text, delimiter);
        match Columns::from_header(&fields, self.options) {
            // "Board, then answer" is a sentence, unless it names another column that we know.
            Some(Ok(columns)) if columns.is_bare() && text.contains(", ") => false,
            Some(_) => filled(&fields) > 1,
            None => false,
        }
    }

    /// Whether `names` call a cell of `record` the board, and that cell holds its numbers. This
    /// tells a header with one name, such as pandas' `,board`, from a heading.
    fn names_board_in(&self, names: &[String], record: &[String]) -> bool {
        let Some(Ok(columns)) = Columns::from_header(names, self.options) else { return false };
        let mut cells = record.iter().enumerate();
        names.len() >= record.len()
            && cells.any(|(at, cell)| columns.numbers_in(at).is_some() && line::holds_data(cell))
    }

    /// Decides by the first line of numbers, which no known header stood above.
    fn first_record(&self, text: &str, ahead: Ahead) -> Result<Shows, ReadError> {
        let best = self.delimiters(text).max_by_key(|&by| filled(&fields(text, by)));
        let delimiter = best.or(self.declared).unwrap_or(b',');
        let record = fields(text, delimiter);
        let count = filled(&record);
        let numbers: Option<Vec<u32>> = line::words(text).map(line::whole_number).collect();
        let is_row = numbers.is_some_and(|numbers| numbers.len() == 8);
        // A single column is text with a heading, unless the user speaks of columns.
        let ReadOptions { layout, board_column, wanted, .. } = self.options;
        let has_columns = count > 1 || wanted.rows || board_column.is_some() || layout.is_some();
        if let Some((above, line)) = &self.above
            && has_columns
            && self.names_board_in(&fields(above, delimiter), &record)
        {
            return Ok(Shows::Csv(Box::new(Csv::with_header(delimiter, *line))));
        }
        // A first cell of several lines hides how wide its record is.
        if let Some((above, line)) = &self.above
            && text.starts_with('"')
            && !text[1..].contains('"')
            && !above.contains(", ")
            && self.delimiters(above).any(|by| filled(&fields(above, by)) > 1)
        {
            return Err(columns::not_understood(self.options).at(*line));
        }
        if let Some((above, line)) = self.above.as_ref().filter(|_| count > 1 && !is_row) {
            let names = fields(above, delimiter);
            let is_as_wide = names.len().abs_diff(record.len()) <= record.len() / 32;
            let numbers = names.iter().filter(|name| line::holds_only_numbers(name)).count();
            let has_names = 2 * filled(&names) >= names.len() && numbers < 3;
            if self.is_header(above, delimiter) || columns::is_numbered_header(&names) {
                return Ok(Shows::Csv(Box::new(Csv::with_header(delimiter, *line))));
            }
            if is_as_wide && has_names && !line::holds_only_numbers(&names[names.len() - 1]) {
                return Err(columns::not_understood(self.options).at(*line));
            }
        }
        // A row of a judge's board, or a whole board between tabs, is text like any other.
        let is_table = count > 8 && (delimiter != b'\t' || count > 32);
        if is_table || self.options.layout.is_some() || (self.declared.is_some() && !is_row) {
            return Ok(Shows::Csv(Box::new(Csv::without_header(delimiter, ahead, self.options))));
        }
        Ok(Shows::Text)
    }
}

fn fields(text: &str, delimiter: u8) -> Vec<String> {
    let mut splitter = Splitter::new(delimiter);
    splitter.split_line(text.as_bytes());
    splitter.decoded().into_iter().map(String::from).collect()
}

fn filled(fields: &[String]) -> usize {
    fields.iter().filter(|field| !columns::is_empty(field)).count()
}
