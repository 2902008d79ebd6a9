//! The small process that starts one program again and again, and cleans up after each run.
//!
//! Nothing here depends on the system.

mod meter;
mod watch;

use std::io::{self, BufRead};

use super::protocol::{Orders, Reply, Request};
use watch::Warden;

/// Obeys the grader until its pipe closes, which also happens if the grader is killed.
pub(crate) fn serve() -> io::Result<()> {
    let (mut lines, mut grader) = (io::stdin().lock().lines(), io::stdout().lock());
    let Some(orders) = lines.next().transpose()? else {
        return Ok(());
    };
    let mut warden = match Warden::new(serde_json::from_str::<Orders>(&orders)?) {
        Ok(warden) => warden,
        Err(error) => return Reply::Failed(error.into()).send(&mut grader),
    };
    Reply::Ready.send(&mut grader)?;
    for line in lines {
        match warden.run(&serde_json::from_str::<Request>(&line?)?).transpose() {
            Some(run) => run.map_or_else(Reply::Failed, Reply::Ran).send(&mut grader)?,
            None => break,
        }
    }
    Ok(())
}
