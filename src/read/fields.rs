//! Splits CSV records into their fields, one record at a time, with the `csv` crate.

use std::borrow::Cow;
use std::io::{Cursor, SeekFrom};
use std::ops::Range;

use ::csv::{ByteRecord, Position, Reader, ReaderBuilder};

pub(crate) struct Splitter {
    /// Building one costs as much as splitting many records, so it is given each in turn.
    reader: Reader<Cursor<Vec<u8>>>,
    /// Those of the last record, without their quotes.
    pub fields: ByteRecord,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        Self { reader: builder.from_reader(Cursor::default()), fields: ByteRecord::new() }
    }

    /// Splits the record that `text` starts with, and gives its length without its line end. `None`
    /// if a quote is still open at the end of `text`. The first line must not be empty.
    pub(super) fn split(&mut self, text: &[u8]) -> Option<usize> {
        let mut len = 0;
        loop {
            // The reader gets a copy, so it is shown one line, and twice as much at each new try.
            len = text.len().min(2 * len);
            len += memchr::memchr2(b'\n', b'\r', &text[len..]).unwrap_or(text.len() - len);
            let input = self.reader.get_mut().get_mut();
            input.clear();
            input.extend_from_slice(&text[..len]);
            // Only an open quote takes the reader past this line end.
            input.extend_from_slice(b"\n.");
            self.reader.seek_raw(SeekFrom::Start(0), Position::new()).ok()?;
            self.reader.read_byte_record(&mut self.fields).ok()?;
            let end = self.reader.position().byte() as usize - 1;
            if end <= len {
                return Some(end);
            }
            if len == text.len() || len == 0 {
                return None;
            }
        }
    }

    /// Splits all of `text`, in which a quote may stay open, as in a title.
    pub fn split_line(&mut self, text: &[u8]) {
        if self.split(text).is_none() {
            self.split(&[text, b"\""].concat());
        }
    }

    /// The fields, with replacement characters where they are not UTF-8.
    pub fn decoded(&self) -> Vec<Cow<'_, str>> {
        self.fields.iter().map(String::from_utf8_lossy).collect()
    }

    /// Where each field stands in `record`, with its quotes, if all are quoted in the usual way.
    pub(super) fn places(&self, record: &[u8]) -> Option<Vec<Range<usize>>> {
        let mut places = Vec::new();
        let mut start = 0;
        for field in &self.fields {
            let mut spelt = field.to_vec();
            if record.get(start) == Some(&b'"') {
                let parts: Vec<&[u8]> = field.split(|&byte| byte == b'"').collect();
                spelt = [b"\"", &parts.join(&b"\"\""[..])[..], b"\""].concat();
            }
            if !record.get(start..)?.starts_with(&spelt) {
                return None;
            }
            places.push(start..start + spelt.len());
            start += spelt.len() + 1;
        }
        (start == record.len() + 1).then_some(places)
    }
}
