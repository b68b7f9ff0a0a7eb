//! A directed graph in two flat arrays.

use std::ops::Range;

/// A vertex: its number, from 0.
pub type Vertex = u32;

/// A directed graph, at four bytes a vertex and four an edge. It holds fewer than 2^32 of each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// The options of `v` are `targets[starts[v]..starts[v + 1]]`.
    starts: Vec<u32>,
    targets: Vec<Vertex>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            starts: vec![0],
            targets: Vec::new(),
        }
    }
}

/// A graph from the options of vertex 0, of vertex 1, and so on.
impl<I: IntoIterator<Item = Vertex>> FromIterator<I> for Graph {
    fn from_iter<T: IntoIterator<Item = I>>(adjacency: T) -> Self {
        let mut graph = Self::default();
        adjacency
            .into_iter()
            .for_each(|options| graph.push(options));
        graph
    }
}

impl Graph {
    /// Adds the next vertex. Its options may be vertices that are added later.
    pub fn push(&mut self, options: impl IntoIterator<Item = Vertex>) {
        self.targets.extend(options);
        self.starts
            .push(u32::try_from(self.targets.len()).expect("a graph holds fewer than 2^32 edges"));
    }

    /// A graph from its edges, which keep their order within each vertex.
    pub fn from_edges(
        vertices: usize,
        edges: impl Iterator<Item = (Vertex, Vertex)> + Clone,
    ) -> Self {
        let mut starts = vec![0_u32; vertices + 2];
        edges
            .clone()
            .for_each(|(from, _)| starts[from as usize + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut targets = vec![0; starts[vertices + 1] as usize];
        edges.for_each(|(from, to)| {
            let next = &mut starts[from as usize + 1];
            targets[*next as usize] = to;
            *next += 1;
        });
        starts.pop();
        Self { starts, targets }
    }

    /// How many vertices there are.
    pub fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many edges there are.
    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// Every vertex.
    pub fn vertices(&self) -> Range<Vertex> {
        0..self.vertex_count() as Vertex
    }

    /// Where a token on `vertex` can go.
    #[inline]
    pub fn options(&self, vertex: Vertex) -> &[Vertex] {
        &self.targets
            [self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// The memory that the graph takes.
    pub fn bytes(&self) -> u64 {
        4 * (self.starts.len() + self.targets.len()) as u64
    }

    /// The graph with every edge turned round.
    pub fn reversed(&self) -> Self {
        let edges = self
            .vertices()
            .flat_map(|from| self.options(from).iter().map(move |&to| (to, from)));
        Self::from_edges(self.vertex_count(), edges)
    }

    /// At every 64th place of a queue, fetches the next options into the cache together, which beats one by one.
    #[inline]
    pub fn warm(&self, queue: &[Vertex], head: usize) {
        if head.is_multiple_of(64) {
            let first = |&vertex: &Vertex| self.targets.get(self.starts[vertex as usize] as usize);
            std::hint::black_box(queue[head..].iter().take(64).filter_map(first).max());
        }
    }

    /// How many options each vertex has.
    pub fn degrees(&self) -> Vec<u32> {
        self.starts
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .collect()
    }

    /// For each vertex, a name for its strongly connected component (Kosaraju's method).
    pub fn strong_components(&self, reversed: &Self) -> Vec<Vertex> {
        let mut finished = Vec::with_capacity(self.vertex_count());
        let mut seen = vec![false; self.vertex_count()];
        for root in self.vertices() {
            let mut stack = Vec::new();
            if !std::mem::replace(&mut seen[root as usize], true) {
                stack.push((root, self.options(root).iter()));
            }
            while let Some((vertex, options)) = stack.last_mut() {
                if let Some(&next) =
                    options.find(|&&next| !std::mem::replace(&mut seen[next as usize], true))
                {
                    stack.push((next, self.options(next).iter()));
                } else {
                    finished.push(*vertex);
                    stack.pop();
                }
            }
        }
        let mut component = vec![Vertex::MAX; self.vertex_count()];
        let mut stack = Vec::new();
        for root in finished.into_iter().rev() {
            stack.push(root);
            while let Some(vertex) = stack.pop() {
                if component[vertex as usize] == Vertex::MAX {
                    component[vertex as usize] = root;
                    stack.extend(reversed.options(vertex));
                }
            }
        }
        component
    }
}
