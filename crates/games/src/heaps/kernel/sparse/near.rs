//! The sequential part of the sparse kernel: the probes that land within a chunk, and the choice of each label.

use super::labels::Chunk;
use super::planes::Options;
use super::{CHUNK, Probe};
use crate::heaps::kernel::isa::{Isa, load, store};

/// Probes at least this far are tried for this many heaps at once.
const LANES: usize = 16;

/// Turns the distant options of each chunk in turn into its labels.
pub(super) struct Near {
    /// Each probe as (a chunk less its distance, its label), the nearest last.
    close: Vec<(u8, u32)>,
    middle: Vec<(u8, u32)>,
    /// The labels of the last chunk and of this one.
    labels: [u32; 2 * CHUNK + LANES],
    /// The options of each heap, 32 labels to a page.
    pages: Vec<[u32; CHUNK]>,
    count: usize,
    isa: Isa,
}

impl Near {
    /// `probes` are ascending and nearer than a chunk. There are `count` labels, and `last` is the chunk before the first.
    pub fn new(probes: &[Probe], count: usize, last: &Chunk, isa: Isa) -> Self {
        let packed = |probes: &[Probe]| {
            probes
                .iter()
                .rev()
                .map(|probe| ((CHUNK - probe.distance) as u8, probe.label.into()))
                .collect()
        };
        let (close, middle) =
            probes.split_at(probes.partition_point(|probe| probe.distance < LANES));
        let labels = std::array::from_fn(|place| last[place % CHUNK].into());
        let pages = vec![[0; CHUNK]; 2 * count.div_ceil(64)];
        Self {
            close: packed(close),
            middle: packed(middle),
            labels,
            pages,
            count,
            isa,
        }
    }

    /// Gives each heap of the next chunk the least label that is no option, and says how many heaps had one.
    pub fn choose(&mut self, options: &Options, chunk: &mut Chunk) -> usize {
        self.isa.run(
            #[inline(always)]
            |isa| {
                self.labels.copy_within(CHUNK..2 * CHUNK, 0);
                self.interleave(options);
                for first in (0..CHUNK).step_by(LANES) {
                    self.add_middle(isa, first as u8);
                    for (heap, chosen) in (first..).zip(&mut chunk[first..first + LANES]) {
                        let label = self.mex(heap as u8);
                        if label >= self.count {
                            return heap;
                        }
                        (self.labels[CHUNK + heap], *chosen) = (label as u32, label as u16);
                    }
                }
                CHUNK
            },
        )
    }

    #[inline(always)]
    fn interleave(&mut self, options: &Options) {
        for (page, planes) in self.pages.iter_mut().zip(options.chunks(4)) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|index| planes.get(index).unwrap_or(&[0; CHUNK]));
            for heap in 0..CHUNK {
                page[heap] = u32::from(a[heap])
                    | u32::from(b[heap]) << 8
                    | u32::from(c[heap]) << 16
                    | u32::from(d[heap]) << 24;
            }
        }
    }

    #[inline(always)]
    fn add_middle(&mut self, isa: Isa, first: u8) {
        let first = usize::from(first) / LANES * LANES;
        let each = |number: u32| bytemuck::cast([number; 8]);
        for (base, [low, high]) in (0..).step_by(64).zip(self.pages.as_chunks_mut().0) {
            let mut sums = [load::<2>(&low[first..]), load(&high[first..])];
            for &(offset, label) in &self.middle {
                let sources = load::<2>(&self.labels[first + usize::from(offset)..]);
                let label = isa.xor(each(label), each(base));
                for half in 0..2 {
                    let places = isa.xor(sources[half], label);
                    sums[0][half] = isa.or(sums[0][half], isa.bits(places));
                    sums[1][half] = isa.or(sums[1][half], isa.bits(isa.xor(places, each(32))));
                }
            }
            store(&mut low[first..], sums[0]);
            store(&mut high[first..], sums[1]);
        }
    }

    #[inline(always)]
    fn mex(&self, heap: u8) -> usize {
        let heap = usize::from(heap);
        let mut base = 0;
        for [low, high] in self.pages.as_chunks().0 {
            let mut options = u64::from(low[heap]) | u64::from(high[heap]) << 32;
            for &(offset, label) in &self.close {
                options |=
                    1u64.unbounded_shl(self.labels[heap + usize::from(offset)] ^ (label ^ base));
            }
            if options != u64::MAX {
                return (base + options.trailing_ones()) as usize;
            }
            base += 64;
        }
        base as usize
    }
}
