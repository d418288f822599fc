//! Affinity propagation, plain and adaptive, with silhouettes, for any similarity matrix.
