//! Connected graphs, numbered so that isomorphic ones nearly always come out the same.
//!
//! Vertices are coloured by their surroundings, and numbered breadth first in the order of their colours. Ties are
//! broken blindly, which may give a graph several forms. A form is the whole graph, so two graphs never share one.

use smallvec::SmallVec;

use crate::graphs::{Graph, Vertex};

/// How many steps away a vertex's colour looks.
const ROUNDS: usize = 3;

/// The number of vertices and of edges; then for each vertex the number of earlier neighbours, and how far back each
/// is. All are written in base 128.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Form(SmallVec<[u8; 24]>);

impl std::hash::Hash for Form {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write(&self.0);
    }
}

impl Form {
    fn numbers(&self) -> impl Iterator<Item = u32> {
        let digits = self.0.split_inclusive(|&byte| byte < 128);
        digits.map(|digits| {
            digits
                .iter()
                .rfold(0, |number, &digit| number << 7 | u32::from(digit & 127))
        })
    }

    /// The number of vertices and of edges.
    pub fn size(&self) -> [u32; 2] {
        let mut numbers = self.numbers();
        [(); 2].map(|()| numbers.next().unwrap_or(0))
    }

    pub fn graph(&self) -> Graph {
        let [vertices, edges] = self.size();
        let (mut numbers, mut arcs) = (
            self.numbers().skip(2),
            Vec::with_capacity(2 * edges as usize),
        );
        for vertex in 0..vertices {
            let earlier = numbers.next().unwrap_or(0) as usize;
            numbers
                .by_ref()
                .take(earlier)
                .for_each(|back| arcs.extend([(vertex, vertex - back), (vertex - back, vertex)]));
        }
        Graph::from_edges(vertices as usize, arcs.iter().copied())
    }

    pub fn heap_bytes(&self) -> usize {
        if self.0.spilled() {
            self.0.capacity() + 16
        } else {
            0
        }
    }
}

#[inline]
fn write(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
fn mix(colour: u32) -> u32 {
    let product = u64::from(colour ^ 0x5bd1_e995) * 0x9e37_79b1;
    product as u32 ^ (product >> 32) as u32
}

const UNSEEN: u32 = u32::MAX;
const GONE: u32 = u32::MAX - 1;

/// Takes graphs apart into forms. It keeps its buffers from one to the next.
#[derive(Default)]
pub(super) struct Shaper {
    /// For a vertex of the whole graph, its number in its component.
    local: Vec<u32>,
    members: Vec<Vertex>,
    /// The component at hand: the neighbours of v are `near[starts[v]..starts[v + 1]]`.
    starts: Vec<u32>,
    near: Vec<u32>,
    colours: Vec<u32>,
    next_colours: Vec<u32>,
    /// The vertices in their final order, and the inverse.
    order: Vec<u32>,
    place: Vec<u32>,
    earlier: Vec<u32>,
    bytes: Vec<u8>,
}

impl Shaper {
    /// Appends the forms of the components, of `least` vertices or more, that are left of `graph` without `gone`.
    pub fn forms(
        &mut self,
        graph: &Graph,
        gone: impl Iterator<Item = Vertex>,
        least: usize,
        forms: &mut Vec<Form>,
    ) {
        self.local.clear();
        self.local.resize(graph.vertex_count(), UNSEEN);
        gone.for_each(|vertex| self.local[vertex as usize] = GONE);
        for root in graph.vertices() {
            if self.local[root as usize] == UNSEEN {
                self.collect(graph, root);
                if self.members.len() >= least {
                    self.colour();
                    forms.push(self.encode());
                }
            }
        }
    }

    fn collect(&mut self, graph: &Graph, root: Vertex) {
        let Self {
            local,
            members,
            starts,
            near,
            ..
        } = self;
        members.clear();
        starts.clear();
        near.clear();
        local[root as usize] = 0;
        members.push(root);
        while let Some(&vertex) = members.get(starts.len()) {
            starts.push(near.len() as u32);
            for &other in graph.options(vertex) {
                let number = &mut local[other as usize];
                if *number == UNSEEN {
                    *number = members.len() as u32;
                    members.push(other);
                }
                if *number != GONE {
                    near.push(*number);
                }
            }
        }
        starts.push(near.len() as u32);
    }

    fn colour(&mut self) {
        let Self {
            starts,
            near,
            colours,
            next_colours,
            ..
        } = self;
        colours.clear();
        colours.extend(starts.windows(2).map(|ends| mix(ends[1] - ends[0])));
        for _ in 0..ROUNDS {
            // Running totals, since a loop for each vertex would mispredict its end.
            let mut total = 0_u32;
            next_colours.clear();
            next_colours.push(0);
            next_colours.extend(near.iter().map(|&other| {
                total = total.wrapping_add(colours[other as usize]);
                total
            }));
            for (colour, ends) in colours.iter_mut().zip(starts.windows(2)) {
                let around =
                    next_colours[ends[1] as usize].wrapping_sub(next_colours[ends[0] as usize]);
                *colour = mix(colour.rotate_left(7).wrapping_add(around));
            }
        }
    }

    fn encode(&mut self) -> Form {
        let Self {
            starts,
            near,
            colours,
            order,
            place,
            earlier,
            bytes,
            ..
        } = self;
        let around = |vertex: u32| {
            &near[starts[vertex as usize] as usize..starts[vertex as usize + 1] as usize]
        };
        // Starting at a vertex of least degree makes the end of a long thin graph its start.
        let root = (0..colours.len() as u32)
            .min_by_key(|&vertex| (around(vertex).len(), colours[vertex as usize]));
        order.clear();
        order.extend(root);
        place.clear();
        place.resize(colours.len(), UNSEEN);
        place[order[0] as usize] = 0;
        bytes.clear();
        write(bytes, colours.len() as u32);
        write(bytes, near.len() as u32 / 2);
        for index in 0..colours.len() as u32 {
            let first_new = order.len();
            earlier.clear();
            for &other in around(order[index as usize]) {
                match place[other as usize] {
                    UNSEEN => order.push(other),
                    before if before < index => earlier.push(index - before),
                    _ => {}
                }
            }
            order[first_new..].sort_unstable_by_key(|&vertex| colours[vertex as usize]);
            (first_new..order.len()).for_each(|new| place[order[new] as usize] = new as u32);
            earlier.sort_unstable();
            write(bytes, earlier.len() as u32);
            earlier.iter().for_each(|&back| write(bytes, back));
        }
        Form(SmallVec::from_slice(bytes))
    }
}
