//! Paths, on which both games are Dawson's Kayles: the octal game 0.07.

use std::sync::LazyLock;

/// The values of 0.07 as far as they repeat, and the period.
static DAWSON: LazyLock<(Vec<u32>, usize)> = LazyLock::new(|| {
    let mut values = vec![0, 0];
    loop {
        let rest = values.len() - 2;
        let options: Vec<u32> = (0..=rest / 2)
            .map(|left| values[left] ^ values[rest - left])
            .collect();
        values.extend((0..).find(|value| !options.contains(value)));
        // Guy and Smith: G(n + p) = G(n) for all n >= n0 >= 1, if it holds up to 2 n0 + p + 2.
        let length = values.len();
        let proves = |&period: &usize| {
            (length / 2 - period - 1..length - period).all(|n| values[n] == values[n + period])
        };
        if let Some(period) = (1..(length / 2).saturating_sub(1)).find(proves) {
            return (values, period);
        }
    }
});

/// The value of a row of `pins`, from which a move takes two that stand together.
pub(super) fn dawson(pins: usize) -> u32 {
    let (values, period) = &*DAWSON;
    values[pins
        - (pins + 1)
            .saturating_sub(values.len())
            .next_multiple_of(*period)]
}
