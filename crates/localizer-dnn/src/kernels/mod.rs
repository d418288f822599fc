//! The vector code. Each kernel picks its instruction set at run time.

pub(crate) mod elementwise;
pub(crate) mod pack;
pub(crate) mod product;
pub(crate) mod softmax;
mod tile;

use crate::matrix::{LANES, Lanes};
use fearless_simd::{f32x8, f32x16, prelude::*};

/// A vector of `N` floats.
trait Vector<S: Simd, const N: usize>: SimdFloat<S, Element = f32, Array = [f32; N]> {}

impl<S: Simd> Vector<S, 8> for f32x8<S> {}
impl<S: Simd> Vector<S, 16> for f32x16<S> {}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x16<S> {
    f32x16::load_array_ref(simd, lanes)
}

/// Whether one register holds a whole [`Lanes`], as with AVX-512.
#[inline(always)]
const fn is_wide<S: Simd>() -> bool {
    S::f32s::LEN == LANES
}
