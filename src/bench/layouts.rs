//! Boards in the layouts that people's files have.

use crate::board::Board;

pub(super) struct Layout {
    pub name: &'static str,
    header: fn() -> String,
    /// A board's record, from its id and its numbers.
    record: fn(usize, &[&str]) -> String,
}

pub(super) const LINES: Layout =
    Layout { name: "lines", header: String::new, record: |_, numbers| numbers.join(" ") };

pub(super) const OTHERS: [Layout; 5] = [
    Layout {
        name: "padded",
        header: String::new,
        record: |_, numbers| {
            numbers.iter().flat_map(|&number| [&"   "[number.len()..], number]).collect()
        },
    },
    Layout {
        name: "judge",
        header: String::new,
        record: |_, numbers| numbers.chunks(8).map(|row| row.join(" ") + "\n").collect(),
    },
    Layout {
        name: "quoted-csv",
        header: || {
            let cells: String =
                (1..=16).map(|cell| format!(r#","fish{cell}","dir{cell}""#)).collect();
            format!("\"id\"{cells}\n")
        },
        record: |id, numbers| format!(r#""{id}","{}""#, numbers.join(r#"",""#)),
    },
    Layout {
        name: "board-column",
        header: || "id,board\n".into(),
        record: |id, numbers| format!("{id},{}", numbers.join(" ")),
    },
    Layout {
        name: "jsonl",
        header: String::new,
        record: |id, numbers| format!(r#"{{"id": "b{id}", "board": [{}]}}"#, numbers.join(", ")),
    },
];

impl Layout {
    pub fn write(&self, boards: &[Board]) -> String {
        let words: [String; 17] = std::array::from_fn(|number| number.to_string());
        let mut text = (self.header)();
        for (id, board) in (1..).zip(boards) {
            text += &(self.record)(id, &board.numbers().map(|number| &*words[number as usize]));
            text.push('\n');
        }
        text
    }
}
