//! Puts nodes in layers, and gives each long edge a waypoint in every layer that it crosses.
//!
//! Edges to one node share their waypoints. A shared line is unambiguous, since all of it leads to that node, and a
//! dense graph then needs one lane for each node instead of one for each edge.

use std::collections::HashMap;

/// A graph whose links all go down by one layer. The first vertices are the nodes, and the rest are waypoints.
pub(super) struct Layers {
    pub nodes: usize,
    pub layer: Vec<usize>,
    pub above: Vec<Vec<usize>>,
    pub below: Vec<Vec<usize>>,
    pub links: Vec<Link>,
}

pub(super) struct Link {
    pub upper: usize,
    pub lower: usize,
    /// The first edge that runs along it.
    pub edge: usize,
    /// Whether it belongs to an edge that closes a cycle, and so points up.
    pub rising: bool,
}

/// The nodes in an order in which only edges that close a cycle go backwards: reversed depth-first postorder.
fn topological(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut targets = vec![Vec::new(); nodes];
    for &(from, to) in edges.iter().rev() {
        targets[from].push(to);
    }
    let mut seen = vec![false; nodes];
    let mut order = Vec::new();
    for root in 0..nodes {
        if std::mem::replace(&mut seen[root], true) {
            continue;
        }
        let mut path = vec![root];
        while let Some(&node) = path.last() {
            match targets[node].pop() {
                Some(next) if !std::mem::replace(&mut seen[next], true) => path.push(next),
                Some(_) => {}
                None => {
                    order.push(node);
                    path.pop();
                }
            }
        }
    }
    order.reverse();
    order
}

/// Each node's layer: the length of the longest path to it, once the edges that close cycles are turned round.
fn depths(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let order = topological(nodes, edges);
    let mut rank = vec![0; nodes];
    for (place, &node) in order.iter().enumerate() {
        rank[node] = place;
    }
    let downwards =
        |&(from, to): &(usize, usize)| (rank[from].min(rank[to]), rank[from].max(rank[to]));
    let mut ranked: Vec<_> = edges
        .iter()
        .filter(|(from, to)| from != to)
        .map(downwards)
        .collect();
    ranked.sort_unstable();
    let mut depth = vec![0; nodes];
    for (upper, lower) in ranked {
        depth[order[lower]] = depth[order[lower]].max(depth[order[upper]] + 1);
    }
    depth
}

impl Layers {
    /// Loops get no links. `kind` keeps apart the edges that are drawn differently.
    pub fn new(nodes: usize, edges: &[(usize, usize)], kind: impl Fn(usize) -> bool) -> Self {
        let mut layers = Self {
            nodes,
            layer: depths(nodes, edges),
            above: vec![Vec::new(); nodes],
            below: vec![Vec::new(); nodes],
            links: Vec::new(),
        };
        let mut waypoints = HashMap::new();
        for (edge, &(from, to)) in edges.iter().enumerate() {
            let rising = layers.layer[from] > layers.layer[to];
            let mut here = from;
            while here != to {
                let layer = if rising {
                    layers.layer[here] - 1
                } else {
                    layers.layer[here] + 1
                };
                let fresh = layers.layer.len();
                let next = if layer == layers.layer[to] {
                    to
                } else {
                    *waypoints.entry((to, layer, kind(edge))).or_insert(fresh)
                };
                layers.link(here, next, layer, edge, rising);
                // From a waypoint that was there before, the rest of the way is there too.
                here = if next == fresh { next } else { to };
            }
        }
        layers
    }

    fn link(&mut self, here: usize, next: usize, layer: usize, edge: usize, rising: bool) {
        if next == self.layer.len() {
            self.layer.push(layer);
            self.above.push(Vec::new());
            self.below.push(Vec::new());
        }
        let (upper, lower) = if rising { (next, here) } else { (here, next) };
        self.below[upper].push(lower);
        self.above[lower].push(upper);
        self.links.push(Link {
            upper,
            lower,
            edge,
            rising,
        });
    }

    pub fn is_node(&self, vertex: usize) -> bool {
        vertex < self.nodes
    }
}

impl Link {
    /// Its two vertices, in the direction of play.
    pub fn ends(&self) -> (usize, usize) {
        if self.rising {
            (self.lower, self.upper)
        } else {
            (self.upper, self.lower)
        }
    }
}
