//! The positions that play can reach, as an explicit graph.

use grundy_base::{Budget, Error, Meter, Reservation, Result, msg};
use grundy_games::graphs::{Graph, Vertex};
use grundy_lang::{Rules, State};

use crate::cell::UNKNOWN;
use crate::expand::Expander;
use crate::key;
use crate::options::OptionList;
use crate::packed::Packed;

/// The vertex of the empty sum, where a `win if` leads.
const ENDED: Vertex = 0;

pub(crate) struct Reachable<'a> {
    expander: Expander<'a>,
    /// Whether a vertex is a whole sum. Otherwise each part of a `split` is an edge of its own.
    whole_sums: bool,
    /// Each key's cell holds its vertex plus one.
    packed: Packed,
    entries: Vec<u64>,
    pub graph: Graph,
    memory: Reservation,
}

impl<'a> Reachable<'a> {
    pub fn new(rules: &'a Rules, budget: &'a Budget, whole_sums: bool) -> Result<Self> {
        let mut reachable = Self {
            expander: Expander::new(rules, budget, false)?,
            whole_sums,
            packed: Packed::new(budget)?,
            entries: Vec::new(),
            graph: Graph::default(),
            memory: budget.reserve(0)?,
        };
        reachable.vertex(&[])?;
        reachable.graph.push([]);
        Ok(reachable)
    }

    /// The vertex of a key. A new one has no edges until [`explore`](Self::explore) has run.
    pub fn vertex(&mut self, key: &[u8]) -> Result<Vertex> {
        let entry = self.packed.entry(key)?;
        if self.packed.word(entry) == UNKNOWN {
            self.entries.push(entry);
            self.packed.set(entry, self.entries.len() as u32);
        }
        Ok(self.packed.word(entry) - 1)
    }

    pub fn states(&self, vertex: Vertex) -> Vec<State> {
        key::unpack_sum(
            &self.expander.rules.program().fields,
            self.packed.key(self.entries[vertex as usize]),
        )
    }

    /// Leaves the vertices that were not explored without edges, so that the graph is whole.
    pub fn close(&mut self) {
        for _ in self.graph.vertex_count()..self.entries.len() {
            self.graph.push([]);
        }
    }

    /// Follows every move from every vertex so far. `terminal` hears of those where play ends or is decided.
    pub fn explore(
        &mut self,
        meter: &Meter,
        mut terminal: impl FnMut(Vertex, &OptionList),
    ) -> Result<()> {
        let mut options = OptionList::default();
        let mut targets = Vec::new();
        while let Some(&entry) = self.entries.get(self.graph.vertex_count()) {
            let key = self.packed.key(entry);
            if self.whole_sums {
                self.expander.options_of_sum(key, &mut options, meter)?;
            } else {
                self.expander.options(key, &mut options, meter)?;
            }
            targets.clear();
            if options.verdict.is_some() || options.is_empty() {
                terminal(self.graph.vertex_count() as Vertex, &options);
                if options.ends_by_a_move(self.expander.rules) {
                    targets.push(ENDED);
                }
            } else {
                for key in options.parts() {
                    targets.push(self.vertex(key)?);
                }
            }
            if self.graph.edge_count() + self.entries.len() + targets.len()
                >= Vertex::MAX as usize / 2
            {
                return Err(Error::unreached(msg!(
                    "the graph of this game has more than 2^31 positions and moves"
                )));
            }
            self.graph.push(targets.iter().copied());
            self.memory
                .resize(self.graph.bytes() + 8 * self.entries.capacity() as u64)?;
            meter.reach(self.graph.vertex_count() as u64, None);
            meter.spend(50 + 30 * targets.len() as u64)?;
        }
        Ok(())
    }
}
