//! Sprague-Grundy values, and their extension to cycles by Smith, and by Fraenkel and Perl.

use std::fmt;

use grundy_base::{Budget, Meter, Result, msg};

use crate::graphs::{Graph, Vertex};

/// The value of a position in a game that may have cycles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// In every sum it acts as a Nim heap of this size.
    Finite(u32),
    /// It acts as no heap. The list has the finite values that one move reaches, ascending.
    Infinite(Vec<u32>),
}

impl Value {
    /// The number, if it is finite.
    pub fn finite(&self) -> Option<u32> {
        match *self {
            Self::Finite(value) => Some(value),
            Self::Infinite(_) => None,
        }
    }
}

/// `3`, `∞` or `∞{0,2}`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Finite(value) => value.fmt(f),
            Self::Infinite(exits) if exits.is_empty() => f.write_str("∞"),
            Self::Infinite(exits) => {
                write!(
                    f,
                    "∞{{{}}}",
                    exits
                        .iter()
                        .map(u32::to_string)
                        .collect::<Vec<_>>()
                        .join(",")
                )
            }
        }
    }
}

const NONE: u32 = u32::MAX;

pub(crate) struct Values {
    values: Vec<u32>,
    /// The order in which finite values were given. Whatever the loser does, the winner can lower its total.
    pub counters: Vec<u32>,
    /// How many vertices lead to no cycle. They have the lowest counters.
    pub acyclic: u32,
}

impl Values {
    /// Under misère play, only the vertices that lead to no cycle get a value.
    pub fn new(graph: &Graph, reversed: &Graph, misere: bool, budget: &Budget) -> Result<Self> {
        let unset = vec![NONE; graph.vertex_count()];
        let mut values = Self {
            values: unset.clone(),
            counters: unset,
            acyclic: 0,
        };
        let meter = Meter::counting(budget, msg!("edges"), None);
        let order = values.label_acyclic(graph, reversed, misere, &meter)?;
        if !misere && order.len() < graph.vertex_count() {
            values.label_cyclic(graph, reversed, &order, &meter)?;
        }
        Ok(values)
    }

    pub fn finite(&self, vertex: Vertex) -> Option<u32> {
        Some(self.values[vertex as usize]).filter(|&value| value != NONE)
    }

    pub fn leads_to_cycle(&self, vertex: Vertex) -> bool {
        self.counters[vertex as usize] >= self.acyclic
    }

    /// Takes the mex at each vertex once all its options have values, and gives these vertices.
    fn label_acyclic(
        &mut self,
        graph: &Graph,
        reversed: &Graph,
        misere: bool,
        meter: &Meter,
    ) -> Result<Vec<Vertex>> {
        let mut open = graph.degrees();
        let mut last_seen_at = vec![NONE; open.iter().max().map_or(0, |&most| most as usize) + 2];
        let mut order: Vec<Vertex> = graph
            .vertices()
            .filter(|&vertex| open[vertex as usize] == 0)
            .collect();
        while let Some(&vertex) = order.get(self.acyclic as usize) {
            graph.warm(&order, self.acyclic as usize);
            reversed.warm(&order, self.acyclic as usize);
            let options = graph.options(vertex);
            for &option in options {
                last_seen_at[self.values[option as usize] as usize] = vertex;
            }
            let mex = last_seen_at.iter().take_while(|&&at| at == vertex).count() as u32;
            self.values[vertex as usize] = if misere && options.is_empty() { 1 } else { mex };
            self.counters[vertex as usize] = self.acyclic;
            self.acyclic += 1;
            for &before in reversed.options(vertex) {
                open[before as usize] -= 1;
                if open[before as usize] == 0 {
                    order.push(before);
                }
            }
            meter.advance(options.len())?;
        }
        Ok(order)
    }

    /// One retrograde analysis for each value k in turn, among the vertices that have options of every lower value.
    ///
    /// Such a vertex has value k if no option has, and each option that is still without a value can move to a k.
    fn label_cyclic(
        &mut self,
        graph: &Graph,
        reversed: &Graph,
        acyclic: &[Vertex],
        meter: &Meter,
    ) -> Result<()> {
        let of_value = acyclic
            .iter()
            .map(|&vertex| (self.values[vertex as usize], vertex));
        let acyclic_by_value = Graph::from_edges(graph.vertex_count() + 1, of_value);
        let mut candidates: Vec<Vertex> = graph
            .vertices()
            .filter(|&vertex| self.leads_to_cycle(vertex))
            .collect();
        // The last k that a vertex was seen to move to.
        let mut reaches = vec![NONE; graph.vertex_count()];
        // For a candidate, how many options have no value and are not yet seen to move to a k. Otherwise 0.
        let mut open = vec![0_u32; graph.vertex_count()];
        let (mut counter, mut k) = (self.acyclic, 0);
        while !candidates.is_empty() {
            let mut queue = acyclic_by_value.options(k).to_vec();
            for &vertex in &candidates {
                let values = graph
                    .options(vertex)
                    .iter()
                    .map(|&option| self.values[option as usize]);
                // An option of value k is never struck off, so it blocks the vertex.
                open[vertex as usize] =
                    values.filter(|&value| value == NONE || value == k).count() as u32;
                if open[vertex as usize] == 0 {
                    queue.push(vertex);
                }
                meter.advance(graph.options(vertex).len())?;
            }
            let mut head = 0;
            while let Some(&vertex) = queue.get(head) {
                reversed.warm(&queue, head);
                head += 1;
                if self.values[vertex as usize] == NONE {
                    (self.values[vertex as usize], self.counters[vertex as usize]) = (k, counter);
                    counter += 1;
                }
                for &before in reversed.options(vertex) {
                    if self.values[before as usize] == NONE
                        && std::mem::replace(&mut reaches[before as usize], k) != k
                    {
                        strike_off(reversed.options(before), &mut open, &mut queue);
                        meter.advance(reversed.options(before).len())?;
                    }
                }
            }
            for &vertex in &candidates {
                open[vertex as usize] = 0;
            }
            candidates.retain(|&vertex| reaches[vertex as usize] == k);
            k += 1;
        }
        Ok(())
    }
}

/// Lowers the count of each candidate among `vertices`, and queues those that have nothing left open.
fn strike_off(vertices: &[Vertex], open: &mut [u32], queue: &mut Vec<Vertex>) {
    for &vertex in vertices {
        if open[vertex as usize] == 1 {
            queue.push(vertex);
        }
        open[vertex as usize] = open[vertex as usize].saturating_sub(1);
    }
}
