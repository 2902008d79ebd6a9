//! The grader's end of a warden.

use std::io::{self, BufRead, BufReader, Lines};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use serde::Serialize;

use super::JudgeError;
use super::protocol::{Observation, Orders, Response, send};

/// The hidden command that turns the binary into a warden.
pub(crate) const WARDEN_COMMAND: &str = "__warden";

static WARDENS: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());

/// Stops every running program and waits until it is gone. For a process that is about to die:
/// no warden can be started afterwards.
pub(crate) fn dismiss_wardens() {
    let wardens = lock(&WARDENS);
    for process in wardens.iter().filter_map(Weak::upgrade) {
        dismiss(&process);
    }
    std::mem::forget(wardens);
}

/// Waiting closes the warden's input, which is its order to clean up and leave.
fn dismiss(process: &Mutex<Child>) {
    lock(process).wait().ok();
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Without `/proc`, Linux does not say where a process came from, so its name is looked up.
fn own_binary() -> io::Result<PathBuf> {
    std::env::current_exe().or_else(|error| {
        let name = std::env::args_os().next().unwrap_or_default();
        which::which(name).map_err(|_| error)
    })
}

pub(super) struct WardenClient {
    process: Arc<Mutex<Child>>,
    responses: Lines<BufReader<ChildStdout>>,
    program: String,
}

impl WardenClient {
    pub fn start(orders: &Orders) -> Result<Self, JudgeError> {
        let mut wardens = lock(&WARDENS);
        let mut command = Command::new(own_binary()?);
        command.arg(WARDEN_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped());
        // The warden's folder and environment are the program's.
        match orders.folder.path() {
            Some(folder) => command.current_dir(folder).env_clear().envs(orders.variables.clone()),
            // Node would colour the answer.
            None => command.env_remove("FORCE_COLOR"),
        };
        let mut child = command.spawn()?;
        let responses = BufReader::new(child.stdout.take().expect("it was piped")).lines();
        let process = Arc::new(Mutex::new(child));
        wardens.retain(|warden| warden.strong_count() > 0);
        wardens.push(Arc::downgrade(&process));
        drop(wardens);
        let mut client = Self { process, responses, program: orders.command[0].clone() };
        client.ask(orders)?;
        Ok(client)
    }

    /// `None` if the warden is ready for a request, but has no run to tell of.
    pub fn ask(&mut self, message: &impl Serialize) -> Result<Option<Observation>, JudgeError> {
        let sent = lock(&self.process).stdin.as_mut().map(|pipe| send(message, pipe));
        sent.and_then(Result::ok).ok_or(JudgeError::WardenLost)?;
        let line = self.responses.next().and_then(Result::ok).ok_or(JudgeError::WardenLost)?;
        match serde_json::from_str(&line).map_err(|_| JudgeError::WardenLost)? {
            Response::Ready => Ok(None),
            Response::Ran(observation) => Ok(Some(observation)),
            Response::Shortage(shortage) => Err(shortage.into()),
            Response::Starved => Err(JudgeError::Starved),
            Response::Failed(cause) => {
                Err(JudgeError::CannotStart { program: self.program.clone(), cause })
            }
        }
    }
}

impl Drop for WardenClient {
    fn drop(&mut self) {
        dismiss(&self.process);
    }
}
