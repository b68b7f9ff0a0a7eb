//! The sparse kernel, for games in which rare heaps have all but ceased.
//!
//! A common option needs a rare part. So the rare heaps alone give the least common value that is no option, which is
//! the guess. The guess is right if each smaller rare value is an option, and that is checked behind, on any thread.
//!
//! Each rare heap and split gives a [`Probe`], which looks a fixed distance back. The distance decides who tries it:
//!
//! | distance | tried by | for |
//! | --- | --- | --- |
//! | below a chunk | [`near`], on the leading thread | one heap, or 16 |
//! | below `lag` chunks | [`planes`], on the leading thread | a chunk |
//! | within the window | [`planes`], on any thread, ahead | a chunk |
//! | beyond | [`Plan::find_distant`], from the table | a chunk |

mod labels;
mod near;
mod planes;
mod threads;
mod witness;

use grundy_base::{Budget, Reservation, Result};

use super::Isa;
use super::shape::Shape;
use crate::heaps::Values;
use labels::{Labelling, NONE, Stream};
use near::Near;
use planes::{Level, Options, Planes};
use threads::{Team, Worker};
use witness::{Checker, Head};

/// Heaps whose distant options are found together. Eight vector registers hold one plane of them.
const CHUNK: usize = 256;
/// Heaps that are checked together.
pub(super) const BATCH: usize = 2048;
/// Bounds on the size of the smaller part of the witnesses that the checker seeks.
pub(super) const LEAST_REACH: usize = 1 << 16;
pub(super) const GREATEST_REACH: usize = 1 << 22;
/// More doubts than this in one run of guesses show that the reach is too short.
pub(super) const TOLERATED_DOUBTS: usize = 16;
/// Labels must stay below [`NONE`].
pub(super) const LARGEST_SPAN: usize = 1 << 14;
/// The planes always go back far enough for probes up to this distance. Tests meet remote probes in short runs.
const WINDOW: usize = if cfg!(test) { 1 << 12 } else { 1 << 17 };

/// If heap n - `distance` is common, its label xor `label` is a common option of heap n.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Probe {
    distance: usize,
    label: u16,
}

/// What all threads work from.
struct Plan {
    labelling: Labelling,
    /// The probes that the leading thread tries itself, as they need the latest chunks.
    recent: Level,
    /// The probes that need no chunk later than `lag` before their own, so that any thread can try them ahead.
    distant: Level,
    lag: usize,
    threads: usize,
    /// The few probes that are too far for the planes, and read the table instead.
    remote: Vec<Probe>,
    head: Head,
    isa: Isa,
}

/// The outcome of a run of guesses.
pub(super) struct Guess {
    pub values: Vec<u16>,
    /// The heaps that lack some witness, ascending. The values are exact up to the first of these that is wrong.
    pub doubts: Vec<usize>,
    /// Whether the next heap has every label as an option.
    pub overflowed: bool,
    /// Whether the kernel can go on from the end of `values`.
    pub may_continue: bool,
}

/// The kernel, for one mask and one list of rare heaps.
pub(super) struct Sparse {
    plan: Plan,
    near: Near,
    workers: Vec<Worker>,
    /// The number of the next chunk. It starts high, so that the table's chunks have numbers too.
    chunk: usize,
    _memory: Reservation,
}

impl Sparse {
    /// `values` must end more than the code's last place after the last rare heap, and more than twice `reach`.
    pub fn new(
        shape: &Shape,
        values: &Values,
        largest: u32,
        reach: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let mut bytes = (32 * shape.rare.len() * shape.splits.len() + 16 * reach) as u64;
        let mut memory = budget.reserve(bytes)?;
        let labelling = Labelling::new(shape.mask, largest);
        let (probes, other_takes) = probes(shape, &labelling, values);
        let head = Head::new(shape, &labelling, values, reach, other_takes);
        let nearer = |distance: usize| probes.partition_point(|probe| probe.distance < distance);
        // The planes take memory for their whole length, so the farthest few probes do without them.
        let window = probes
            .get(probes.len() * 31 / 32)
            .map_or(0, |probe| probe.distance + 1)
            .max(WINDOW);
        let planes = labelling.count / 8;
        let each = Planes::bytes(
            planes,
            probes[..nearer(window)]
                .last()
                .map_or(0, |probe| probe.distance),
        ) + Checker::bytes(&head, &labelling);
        // The leading thread's own share is about a quarter of the work, unless probes are very many.
        let useful = (2 + probes.len() * planes / 4096)
            .min(budget.threads())
            .min(64);
        let threads = useful
            .min((budget.memory_left() / each / 2) as usize)
            .max(1);
        bytes += each * threads as u64;
        memory.resize(bytes)?;
        let worth_sharing =
            |lag: usize| threads > 1 && (nearer(window) - nearer(lag * CHUNK)) * planes > 512;
        let lag = if worth_sharing(2 * threads) {
            2 * threads
        } else {
            1
        };
        let plan = Plan {
            recent: Level::new(&probes[nearer(CHUNK)..nearer(lag * CHUNK)]),
            distant: Level::new(&probes[nearer(lag * CHUNK)..nearer(window)]),
            remote: probes[nearer(window)..].to_vec(),
            isa: shape.isa,
            labelling,
            lag,
            threads,
            head,
        };
        let mut last = [NONE; CHUNK];
        plan.labelling
            .read(values, values.len() as isize - CHUNK as isize, &mut last);
        let near = Near::new(
            &probes[..nearer(CHUNK)],
            plan.labelling.count,
            &last,
            shape.isa,
        );
        let workers = (0..threads).map(|_| Worker::new(&plan)).collect();
        Ok(Self {
            plan,
            near,
            workers,
            chunk: usize::MAX / 4,
            _memory: memory,
        })
    }

    pub fn reach(&self) -> usize {
        self.plan.head.reach()
    }

    /// Guesses and checks the values of at most `heaps` further heaps.
    pub fn guess(&mut self, values: &Values, heaps: usize) -> Guess {
        // Remote probes must land in the table.
        let limit = self
            .plan
            .remote
            .first()
            .map_or(usize::MAX, |probe| probe.distance / BATCH * BATCH);
        let heaps = heaps.min(limit);
        let guessed = (0..heaps.next_multiple_of(BATCH) / CHUNK)
            .map(|_| Default::default())
            .collect();
        let stream = Stream {
            labelling: &self.plan.labelling,
            values,
            first: self.chunk,
            guessed,
        };
        let team = Team::new(&self.plan, stream);
        let (mut guessed, overflowed, mut doubts) = team.run(&mut self.near, &mut self.workers);
        let (overflowed, may_continue) =
            (overflowed && guessed.len() < heaps, guessed.len() <= heaps);
        guessed.truncate(heaps);
        doubts.retain(|&heap| heap < values.len() + guessed.len());
        doubts.sort_unstable();
        self.chunk += guessed.len() / CHUNK;
        Guess {
            may_continue: may_continue && guessed.len().is_multiple_of(BATCH),
            values: guessed,
            doubts,
            overflowed,
        }
    }
}

/// The probes, ascending; and the takes that are none, because the heap's parity turns a common value into a rare one.
fn probes(shape: &Shape, labelling: &Labelling, values: &Values) -> (Vec<Probe>, Vec<usize>) {
    let (keeping, turning): (Vec<usize>, _) = shape
        .takes
        .iter()
        .partition(|&&take| shape.mask.parity.is_none() || take % 2 == 0);
    let mut probes: Vec<_> = keeping
        .into_iter()
        .map(|distance| Probe { distance, label: 0 })
        .collect();
    for &heap in &shape.rare {
        let label = labelling.of(values.at(heap));
        probes.extend(shape.splits.iter().map(|split| Probe {
            distance: heap + split.take,
            label,
        }));
    }
    probes.sort_unstable();
    probes.dedup();
    (probes, turning)
}

impl Plan {
    /// Sets `options` to those of `chunk` that the distant and the remote probes find.
    fn find_distant(
        &self,
        planes: &mut Planes,
        stream: &Stream,
        chunk: usize,
        options: &mut Options,
    ) {
        options.clear();
        options.resize(self.labelling.count / 8, [0; CHUNK]);
        if !self.distant.is_empty() {
            planes.advance(stream, chunk + 1 - self.lag);
            planes.add(&self.distant, chunk, options);
        }
        self.isa.run(
            #[inline(always)]
            |_| {
                let mut sources = [NONE; CHUNK];
                for probe in &self.remote {
                    self.labelling.read(
                        stream.values,
                        stream.heap(chunk) - probe.distance as isize,
                        &mut sources,
                    );
                    for (heap, source) in sources.iter().enumerate() {
                        let label = usize::from(source ^ probe.label);
                        if let Some(plane) = options.get_mut(label / 8) {
                            plane[heap] |= 1 << (label % 8);
                        }
                    }
                }
            },
        );
    }
}
