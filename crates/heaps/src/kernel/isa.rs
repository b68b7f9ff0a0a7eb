//! The choice of vector instructions at run time. The kernels are plain Rust, compiled once for each choice.

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Isa {
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    avx2: bool,
}

impl Isa {
    /// What every processor of the target has.
    #[cfg(any(test, not(target_arch = "x86_64")))]
    pub const PORTABLE: Self = Self { avx2: false };

    #[cfg(target_arch = "x86_64")]
    pub fn detect() -> Self {
        use std::arch::is_x86_feature_detected as has;
        Self { avx2: has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn detect() -> Self {
        Self::PORTABLE
    }

    /// Runs `work`, of which only the parts marked `#[inline(always)]` get the wider instructions.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[inline(never)]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            #[allow(unsafe_code)]
            // SAFETY: only `detect` sets `avx2`, and only if the processor has all of these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}
