//! Shows the library's answers: as text, as pictures and reports, and as the workbench's page needs them.

pub mod draw;
pub mod page;
pub mod text;
