//! Whether a right program is fast enough.

use indicatif::HumanCount;
use serde_json::{Value, json};

use super::terminal::paragraph;
use super::words::{echo, milliseconds};
use crate::diagnose::Slowest;
use crate::write::one_line;

pub(super) fn json(slowest: Option<&Slowest>) -> Value {
    json!(
        slowest
            .map(|slow| json!({"board": slow.board.numbers(), "cpu_ms": milliseconds(slow.cpu)}))
    )
}

/// `test` is the board's name, if it has one.
pub(super) fn text(title: &str, slowest: &Slowest, test: Option<&str>) -> String {
    let [cpu, limit] = [slowest.cpu, slowest.limit].map(|time| HumanCount(milliseconds(time)));
    let name = test.map_or(String::new(), |name| format!(", on {name}"));
    let runs = Slowest::REPEATS;
    let time = format!("{title}: {cpu} ms of {limit} ms{name} (the median of {runs} more runs).");
    let command = match test {
        Some(name) if name.starts_with("suite#") => format!("teenshark explain {name}"),
        // A file may need flags to be read, and a pipe is gone.
        _ => format!("{} | teenshark explain", echo(&slowest.board)),
    };
    paragraph("", &one_line(&time)) + &format!("To see it: {}\n", one_line(&command))
}
