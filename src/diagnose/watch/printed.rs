//! The boards in a program's debugging output, for a language that has no recorder.

/// A printed board is one line, or four. It may have a border, or a direction beside each fish.
const FEWEST_IN_A_ROW: usize = 4;
const FEWEST_IN_A_LINE: usize = 16;

/// The output as a recorder would have written it: each board a new value of one variable.
pub(super) fn as_record(output: &str) -> String {
    let rows: Vec<Vec<&str>> = output.lines().map(numbers).collect();
    let (mut record, mut at) = (String::new(), 0);
    while let Some(row) = rows.get(at) {
        let is_row = |other: &Vec<&str>| other.len() == row.len() && row.len() >= FEWEST_IN_A_ROW;
        let lines = match rows.get(at..at + 4) {
            _ if row.len() >= FEWEST_IN_A_LINE => 1,
            Some(four) if four.iter().all(is_row) => 4,
            _ => 0,
        };
        if lines > 0 {
            record += &format!("*printed=[{}]\n", rows[at..at + lines].concat().join(" "));
        }
        at += lines.max(1);
    }
    record
}

/// The numbers of a line, with `_` for what commonly stands for an empty cell or the shark.
fn numbers(line: &str) -> Vec<&str> {
    let words = line.split(|letter: char| !(letter.is_alphanumeric() || "-._*#".contains(letter)));
    let number = |word| match word {
        "." | "_" | "*" | "#" | "S" | "X" | "x" | "None" | "null" | "nil" | "undefined" => {
            Some("_")
        }
        _ => word.parse::<i32>().ok().map(|_| word),
    };
    words.filter_map(number).collect()
}
