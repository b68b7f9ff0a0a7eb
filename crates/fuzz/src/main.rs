//! The entry point for libFuzzer. `READER` names the reader; see `run`.

#![no_main]

use std::time::Duration;

use grundy_fuzz::{READERS, feed};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let wanted = std::env::var("READER").expect("READER is set");
    let (_, reader) = READERS
        .into_iter()
        .find(|(name, _)| *name == wanted)
        .expect("READER names a reader");
    feed(reader, bytes, Duration::from_millis(20));
});
