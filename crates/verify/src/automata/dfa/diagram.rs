//! Decision diagrams over the tracks of a letter, which hold an automaton's transitions as in MONA.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Track;

/// Points at a node, or with [`LEAF`] set holds a number.
pub type Link = u32;
pub type Children = SmallVec<[Link; 4]>;

pub const LEAF: Link = 1 << 31;

pub fn leaf(link: Link) -> Option<usize> {
    if link & LEAF == 0 {
        None
    } else {
        Some((link & !LEAF) as usize)
    }
}

/// Nodes, each a track and then one link for each digit. Children come before parents and test later tracks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagram {
    pub radix: usize,
    cells: Vec<u32>,
}

impl Diagram {
    pub fn len(&self) -> usize {
        self.cells.len() / (self.radix + 1)
    }

    fn node(&self, link: Link) -> &[u32] {
        &self.cells[link as usize * (self.radix + 1)..][..self.radix + 1]
    }

    /// The track that `link` tests. A leaf sorts after all tracks.
    pub fn track(&self, link: Link) -> Track {
        if link & LEAF != 0 {
            Track::MAX
        } else {
            self.node(link)[0]
        }
    }

    pub fn children(&self, link: Link) -> &[Link] {
        &self.node(link)[1..]
    }

    /// Where `link` leads if `track`, which is not later than its own, holds `digit`.
    pub fn child(&self, link: Link, track: Track, digit: usize) -> Link {
        if self.track(link) == track {
            self.children(link)[digit]
        } else {
            link
        }
    }

    /// The leaf that a letter reaches.
    pub fn follow(&self, mut link: Link, digit: impl Fn(Track) -> usize) -> usize {
        while link & LEAF == 0 {
            link = self.children(link)[digit(self.track(link))];
        }
        (link & !LEAF) as usize
    }
}

/// Builds a diagram in which equal functions have equal links.
pub struct Builder {
    pub diagram: Diagram,
    unique: HashTable<Link>,
}

impl Builder {
    pub fn new(radix: usize) -> Self {
        Self {
            diagram: Diagram {
                radix,
                cells: Vec::new(),
            },
            unique: HashTable::new(),
        }
    }

    pub fn clear(&mut self) {
        self.diagram.cells.clear();
        self.unique.clear();
    }

    pub fn node(&mut self, track: Track, children: &[Link]) -> Link {
        if children.iter().all(|&child| child == children[0]) {
            return children[0];
        }
        let hash = |track: Track, children: &[Link]| {
            FxBuildHasher.hash_one(children.iter().fold(u64::from(track), |sum, &child| {
                (sum.rotate_left(23) ^ u64::from(child)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            }))
        };
        let (key, diagram) = (hash(track, children), &mut self.diagram);
        let same = |&link: &Link| {
            diagram.track(link) == track && diagram.children(link).iter().eq(children)
        };
        if let Some(&link) = self.unique.find(key, same) {
            return link;
        }
        let link = self.unique.len() as Link;
        diagram.cells.push(track);
        diagram.cells.extend_from_slice(children);
        self.unique.insert_unique(key, link, |&link| {
            hash(diagram.track(link), diagram.children(link))
        });
        link
    }
}
