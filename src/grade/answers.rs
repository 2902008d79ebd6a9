//! Reads answer files: one number for each board of their test file.

use encoding_rs::Encoding;

use crate::files::Input;
use crate::format::read_answers;

/// The answers that these files agree on, or why there are none. No file, or an empty one,
/// states no answers.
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
    Ok(agreed.map(|(_, answers)| answers).unwrap_or_default())
}
