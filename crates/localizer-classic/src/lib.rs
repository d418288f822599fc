//! Sound localizers without a network: random forests, GCC-PHAT and parametric head models.
