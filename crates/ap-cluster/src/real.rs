//! The two floating-point types.

/// The type of a matrix's entries: `f32` or `f64`.
pub trait Real: Float {}

impl Real for f32 {}
impl Real for f64 {}

/// What the algorithms need of a [`Real`]. It cannot be named outside this crate.
#[allow(unreachable_pub, reason = "it seals a public trait")]
pub trait Float: fearless_simd::SimdFloatElement + Into<f64> {
    const ZERO: Self;
    const LOWEST: Self;
    /// Negligible, yet far enough from 0 that a share of it is not a denormal.
    const TINY: Self;
    const EPSILON: f64;

    fn from_f64(value: f64) -> Self;

    /// Unlike `max`, this ignores NaN's rules, and so compiles to one vector instruction.
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        if self > floor { self } else { floor }
    }

    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        if self < ceiling { self } else { ceiling }
    }
}

macro_rules! float {
    ($type:ty) => {
        impl Float for $type {
            const ZERO: Self = 0.0;
            const LOWEST: Self = Self::NEG_INFINITY;
            const TINY: Self = Self::MIN_POSITIVE * 1024.0;
            const EPSILON: f64 = Self::EPSILON as f64;

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
        }
    };
}

float!(f32);
float!(f64);
