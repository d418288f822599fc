//! The vector code. Each kernel picks its instruction set at run time.

pub(crate) mod elementwise;
pub(crate) mod pack;
pub(crate) mod product;
pub(crate) mod softmax;

use crate::matrix::Lanes;
use fearless_simd::{f32x8, prelude::*};

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}
