//! Shows the library's answers: as text, and as pictures and reports.

pub mod draw;
pub mod text;
