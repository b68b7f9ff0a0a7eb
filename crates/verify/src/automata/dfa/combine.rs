//! Intersection, union, complement and the renaming of tracks.

use grundy_base::Result;
use rustc_hash::FxHashMap;

use super::diagram::{Builder, Children, LEAF, Link, leaf};
use super::{Dfa, DfaFactory, Numbering, Track};

/// Two automata run side by side.
struct Product<'a> {
    factory: &'a DfaFactory,
    left: &'a Dfa,
    right: &'a Dfa,
    /// The verdict of one side that settles the whole: false for an intersection, true for a union.
    decisive: bool,
    /// `None` is the state in which the verdict is settled.
    states: Numbering<Option<(Link, Link)>>,
    done: FxHashMap<(Link, Link), Link>,
    builder: Builder,
}

impl Product<'_> {
    fn apply(&mut self, a: Link, b: Link) -> Result<Link> {
        if self.left.sink(a) == Some(self.decisive) || self.right.sink(b) == Some(self.decisive) {
            return Ok(self.states.leaf(None));
        }
        if a & b & LEAF != 0 {
            return Ok(self.states.leaf(Some((a, b))));
        }
        if let Some(&link) = self.done.get(&(a, b)) {
            return Ok(link);
        }
        self.factory
            .step(self.states.items.len(), self.done.len())?;
        let (left, right) = (&self.left.diagram, &self.right.diagram);
        let track = left.track(a).min(right.track(b));
        let mut children = Children::new();
        for digit in 0..left.radix {
            children.push(self.apply(left.child(a, track, digit), right.child(b, track, digit))?);
        }
        let link = self.builder.node(track, &children);
        self.done.insert((a, b), link);
        Ok(link)
    }
}

impl DfaFactory {
    fn product(&self, left: &Dfa, right: &Dfa, decisive: bool) -> Result<Dfa> {
        let mut product = Product {
            factory: self,
            left,
            right,
            decisive,
            states: Numbering::new(Some((LEAF, LEAF))),
            done: FxHashMap::default(),
            builder: Builder::new(left.diagram.radix),
        };
        let (mut roots, mut accepting) = (Vec::new(), Vec::new());
        while let Some(&state) = product.states.items.get(roots.len()) {
            let Some((a, b)) = state.and_then(|(a, b)| leaf(a).zip(leaf(b))) else {
                roots.push(product.states.leaf(None));
                accepting.push(decisive);
                continue;
            };
            roots.push(product.apply(left.roots[a], right.roots[b])?);
            accepting.push(if left.accepting[a] == decisive {
                decisive
            } else {
                right.accepting[b]
            });
        }
        let mut tracks = [&left.tracks[..], &right.tracks[..]].concat();
        tracks.sort_unstable();
        tracks.dedup();
        self.minimise(Dfa {
            tracks,
            accepting,
            roots,
            diagram: product.builder.diagram,
        })
    }

    pub fn and(&self, left: &Dfa, right: &Dfa) -> Result<Dfa> {
        self.product(left, right, false)
    }

    pub fn or(&self, left: &Dfa, right: &Dfa) -> Result<Dfa> {
        let union = self.product(left, right, true)?;
        let mut one_sided = union.tracks.clone();
        one_sided.retain(|track| !(left.tracks.contains(track) && right.tracks.contains(track)));
        self.well_formed(union, &one_sided)
    }

    pub fn not(&self, dfa: &Dfa) -> Result<Dfa> {
        let accepting = dfa.accepting.iter().map(|accepts| !accepts).collect();
        self.well_formed(
            Dfa {
                accepting,
                ..dfa.clone()
            },
            &dfa.tracks,
        )
    }

    /// Moves each track to `target(track)`. No two may land on one.
    pub fn rename(&self, dfa: &Dfa, target: impl Fn(Track) -> Track) -> Result<Dfa> {
        let mut builder = Builder::new(dfa.diagram.radix);
        let (mut links, mut done) = (Vec::new(), FxHashMap::default());
        let image = |links: &[Link], link: Link| {
            if link & LEAF != 0 {
                link
            } else {
                links[link as usize]
            }
        };
        for node in 0..dfa.diagram.len() as Link {
            let children = dfa
                .diagram
                .children(node)
                .iter()
                .map(|&child| image(&links, child))
                .collect();
            links.push(self.insert(
                &mut builder,
                &mut done,
                target(dfa.diagram.track(node)),
                children,
            )?);
        }
        let mut tracks: Vec<Track> = dfa.tracks.iter().map(|&track| target(track)).collect();
        tracks.sort_unstable();
        let roots = dfa.roots.iter().map(|&root| image(&links, root)).collect();
        Ok(Dfa {
            tracks,
            accepting: dfa.accepting.clone(),
            roots,
            diagram: builder.diagram,
        })
    }

    /// A test of `track` above children that may test earlier tracks.
    fn insert(
        &self,
        builder: &mut Builder,
        done: &mut FxHashMap<(Track, Children), Link>,
        track: Track,
        children: Children,
    ) -> Result<Link> {
        let first = children
            .iter()
            .map(|&child| builder.diagram.track(child))
            .min()
            .unwrap_or(Track::MAX);
        if track < first {
            return Ok(builder.node(track, &children));
        }
        if let Some(&link) = done.get(&(track, children.clone())) {
            return Ok(link);
        }
        self.step(0, done.len())?;
        let mut swapped = Children::new();
        for digit in 0..children.len() {
            let below = children
                .iter()
                .map(|&child| builder.diagram.child(child, first, digit))
                .collect();
            swapped.push(self.insert(builder, done, track, below)?);
        }
        let link = builder.node(first, &swapped);
        done.insert((track, children), link);
        Ok(link)
    }
}
