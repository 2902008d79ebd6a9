//! Finding, pairing and opening inputs: folders, zips and gzip.

mod archive;
mod find;
mod input;
mod names;
mod pairs;
mod stored;
mod strays;

pub(crate) use archive::zip_members;
pub(crate) use find::{UNFINISHED, find_boards, find_tests, tests_answered_by};
pub(crate) use input::Input;
pub(crate) use names::{Role, is_gzip, role};
pub(crate) use pairs::TestFile;
pub(crate) use stored::StoredFile;
pub(crate) use strays::PassedOver;
