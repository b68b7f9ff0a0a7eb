//! Merges the equivalent states of an automaton. Hashing guesses the classes, and exact refinement confirms them.

use grundy_base::Result;
use rustc_hash::FxHashMap;

use super::diagram::{Builder, Children, LEAF, Link, leaf};
use super::{Dfa, DfaFactory};

/// Work in about nanoseconds: for a node or a state in a round of hashing, and for any automaton however small.
const WORK_PER_HASH: u64 = 10;
const WORK_PER_OPERATION: u64 = 3_000;

impl DfaFactory {
    /// The classes that refinement gives if no hashes collide, and how many. None holds states of both verdicts.
    fn likely_classes(&self, dfa: &Dfa) -> Result<(Vec<u32>, usize)> {
        let mix = |hash: u64, more: u64| {
            (hash.rotate_left(27) ^ more).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let mut states: Vec<u64> = dfa
            .accepting
            .iter()
            .map(|&accepts| mix(1, accepts.into()))
            .collect();
        let mut nodes = vec![0; dfa.diagram.len()];
        let mut next = states.clone();
        let mut classes = FxHashMap::default();
        let mut count = 0;
        loop {
            self.meter
                .spend(WORK_PER_HASH * (nodes.len() + states.len()) as u64)?;
            for _ in 0..2 {
                let hash = |nodes: &[u64], link: Link| {
                    leaf(link).map_or_else(|| nodes[link as usize], |to| states[to])
                };
                for node in 0..nodes.len() {
                    let children = dfa.diagram.children(node as Link);
                    let first = hash(&nodes, children[0]);
                    let mut same = true;
                    let mut joint = mix(dfa.diagram.track(node as Link).into(), first);
                    for &child in &children[1..] {
                        same &= hash(&nodes, child) == first;
                        joint = mix(joint, hash(&nodes, child));
                    }
                    nodes[node] = if same { first } else { joint };
                }
                for (state, &root) in dfa.roots.iter().enumerate() {
                    next[state] = mix(mix(2, states[state]), hash(&nodes, root));
                }
                std::mem::swap(&mut states, &mut next);
            }
            classes.clear();
            let number = |key: (&u64, &bool)| {
                let fresh = classes.len() as u32;
                *classes.entry((*key.0, *key.1)).or_insert(fresh)
            };
            let class: Vec<u32> = states.iter().zip(&dfa.accepting).map(number).collect();
            if classes.len() <= count || classes.len() == dfa.states() {
                return Ok((class, classes.len()));
            }
            count = classes.len();
        }
    }

    /// Merges equivalent states, by Moore's refinement. Every state must be reachable.
    pub(super) fn minimise(&self, dfa: Dfa) -> Result<Dfa> {
        self.meter.spend(WORK_PER_OPERATION)?;
        let (mut class, mut count) = self.likely_classes(&dfa)?;
        let mut builder = Builder::new(dfa.diagram.radix);
        let mut links = Vec::with_capacity(dfa.diagram.len());
        let mut signatures = FxHashMap::default();
        loop {
            builder.clear();
            links.clear();
            signatures.clear();
            let image = |links: &[Link], link| {
                leaf(link).map_or_else(|| links[link as usize], |to| LEAF | class[to])
            };
            for node in 0..dfa.diagram.len() as Link {
                self.step(dfa.states(), dfa.diagram.len())?;
                let children: Children = dfa
                    .diagram
                    .children(node)
                    .iter()
                    .map(|&child| image(&links, child))
                    .collect();
                links.push(builder.node(dfa.diagram.track(node), &children));
            }
            let (mut roots, mut accepting) = (Vec::new(), Vec::new());
            let refine = |state: usize| {
                let root = image(&links, dfa.roots[state]);
                *signatures.entry((class[state], root)).or_insert_with(|| {
                    roots.push(root);
                    accepting.push(dfa.accepting[state]);
                    roots.len() as u32 - 1
                })
            };
            // Classes are numbered by their first states, so a partition that stays the same keeps its numbers.
            class = (0..dfa.states()).map(refine).collect();
            if roots.len() == count {
                let diagram = builder.diagram;
                let mut tracks = dfa.tracks;
                tracks.retain(|&track| {
                    (0..diagram.len() as Link).any(|node| diagram.track(node) == track)
                });
                return Ok(Dfa {
                    tracks,
                    accepting,
                    roots,
                    diagram,
                });
            }
            count = roots.len();
        }
    }
}
