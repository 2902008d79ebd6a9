//! The grader's end of a warden.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::JudgeError;
use super::protocol::{Ending, Orders, Request, Run};

/// The hidden command that turns the binary into a warden.
pub(crate) const WARDEN_COMMAND: &str = "__warden";

static WARDENS: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());

/// Stops every running program and waits until it is gone. For a process that is about to die:
/// no warden can be started afterwards.
pub(crate) fn dismiss_wardens() {
    let wardens = lock(&WARDENS);
    wardens.iter().filter_map(Weak::upgrade).for_each(|process| dismiss(&process));
    std::mem::forget(wardens);
}

/// Waiting closes the warden's input, which is its order to clean up and leave.
fn dismiss(process: &Mutex<Child>) {
    lock(process).wait().ok();
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Link {
    process: Arc<Mutex<Child>>,
    replies: BufReader<ChildStdout>,
    program: String,
}

impl Link {
    pub fn start(orders: &Orders) -> Result<Self, JudgeError> {
        let mut wardens = lock(&WARDENS);
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(WARDEN_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped());
        // The warden's folder and environment are the program's.
        if orders.confinement.is_some() {
            command.env_clear();
        }
        command.envs(orders.variables.iter().cloned());
        if let Some(folder) = orders.folder.path() {
            command.current_dir(folder);
        }
        let mut child = command.spawn()?;
        let replies = BufReader::new(child.stdout.take().expect("it was piped"));
        let process = Arc::new(Mutex::new(child));
        wardens.retain(|warden| warden.strong_count() > 0);
        wardens.push(Arc::downgrade(&process));
        drop(wardens);
        let mut link = Self { process, replies, program: orders.command[0].clone() };
        link.ask::<()>(orders)?
            .ok_or_else(|| io::Error::other("its helper process did not start"))?;
        Ok(link)
    }

    pub fn run(&mut self, request: &Request) -> Result<Run, JudgeError> {
        Ok(self.ask(request)?.unwrap_or_else(|| Run::silent(Ending::Lost)))
    }

    /// The warden's reply, or `None` if it has died.
    fn ask<R: DeserializeOwned>(
        &mut self,
        message: &impl Serialize,
    ) -> Result<Option<R>, JudgeError> {
        let mut line = serde_json::to_vec(message).map_err(io::Error::from)?;
        line.push(b'\n');
        lock(&self.process)
            .stdin
            .as_mut()
            .ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?
            .write_all(&line)?;
        line.clear();
        if self.replies.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let reply: Result<R, String> = serde_json::from_slice(&line).map_err(io::Error::from)?;
        reply
            .map(Some)
            .map_err(|cause| JudgeError::CannotStart { program: self.program.clone(), cause })
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        dismiss(&self.process);
    }
}
