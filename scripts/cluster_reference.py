"""Prints scikit-learn's values for the tests of ap-cluster."""

import numpy as np
from sklearn.cluster import AffinityPropagation
from sklearn.metrics import silhouette_samples

n = np.arange(120.0)
points = np.stack([np.sin(0.7 * n**2) + 3 * (n % 4), np.cos(1.3 * n**2)], axis=1)
distance = np.linalg.norm(points[:, None] - points, axis=2)
for preference in (None, -0.5 - n / 10):
    fit = AffinityPropagation(
        affinity="precomputed", preference=preference, damping=0.7, random_state=0
    ).fit(-(distance**2))
    samples = silhouette_samples(distance, fit.labels_, metric="precomputed")
    print("exemplars", fit.cluster_centers_indices_.tolist())
    print("iterations", fit.n_iter_)
    print("silhouettes", samples[:3].round(8).tolist(), "mean", samples.mean().round(8))
