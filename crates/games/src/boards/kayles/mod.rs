//! Node Kayles and Arc Kayles. A position is the set of vertices that are gone.

mod form;
mod search;
mod strip;

use grundy_base::{Budget, Message, Result, msg};
use rustc_hash::FxHashSet;

use crate::boards::bits::Bits;
use crate::boards::board::{Board, Play, Step, options_by_steps};
use crate::boards::judge::{Judge, searcher};
use crate::boards::network::{Network, list, simple_graph};
use crate::search::{Game, Options};
pub(crate) use search::Search;

/// What a move of Kayles takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// A vertex and its neighbours.
    Node,
    /// An edge and its ends.
    Arc,
}

/// Kayles on one graph.
pub struct Kayles {
    variant: Variant,
    network: Network,
}

impl Kayles {
    /// The game on `network`.
    pub fn new(variant: Variant, network: Network) -> Self {
        Self { variant, network }
    }
}

impl Game for Kayles {
    type Position = Bits;

    fn options(&self, gone: &Bits, options: &mut Options<Bits>) -> Result<()> {
        options_by_steps(self, gone, options)
    }
}

/// A step is the two ends of an edge, or a vertex twice.
impl Board for Kayles {
    fn twin(&self) -> String {
        let template = match self.variant {
            Variant::Node => include_str!("../../../twins/node-kayles.game"),
            Variant::Arc => include_str!("../../../twins/arc-kayles.game"),
        };
        self.network.twin(template, None)
    }

    fn parse(&self, word: &str) -> Result<Bits> {
        let gone = if word.is_empty() {
            Ok(Vec::new())
        } else {
            list("position", word)
        };
        self.network.vertices(&gone.map_err(|error| {
            error.help(msg!(
                "give no position, or the list of the vertices that are gone"
            ))
        })?)
    }

    fn word(&self, gone: &Bits) -> String {
        self.network.word(gone)
    }

    fn steps(&self, gone: &Bits) -> Vec<Step> {
        let mut steps = match self.variant {
            Variant::Node => self
                .network
                .graph
                .vertices()
                .map(|vertex| [vertex; 2])
                .collect(),
            Variant::Arc => self.network.edges.clone(),
        };
        let mut seen = FxHashSet::default();
        steps.retain(|&[a, b]| {
            !gone.contains(a) && !gone.contains(b) && seen.insert([a.min(b), a.max(b)])
        });
        steps
    }

    fn play(&self, gone: &Bits, step: Step) -> Bits {
        let near = if self.variant == Variant::Node {
            self.network.graph.options(step[0])
        } else {
            &[]
        };
        gone.with(step.iter().chain(near).copied())
    }

    fn label(&self, step: Step) -> Message {
        let [a, b] = step.map(|vertex| self.network.name(vertex));
        if self.variant == Variant::Node {
            msg!("take {vertex}", vertex = a)
        } else {
            msg!("take {a}-{b}", a, b)
        }
    }

    fn picture(&self, gone: &Bits, step: Option<Step>) -> Option<String> {
        let after = step.map(|step| (step, self.play(gone, step)));
        self.network.picture(|vertex| match &after {
            _ if gone.contains(vertex) => '#',
            Some((step, _)) if step.contains(&vertex) => 'O',
            Some((_, after)) if after.contains(vertex) => 'x',
            _ => '.',
        })
    }

    fn judge<'a>(
        &'a self,
        _: &[Bits],
        play: Play,
        budget: &Budget,
    ) -> Result<Box<dyn Judge<Bits> + 'a>> {
        let (size, edges) = (self.network.len() as u32, &self.network.edges);
        // In Arc Kayles a loop is as good as an edge to a vertex of its own.
        let loops = edges
            .iter()
            .filter(|[a, b]| a == b && self.variant == Variant::Arc);
        let leaves: Vec<_> = loops
            .zip(size..)
            .map(|(&[vertex, _], leaf)| [vertex, leaf])
            .collect();
        let graph = simple_graph(
            size as usize + leaves.len(),
            edges.iter().copied().chain(leaves),
        );
        Ok(searcher(
            Search::new(self.variant, budget),
            play.misere,
            budget,
            move |search, gone: &Bits| {
                search.forms(&graph, |vertex| vertex < size && gone.contains(vertex))
            },
        ))
    }
}
