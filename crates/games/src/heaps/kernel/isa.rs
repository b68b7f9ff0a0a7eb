//! Vector instructions, chosen at run time. All the unsafe code of the crate is here.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use bytemuck::{Pod, cast, cast_slice, pod_read_unaligned};

/// 256 bits.
#[cfg(target_arch = "x86_64")]
pub(super) type Vector = __m256i;
#[cfg(not(target_arch = "x86_64"))]
pub(super) type Vector = [u64; 4];

/// The first `N` vectors of `items`.
#[inline(always)]
pub(super) fn load<const N: usize>(items: &[impl Pod]) -> [Vector; N] {
    pod_read_unaligned(&cast_slice(items)[..N * size_of::<Vector>()])
}

#[inline(always)]
pub(super) fn store<const N: usize>(items: &mut [impl Pod], vectors: [Vector; N]) {
    bytemuck::cast_slice_mut::<_, u8>(items)[..N * size_of::<Vector>()]
        .copy_from_slice(cast_slice(&vectors));
}

/// A vector with `word` in each quarter.
#[inline(always)]
pub(super) fn splat(word: u64) -> Vector {
    cast([word; 4])
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Isa {
    avx2: bool,
}

/// Defines each operation by an AVX2 expression and a portable one.
macro_rules! operations {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $avx2:expr, $portable:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name(self, $($argument: $type),*) -> $result {
            #[cfg(target_arch = "x86_64")]
            if self.avx2 {
                #[allow(unsafe_code)]
                // SAFETY: `avx2` is set only if the processor has it, and these instructions touch no memory.
                return unsafe { $avx2 };
            }
            $portable
        }
    )*};
}

/// Applies `operation` to each pair of lanes.
#[inline(always)]
fn lanes<T: Pod, const N: usize>(a: Vector, b: Vector, operation: impl Fn(T, T) -> T) -> Vector {
    let (a, b): ([T; N], [T; N]) = (cast(a), cast(b));
    cast::<[T; N], _>(std::array::from_fn(|lane| operation(a[lane], b[lane])))
}

#[inline(always)]
fn words(a: Vector, b: Vector, operation: impl Fn(u64, u64) -> u64) -> Vector {
    lanes::<u64, 4>(a, b, operation)
}

impl Isa {
    /// What every processor of the target has.
    pub const PORTABLE: Self = Self { avx2: false };

    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                return Self { avx2: true };
            }
        }
        Self::PORTABLE
    }

    /// Whether [`look_up`](Self::look_up) is one instruction.
    pub fn looks_up_fast(self) -> bool {
        self.avx2
    }

    /// Runs `work`, which is compiled once for each instruction set and gets that set as a constant.
    /// Only its parts that are marked `#[inline(always)]` are compiled so.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[inline(never)]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn with_avx2<R>(work: impl FnOnce(Isa) -> R) -> R {
                work(Isa { avx2: true })
            }
            #[allow(unsafe_code)]
            // SAFETY: `detect` sets `avx2` only if the processor has all of these features.
            return unsafe { with_avx2(work) };
        }
        work(Self::PORTABLE)
    }

    operations! {
        fn or(a: Vector, b: Vector) -> Vector = _mm256_or_si256(a, b), words(a, b, |a, b| a | b);
        fn and(a: Vector, b: Vector) -> Vector = _mm256_and_si256(a, b), words(a, b, |a, b| a & b);
        fn xor(a: Vector, b: Vector) -> Vector = _mm256_xor_si256(a, b), words(a, b, |a, b| a ^ b);
        /// The bits of `a` that `b` lacks.
        fn without(a: Vector, b: Vector) -> Vector = _mm256_andnot_si256(b, a), words(a, b, |a, b| a & !b);
        /// Shifts each 64-bit lane. A count of 64 gives zero.
        fn shift_left(a: Vector, counts: Vector) -> Vector =
            _mm256_sllv_epi64(a, counts), words(a, counts, |a, count| a.unbounded_shl(count as u32));
        fn shift_right(a: Vector, counts: Vector) -> Vector =
            _mm256_srlv_epi64(a, counts), words(a, counts, |a, count| a.unbounded_shr(count as u32));
        /// Two to the power of each 32-bit lane, or zero if that does not fit.
        fn bits(places: Vector) -> Vector =
            _mm256_sllv_epi32(_mm256_set1_epi32(1), places),
            lanes::<u32, 8>(places, places, |place, _| 1u32.unbounded_shl(place));
        /// Adds bytes, up to 255.
        fn add_bytes(a: Vector, b: Vector) -> Vector = _mm256_adds_epu8(a, b), lanes::<u8, 32>(a, b, u8::saturating_add);
        /// For each byte of `places`, zero if its top bit is set, else the byte of `table` that its low four bits name.
        /// The two halves of `table` are equal.
        fn look_up(table: Vector, places: Vector) -> Vector =
            _mm256_shuffle_epi8(table, places),
            lanes::<u8, 32>(places, places, |place, _| {
                if place < 128 { cast::<_, [u8; 32]>(table)[usize::from(place % 16)] } else { 0 }
            });
        /// Subtracts bytes, modulo 256.
        fn subtract_bytes(a: Vector, b: Vector) -> Vector = _mm256_sub_epi8(a, b), lanes::<u8, 32>(a, b, u8::wrapping_sub);
        /// The bytes of `b` where the byte of `choice` has its top bit, and elsewhere those of `a`.
        fn choose(choice: Vector, a: Vector, b: Vector) -> Vector =
            _mm256_blendv_epi8(a, b, choice),
            words(a, lanes::<i8, 32>(words(a, b, |a, b| a ^ b), choice, |change, choice| change & choice >> 7), |a, b| a ^ b);
        /// A bit for each byte, set if it is zero.
        fn zero_bytes(a: Vector) -> u32 =
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_setzero_si256())) as u32,
            cast::<_, [u8; 32]>(a).iter().rev().fold(0, |bits, &byte| bits << 1 | u32::from(byte == 0));
    }
}
