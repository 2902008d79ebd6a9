//! Stands in for `confine` on a Unix that is not Linux.

use std::io;
use std::path::Path;

use crate::judge::protocol::Confinement;

pub(super) struct Rules;

impl Rules {
    pub fn new(_: &Confinement, _: &Path) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn enforce(self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn confinement_gaps() -> Option<&'static str> {
    Some("only Linux has Landlock, so submissions can do whatever you can")
}
