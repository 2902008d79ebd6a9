//! Splits CSV records into their fields, one record at a time.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

pub(crate) struct Splitter {
    delimiter: u8,
    /// Built at the first quote, since that costs more than reading a small file.
    reader: Option<Box<Reader>>,
    /// Those of the last record, without their quotes.
    pub fields: Fields,
    pub(super) has_quotes: bool,
}

#[derive(Default)]
pub(crate) struct Fields {
    bytes: Vec<u8>,
    places: Vec<Range<usize>>,
}

impl Fields {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator {
        self.places.iter().map(|place| &self.bytes[place.clone()])
    }
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        Self { delimiter, reader: None, fields: Fields::default(), has_quotes: false }
    }

    /// Splits the record that `text` starts with, and gives its length without its line end. `None`
    /// if a quote is still open at the end of `text`.
    pub(super) fn split(&mut self, text: &[u8]) -> Option<usize> {
        let Fields { bytes, places } = &mut self.fields;
        bytes.clear();
        places.clear();
        let len = memchr::memchr3(b'\n', b'\r', b'"', text).unwrap_or(text.len());
        self.has_quotes = text.get(len) == Some(&b'"');
        if self.has_quotes {
            return self.split_quoted(text);
        }
        bytes.extend_from_slice(&text[..len]);
        let mut start = 0;
        for end in memchr::memchr_iter(self.delimiter, bytes).chain([len]) {
            places.push(start..end);
            start = end + 1;
        }
        Some(len)
    }

    fn split_quoted(&mut self, text: &[u8]) -> Option<usize> {
        let Fields { bytes, places } = &mut self.fields;
        let build = || Box::new(ReaderBuilder::new().delimiter(self.delimiter).build());
        let reader = self.reader.get_or_insert_with(build);
        reader.reset();
        let (mut read, mut written) = (0, 0);
        let mut ends = [0; 40];
        // A line end closes a record that the text does not, and no input at all closes a quote.
        loop {
            bytes.resize(written + 256, 0);
            let rest =
                if read == text.len() { b"\n" } else { text.get(read..).unwrap_or_default() };
            let (result, taken, given, ended) =
                reader.read_record(rest, &mut bytes[written..], &mut ends);
            (read, written) = (read + taken, written + given);
            for &end in &ends[..ended] {
                places.push(places.last().map_or(0, |last| last.end)..end);
            }
            if matches!(result, ReadRecordResult::Record | ReadRecordResult::End) {
                bytes.truncate(written);
                return (taken > 0).then(|| read - 1);
            }
        }
    }

    /// Splits all of `text`, in which a quote may stay open, as in a title.
    pub fn split_line(&mut self, text: &[u8]) {
        self.split(text);
    }

    /// The fields, with replacement characters where they are not UTF-8.
    pub fn decoded(&self) -> Vec<Cow<'_, str>> {
        let Fields { bytes, places } = &self.fields;
        let all = str::from_utf8(bytes).unwrap_or_default();
        let decode = |place: &Range<usize>| match all.get(place.clone()) {
            Some(field) => field.into(),
            None => String::from_utf8_lossy(&bytes[place.clone()]),
        };
        places.iter().map(decode).collect()
    }

    /// Where each field stands in `record`, with its quotes, if all are quoted in the usual way.
    pub(super) fn places(&self, record: &[u8]) -> Option<Vec<Range<usize>>> {
        let mut places = Vec::new();
        let mut start = 0;
        for field in self.fields.iter() {
            let quotes = 2 + memchr::memchr_iter(b'"', field).count();
            let end =
                start + field.len() + if record.get(start) == Some(&b'"') { quotes } else { 0 };
            places.push(start..end);
            start = end + 1;
        }
        (start == record.len() + 1).then_some(places)
    }
}
