//! Times one whole process, from a file to a file.
//!
//! The judge is not used: its warden, its pipes and its watch on memory would be timed too.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use super::BenchError;
use crate::judge::JudgeError;

/// What a run may print, so that an endless loop cannot fill the disk.
pub(super) const MOST_OUTPUT_MB: u64 = 64;

pub(super) enum Finish {
    Answered { took: Duration, output: String },
    Crashed { status: ExitStatus, errors: String },
    TimedOut,
    Flooded,
}

/// Holds the processes that are timed, and all that they start, in a process group.
///
/// Its leader is a shell that kills the group when its input closes. So nothing is left running,
/// however this process ends.
pub(super) struct ProcessGroup {
    #[cfg(unix)]
    leader: std::process::Child,
}

#[cfg(unix)]
impl ProcessGroup {
    pub fn new() -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -s KILL 0"]).stdin(std::process::Stdio::piped());
        Ok(Self { leader: shell.process_group(0).spawn()? })
    }

    fn admit(&self, command: &mut Command) {
        std::os::unix::process::CommandExt::process_group(command, self.leader.id() as i32);
    }
}

#[cfg(unix)]
impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Waiting closes its input.
        self.leader.wait().ok();
    }
}

#[cfg(not(unix))]
impl ProcessGroup {
    pub fn new() -> io::Result<Self> {
        Ok(Self {})
    }

    fn admit(&self, _: &mut Command) {}
}

impl ProcessGroup {
    pub fn run(
        &self,
        mut command: Command,
        input: &Path,
        limit: Duration,
    ) -> Result<Finish, BenchError> {
        let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command.stdin(File::open(input)?).stdout(output.try_clone()?).stderr(errors.try_clone()?);
        self.admit(&mut command);
        let start = Instant::now();
        let mut child = command.spawn().map_err(|cause| JudgeError::CannotStart {
            program: command.get_program().display().to_string(),
            cause: cause.to_string(),
        })?;
        let stopped = loop {
            let (status, took) = (child.try_wait()?, start.elapsed());
            match status {
                Some(status) if status.success() => {
                    return Ok(Finish::Answered { took, output: text(output)? });
                }
                Some(status) => return Ok(Finish::Crashed { status, errors: text(errors)? }),
                None if took > limit => break Finish::TimedOut,
                None if output.metadata()?.len() + errors.metadata()?.len()
                    > MOST_OUTPUT_MB << 20 =>
                {
                    break Finish::Flooded;
                }
                // The end is noticed late by at most this pause, a small share of the time.
                None => std::thread::sleep((took / 200).max(Duration::from_micros(50))),
            }
        };
        child.kill()?;
        child.wait()?;
        Ok(stopped)
    }
}

fn text(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
