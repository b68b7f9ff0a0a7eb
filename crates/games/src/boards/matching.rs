//! Maximum matchings in any graph, by Edmonds's blossoms.

use grundy_base::{Budget, Result};

use crate::graphs::{Graph, Vertex};

const NONE: Vertex = Vertex::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Free,
    /// At an even or an odd distance from the root of the present alternating tree.
    Even,
    Odd,
    /// Even in a tree that led nowhere. No later path passes through such a tree.
    Missable,
    /// Odd in such a tree, or not in the graph.
    Out,
}

struct Matcher<'a> {
    graph: &'a Graph,
    labels: Vec<Label>,
    mates: Vec<Vertex>,
    /// The way back to the root from a vertex that is reached by an edge outside the matching.
    links: Vec<Vertex>,
    /// A union-find forest, whose roots are the bases of the blossoms.
    bases: Vec<Vertex>,
    visits: Vec<u64>,
    clock: u64,
    /// The vertices of the present tree, and those of them that are even.
    tree: Vec<Vertex>,
    queue: Vec<Vertex>,
}

/// For each vertex, whether some maximum matching of the graph without the `gone` vertices misses it.
pub(crate) fn missable(
    graph: &Graph,
    gone: impl Fn(Vertex) -> bool,
    budget: &Budget,
) -> Result<Vec<bool>> {
    let size = graph.vertex_count();
    let mut matcher = Matcher {
        graph,
        labels: graph
            .vertices()
            .map(|vertex| {
                if gone(vertex) {
                    Label::Out
                } else {
                    Label::Free
                }
            })
            .collect(),
        mates: vec![NONE; size],
        links: vec![NONE; size],
        bases: graph.vertices().collect(),
        visits: vec![0; size],
        clock: 0,
        tree: Vec::new(),
        queue: Vec::new(),
    };
    let mut work = 0;
    for root in graph.vertices() {
        if matcher.labels[root as usize] == Label::Free && matcher.mates[root as usize] == NONE {
            let augmented = matcher.grow(root);
            work += matcher.tree.len();
            matcher.clear(augmented);
            if work > 1 << 14 {
                work = 0;
                budget.check()?;
            }
        }
    }
    Ok(matcher
        .labels
        .into_iter()
        .map(|label| label == Label::Missable)
        .collect())
}

impl Matcher<'_> {
    fn base(&mut self, mut vertex: Vertex) -> Vertex {
        while self.bases[vertex as usize] != vertex {
            self.bases[vertex as usize] = self.bases[self.bases[vertex as usize] as usize];
            vertex = self.bases[vertex as usize];
        }
        vertex
    }

    fn make_even(&mut self, vertex: Vertex) {
        self.labels[vertex as usize] = Label::Even;
        self.queue.push(vertex);
    }

    /// Grows an alternating tree, and tells whether it found a path that enlarges the matching.
    fn grow(&mut self, root: Vertex) -> bool {
        self.tree.push(root);
        self.make_even(root);
        let mut head = 0;
        while let Some(&vertex) = self.queue.get(head) {
            head += 1;
            for &other in self.graph.options(vertex) {
                let label = self.labels[other as usize];
                match label {
                    Label::Free => {
                        (self.labels[other as usize], self.links[other as usize]) =
                            (Label::Odd, vertex);
                        self.tree.push(other);
                        let mate = self.mates[other as usize];
                        if mate == NONE {
                            self.augment(other);
                            return true;
                        }
                        self.tree.push(mate);
                        self.make_even(mate);
                    }
                    Label::Even if self.base(vertex) != self.base(other) => {
                        self.contract(vertex, other)
                    }
                    _ => {}
                }
            }
        }
        false
    }

    fn augment(&mut self, mut vertex: Vertex) {
        while vertex != NONE {
            let before = self.links[vertex as usize];
            self.mates[vertex as usize] = before;
            vertex = std::mem::replace(&mut self.mates[before as usize], vertex);
        }
    }

    /// The base of the blossom in which the ways from two even vertices to the root meet.
    fn meeting(&mut self, mut a: Vertex, mut b: Vertex) -> Vertex {
        self.clock += 1;
        loop {
            if a != NONE {
                a = self.base(a);
                if std::mem::replace(&mut self.visits[a as usize], self.clock) == self.clock {
                    return a;
                }
                a = self
                    .links
                    .get(self.mates[a as usize] as usize)
                    .copied()
                    .unwrap_or(NONE);
            }
            std::mem::swap(&mut a, &mut b);
        }
    }

    /// Makes one blossom of the odd cycle that an edge between even vertices closes.
    fn contract(&mut self, a: Vertex, b: Vertex) {
        let top = self.meeting(a, b);
        // Bases are merged only afterwards, since the walks must go all the way through the inner blossoms.
        let mut merged = Vec::new();
        for (mut vertex, mut from) in [(a, b), (b, a)] {
            while self.base(vertex) != top {
                self.links[vertex as usize] = from;
                from = self.mates[vertex as usize];
                if self.labels[from as usize] == Label::Odd {
                    self.make_even(from);
                }
                merged.extend([vertex, from]);
                vertex = self.links[from as usize];
            }
        }
        for vertex in merged {
            self.bases[vertex as usize] = top;
        }
    }

    fn clear(&mut self, augmented: bool) {
        self.queue.clear();
        for vertex in self.tree.drain(..) {
            self.bases[vertex as usize] = vertex;
            self.labels[vertex as usize] = match self.labels[vertex as usize] {
                _ if augmented => Label::Free,
                Label::Even => Label::Missable,
                _ => Label::Out,
            };
        }
    }
}
