//! Starting a program in its job, waiting for it and its output together, and ending it.
#![expect(unsafe_code, reason = "consoles, pipes and suspended processes have no safe wrapper")]

use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, NTSTATUS, SetHandleInformation};
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

use super::job::{self, JobObject, check, owned};
use crate::judge::os::{Event, Exit, Streams, Usage};
use crate::judge::protocol::Orders;

// The standard library does not give out the first thread's handle, which `ResumeThread` needs.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> NTSTATUS;
}

pub(in crate::judge) struct Launcher {
    program: PathBuf,
    orders: Orders,
}

impl Launcher {
    pub fn new(orders: &Orders) -> io::Result<Self> {
        // SAFETY: these only set flags of this process and of its own handles.
        unsafe {
            // Programs inherit both: Ctrl-C is the grader's to act on, and a crash opens no dialog.
            SetConsoleCtrlHandler(None, 1);
            SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
            for pipe in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle()] {
                check(SetHandleInformation(pipe, HANDLE_FLAG_INHERIT, 0))?;
            }
        }
        // `Command` alone would try `.exe`, but not `.bat` or `.cmd`.
        let name = &orders.command[0];
        let program = which::which(name).unwrap_or_else(|_| name.into());
        Ok(Self { program, orders: orders.clone() })
    }

    pub fn start(&mut self, input: &[u8]) -> io::Result<Running<'_>> {
        // The file has a name while it is open, so it is kept out of the program's folder.
        let outside = self.orders.folder.path().and_then(Path::parent);
        let mut stdin = outside.map_or_else(tempfile::tempfile, tempfile::tempfile_in)?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        let (output, stdout) = pipe()?;
        let (errors, stderr) = pipe()?;
        let job = JobObject::new(self.orders.memory_kb)?;
        let mut command = Command::new(&self.program);
        command.args(&self.orders.command[1..]).stdin(stdin).stdout(stdout).stderr(stderr);
        // It must be in its job before it can start anything.
        let mut child =
            super::tools::retry_while_held(|| command.creation_flags(CREATE_SUSPENDED).spawn())?;
        let started = Instant::now();
        if let Err(error) = job.add(child.as_handle()).and_then(|()| resume(&child)) {
            child.kill().ok();
            return Err(error);
        }
        Ok(Running { launcher: self, job, child, output, errors, started })
    }
}

fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: the handle is open.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("it cannot be resumed ({status:#X})"))),
    }
}

pub(in crate::judge) struct Running<'a> {
    launcher: &'a Launcher,
    job: JobObject,
    child: Child,
    output: PipeReader,
    errors: PipeReader,
    /// After its input was written, which is not the program's time.
    pub started: Instant,
}

impl Running<'_> {
    pub fn wait(&mut self, most: Duration, streams: &mut Streams) -> io::Result<Event> {
        let has_ended = job::has_ended(&self.child, most);
        // The grader says nothing during a run, so any news from it is the end of its pipe.
        if bytes_waiting(io::stdin()).is_none() {
            return Ok(Event::Dismissed);
        }
        self.drain(streams)?;
        Ok(if has_ended { Event::Exited } else { Event::StillRunning })
    }

    /// A job does not show whether it sleeps or waits for a processor. That matters only once its
    /// time on the clock is up, so from then on it counts as not shown.
    pub fn measure(&self) -> Option<Usage> {
        self.job.usage().ok().filter(|_| self.started.elapsed() <= self.launcher.orders.wall)
    }

    pub fn finish(mut self, streams: &mut Streams) -> io::Result<Exit> {
        self.job.end()?;
        let ending = super::ending(self.child.wait()?.code().unwrap_or(1));
        self.drain(streams)?;
        // Runtimes' reports are then read as on any other system.
        streams.errors.retain(|&byte| byte != b'\r');
        let memory_kb = job::memory(&self.child).PeakWorkingSetSize as u64 / 1024;
        Ok(Exit { ending, cpu: self.job.usage()?.cpu, memory_kb })
    }

    fn drain(&self, streams: &mut Streams) -> io::Result<()> {
        let pipes = [(&self.output, &mut streams.output), (&self.errors, &mut streams.errors)];
        for (pipe, bytes) in pipes {
            pipe.take(bytes_waiting(pipe).unwrap_or(0).into()).read_to_end(bytes)?;
        }
        Ok(())
    }
}

/// A pipe cannot be waited on, and is emptied only between waits. So it holds a great deal.
fn pipe() -> io::Result<(PipeReader, OwnedHandle)> {
    let mut reader = null_mut();
    let mut writer = null_mut();
    // SAFETY: it needs no attributes, and on success both handles are new.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, null(), 1 << 20))?;
        Ok((owned(reader)?.into(), owned(writer)?))
    }
}

/// `None` once the pipe is empty and every writer has closed it.
fn bytes_waiting(pipe: impl AsHandle) -> Option<u32> {
    let pipe = pipe.as_handle().as_raw_handle();
    let mut count = 0;
    // SAFETY: the handle is open, and all that is not wanted may be null.
    let is_open = unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut count, null_mut()) };
    (is_open != 0).then_some(count)
}
