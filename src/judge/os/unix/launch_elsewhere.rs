//! Starts a program on a Unix that has no Landlock.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::Pid;

use crate::judge::protocol::Orders;

pub(in crate::judge) fn confinement_gaps() -> Option<&'static str> {
    Some("it needs Linux on x86-64 or AArch64, so submissions can do whatever you can")
}

pub(in crate::judge) fn nameless_bytes(_folder: &std::path::Path, _most_each: u64) -> u64 {
    0
}

pub(super) fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub(super) struct Spawner(Vec<String>);

impl Spawner {
    pub fn new(orders: &Orders) -> io::Result<Self> {
        Ok(Self(orders.command.clone()))
    }

    /// Starts the program as the leader of a new group, with this input, output and error.
    pub fn spawn(&mut self, [input, output, errors]: [OwnedFd; 3]) -> io::Result<Pid> {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).stdin(input).stdout(output).stderr(errors).process_group(0);
        Ok(Pid::from_child(&command.spawn()?))
    }
}
