//! Whether a path or a text says that it is for this puzzle.

use std::ops::RangeInclusive;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

const NUMBER: &str = "19236";

/// In lower case, without spaces or punctuation. The last two are CodeTree's, where `술래잡기`
/// and `odd-chess` alone are other problems.
const NAMES: &str = "청소년상어 teenageshark teenagershark teenshark youthshark youngshark \
    adolescentshark juvenileshark 술래잡기체스 oddchess2";

/// The numbers of the judge's problems.
const PROBLEMS: RangeInclusive<u32> = 1000..=35_999;

/// As a folder's name, these are likelier a day, such as 1012 for 12 October, or a year.
const DATES: [RangeInclusive<u32>; 2] = [1001..=1231, 2010..=2039];

pub(super) fn is_in(text: &str) -> bool {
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

pub(super) fn has_problem_number(path: &Path) -> bool {
    path.iter().rev().enumerate().any(|(height, name)| {
        let is_date = |number: u32| height > 0 && DATES.iter().any(|days| days.contains(&number));
        let name = name.to_string_lossy();
        let digits = name.split(|letter: char| !letter.is_ascii_digit());
        let mut numbers = digits.filter(|digits| digits.len() <= 5).flat_map(str::parse);
        numbers.any(|number| PROBLEMS.contains(&number) && !is_date(number))
    })
}
