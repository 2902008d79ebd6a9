//! An answer file: numbers, and nothing else.

use encoding_rs::Encoding;

use super::chunks::{Next, line_at};
use super::{Chunk, Chunks, Problem, ReadError, line};

pub(crate) fn read_answers(
    reader: std::io::Result<impl std::io::Read>,
    encoding: Option<&'static Encoding>,
) -> Result<Vec<u32>, ReadError> {
    let reader = reader.map_err(|error| Problem::from(error).in_file())?;
    let mut chunks = Chunks::new(reader, encoding, false);
    let (mut answers, mut lines) = (Vec::new(), 0);
    SPARE.with_borrow_mut(|chunk| {
        loop {
            chunks.read_into(chunk);
            let mut at = 0;
            while at < chunk.text().len() {
                let (bytes, next) = line_at(chunk.text(), at);
                (at, lines) = (next, lines + 1);
                for word in line::words(&String::from_utf8_lossy(bytes)) {
                    answers.push(
                        line::whole_number(word)
                            .ok_or_else(|| Problem::bad_answer(word).at(lines))?,
                    );
                }
            }
            match std::mem::take(&mut chunk.next) {
                Next::More => {}
                Next::End => return Ok(answers),
                Next::Failure(problem) => return Err(problem.at(lines + 1)),
            }
        }
    })
}

thread_local! {
    /// Most answer files hold one number, and a fresh buffer would cost more than reading it.
    static SPARE: std::cell::RefCell<Chunk> = std::cell::RefCell::default();
}
