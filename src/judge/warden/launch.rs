//! Starts a program on Linux, in a Landlock domain that the warden is not in.
//!
//! The standard library can run code between `fork` and `exec`, but then it copies the address
//! space, which is a third of a short run. This shares it, as `posix_spawn` does.
#![expect(unsafe_code, reason = "`clone`, `execvp` and Landlock's last step have no safe wrapper")]

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::stdio;

use super::confine;
use crate::judge::protocol::Orders;

pub(super) struct Launcher {
    words: Vec<CString>,
    ruleset: Option<OwnedFd>,
    /// The child's stack until it calls `exec`. The type keeps it aligned.
    stack: Vec<u128>,
}

/// What the child reads, and where it leaves its error.
struct Errand<'a> {
    /// Ends with a null pointer.
    arguments: Vec<*const c_char>,
    streams: [OwnedFd; 3],
    ruleset: Option<&'a OwnedFd>,
    error: Option<io::Error>,
}

impl Launcher {
    pub fn new(orders: &Orders) -> io::Result<Self> {
        let words: Vec<CString> =
            orders.command.iter().cloned().map(CString::new).collect::<Result<_, _>>()?;
        let mut ruleset = None;
        if let Some((confinement, folder)) = orders.confinement.as_ref().zip(orders.folder.path()) {
            ruleset = confine::ruleset(confinement, folder)?;
            confine::give_up_privileges()?;
        }
        // `execvp` keeps a path and may copy the arguments' addresses there.
        let stack = vec![0; (64 << 10) / size_of::<u128>() + words.len()];
        Ok(Self { words, ruleset, stack })
    }

    /// Starts the program as the leader of a new group, with this input, output and error.
    pub fn launch(&mut self, streams: [OwnedFd; 3]) -> io::Result<Pid> {
        let arguments =
            self.words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
        let mut errand = Errand { arguments, streams, ruleset: self.ruleset.as_ref(), error: None };
        let top = self.stack.as_mut_ptr_range().end.cast::<c_void>();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the warden has one thread, and `CLONE_VFORK` suspends it until the child has
        // called `exec` or exited. So the child has the stack and the errand to itself.
        let pid = unsafe { libc::clone(child, top, flags, (&raw mut errand).cast()) };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        match errand.error {
            None => Ok(pid),
            Some(error) => process::waitpid(Some(pid), WaitOptions::empty())
                .map_err(Into::into)
                .and(Err(error)),
        }
    }
}

extern "C" fn child(errand: *mut c_void) -> c_int {
    // SAFETY: `launch` passes its errand, and does not touch it until this process is done with it.
    let errand = unsafe { &mut *errand.cast::<Errand>() };
    errand.error = errand.become_program().err();
    127
}

impl Errand<'_> {
    /// Returns only on failure. It makes system calls and allocates nothing.
    fn become_program(&self) -> io::Result<()> {
        let [input, output, errors] = &self.streams;
        stdio::dup2_stdin(input)?;
        stdio::dup2_stdout(output)?;
        stdio::dup2_stderr(errors)?;
        process::setpgid(None, None)?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        // SAFETY: the descriptor is open, and the arguments are C strings followed by a null
        // pointer. Signal actions are the child's own; Rust ignores SIGPIPE, and `exec` keeps that.
        unsafe {
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            let restrict =
                |it: &OwnedFd| libc::syscall(libc::SYS_landlock_restrict_self, it.as_raw_fd(), 0);
            if self.ruleset.is_none_or(|ruleset| restrict(ruleset) == 0) {
                libc::execvp(self.arguments[0], self.arguments.as_ptr());
            }
        }
        Err(io::Error::last_os_error())
    }
}
