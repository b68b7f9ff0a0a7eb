//! Going on after a step that failed. Cancellation always ends the work.

use crate::{ErrorKind, Result};

/// `None` where the step reached a limit of any kind. A fault in the input is still an error.
pub fn within_limits<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_limit() && error.kind() != ErrorKind::Interrupted => Ok(None),
        result => result.map(Some),
    }
}

/// Keeps a limit that another method may get round as the inner error. With no time left, none can.
pub fn within_reach<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if !matches!(error.kind(), ErrorKind::Unreached | ErrorKind::Memory) => {
            Err(error)
        }
        result => Ok(result),
    }
}

/// `None` where a guess of our own failed in any way, as long as there is time to try another.
pub fn unless_failed<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Interrupted) => {
            Err(error)
        }
        result => Ok(result.ok()),
    }
}
