"""scikit-learn's affinity propagation. For the command, it also reads the CSV file."""

import numpy as np
from harness import Array, Inputs, Work
from sklearn.cluster import affinity_propagation


def prepare(inputs: Inputs) -> Work:
    def fit(similarity: Array, copy: bool) -> Array:
        damping = inputs.values["damping"]
        found = affinity_propagation(similarity, damping=damping, copy=copy, random_state=0)
        return np.concatenate(found)

    def from_table() -> Array:
        with table.open() as lines:
            columns = range(1, len(next(lines).split(",")))
            return fit(np.loadtxt(lines, delimiter=",", usecols=columns), copy=False)

    table = inputs.folder / "similarity.csv"
    if table.exists():
        return Work(from_table)
    similarity = inputs.array("similarity")
    # Without a copy, scikit-learn writes over the matrix.
    return Work(lambda: fit(similarity, copy=True))
