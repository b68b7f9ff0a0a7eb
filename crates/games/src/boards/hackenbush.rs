//! Green Hackenbush, in linear time. A position is the set of edges that are gone, by their numbers.
//!
//! Fusion: the vertices of a cycle can be merged, and each of its edges becomes a loop of value 1. Colon: a bridge that
//! carries the value v has the value v + 1.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use grundy_base::{Budget, Error, Message, Result, msg};
use rustc_hash::FxHashMap;

use crate::boards::bits::Bits;
use crate::boards::board::{Board, Hint, Play, Step, options_by_steps};
use crate::boards::judge::{Formula, Judge, misere_searcher};
use crate::boards::network::{Network, bracketed, list};
use crate::graphs::{Graph, Vertex};
use crate::search::{Game, Options};

/// Green Hackenbush on one graph.
pub struct Hackenbush {
    network: Network,
    ground: Bits,
    /// The ends of each edge, with the whole ground as one new vertex, which is the last.
    ends: Vec<[Vertex; 2]>,
    /// The numbers of the edges at each vertex.
    incident: Graph,
}

/// A depth-first search from the ground.
struct Survey {
    /// The vertices that stand, other than the ground, each after its parent, with the edge from the parent.
    tree: Vec<(Vertex, u32)>,
    /// The other edges that stand. Each closes a cycle.
    chords: Vec<u32>,
    /// For each vertex, the value of all that hangs from it in the tree, and whether a bridge leads to it.
    values: Vec<u32>,
    bridged: Vec<bool>,
}

impl Hackenbush {
    /// The game on `network`. `ground` lists vertices; with none, the first stands on the ground.
    pub fn new(network: Network, ground: &str) -> Result<Self> {
        let mut ground = network.vertices(
            &list("ground", ground)
                .or_else(|error| list("ground", &format!("[{ground}]")).or(Err(error)))?,
        )?;
        if ground.iter().next().is_none() && network.len() > 0 {
            ground.insert(0);
        }
        let root = network.len() as Vertex;
        let ends: Vec<_> = network
            .edges
            .iter()
            .map(|edge| edge.map(|end| if ground.contains(end) { root } else { end }))
            .collect();
        let at_ends = ends
            .iter()
            .zip(0..)
            .flat_map(|(&[a, b], edge)| [(a, edge), (b, edge)]);
        Ok(Self {
            incident: Graph::from_edges(network.len() + 1, at_ends),
            network,
            ground,
            ends,
        })
    }

    fn across(&self, edge: u32, from: Vertex) -> Vertex {
        let [a, b] = self.ends[edge as usize];
        a ^ b ^ from
    }

    fn survey(&self, gone: &Bits) -> Survey {
        let (root, size) = (self.network.len(), self.network.len() + 1);
        let mut survey = Survey {
            tree: Vec::new(),
            chords: Vec::new(),
            values: vec![0; size],
            bridged: vec![false; size],
        };
        let (mut used, mut seen) = (gone.clone(), Bits::empty(size).with([root as Vertex]));
        // How many chords leave the subtree of each vertex.
        let mut leaving = vec![0_i64; size];
        let mut stack = vec![(root as Vertex, self.incident.options(root as Vertex).iter())];
        while let Some((vertex, edges)) = stack.last_mut() {
            let vertex = *vertex;
            let Some(&edge) = edges.find(|&&edge| used.insert(edge)) else {
                stack.pop();
                continue;
            };
            let other = self.across(edge, vertex);
            if seen.insert(other) {
                survey.tree.push((other, edge));
                stack.push((other, self.incident.options(other).iter()));
            } else {
                survey.chords.push(edge);
                survey.values[vertex as usize] ^= 1;
                leaving[vertex as usize] += 1;
                leaving[other as usize] -= 1;
            }
        }
        for &(vertex, edge) in survey.tree.iter().rev() {
            let (parent, vertex) = (self.across(edge, vertex) as usize, vertex as usize);
            survey.bridged[vertex] = leaving[vertex] == 0;
            survey.values[parent] ^= if survey.bridged[vertex] {
                survey.values[vertex] + 1
            } else {
                survey.values[vertex] ^ 1
            };
            leaving[parent] += leaving[vertex];
        }
        survey
    }

    /// `gone`, and all that falls without it.
    fn settled(&self, gone: &Bits) -> Bits {
        let Survey { tree, chords, .. } = self.survey(gone);
        let standing =
            Bits::empty(self.ends.len()).with(tree.iter().map(|&(_, edge)| edge).chain(chords));
        Bits::from_fn(self.ends.len(), |edge| !standing.contains(edge))
    }

    /// Each edge on a cycle, with a hash of the chords whose cycles it lies on.
    ///
    /// Cutting one edge makes another a bridge only if they lie on the same cycles, and so have the same hash.
    fn cycle_hashes(&self, survey: &Survey) -> Vec<(u32, u64)> {
        let hash = |edge: u32| BuildHasherDefault::<DefaultHasher>::default().hash_one(edge);
        let mut hashes: Vec<_> = survey
            .chords
            .iter()
            .map(|&chord| (chord, hash(chord)))
            .collect();
        let mut leaving = vec![0; survey.values.len()];
        for &(chord, hash) in &hashes {
            for end in self.ends[chord as usize] {
                leaving[end as usize] ^= hash;
            }
        }
        for &(vertex, edge) in survey
            .tree
            .iter()
            .rev()
            .filter(|&&(vertex, _)| !survey.bridged[vertex as usize])
        {
            hashes.push((edge, leaving[vertex as usize]));
            leaving[self.across(edge, vertex) as usize] ^= leaving[vertex as usize];
        }
        hashes
    }
}

impl Game for Hackenbush {
    type Position = Bits;

    fn options(&self, gone: &Bits, options: &mut Options<Bits>) -> Result<()> {
        options_by_steps(self, gone, options)
    }
}

/// Misère play has no formula, and is searched. The options of a large graph take long enough to mind the budget.
struct Search<'a>(&'a Hackenbush, Budget);

impl Game for Search<'_> {
    type Position = Bits;

    fn options(&self, gone: &Bits, options: &mut Options<Bits>) -> Result<()> {
        let steps = self.0.steps(gone);
        let _reservation = self
            .1
            .reserve((steps.len() * (self.0.ends.len() / 8)) as u64)?;
        for step in steps {
            self.1.check()?;
            options.push(self.0.play(gone, step));
        }
        Ok(())
    }

    fn difficulty(&self, gone: &Bits) -> u64 {
        (self.0.ends.len() - gone.iter().count()) as u64
    }

    fn heap_bytes(&self, gone: &Bits) -> usize {
        gone.heap_bytes()
    }
}

/// A step is the number of an edge, and 0.
impl Board for Hackenbush {
    fn twin(&self) -> String {
        self.network.twin(
            include_str!("../../twins/hackenbush.game"),
            Some(&self.ground),
        )
    }

    fn parse(&self, word: &str) -> Result<Bits> {
        let gone = if word.is_empty() {
            Some(Vec::new())
        } else {
            serde_json::from_str::<Vec<u32>>(word).ok()
        };
        let gone = gone
            .filter(|gone| gone.iter().all(|&edge| (edge as usize) < self.ends.len()))
            .ok_or_else(|| {
                let error = Error::input(msg!("{word} is not a list of edges of the graph", word));
                error.help(msg!(
                    "give no position, or the numbers, from 0, of the edges that are gone"
                ))
            })?;
        Ok(self.settled(&Bits::empty(self.ends.len()).with(gone)))
    }

    fn word(&self, gone: &Bits) -> String {
        bracketed(gone.iter(), ",")
    }

    fn steps(&self, gone: &Bits) -> Vec<Step> {
        (0..self.ends.len() as u32)
            .filter(|&edge| !gone.contains(edge))
            .map(|edge| [edge, 0])
            .collect()
    }

    fn play(&self, gone: &Bits, [edge, _]: Step) -> Bits {
        self.settled(&gone.with([edge]))
    }

    fn label(&self, [edge, _]: Step) -> Message {
        let [a, b] = self.network.edges[edge as usize].map(|end| self.network.name(end));
        msg!("cut {a}-{b}", a, b)
    }

    /// Works up from the ground, finding by how much the value of each fused piece would have to change.
    fn steps_to(&self, gone: &Bits, value: u32, _: &Budget) -> Result<Hint> {
        let (survey, mut hint) = (self.survey(gone), Hint::default());
        // A change of 0 is one that no move makes.
        let mut changes = vec![0; survey.values.len()];
        changes[self.network.len()] = survey.values[self.network.len()] ^ value;
        for &(vertex, edge) in &survey.tree {
            let (change, carried) = (
                changes[self.across(edge, vertex) as usize],
                survey.values[vertex as usize],
            );
            match (carried + 1) ^ change {
                _ if !survey.bridged[vertex as usize] => changes[vertex as usize] = change,
                0 => hint.sure.push([edge, 0]),
                wanted => changes[vertex as usize] = (wanted - 1) ^ carried,
            }
        }
        let (hashes, mut counts) = (self.cycle_hashes(&survey), FxHashMap::<u64, u32>::default());
        for &(_, hash) in &hashes {
            *counts.entry(hash).or_default() += 1;
        }
        for (edge, hash) in hashes {
            // A cut that makes no bridge takes just one loop from the piece.
            match (changes[self.ends[edge as usize][0] as usize], counts[&hash]) {
                (1, 1) => hint.sure.push([edge, 0]),
                (1.., 2..) => hint.unsure.push([edge, 0]),
                _ => {}
            }
        }
        hint.sure.sort_unstable();
        hint.unsure.sort_unstable();
        Ok(hint)
    }

    fn judge<'a>(
        &'a self,
        _: &[Bits],
        play: Play,
        budget: &Budget,
    ) -> Result<Box<dyn Judge<Bits> + 'a>> {
        if play.misere {
            return Ok(misere_searcher(
                Search(self, budget.clone()),
                budget,
                |_, gone: &Bits| vec![gone.clone()],
            ));
        }
        Ok(Box::new(Formula(|gone: &Bits| {
            self.survey(gone).values[self.network.len()]
        })))
    }
}
