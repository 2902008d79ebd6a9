//! Splits CSV records into their fields, one record at a time.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::block::{ByteBlock, take_first};

pub(crate) struct Splitter {
    delimiter: u8,
    /// Built at the first quote, since that costs more than reading a small file.
    reader: Option<Box<Reader>>,
    /// Those of the last record, without their quotes.
    pub fields: Fields,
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
        Self { delimiter, reader: None, fields: Fields::default() }
    }

    /// Splits the record that `text` starts with, and gives its length without its line end. `None`
    /// if a quote is still open at the end of `text`.
    pub(super) fn split(&mut self, text: &[u8]) -> Option<usize> {
        let Fields { bytes, places } = &mut self.fields;
        bytes.clear();
        places.clear();
        let len = memchr::memchr3(b'\n', b'\r', b'"', text).unwrap_or(text.len());
        let mut start = 0;
        for (offset, block) in ByteBlock::over(&text[..len]) {
            let mut delimiters = block.any_of([self.delimiter]);
            while let Some(at) = take_first(&mut delimiters) {
                places.push(start..offset + at);
                start = offset + at + 1;
            }
        }
        if text.get(len) == Some(&b'"') {
            bytes.extend_from_slice(&text[..start]);
            return Some(start + self.split_quoted(&text[start..])?);
        }
        bytes.extend_from_slice(&text[..len]);
        places.push(start..len);
        Some(len)
    }

    /// Splits the rest of a record, from its first field with a quote.
    fn split_quoted(&mut self, text: &[u8]) -> Option<usize> {
        let Fields { bytes, places } = &mut self.fields;
        let build = || Box::new(ReaderBuilder::new().delimiter(self.delimiter).build());
        let reader = self.reader.get_or_insert_with(build);
        reader.reset();
        let base = bytes.len();
        let (mut read, mut written, mut start) = (0, base, base);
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
                places.push(start..base + end);
                start = base + end;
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
        let places = places.iter().cloned();
        match super::line::utf8(bytes) {
            // Taking quotes away may have joined two fields' garbled bytes into a character.
            Some(all) => places.map(|place| all.get(place).unwrap_or("\u{fffd}").into()).collect(),
            None => places.map(|place| String::from_utf8_lossy(&bytes[place])).collect(),
        }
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
