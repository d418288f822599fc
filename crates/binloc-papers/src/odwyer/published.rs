//! What O'Dwyer and Boland print. Heads go by their numbers, from 1.

/// Table 1: each cluster's centre and members.
pub(super) const CLUSTERS: [(usize, &[usize]); 4] = [
    (1, &[1, 3, 7, 10, 11, 13, 15, 17, 19, 20, 32, 38, 42]),
    (27, &[4, 5, 8, 12, 14, 16, 18, 27, 29, 39, 40, 44, 45]),
    (28, &[2, 6, 9, 23, 24, 26, 28, 36, 41, 43]),
    (37, &[21, 22, 25, 30, 31, 33, 34, 35, 37]),
];

pub(super) const SILHOUETTE: f64 = 0.2121;

/// Figure 7, matched and mismatched: the network of one head, which is also figure 4's.
pub(super) const SAGITTAL_SINGLE: [f64; 2] = [99.27, 24.54];
/// The same for the network of the four centres.
pub(super) const SAGITTAL_CLUSTERED: [f64; 2] = [92.92, 45.8];

/// A table of the sphere: without and with clustering; matched and mismatched; at 10, 20 and 30 dB
/// and without noise.
pub(super) type SphereTable = [[[f64; 4]; 2]; 2];

/// The mean great-circle error.
pub(super) const TABLE_2: SphereTable = [
    [[7.04, 5.1, 3.92, 2.55], [19.7, 18.72, 17.65, 16.87]],
    [[9.37, 7.35, 6.17, 5.22], [13.8, 11.79, 10.6, 10.23]],
];

/// The lateral angle within 5°.
pub(super) const TABLE_3: SphereTable = [
    [[96.252, 97.74, 97.156, 98.752], [68.5, 75.84, 79.72, 80.34]],
    [[93.01, 93.38, 93.59, 93.48], [85.32, 85.42, 85.36, 85.57]],
];

/// The polar angle within 6°.
pub(super) const TABLE_4: SphereTable = [
    [[79.13, 84.38, 89.775, 94.64], [20.11, 23.1, 25.16, 25.87]],
    [[64.13, 73.08, 80.19, 87.5], [28.77, 33.73, 35.67, 38.75]],
];

pub(super) fn centres() -> [usize; 4] {
    CLUSTERS.map(|(centre, _)| centre)
}
