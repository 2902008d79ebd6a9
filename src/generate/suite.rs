//! The built-in tests.

use crate::board::Board;
use crate::read::read_boards;

/// At most 150 boards that catch every known mistake at least twice, and cover rare situations.
///
/// They may improve between releases.
pub fn suite() -> Vec<Board> {
    let records = read_boards(&include_bytes!("../../data/suite.csv")[..], None);
    records.map(|record| record.expect("the suite holds legal boards").board).collect()
}
