//! Results as tables, JSON, JUnit, HTML and pictures.
//!
//! Everything here returns text and prints nothing. Text for a terminal carries colour codes, which
//! the command line strips wherever they do not belong.

pub(crate) mod bench;
mod captions;
pub(crate) mod grade_data;
pub(crate) mod grade_github;
pub(crate) mod grade_markdown;
pub(crate) mod grade_table;
pub(crate) mod html;
pub(crate) mod picture;
mod player;
mod slowest;
mod spread;
pub(crate) mod strength;
pub(crate) mod stress;
mod terminal;
mod words;
pub(crate) mod wrong_step;

pub(crate) use spread::Spread;
pub(crate) use terminal::plain;
pub(crate) use words::counted;
