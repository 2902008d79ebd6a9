//! Boards and results to bytes.

mod boards;
mod fields;
mod kept;
mod results;
mod untrusted;

pub(crate) use boards::{BoardLayout, judge_input};
pub(crate) use results::{ResultFormat, ResultWriter, Solutions};
pub(crate) use untrusted::{one_line, printable, spreadsheet_text};
