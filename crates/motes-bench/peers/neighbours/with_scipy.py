"""Counts neighbours with SciPy's k-d tree. Its argument is the radius."""

import sys

import numpy as np
import scipy
from scipy.spatial import cKDTree

from serve import Counts, Points, serve

RADIUS = float(sys.argv[1])


def count(points: Points) -> Counts:
    """Finds each pair once, which is quicker than a query for each point."""
    tree = cKDTree(points, balanced_tree=False, compact_nodes=False)
    pairs = tree.query_pairs(RADIUS, output_type="ndarray")
    return np.bincount(pairs.ravel(), minlength=len(points)) + 1


serve(f"SciPy {scipy.__version__}", count)
