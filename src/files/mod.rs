//! Finding, pairing and opening inputs: folders, zips and gzip.

mod archive;
mod find;
mod input;
mod names;
mod pairs;
mod stored;
mod strays;

#[expect(unused_imports)]
pub(crate) use find::{UNFINISHED, tests_answered_by};
pub(crate) use find::{find_boards, find_sources, find_tests};
pub(crate) use input::Input;
pub(crate) use names::{Role, is_gzip, role};
pub(crate) use pairs::TestFile;
pub(crate) use stored::read_exact_at;
pub(crate) use strays::PassedOver;
