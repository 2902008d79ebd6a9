//! Finding, pairing and opening inputs: folders, zips and gzip.

mod archive;
mod find;
mod input;
mod names;
mod pairs;

pub(crate) use find::{find_boards, find_sources, find_tests};
pub(crate) use input::{Input, PassedOver, is_gzip, read_exact_at};
pub(crate) use names::{Role, role};
pub(crate) use pairs::TestFile;
