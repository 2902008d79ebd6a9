//! What stands before, between and after a run's rows.

use super::{ResultFormat, ResultWriter};

/// Batches are written apart, so none knows whether it is first. Every item of a JSON array
/// therefore starts with this, and [`Document`] puts the opening bracket in the first comma's place.
pub(super) const BEFORE_ITEM: &str = ",\n";

/// Joins batches of rows, in their order, into one output.
pub(crate) struct Document {
    /// Until it is written. A run with no rows writes nothing.
    header: Option<String>,
    is_array: bool,
}

impl Document {
    /// A kept table brings its own header.
    pub fn new(writer: &ResultWriter, has_bom: bool, keeps_columns: bool) -> Self {
        let mut header = if has_bom { "\u{feff}".to_owned() } else { String::new() };
        match writer.format {
            ResultFormat::Csv if !keeps_columns => {
                header += &format!("file,id,{}\n", Vec::from_iter(writer.result_names()).join(","));
            }
            ResultFormat::Json => header.push('['),
            _ => {}
        }
        Self { header: Some(header), is_array: writer.format == ResultFormat::Json }
    }

    /// What to write for the next batch: perhaps the header, and then its rows.
    pub fn next<'a>(&mut self, rows: &'a [u8]) -> (Option<String>, &'a [u8]) {
        let header = self.header.take_if(|_| !rows.is_empty());
        let has_no_comma = header.is_some() && self.is_array;
        (header, if has_no_comma { &rows[1..] } else { rows })
    }

    /// Only for a run that has read all its input. An array that is left open cannot be taken for
    /// the whole result.
    pub fn footer(self) -> &'static str {
        if self.is_array && self.header.is_none() { "\n]\n" } else { "" }
    }
}
