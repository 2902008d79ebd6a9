//! Starts a program on Linux, in a sandbox that the warden is not in.
//!
//! The standard library can run code between `fork` and `exec`, but then it copies the address
//! space, which is a third of a short run. This shares it, as `posix_spawn` does.
#![expect(unsafe_code, reason = "`clone`, `execvp` and signal masks have no safe wrapper")]

use std::ffi::{CString, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::stdio;

use super::confine::Sandbox;
pub(in crate::judge) use super::confine::{confinement_gaps, nameless_bytes};
use crate::judge::protocol::Orders;

/// A regular file that needs no disk, and that a confined program can open again as `/dev/stdin`.
pub(super) fn nameless_file() -> io::Result<File> {
    Ok(memfd_create("input", MemfdFlags::CLOEXEC)?.into())
}

/// Blocks every signal, or none.
fn block_signals(all: bool) {
    // SAFETY: all zeros is a valid set, and the calls read and write nothing else.
    unsafe {
        let mut set: libc::sigset_t = std::mem::zeroed();
        if all {
            libc::sigfillset(&mut set);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());
    }
}

pub(super) struct Spawner {
    words: Vec<CString>,
    sandbox: Option<Sandbox>,
    /// The child's stack until it calls `exec`. The type keeps it aligned.
    stack: Vec<u128>,
}

/// What the child reads, and where it leaves its error.
struct Handover<'a> {
    /// Ends with a null pointer.
    arguments: Vec<*const c_char>,
    streams: [OwnedFd; 3],
    sandbox: Option<&'a Sandbox>,
    error: Option<io::Error>,
}

impl Spawner {
    pub fn new(orders: &Orders) -> io::Result<Self> {
        let words: Vec<CString> =
            orders.command.iter().cloned().map(CString::new).collect::<Result<_, _>>()?;
        // `execvp` keeps a path and may copy the arguments' addresses there.
        let stack = vec![0; (64 << 10) / size_of::<u128>() + words.len()];
        Ok(Self { words, sandbox: Sandbox::prepare(orders)?, stack })
    }

    /// Starts the program as the leader of a new group, with this input, output and error.
    pub fn spawn(&mut self, streams: [OwnedFd; 3]) -> io::Result<Pid> {
        let arguments =
            self.words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
        let mut handover =
            Handover { arguments, streams, sandbox: self.sandbox.as_ref(), error: None };
        let top = self.stack.as_mut_ptr_range().end.cast::<c_void>();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // A handler of the warden's that ran in the child would change the warden's memory.
        block_signals(true);
        // SAFETY: the warden has one thread, and `CLONE_VFORK` suspends it until the child has
        // called `exec` or exited. So the child has the stack, the handover and the heap to itself.
        let pid = unsafe { libc::clone(child, top, flags, (&raw mut handover).cast()) };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error);
        block_signals(false);
        let pid = pid?;
        match handover.error {
            None => Ok(pid),
            Some(error) => process::waitpid(Some(pid), WaitOptions::empty())
                .map_err(Into::into)
                .and(Err(error)),
        }
    }
}

extern "C" fn child(handover: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its handover, and does not touch it until this process is done with it.
    let handover = unsafe { &mut *handover.cast::<Handover>() };
    handover.error = handover.become_program().err();
    127
}

impl Handover<'_> {
    /// Returns only on failure.
    fn become_program(&self) -> io::Result<()> {
        let [input, output, errors] = &self.streams;
        stdio::dup2_stdin(input)?;
        stdio::dup2_stdout(output)?;
        stdio::dup2_stderr(errors)?;
        process::setpgid(None, None)?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if let Some(sandbox) = self.sandbox {
            sandbox.enter()?;
        }
        // SAFETY: the arguments are C strings followed by a null pointer. Signal actions are the
        // child's own. They are reset before any signal is let in, which also undoes what Rust or
        // the caller ignored.
        unsafe {
            for signal in 1..=libc::SIGSYS {
                libc::signal(signal, libc::SIG_DFL);
            }
            block_signals(false);
            libc::execvp(self.arguments[0], self.arguments.as_ptr());
        }
        Err(io::Error::last_os_error())
    }
}
