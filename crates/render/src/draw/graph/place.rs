//! Coordinates: where each node stands, and the curve of each link.

use std::ops::{Add, Mul, Sub};

use super::layers::Layers;

const NODE_GAP: f64 = 30.0;
const LANE_GAP: f64 = 12.0;
const LANE_CLEARANCE: f64 = 22.0;
pub(super) const ARROW: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

pub(super) const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    fn transposed(self) -> Self {
        point(self.y, self.x)
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.x.hypot(self.y).max(1e-9))
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// A cubic Bézier curve, in the direction of play.
#[derive(Clone, Copy, Debug)]
pub(super) struct Curve(pub [Point; 4]);

impl Curve {
    pub fn at(&self, t: f64) -> Point {
        let ([a, b, c, d], s) = (self.0, 1.0 - t);
        a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
    }
}

pub(super) struct Placement {
    /// The centre of each vertex.
    pub centres: Vec<Point>,
    /// The curve of each link. One that ends at a node stops short of it by an arrow's length.
    pub curves: Vec<Curve>,
}

/// Lays the layers out from top to bottom, or from left to right, `gap` apart. `sizes` are those of the nodes.
pub(super) fn place(
    layers: &Layers,
    rows: &[Vec<usize>],
    sizes: &[Point],
    gap: f64,
    sideways: bool,
) -> Placement {
    let turn = |point: Point| if sideways { point.transposed() } else { point };
    let size = |vertex: usize| sizes.get(vertex).copied().map_or(Point::default(), turn);
    let sizes: Vec<Point> = (0..layers.layer.len()).map(size).collect();
    let xs = spread(layers, rows, &sizes);
    let mut centres = vec![Point::default(); sizes.len()];
    let mut top = 0.0;
    for row in rows {
        let height = row
            .iter()
            .map(|&vertex| sizes[vertex].y)
            .fold(0.0, f64::max);
        for &vertex in row {
            centres[vertex] = point(xs[vertex], top + height / 2.0);
        }
        // Links that run far across need more room, or they would be too flat to follow.
        let runs = row
            .iter()
            .flat_map(|&upper| layers.below[upper].iter().map(move |&lower| (upper, lower)));
        let longest = runs
            .map(|(upper, lower)| (xs[upper] - xs[lower]).abs())
            .fold(0.0, f64::max);
        top += height + gap.max((longest * 0.22).min(3.0 * gap));
    }
    let curves = Router::new(layers, &centres, &sizes).curves();
    Placement {
        centres: centres.into_iter().map(turn).collect(),
        curves: curves
            .into_iter()
            .map(|curve| Curve(curve.0.map(turn)))
            .collect(),
    }
}

/// Each vertex is drawn again and again to the mean of its neighbours, as far as the order of its row allows.
fn spread(layers: &Layers, rows: &[Vec<usize>], sizes: &[Point]) -> Vec<f64> {
    let nodes =
        |a: usize, b: usize| usize::from(layers.is_node(a)) + usize::from(layers.is_node(b));
    let mut offset = vec![0.0; sizes.len()];
    let mut xs = offset.clone();
    for row in rows {
        for pair in row.windows(2) {
            let gap = [LANE_GAP, LANE_CLEARANCE, NODE_GAP][nodes(pair[0], pair[1])];
            offset[pair[1]] = offset[pair[0]] + (sizes[pair[0]].x + sizes[pair[1]].x) / 2.0 + gap;
        }
        for &vertex in row {
            xs[vertex] = offset[vertex] - offset[row[row.len() - 1]] / 2.0;
        }
    }
    for _ in 0..(2_000_000 / (layers.links.len() + 1)).clamp(10, 120) {
        for row in rows.iter().chain(rows.iter().rev()) {
            let wish = |&vertex: &usize| {
                let (mut sum, mut weight) = (xs[vertex] * 1e-3, 1e-3);
                for &other in layers.above[vertex].iter().chain(&layers.below[vertex]) {
                    let pull = [4.0, 1.0, 2.0][nodes(vertex, other)];
                    sum += pull * xs[other];
                    weight += pull;
                }
                (sum / weight - offset[vertex], weight)
            };
            let shifts = nearest_ascending(row.iter().map(wish));
            for (&vertex, shift) in row.iter().zip(shifts) {
                xs[vertex] = shift + offset[vertex];
            }
        }
    }
    xs
}

/// The ascending sequence nearest to weighted wishes, by pooling adjacent violators.
fn nearest_ascending(wishes: impl Iterator<Item = (f64, f64)>) -> Vec<f64> {
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    for (mut mean, mut weight) in wishes {
        let mut count = 1;
        while let Some((earlier, its_weight, its_count)) = pools.pop_if(|pool| pool.0 > mean) {
            mean = (mean * weight + earlier * its_weight) / (weight + its_weight);
            weight += its_weight;
            count += its_count;
        }
        pools.push((mean, weight, count));
    }
    pools
        .into_iter()
        .flat_map(|(mean, _, count)| std::iter::repeat_n(mean, count))
        .collect()
}

struct Router<'a> {
    layers: &'a Layers,
    centres: &'a [Point],
    /// Where each link meets its upper and its lower vertex.
    ports: Vec<[Point; 2]>,
}

impl<'a> Router<'a> {
    fn new(layers: &'a Layers, centres: &'a [Point], sizes: &[Point]) -> Self {
        let mut ports: Vec<_> = layers
            .links
            .iter()
            .map(|link| [centres[link.upper], centres[link.lower]])
            .collect();
        for (end, side) in [(0, 0.5), (1, -0.5)] {
            let mut meeting = vec![Vec::new(); layers.nodes];
            for (index, link) in layers.links.iter().enumerate() {
                let pair = [link.upper, link.lower];
                if let Some(links) = meeting.get_mut(pair[end]) {
                    links.push((centres[pair[1 - end]].x, index));
                }
            }
            for (node, links) in meeting.iter_mut().enumerate() {
                links.sort_by(|a, b| a.0.total_cmp(&b.0));
                let step = ((sizes[node].x - 16.0) / links.len() as f64).min(16.0);
                for (place, &(_, link)) in links.iter().enumerate() {
                    let across = (place as f64 - (links.len() - 1) as f64 / 2.0) * step;
                    ports[link][end] = centres[node] + point(across, side * sizes[node].y);
                }
            }
        }
        Self {
            layers,
            centres,
            ports,
        }
    }

    /// How far a line drifts across for each step down, as it passes a waypoint: level where it turns back.
    fn drift(&self, waypoint: usize) -> f64 {
        let mean = |others: &[usize]| {
            let runs = others
                .iter()
                .map(|&other| self.centres[other] - self.centres[waypoint]);
            runs.map(|run| run.x / run.y).sum::<f64>() / others.len() as f64
        };
        let before = mean(&self.layers.above[waypoint]);
        let after = mean(&self.layers.below[waypoint]);
        if before * after > 0.0 {
            (2.0 * before * after / (before + after)).clamp(-0.4, 0.4)
        } else {
            0.0
        }
    }

    fn curves(&self) -> Vec<Curve> {
        let curve = |(link, &[upper, lower]): (&super::layers::Link, &[Point; 2])| {
            let (from, to) = link.ends();
            let (start, mut end) = if link.rising {
                (lower, upper)
            } else {
                (upper, lower)
            };
            let run = end - start;
            let heading = |vertex: usize| {
                let drift = if self.layers.is_node(vertex) {
                    (0.6 * run.x / run.y).clamp(-0.9, 0.9)
                } else {
                    self.drift(vertex)
                };
                point(drift, 1.0) * run.y.signum()
            };
            if self.layers.is_node(to) {
                end = end - heading(to).unit() * (ARROW + 1.0);
            }
            let reach = |vertex: usize| {
                run.y.abs()
                    * if self.layers.is_node(vertex) {
                        0.3
                    } else {
                        0.55
                    }
            };
            Curve([
                start,
                start + heading(from) * reach(from),
                end - heading(to) * reach(to),
                end,
            ])
        };
        self.layers
            .links
            .iter()
            .zip(&self.ports)
            .map(curve)
            .collect()
    }
}
