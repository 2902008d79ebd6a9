//! An answer file: numbers, and nothing else.

use encoding_rs::Encoding;

use super::chunks::{CHUNK_BYTES, Next};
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
            chunks.read_into(chunk, CHUNK_BYTES);
            let mut at = chunk.lines.start;
            while at < chunk.lines.end {
                let (bytes, next) = chunk.line_at(at);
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
