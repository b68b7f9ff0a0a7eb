//! Axes, and where their ticks go.

use grundy::Axis;

use crate::draw::text;

/// An axis of a plot.
#[derive(Clone, Debug)]
pub(super) struct Scale<'a> {
    pub name: &'a str,
    pub axis: &'a Axis,
}

/// The least of 1, 2, 5, 10, 20, ... that is at least `least`.
fn round_step(least: u64) -> u64 {
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(least)
}

/// At most about `most` round numbers among `count` from `first`, each with its distance from `first`.
pub(super) fn round_ticks(first: u64, count: usize, most: usize) -> Vec<(usize, String)> {
    let step = round_step(
        (count as u64)
            .saturating_sub(1)
            .div_ceil(most.max(2) as u64),
    );
    let start = (step - first % step) % step;
    let label = |number: u64| match number {
        1.. if step >= 1_000_000 => format!("{}e6", number / 1_000_000),
        _ => number.to_string(),
    };
    (start as usize..count)
        .step_by(step as usize)
        .map(|at| (at, label(first + at as u64)))
        .collect()
}

impl Scale<'_> {
    pub fn len(&self) -> usize {
        self.axis.len()
    }

    /// The axis fixed at one of its places.
    pub fn setting(&self, at: usize) -> String {
        format!("{} = {}", self.name, self.axis.value(at))
    }

    fn label(&self, at: usize) -> String {
        let most = match self.axis {
            Axis::Values(_) => 16,
            Axis::Numbers { .. } => 20,
        };
        text::shorten(&self.axis.value(at).to_string(), most)
    }

    /// At most about `most` places on the axis, with their labels.
    pub fn ticks(&self, most: usize) -> Vec<(usize, String)> {
        match *self.axis {
            Axis::Numbers { first, count } => round_ticks(first, count, most),
            Axis::Values(_) => (0..self.len())
                .step_by(self.len().div_ceil(most.max(1)))
                .map(|at| (at, self.label(at)))
                .collect(),
        }
    }

    /// Ticks whose labels fit side by side in so many characters.
    pub fn ticks_within(&self, characters: usize) -> Vec<(usize, String)> {
        let widest = text::columns(&self.label(self.len() - 1));
        self.ticks((characters / (widest + 2)).min(if self.len() <= 41 { 40 } else { 14 }))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ticks_are_round_and_inside_the_range() {
        assert_eq!(
            super::round_ticks(17, 40, 4),
            [
                (3, "20".into()),
                (13, "30".into()),
                (23, "40".into()),
                (33, "50".into())
            ]
        );
        assert_eq!(super::round_ticks(u64::MAX - 1, 2, 8).len(), 2);
        assert_eq!(super::round_ticks(0, 10_000_001, 2)[2].1, "10e6");
    }
}
