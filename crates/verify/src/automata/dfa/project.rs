//! Existential quantification, by the subset construction.

use std::rc::Rc;

use grundy_base::Result;
use rustc_hash::FxHashMap;

use super::diagram::{Builder, Children, LEAF, Link, leaf};
use super::{Dfa, DfaFactory, Numbering, Track};

/// Diagrams whose leaves are sets of the old states.
struct Subsets<'a> {
    factory: &'a DfaFactory,
    sets: Numbering<Rc<[u32]>>,
    /// How many states the sets hold in all.
    members: usize,
    /// The set of the state that accepts everything, which swallows every other.
    everything: Option<Link>,
    unions: FxHashMap<(Link, Link), Link>,
    builder: Builder,
}

const NOTHING: Link = LEAF;
/// The work for each state in a set, in about nanoseconds.
const WORK_PER_MEMBER: u64 = 10;

impl Subsets<'_> {
    fn union(&mut self, a: Link, b: Link) -> Result<Link> {
        if a == b || b == NOTHING || Some(a) == self.everything {
            return Ok(a);
        }
        if a == NOTHING || Some(b) == self.everything {
            return Ok(b);
        }
        let key = (a.min(b), a.max(b));
        if let Some(&link) = self.unions.get(&key) {
            return Ok(link);
        }
        self.factory.step(0, self.unions.len() + self.members / 8)?;
        let link = if let Some((a, b)) = leaf(a).zip(leaf(b)) {
            let mut set = [&self.sets.items[a][..], &self.sets.items[b][..]].concat();
            set.sort();
            set.dedup();
            self.members += set.len();
            self.factory
                .meter
                .spend(WORK_PER_MEMBER * set.len() as u64)?;
            self.sets.leaf(set.into())
        } else {
            let track = self
                .builder
                .diagram
                .track(a)
                .min(self.builder.diagram.track(b));
            let mut children = Children::new();
            for digit in 0..self.builder.diagram.radix {
                let diagram = &self.builder.diagram;
                children.push(self.union(
                    diagram.child(a, track, digit),
                    diagram.child(b, track, digit),
                )?);
            }
            self.builder.node(track, &children)
        };
        self.unions.insert(key, link);
        Ok(link)
    }

    /// The transitions of a set, given those of each old state.
    fn successors(&mut self, set: Link, roots: &[Link]) -> Result<Link> {
        let members = self.sets.items[(set & !LEAF) as usize].clone();
        self.factory
            .meter
            .spend(WORK_PER_MEMBER * members.len() as u64)?;
        members.iter().try_fold(NOTHING, |sum, &state| {
            self.union(sum, roots[state as usize])
        })
    }
}

/// Copies the diagrams that are used, and turns the sets at their leaves into states.
struct Extraction {
    states: Numbering<Link>,
    copied: FxHashMap<Link, Link>,
    builder: Builder,
}

impl Extraction {
    fn copy(&mut self, from: &Builder, link: Link) -> Link {
        if link & LEAF != 0 {
            return self.states.leaf(link);
        }
        if let Some(&copy) = self.copied.get(&link) {
            return copy;
        }
        let children: Children = from
            .diagram
            .children(link)
            .iter()
            .map(|&child| self.copy(from, child))
            .collect();
        let copy = self.builder.node(from.diagram.track(link), &children);
        self.copied.insert(link, copy);
        copy
    }
}

impl DfaFactory {
    /// The tuples that some number on `track` completes to an accepted one.
    pub fn project(&self, dfa: &Dfa, track: Track) -> Result<Dfa> {
        if !dfa.tracks.contains(&track) {
            return Ok(dfa.clone());
        }
        let radix = dfa.diagram.radix;
        let mut sets = Numbering::new(Rc::from([]));
        let single = |state| {
            if dfa.sink(LEAF | state) == Some(false) {
                NOTHING
            } else {
                sets.leaf([state].into())
            }
        };
        let singles: Vec<Link> = (0..dfa.states() as u32).map(single).collect();
        let everything = (0..dfa.states())
            .find(|&s| dfa.sink(LEAF | s as u32) == Some(true))
            .map(|s| singles[s]);
        let mut subsets = Subsets {
            factory: self,
            sets,
            members: 0,
            everything,
            unions: FxHashMap::default(),
            builder: Builder::new(radix),
        };

        let mut links: Vec<Link> = Vec::with_capacity(dfa.diagram.len());
        let image = |links: &[Link], link: Link| {
            leaf(link).map_or_else(|| links[link as usize], |to| singles[to])
        };
        for node in 0..dfa.diagram.len() as Link {
            let children: Children = dfa
                .diagram
                .children(node)
                .iter()
                .map(|&child| image(&links, child))
                .collect();
            links.push(match dfa.diagram.track(node) {
                own if own == track => children
                    .iter()
                    .try_fold(NOTHING, |sum, &child| subsets.union(sum, child))?,
                own => subsets.builder.node(own, &children),
            });
        }
        let old_roots: Vec<Link> = dfa.roots.iter().map(|&root| image(&links, root)).collect();

        // The hidden number may be longer than the others, which are zero meanwhile.
        let mut start = singles[0];
        loop {
            let root = subsets.successors(start, &old_roots)?;
            let wider = subsets.union(
                start,
                LEAF | subsets.builder.diagram.follow(root, |_| 0) as Link,
            )?;
            if wider == start {
                break;
            }
            start = wider;
        }

        let mut new = Extraction {
            states: Numbering::new(start),
            copied: FxHashMap::default(),
            builder: Builder::new(radix),
        };
        let (mut roots, mut accepting) = (Vec::new(), Vec::new());
        while let Some(&set) = new.states.items.get(roots.len()) {
            self.step(
                new.states.items.len(),
                subsets.unions.len() + subsets.members / 8,
            )?;
            let root = subsets.successors(set, &old_roots)?;
            roots.push(new.copy(&subsets.builder, root));
            accepting.push(
                subsets.sets.items[(set & !LEAF) as usize]
                    .iter()
                    .any(|&old| dfa.accepting[old as usize]),
            );
        }
        let tracks = dfa
            .tracks
            .iter()
            .copied()
            .filter(|&other| other != track)
            .collect();
        self.minimise(Dfa {
            tracks,
            accepting,
            roots,
            diagram: new.builder.diagram,
        })
    }
}
