//! Misère play against brute force and published figures.

mod forms;
mod limits;
mod published;
mod random;
mod reference;
