//! Stated answers: in a field, or in a file of numbers and nothing else.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Encoding;

use super::chunks::decoded;
use super::numbers::{Within, for_each_number, is_ended, whole_number};
use super::{LONGEST_RECORD_BYTES, Problem, ReadError, line};

pub(crate) fn read_answers(
    reader: io::Result<impl Read>,
    encoding: Option<&'static Encoding>,
) -> Result<Vec<u32>, ReadError> {
    let reader = reader.map_err(|error| Problem::from(error).in_file())?;
    let mut reader = BufReader::new(decoded(reader, encoding));
    let mut answers = Vec::new();
    let mut bytes = Vec::new();
    for at in 1.. {
        bytes.clear();
        let read = reader.by_ref().take(LONGEST_RECORD_BYTES as u64).read_until(b'\n', &mut bytes);
        match read.map_err(|error| Problem::from(error).at(at))? {
            0 => break,
            LONGEST_RECORD_BYTES => return Err(Problem::LongLine.at(at)),
            _ if bytes.contains(&0) => return Err(Problem::Binary.at(at)),
            _ => {}
        }
        let text = line::decode(&bytes);
        let rest = for_each_number(&text, Within::Line, |answer| answers.push(answer));
        if !is_ended(rest) {
            return Err(Problem::bad_answer(rest).at(at));
        }
    }
    Ok(answers)
}

/// The answer in a field. An empty field states none.
#[inline]
pub(super) fn answer_in(field: &str) -> Result<Option<u32>, Problem> {
    match whole_number(field) {
        None if !matches!(line::trim(field), "" | "[]") => Err(Problem::bad_answer(field)),
        answer => Ok(answer),
    }
}
