//! Finding, pairing and opening inputs: folders, zips and gzip.

mod archive;
mod find;
mod input;
mod names;
mod pairs;

pub(crate) use find::find_tests;
pub(crate) use input::{Input, is_gzip};
pub(crate) use names::{Role, is_hidden, role};
pub(crate) use pairs::{TestFile, find_boards};
