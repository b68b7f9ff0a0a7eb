//! The fuzzer's seeds, and the inputs that once showed a fault.

use std::path::PathBuf;
use std::time::Duration;

use grundy_fuzz::{READERS, feed};

fn inputs(reader: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = std::fs::read_dir(format!("inputs/{reader}"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut inputs: Vec<_> = paths
        .map(|path| (path.clone(), std::fs::read(path).unwrap()))
        .collect();
    inputs.sort();
    inputs
}

#[test]
fn seeds_are_accepted_and_faults_stay_fixed() {
    for (name, reader) in READERS {
        for (path, bytes) in inputs(name) {
            let is_seed = !path
                .file_name()
                .unwrap()
                .to_string_lossy()
                .starts_with("fault");
            let accepted = feed(
                reader,
                &bytes,
                Duration::from_millis(if is_seed { 3000 } else { 50 }),
            );
            assert!(accepted || !is_seed, "{path:?}");
        }
    }
}

#[test]
fn damaged_inputs_cause_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, reader) in READERS {
        let (inputs, mut refused) = (inputs(name), 0);
        for _ in 0..100 {
            let mut bytes = inputs[random.usize(..inputs.len())].1.clone();
            let (at, from) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
            match random.u8(..3) {
                0 => bytes.truncate(at),
                1 => bytes[at] = bytes[from],
                _ => bytes.insert(at, random.u8(..)),
            }
            refused += usize::from(!feed(reader, &bytes, Duration::from_millis(20)));
        }
        assert!(refused > 0, "{name}");
    }
}
