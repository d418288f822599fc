//! What Wang et al. print. Heads go by their numbers, from 1.

/// Table 1: the nodes in each of three hidden layers, and the accuracy with 2,500 and 25,000 sounds.
pub(super) const TABLE_1: [(usize, [f64; 2]); 3] =
    [(200, [41.32, 42.08]), (500, [41.39, 42.15]), (1000, [42.23, 42.41])];

/// Table 2: the nodes in each hidden layer, and the accuracy with 1, 2 and 3 layers.
pub(super) const TABLE_2: [(usize, [f64; 3]); 3] =
    [(25, [42.10, 41.66, 41.57]), (50, [41.60, 41.05, 41.35]), (100, [41.34, 41.44, 41.55])];

/// Table 3: each cluster's centre and members.
pub(super) const CLUSTERS: [(usize, &[usize]); 7] = [
    (4, &[4, 16, 18, 23, 45]),
    (10, &[1, 10, 12, 15, 19, 21, 34, 43]),
    (13, &[5, 13, 25, 26, 30, 31, 32, 35, 36, 42, 44]),
    (14, &[3, 8, 11, 14, 17]),
    (24, &[9, 24, 28, 37, 39, 40, 41]),
    (33, &[2, 20, 22, 27, 29, 33]),
    (38, &[6, 7, 38]),
];

/// Table 4: the accuracy on each cluster (row) of each centre's network (column).
pub(super) const TABLE_4: [[f64; 7]; 7] = [
    [81.22, 51.58, 36.75, 27.10, 43.82, 18.62, 38.86],
    [51.22, 84.42, 40.51, 30.18, 39.71, 25.62, 40.09],
    [41.64, 46.90, 82.38, 59.60, 66.88, 54.07, 19.11],
    [27.49, 31.78, 60.03, 84.38, 41.50, 54.40, 19.70],
    [49.83, 40.90, 62.58, 41.49, 83.38, 46.49, 18.33],
    [26.67, 26.55, 70.73, 61.75, 57.83, 86.81, 8.03],
    [31.97, 26.77, 11.47, 12.51, 15.57, 5.28, 76.83],
];

/// Figure 11: one head from each cluster, seven from the second, and seven from the third.
pub(super) const NON_CENTRAL: [[usize; 7]; 3] =
    [[3, 6, 16, 20, 30, 34, 39], [1, 12, 15, 19, 21, 34, 43], [5, 26, 31, 32, 35, 36, 44]];

/// The KEMAR that Ma's method is trained on.
pub(super) const MA_HEAD: usize = 45;

/// Table 5: each method's key and name, its accuracy and its mean error.
pub(super) const TABLE_5: [(&str, &str, [f64; 2]); 5] = [
    ("proposed", "Proposed", [60.43, 2.60]),
    ("pang", "Pang", [54.37, 3.67]),
    ("raspaud", "Raspaud", [46.11, 4.42]),
    ("ma", "Ma", [50.62, 3.17]),
    ("gcc_phat", "GCC-PHAT", [27.74, 7.19]),
];

pub(super) fn centres() -> [usize; 7] {
    CLUSTERS.map(|(centre, _)| centre)
}
