//! The common options that come from distant rare heaps, for a chunk of heaps at once.
//!
//! A plane has one byte a heap, and a bit in it for each of eight labels. For a rare part of size a, the other parts of
//! consecutive heaps are consecutive bytes, so one vector load tries eight labels for 32 heaps.

use super::labels::{NONE, Stream, Window};
use super::{CHUNK, Probe};
use crate::heaps::kernel::isa::{Isa, Vector, load, splat, store};
use crate::heaps::kernel::set;

/// The vectors of one plane of a chunk.
const VECTORS: usize = CHUNK / size_of::<Vector>();

/// Bit b of byte h of plane p says that label 8p + b is an option of heap h of a chunk.
pub(super) type Options = Vec<[u8; CHUNK]>;

/// The probes that have one label.
struct Group {
    /// The label modulo 8, which permutes the bits of a plane.
    bit: u32,
    /// The level's greatest distance, less each probe's.
    offsets: Vec<u32>,
}

/// The probes whose labels agree but for the last three bits, and so lead from one plane to one other.
struct Family {
    plane: usize,
    groups: Vec<Group>,
}

/// Some probes, each at least a chunk away.
pub(super) struct Level {
    pub distance: usize,
    families: Vec<Family>,
}

impl Level {
    pub fn new(probes: &[Probe]) -> Self {
        let distance = probes.iter().map(|probe| probe.distance).max().unwrap_or(0);
        let mut probes = probes.to_vec();
        // In this order, a Gray code, each group is one exchange of bits from the next, and the last from none.
        let rank = |label: u16| {
            [0, 1, 3, 2, 6, 7, 5, 4]
                .iter()
                .position(|&bit| bit == label % 8)
        };
        probes.sort_by_key(|probe| {
            (
                probe.label / 8,
                rank(probe.label),
                distance - probe.distance,
            )
        });
        let group = |probes: &[Probe]| Group {
            bit: u32::from(probes[0].label % 8),
            offsets: probes
                .iter()
                .map(|probe| (distance - probe.distance) as u32)
                .collect(),
        };
        let family = |probes: &[Probe]| Family {
            plane: usize::from(probes[0].label / 8),
            groups: probes
                .chunk_by(|a, b| a.label == b.label)
                .map(group)
                .collect(),
        };
        Self {
            distance,
            families: probes
                .chunk_by(|a, b| a.label / 8 == b.label / 8)
                .map(family)
                .collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.families.is_empty()
    }
}

/// The planes of the latest heaps.
pub(super) struct Planes {
    window: Window<u8, CHUNK>,
    /// For each plane, how many chunks ago it last had a bit.
    idle: Vec<usize>,
    isa: Isa,
}

impl Planes {
    pub fn new(planes: usize, distance: usize, isa: Isa) -> Self {
        Self {
            window: Window::new(planes, distance.div_ceil(CHUNK)),
            idle: vec![0; planes],
            isa,
        }
    }

    pub fn bytes(planes: usize, distance: usize) -> u64 {
        Window::<u8, CHUNK>::bytes(planes, distance.div_ceil(CHUNK))
    }

    /// Takes in the chunks before `end`.
    pub fn advance(&mut self, stream: &Stream, end: usize) {
        let (stride, idle) = (self.window.stride(), &mut self.idle[..]);
        self.window.advance(stream, end, |planes, labels| {
            idle.iter_mut().for_each(|idle| *idle += 1);
            for (heap, &label) in labels
                .iter()
                .enumerate()
                .filter(|&(_, &label)| label != NONE)
            {
                planes[usize::from(label / 8) * stride + heap] = 1 << (label % 8);
                idle[usize::from(label / 8)] = 0;
            }
        });
    }

    /// Adds to the `options` of `chunk` those that the probes of `level` find.
    pub fn add(&self, level: &Level, chunk: usize, options: &mut Options) {
        let start = self.window.place(chunk) - level.distance;
        // Source by source, since one plane fits the first-level cache and all of them do not.
        for (source, plane) in self
            .window
            .items()
            .chunks_exact(self.window.stride())
            .enumerate()
        {
            if self.idle[source] * CHUNK >= level.distance {
                continue;
            }
            for family in &level.families {
                if let Some(target) = options.get_mut(source ^ family.plane) {
                    self.isa.run(
                        #[inline(always)]
                        |isa| add_family(isa, family, &plane[start..], target),
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn add_family(isa: Isa, family: &Family, plane: &[u8], target: &mut [u8; CHUNK]) {
    // The sum stays in registers. It is permuted to suit each group, which costs less than permuting each load.
    let (mut sum, mut permuted) = (load(target), 0);
    for group in &family.groups {
        xor_places(isa, &mut sum, permuted ^ group.bit);
        permuted = group.bit;
        for &offset in &group.offsets {
            let sources: [_; VECTORS] = load(&plane[offset as usize..offset as usize + CHUNK]);
            for index in 0..VECTORS {
                sum[index] = isa.or(sum[index], sources[index]);
            }
        }
    }
    xor_places(isa, &mut sum, permuted);
    store(target, sum);
}

/// Moves each bit i of each byte to i xor `value`.
#[inline(always)]
fn xor_places(isa: Isa, vectors: &mut [Vector; VECTORS], mut value: u32) {
    while value != 0 {
        let level = value.trailing_zeros();
        let (lower, distance) = (splat(set::LOWER[level as usize]), splat(1 << level));
        for vector in vectors.iter_mut() {
            let raised = isa.shift_left(isa.and(*vector, lower), distance);
            *vector = isa.or(raised, isa.and(isa.shift_right(*vector, distance), lower));
        }
        value &= value - 1;
    }
}
