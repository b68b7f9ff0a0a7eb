//! Outcomes and the length of best play, worked back from the ends.

use grundy_base::{Budget, Meter, Outcome, Result, msg};

use crate::graphs::{Graph, Vertex};

pub(crate) struct Retrograde {
    pub outcomes: Vec<Outcome>,
    /// How long play lasts when the winner hurries and the loser delays. It means nothing for a draw.
    pub lengths: Vec<u32>,
}

impl Retrograde {
    pub fn new(graph: &Graph, reversed: &Graph, misere: bool, budget: &Budget) -> Result<Self> {
        let mut outcomes = vec![Outcome::D; graph.vertex_count()];
        let mut lengths = vec![0; graph.vertex_count()];
        // How many options are not yet known to be N-positions; 0 once the vertex is settled.
        let mut open = graph.degrees();
        let mut queue: Vec<Vertex> = graph
            .vertices()
            .filter(|&vertex| open[vertex as usize] == 0)
            .collect();
        for &end in &queue {
            outcomes[end as usize] = Outcome::losing_if(!misere);
        }
        let meter = Meter::counting(budget, msg!("edges"), Some(graph.edge_count()));
        let mut head = 0;
        // The queue is in order of length, so a win is settled by its fastest option and a loss by its slowest.
        while let Some(&vertex) = queue.get(head) {
            reversed.warm(&queue, head);
            head += 1;
            let (lost, length) = (
                outcomes[vertex as usize] == Outcome::P,
                lengths[vertex as usize],
            );
            for &before in reversed.options(vertex) {
                let open = &mut open[before as usize];
                if *open == 0 {
                    continue;
                }
                *open = if lost { 0 } else { *open - 1 };
                if *open == 0 {
                    outcomes[before as usize] = Outcome::losing_if(!lost);
                    lengths[before as usize] = length + 1;
                    queue.push(before);
                }
            }
            meter.advance(reversed.options(vertex).len())?;
        }
        Ok(Self { outcomes, lengths })
    }
}
