//! The instruction sets that vector code is compiled for.
//!
//! Only those with a byte shuffle gain from it, so SSE2 is not among them.

use fearless_simd::{Level, prelude::*};

/// Whether this is AVX-512, which has twice the registers, and packs or shuffles 64 bytes in one
/// step. Elsewhere those take many.
pub(crate) const fn is_wide<S: Simd>() -> bool {
    S::u8s::LEN == 64
}

/// Evaluates `$vector` with `$simd` as the best token that `$level` allows, or else `$plain`.
macro_rules! with_shuffles {
    ($level:expr, $simd:ident => $vector:expr, else $plain:expr) => {
        'chosen: {
            let _level: fearless_simd::Level = $level;
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if let Some($simd) = _level.as_avx512() {
                break 'chosen fearless_simd::Simd::vectorize(
                    $simd,
                    #[inline(always)]
                    || $vector,
                );
            } else if let Some($simd) = _level.as_avx2() {
                break 'chosen fearless_simd::Simd::vectorize(
                    $simd,
                    #[inline(always)]
                    || $vector,
                );
            } else if let Some($simd) = _level.as_sse4_2() {
                break 'chosen fearless_simd::Simd::vectorize(
                    $simd,
                    #[inline(always)]
                    || $vector,
                );
            }
            #[cfg(target_arch = "aarch64")]
            if let Some($simd) = _level.as_neon() {
                break 'chosen fearless_simd::Simd::vectorize(
                    $simd,
                    #[inline(always)]
                    || $vector,
                );
            }
            $plain
        }
    };
}

/// Repeats a block with a constant index, so that an array of vectors can stay in registers.
macro_rules! unroll {
    ($index:ident in [$($value:literal)*] $body:block) => {
        $({ let $index: usize = $value; $body })*
    };
}

pub(crate) use {unroll, with_shuffles};

/// Every instruction set that this processor can run, by name, the best first.
pub(crate) fn simd_levels() -> Vec<(&'static str, Level)> {
    let vector: &[(&str, Option<Level>)] = &[
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", Level::new().as_avx512().map(Level::Avx512)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", Level::new().as_avx2().map(Level::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse4.2", Level::new().as_sse4_2().map(Level::Sse4_2)),
        #[cfg(target_arch = "aarch64")]
        ("neon", Level::new().as_neon().map(Level::Neon)),
    ];
    let present = vector.iter().filter_map(|&(name, level)| Some((name, level?)));
    present.chain([("scalar", Level::fallback())]).collect()
}
