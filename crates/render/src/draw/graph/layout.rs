//! The whole geometry of a drawing: boxes, lines and the labels that find room.

use super::layers::Layers;
use super::place::{ARROW, Curve, Placement, Point, place, point};
use super::{Move, order};
use crate::draw::text;

pub(super) const LABEL_SIZE: f64 = 11.0;
/// A picture runs from left to right only if a page can show it at about its full size.
const PAGE_WIDTH: f64 = 1100.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Rect {
    pub centre: Point,
    pub size: Point,
}

impl Rect {
    pub fn corner(&self) -> Point {
        self.centre - self.size * 0.5
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (apart, needed) = (self.centre - other.centre, (self.size + other.size) * 0.5);
        apart.x.abs() < needed.x + 2.0 && apart.y.abs() < needed.y + 2.0
    }
}

pub(super) struct Line {
    pub curve: Curve,
    /// The move that it draws; if it is shared, one of them.
    pub edge: usize,
    /// Whether it leaves a node, and so belongs to one move alone.
    pub first: bool,
    /// Whether it reaches a node.
    pub last: bool,
}

pub(super) struct Layout {
    pub boxes: Vec<Rect>,
    pub lines: Vec<Line>,
    /// Moves, with the places of their labels.
    pub labels: Vec<(usize, Rect)>,
}

fn label_size(label: &str) -> Point {
    point(text::width(label, LABEL_SIZE) + 8.0, LABEL_SIZE + 5.0)
}

impl Layout {
    pub fn new(sizes: &[Point], moves: &[Move]) -> Self {
        let edges: Vec<_> = moves
            .iter()
            .map(|option| (option.from, option.to))
            .collect();
        let layers = Layers::new(sizes.len(), &edges, |edge| moves[edge].winning);
        let rows = order::rows(&layers);
        let widest_label = moves
            .iter()
            .filter_map(|option| option.caption.as_deref())
            .map(|label| label_size(label).x);
        let widest_label = widest_label.fold(0.0, f64::max);
        let arranged = |gap, sideways| {
            Self::from(
                &layers,
                place(&layers, &rows, sizes, gap, sideways),
                sizes,
                moves,
            )
        };
        let upright = arranged(if widest_label > 0.0 { 56.0 } else { 38.0 }, false);
        let sideways = arranged(widest_label + 34.0, true);
        let (tall, wide) = (upright.bounds().size, sideways.bounds().size);
        let turn = if tall.x > PAGE_WIDTH {
            wide.x < 0.7 * tall.x
        } else {
            wide.x <= PAGE_WIDTH && tall.y > 1.8 * tall.x && wide.y < 0.5 * tall.y
        };
        let mut layout = if turn { sideways } else { upright };
        layout.place_labels(moves);
        layout
    }

    fn from(layers: &Layers, placement: Placement, sizes: &[Point], moves: &[Move]) -> Self {
        let boxes: Vec<_> = placement
            .centres
            .iter()
            .zip(sizes)
            .map(|(&centre, &size)| Rect { centre, size })
            .collect();
        let links = layers
            .links
            .iter()
            .zip(placement.curves)
            .map(|(link, curve)| {
                let (from, to) = link.ends();
                Line {
                    curve,
                    edge: link.edge,
                    first: layers.is_node(from),
                    last: layers.is_node(to),
                }
            });
        let loops = moves
            .iter()
            .enumerate()
            .filter(|(_, option)| option.from == option.to)
            .map(|(edge, option)| {
                let side = boxes[option.from].centre + point(boxes[option.from].size.x / 2.0, 0.0);
                let around = [
                    point(-1.0, -9.0),
                    point(26.0, -22.0),
                    point(28.0, 14.0),
                    point(ARROW, 10.0),
                ];
                Line {
                    curve: Curve(around.map(|step| side + step)),
                    edge,
                    first: true,
                    last: true,
                }
            });
        Self {
            lines: links.chain(loops).collect(),
            boxes,
            labels: Vec::new(),
        }
    }

    /// Winning moves choose first. A label goes where it covers no box or label, and the fewest other lines.
    fn place_labels(&mut self, moves: &[Move]) {
        let captioned = self.lines.iter().filter(|line| line.first);
        let mut waiting: Vec<_> = captioned
            .filter_map(|line| Some((line, moves[line.edge].caption.as_ref()?)))
            .collect();
        waiting.sort_by_key(|(line, _)| !moves[line.edge].winning);
        let samples = |line: &'_ Line| {
            let curve = line.curve;
            (0..=12).map(move |step| Rect {
                centre: curve.at(f64::from(step) / 12.0),
                size: point(0.0, 0.0),
            })
        };
        let traces: Vec<Rect> = if waiting.is_empty() {
            vec![]
        } else {
            self.lines.iter().flat_map(samples).collect()
        };
        for (line, caption) in waiting {
            let size = label_size(caption);
            let places = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.86].map(|t| Rect {
                centre: line.curve.at(t),
                size,
            });
            let taken = || {
                self.boxes
                    .iter()
                    .chain(self.labels.iter().map(|(_, rect)| rect))
            };
            let free = places
                .into_iter()
                .filter(|place| !taken().any(|rect| rect.overlaps(place)));
            let covered = |place: &Rect| {
                traces.iter().filter(|at| at.overlaps(place)).count()
                    - samples(line).filter(|at| at.overlaps(place)).count()
            };
            if let Some(place) = free.min_by_key(covered) {
                self.labels.push((line.edge, place));
            }
        }
    }

    /// The least rectangle around everything.
    pub fn bounds(&self) -> Rect {
        let rects = self
            .boxes
            .iter()
            .chain(self.labels.iter().map(|(_, rect)| rect));
        let corners = rects.flat_map(|rect| [rect.corner(), rect.corner() + rect.size]);
        let points = corners.chain(
            self.lines
                .iter()
                .flat_map(|line| [0.0, 0.5, 1.0].map(|t| line.curve.at(t))),
        );
        let widen = |(low, high): (Point, Point), (next, _): (Point, Point)| {
            (
                point(low.x.min(next.x), low.y.min(next.y)),
                point(high.x.max(next.x), high.y.max(next.y)),
            )
        };
        let (low, high) = points.map(|at| (at, at)).reduce(widen).unwrap_or_default();
        Rect {
            centre: (low + high) * 0.5,
            size: high - low,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Follows the lines of a move from the box that it leaves to the tip of its arrow.
    fn tip(layout: &Layout, edge: usize) -> Point {
        let mut line = layout
            .lines
            .iter()
            .find(|line| line.first && line.edge == edge)
            .unwrap();
        while !line.last {
            line = layout
                .lines
                .iter()
                .find(|next| !next.first && next.curve.0[0] == line.curve.0[3])
                .unwrap();
        }
        let [.., before, end] = line.curve.0;
        end + (end - before).unit() * ARROW
    }

    #[test]
    fn nothing_overlaps_and_every_move_reaches_its_target() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..150 {
            let nodes = random.usize(1..16);
            let sizes: Vec<_> = (0..nodes)
                .map(|_| point(40.0 + 90.0 * random.f64(), 40.0))
                .collect();
            let mut moves = Vec::new();
            for (from, to) in (0..nodes * nodes).map(|pair| (pair / nodes, pair % nodes)) {
                if random.u8(..100) < if from < to { 30 } else { 4 } {
                    let caption = Some(format!("take {to}"));
                    moves.push(Move {
                        from,
                        to,
                        winning: random.bool(),
                        label: String::new(),
                        caption,
                    });
                }
            }
            let layout = Layout::new(&sizes, &moves);
            let rects: Vec<_> = layout
                .boxes
                .iter()
                .chain(layout.labels.iter().map(|(_, rect)| rect))
                .collect();
            for (index, rect) in rects.iter().enumerate() {
                assert!(!rects[..index].iter().any(|other| other.overlaps(rect)));
            }
            for (edge, option) in moves.iter().enumerate() {
                assert!(layout.boxes[option.to].overlaps(&Rect {
                    centre: tip(&layout, edge),
                    size: point(2.0, 2.0)
                }));
            }
        }
    }
}
