//! Ridge regression on a handful of terms.

/// The normal equations of a weighted least-squares fit.
pub(crate) struct Regression<const N: usize> {
    products: [[f64; N]; N],
    targets: [f64; N],
}

impl<const N: usize> Regression<N> {
    pub(crate) fn new() -> Self {
        Self { products: [[0.0; N]; N], targets: [0.0; N] }
    }

    pub(crate) fn add(&mut self, terms: [f64; N], target: f64, weight: f64) {
        for ((row, sum), term) in self.products.iter_mut().zip(&mut self.targets).zip(terms) {
            *sum += weight * term * target;
            row.iter_mut().zip(terms).for_each(|(sum, other)| *sum += weight * term * other);
        }
    }

    /// The coefficients, by Gauss-Seidel sweeps. Each positive `ridge` holds its coefficient at 0 as
    /// far as the data leave it open.
    pub(crate) fn solve(&self, ridge: [f64; N]) -> [f64; N] {
        let mut fit = [0.0; N];
        for i in (0..N).cycle().take(500 * N) {
            let others: f64 =
                (0..N).filter(|&j| j != i).map(|j| self.products[i][j] * fit[j]).sum();
            fit[i] = (self.targets[i] - others) / (self.products[i][i] + ridge[i]);
        }
        fit
    }
}
