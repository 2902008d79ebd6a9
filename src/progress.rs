//! How a long run tells the command line how far it has got.

/// The unit type shows nothing.
pub(crate) trait Progress: Sync {
    fn is_shown(&self) -> bool {
        false
    }

    /// Shows a bar, or a spinner if the length is unknown. `counter` is an indicatif template.
    fn start(&self, _length: Option<u64>, _counter: &str) {}

    fn advance(&self, _steps: u64) {}

    /// For a bar whose position is not in boards, and whose counter is `{msg}`.
    fn show_boards(&self, _position: u64, _boards: u64) {}
}

impl Progress for () {}
