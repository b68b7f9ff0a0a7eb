//! Orders each layer so that few links cross: sweeps by barycentre, then swaps of neighbours (Sugiyama's method).

use super::layers::Layers;

/// About how many links all sweeps together may visit.
const WORK: usize = 400_000;

struct Order<'a> {
    layers: &'a Layers,
    rows: Vec<Vec<usize>>,
    place: Vec<usize>,
}

/// The vertices of each layer, in order. It takes the best of several starts.
pub(super) fn rows(layers: &Layers) -> Vec<Vec<usize>> {
    let sweeps = (WORK / (layers.links.len() + 1)).clamp(4, 192);
    let mut random = fastrand::Rng::with_seed(0);
    let mut order = Order::new(layers);
    let mut best = (usize::MAX, order.rows.clone());
    for sweep in 0..sweeps {
        if sweep % 8 == 0 && sweep > 0 {
            for layer in 0..order.rows.len() {
                random.shuffle(&mut order.rows[layer]);
                order.number(layer);
            }
        }
        order.sweep(sweep % 2 == 0);
        order.swap_neighbours(sweep % 4 < 2);
        let crossings = order.crossings();
        if crossings < best.0 {
            best = (crossings, order.rows.clone());
        }
        if crossings == 0 {
            break;
        }
    }
    best.1
}

impl<'a> Order<'a> {
    fn new(layers: &'a Layers) -> Self {
        let mut rows = vec![Vec::new(); layers.layer.iter().max().map_or(0, |last| last + 1)];
        for (vertex, &layer) in layers.layer.iter().enumerate() {
            rows[layer].push(vertex);
        }
        let mut order = Self {
            layers,
            rows,
            place: vec![0; layers.layer.len()],
        };
        for layer in 0..order.rows.len() {
            order.number(layer);
        }
        order
    }

    fn number(&mut self, layer: usize) {
        for (place, &vertex) in self.rows[layer].iter().enumerate() {
            self.place[vertex] = place;
        }
    }

    fn sweep(&mut self, downwards: bool) {
        let neighbours = if downwards {
            &self.layers.above
        } else {
            &self.layers.below
        };
        for step in 1..self.rows.len() {
            let layer = if downwards {
                step
            } else {
                self.rows.len() - 1 - step
            };
            let centre = |vertex: usize| {
                let sum: usize = neighbours[vertex]
                    .iter()
                    .map(|&other| self.place[other])
                    .sum();
                (sum << 10).checked_div(neighbours[vertex].len())
            };
            // A vertex without neighbours on that side keeps its place.
            let mut moving: Vec<_> = self.rows[layer]
                .iter()
                .filter_map(|&at| Some((centre(at)?, at)))
                .collect();
            moving.sort_by_key(|&(centre, _)| centre);
            let places = self.rows[layer]
                .iter_mut()
                .filter(|vertex| !neighbours[**vertex].is_empty());
            for (place, (_, vertex)) in places.zip(moving) {
                *place = vertex;
            }
            self.number(layer);
        }
    }

    /// How often the links of `left` cross those of `right`, when they stand in that order.
    fn crossings_of(&self, left: usize, right: usize) -> usize {
        let on = |side: &Vec<Vec<usize>>| -> usize {
            let crossed = |&a: &usize| {
                side[right]
                    .iter()
                    .filter(|&&b| self.place[a] > self.place[b])
                    .count()
            };
            side[left].iter().map(crossed).sum()
        };
        on(&self.layers.above) + on(&self.layers.below)
    }

    /// Swapping on ties too lets a crossing wander to where it can be undone.
    fn swap_neighbours(&mut self, on_ties: bool) {
        for layer in (0..self.rows.len()).cycle().take(3 * self.rows.len()) {
            for at in 1..self.rows[layer].len() {
                let (left, right) = (self.rows[layer][at - 1], self.rows[layer][at]);
                let now = self.crossings_of(left, right);
                if now > 0 && self.crossings_of(right, left) < now + usize::from(on_ties) {
                    self.rows[layer].swap(at - 1, at);
                    self.place.swap(left, right);
                }
            }
        }
    }

    fn crossings(&self) -> usize {
        let mut crossings = 0;
        for row in &self.rows {
            let mut ends: Vec<usize> = Vec::new();
            for &vertex in row {
                let places = || {
                    self.layers.below[vertex]
                        .iter()
                        .map(|&lower| self.place[lower])
                };
                let not_beyond =
                    |ends: &[usize], place: usize| ends.partition_point(|&end| end <= place);
                crossings += places()
                    .map(|place| ends.len() - not_beyond(&ends, place))
                    .sum::<usize>();
                for place in places() {
                    ends.insert(not_beyond(&ends, place), place);
                }
            }
        }
        crossings
    }
}
