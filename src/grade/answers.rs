//! Answer files: one number for each board of their test file.

use encoding_rs::Encoding;

use crate::files::{Input, TestFile};
use crate::read::{Boards, ReadOptions, Wanted, read_answers};
use crate::solver::solve;

/// The answers that these files agree on, or why there are none. No file states no answers.
pub(super) fn stated_in(
    files: &[Input],
    encoding: Option<&'static Encoding>,
) -> Result<Vec<u32>, String> {
    let mut agreed: Option<(&Input, Vec<u32>)> = None;
    for file in files {
        let answers = read_answers(file.open(), encoding)
            .map_err(|error| format!("{}: {error}", file.name()))?;
        match &agreed {
            _ if answers.is_empty() => {}
            Some((first, stated)) if *stated != answers => {
                return Err(format!(
                    "the answer is ambiguous: {} and {} differ",
                    first.name(),
                    file.name()
                ));
            }
            _ => agreed = Some((file, answers)),
        }
    }
    match (agreed, files) {
        (Some((_, answers)), _) => Ok(answers),
        (None, []) => Ok(Vec::new()),
        (None, [first, ..]) if !first.is_on_disk() => Err(format!("{} is empty", first.name())),
        (None, [first, ..]) => Err(format!(
            "{} is empty: write its answer, or delete it and add --write-answers",
            first.name()
        )),
    }
}

/// The text of the answer file that a test file lacks. It lacks none if it has one that is not
/// empty, states its answers itself, or holds a bad board or text that could be an answer.
pub(crate) fn missing_answers(file: &TestFile, options: ReadOptions) -> Option<String> {
    let is_answered = |answers: &Input| !answers.is_on_disk() || answers.size() != Some(0);
    if file.answers.iter().any(is_answered) || file.boards.size().is_none() {
        return None;
    }
    let wanted = Wanted { unread: true, ..Wanted::ALL };
    let records = Boards::new(file.boards.open().ok()?, ReadOptions { wanted, ..options });
    let mut text = String::new();
    let mut is_lacking = !file.answers.is_empty();
    for record in records {
        let record = record.ok()?;
        is_lacking |= record.expected.is_none();
        text += &format!("{}\n", solve(&record.board));
    }
    is_lacking.then_some(text)
}
