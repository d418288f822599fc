"""scikit-learn's random forest. To predict, it is given the very trees that ours has."""

from itertools import pairwise

import numpy as np
from harness import Array, Inputs, Work
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree._tree import NODE_DTYPE, Tree

LEAF = 1 << 31


def prepare(inputs: Inputs) -> Work:
    test = inputs.array("test_features")
    if "trees" not in inputs.values:
        forest = from_flat(inputs.array("integers"), inputs.array("floats"))
        return Work(lambda: forest.predict_proba(test))
    # Trees are fitted faster to features that are stored by column.
    features = np.asfortranarray(inputs.array("training_features"))
    labels, truth = inputs.array("training_labels"), inputs.array("test_labels")
    trees = inputs.values["trees"]
    learner = RandomForestClassifier(trees, criterion="entropy", random_state=0)
    return Work(
        lambda: learner.fit(features, labels),
        lambda fitted: [fitted.score(test, truth)],
    )


def from_flat(integers: Array, floats: Array) -> RandomForestClassifier:
    """The forest of a `FlatForest` whose leaves each hold one class."""
    dimension, classes, trees, splits, mixed = integers[:5].tolist()
    assert mixed == 0
    roots, links = integers[5 : 5 + trees].tolist(), integers[5 + trees :]
    links = links.reshape(splits, 3).astype(np.int64)
    forest = RandomForestClassifier(trees)
    forest.fit(np.zeros((4 * classes, dimension)), np.arange(4 * classes) % classes)
    for tree, (first, end) in zip(forest, pairwise([*roots, splits]), strict=True):
        count, children = end - first, links[first:end, 1:]
        is_leaf = children >= LEAF
        values = np.zeros((2 * count + 1, 1, classes))
        leaves = np.arange(count, len(values))
        values[leaves, 0, children[is_leaf] - LEAF] = 1
        children = children - first
        children[is_leaf] = leaves
        nodes = np.zeros(len(values), NODE_DTYPE)
        nodes["left_child"][count:] = nodes["right_child"][count:] = -1
        nodes["left_child"][:count], nodes["right_child"][:count] = children.T
        nodes["feature"][:count] = links[first:end, 0]
        nodes["threshold"][:count] = floats[first:end]
        state = {"node_count": len(nodes), "nodes": nodes, "values": values}
        tree.tree_ = Tree(dimension, np.array([classes]), 1)
        tree.tree_.__setstate__(tree.tree_.__getstate__() | state)
    return forest
