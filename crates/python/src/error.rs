//! Errors as the exceptions of `grundy._errors`.

use grundy::{Error, ErrorKind};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

/// The exception whose text is what the command line prints.
pub fn raise(py: Python, error: &Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Interrupted => return PyKeyboardInterrupt::new_err(()),
        ErrorKind::Input => "InputError",
        ErrorKind::Cycle => "CycleError",
        ErrorKind::Refuted => "RefutedError",
        ErrorKind::Time => "TimeLimitError",
        ErrorKind::Memory => "MemoryLimitError",
        _ => "LimitError",
    };
    let build = || -> PyResult<PyErr> {
        let text = grundy_render::text::error(error, grundy_cli::locale(), false);
        let exception = py.import("grundy._errors")?.call_method1(class, (text,))?;
        if let Some((source, span)) = error.place() {
            let (line, column) = source.line_and_column(span.start);
            exception.setattr("line", line)?;
            exception.setattr("column", column)?;
        }
        Ok(PyErr::from_value(exception))
    };
    build().unwrap_or_else(|failure| failure)
}
