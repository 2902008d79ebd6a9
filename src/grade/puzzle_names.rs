//! Whether a source says that it is for this puzzle.

use std::io::Read;

use encoding_rs::{EUC_KR, UTF_8};
use unicode_normalization::UnicodeNormalization;

use crate::files::Input;

const NUMBER: &str = "19236";

/// In lower case, without spaces or punctuation. The last two are CodeTree's, where `술래잡기`
/// and `odd-chess` alone are other problems.
const NAMES: &str = "청소년상어 teenageshark teenagershark teenshark youthshark youngshark \
    adolescentshark juvenileshark 술래잡기체스 oddchess2";

const MOST_SEARCHED_BYTES: u64 = 1 << 20;

pub(super) fn is_in_path(file: &Input) -> bool {
    is_in(&file.name())
}

/// A file that cannot be read may be for this puzzle, and grading it will say what is wrong.
pub(super) fn is_in_path_or_text(file: &Input) -> bool {
    if is_in_path(file) {
        return true;
    }
    let Ok(bytes) = start_of(file) else { return true };
    [UTF_8, EUC_KR].iter().any(|encoding| is_in(&encoding.decode(&bytes).0))
}

/// As much of a file as is searched for words.
pub(super) fn start_of(file: &Input) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.open()?.take(MOST_SEARCHED_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn is_in(text: &str) -> bool {
    for (at, _) in text.match_indices(NUMBER) {
        let after = &text[at + NUMBER.len()..];
        let is_digit = |letter: char| letter.is_ascii_digit();
        // People note the memory that the judge measured, as in `19236 KB`.
        let is_size =
            after.trim_start().get(..2).is_some_and(|unit| unit.eq_ignore_ascii_case("kb"));
        if !text[..at].ends_with(is_digit) && !after.starts_with(is_digit) && !is_size {
            return true;
        }
    }
    // Spelt just so, it is this tool, which a script or a folder may well name.
    let text = text.replace("teenshark", "").to_lowercase();
    let letters: String = text.nfc().filter(|letter| letter.is_alphanumeric()).collect();
    NAMES.split(' ').any(|name| letters.contains(name))
}
