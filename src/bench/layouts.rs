//! Boards in the layouts that people's files have.

use crate::board::Board;

pub(super) struct FileCase {
    pub name: &'static str,
    /// In these two, `COLUMNS`, `ID`, `NUMBERS` and `ROWS` (the judge's four) are filled in.
    header: &'static str,
    record: &'static str,
    /// What stands between two numbers, and the width that each is padded to.
    between: &'static str,
    width: usize,
    is_utf16: bool,
    pub writes: Writes,
}

/// What `solve` is asked to write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Writes {
    Answers,
    Routes,
    Csv,
    KeptColumns,
}

pub(super) const LINES: FileCase = FileCase {
    name: "lines",
    header: "",
    record: "NUMBERS\n",
    between: " ",
    width: 1,
    is_utf16: false,
    writes: Writes::Answers,
};
const CSV: FileCase =
    FileCase { header: "id,COLUMNS\n", record: "ID,NUMBERS\n", between: ",", ..LINES };
const TO_CSV: FileCase = FileCase { name: "csv-to-csv", writes: Writes::Csv, ..CSV };
const KEPT: FileCase = FileCase { name: "keep-columns", writes: Writes::KeptColumns, ..CSV };
const JSON_RECORD: &str = "{\"id\": \"bID\", \"board\": [NUMBERS]}\n";

pub(super) const LAYOUTS: [FileCase; 17] = [
    LINES,
    FileCase { writes: Writes::Routes, ..LINES },
    FileCase { name: "crlf", record: "NUMBERS\r\n", ..LINES },
    FileCase { name: "trailing-space", record: "NUMBERS \n", ..LINES },
    FileCase { name: "comma-space", between: ", ", ..LINES },
    FileCase { name: "padded", between: "", width: 3, ..LINES },
    FileCase { name: "judge", record: "ROWS\n\n", ..LINES },
    FileCase { name: "headings", record: "예제 입력 ID\nROWS\n\n", ..LINES },
    TO_CSV,
    FileCase { name: "korean-ids-to-csv", record: "상어 ID,NUMBERS\n", ..TO_CSV },
    FileCase { name: "board-column", header: "id,board\n", between: " ", ..CSV },
    FileCase { name: "id-last-csv", header: "COLUMNS,id\n", record: "NUMBERS,ID\n", ..CSV },
    FileCase { name: "quoted-csv", record: "\"ID\",\"NUMBERS\"\n", between: "\",\"", ..CSV },
    FileCase { name: "decimal-csv", record: "ID,NUMBERS.0\n", between: ".0,", ..CSV },
    FileCase { header: "id,COLUMNS,note\n", record: "ID,NUMBERS,note\n", ..KEPT },
    FileCase { name: "jsonl", record: JSON_RECORD, between: ", ", ..LINES },
    FileCase { name: "utf-16", header: "\u{feff}", is_utf16: true, ..LINES },
];

impl FileCase {
    pub fn write(&self, boards: &[Board]) -> Vec<u8> {
        let columns: Vec<String> = (1..=16).map(|cell| format!("fish{cell},dir{cell}")).collect();
        let words: [String; 17] = std::array::from_fn(|number| format!("{number:0$}", self.width));
        let mut text = self.header.replace("COLUMNS", &columns.join(","));
        for (id, board) in (1_u32..).zip(boards) {
            let numbers = board.numbers().map(|number| &*words[number as usize]);
            let record = self.record.replace("ID", &id.to_string());
            text += &if record.contains("ROWS") {
                record.replace("ROWS", &board.to_string())
            } else {
                record.replace("NUMBERS", &numbers.join(self.between))
            };
        }
        if self.is_utf16 {
            return text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        }
        text.into_bytes()
    }
}
