//! Graphs against plain definitions, and the readers against files as people save them.

mod files;
mod play;
