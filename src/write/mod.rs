//! Boards and results to bytes.

mod boards;
mod document;
mod fields;
mod kept;
mod pen;
mod result_fields;
mod results;
mod untrusted;

pub(crate) use boards::{BoardLayout, judge_input};
pub(crate) use document::Document;
pub(crate) use results::{ResultFormat, ResultWriter, Solutions};
pub(crate) use untrusted::{one_line, printable, spreadsheet_text};
