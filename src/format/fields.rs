//! Splits a CSV record into its fields.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

thread_local! {
    /// By delimiter. Building one costs as much as splitting ten records.
    static READERS: RefCell<Vec<(u8, Reader)>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Fields {
    /// Their text without quotes, run together.
    text: Vec<u8>,
    /// For each: where its text ends, and where it stands in the record, quotes and all.
    places: Vec<(usize, Range<usize>)>,
}

impl Fields {
    /// The fields of a record without its line end, or `None` if a quote is still open in it.
    pub fn split(record: &[u8], delimiter: u8) -> Option<Self> {
        READERS.with_borrow_mut(|readers| {
            let at = readers.iter().position(|known| known.0 == delimiter).unwrap_or_else(|| {
                readers.push((delimiter, ReaderBuilder::new().delimiter(delimiter).build()));
                readers.len() - 1
            });
            let reader = &mut readers[at].1;
            reader.reset();
            // With this first, a mark at the record's start is text like any other.
            reader.read_field(&[delimiter], &mut [0]);
            let input = [record, b"\n"].concat();
            let mut fields = Self { text: vec![0; input.len()], places: Vec::with_capacity(36) };
            let (mut start, mut len) = (0, 0);
            while start < input.len() {
                let (result, read, written) =
                    reader.read_field(&input[start..], &mut fields.text[len..]);
                let ReadFieldResult::Field { record_end } = result else { break };
                len += written;
                fields.places.push((len, start..start + read - 1));
                start += read;
                if record_end {
                    return Some(fields);
                }
            }
            None
        })
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn get(&self, field: usize) -> Option<&[u8]> {
        let start =
            field.checked_sub(1).map_or(Some(0), |before| Some(self.places.get(before)?.0))?;
        Some(&self.text[start..self.places.get(field)?.0])
    }

    /// Where a field stands in the record, with its quotes.
    pub fn place(&self, field: usize) -> Range<usize> {
        self.places[field].1.clone()
    }

    /// With replacement characters where they are not UTF-8.
    pub fn decoded(&self) -> Vec<Cow<'_, str>> {
        (0..self.len()).filter_map(|field| self.get(field)).map(String::from_utf8_lossy).collect()
    }
}
