//! The small process that starts one program again and again, and cleans up after each run.

mod capture;
#[cfg(target_os = "linux")]
mod confine;
mod family;
#[cfg_attr(not(target_os = "linux"), path = "launch_elsewhere.rs")]
mod launch;
mod limits;
mod scratch;
mod watch;

use std::io::{self, BufRead, Write};

use serde::Serialize;

use super::protocol::{Orders, Request};
#[cfg(target_os = "linux")]
pub(crate) use confine::confinement_gaps;
use watch::Warden;

/// Obeys the grader until its pipe closes, which also happens if the grader is killed.
pub(crate) fn serve() -> io::Result<()> {
    // Leaving the terminal's session keeps Ctrl-C from killing a warden before it has cleaned up,
    // and keeps programs from the terminal.
    rustix::process::setsid()?;
    let mut lines = io::stdin().lock().lines();
    let Some(orders) = lines.next().transpose()? else {
        return Ok(());
    };
    let warden = Warden::new(serde_json::from_str::<Orders>(&orders)?);
    reply(warden.as_ref().map(drop))?;
    let Ok(mut warden) = warden else {
        return Ok(());
    };
    for line in lines {
        match warden.run(&serde_json::from_str::<Request>(&line?)?).transpose() {
            Some(run) => reply(run.as_ref())?,
            None => break,
        }
    }
    Ok(())
}

fn reply(result: Result<impl Serialize, &io::Error>) -> io::Result<()> {
    let mut line = serde_json::to_vec(&result.map_err(io::Error::to_string))?;
    line.push(b'\n');
    io::stdout().write_all(&line)
}
