"""Counts neighbours with Warp's hash grid, on the CPU.

Its arguments are the radius, and the side of the cube that the points fill.
"""

import math
import sys

import numpy as np
import warp as wp

from serve import Counts, Points, serve

RADIUS, ROOM = map(float, sys.argv[1:])

wp.config.log_level = wp.LOG_ERROR
wp.config.enable_backward = False
wp.config.optimization_level = 3
wp.set_device("cpu")


# Warp compiles a kernel's text by rules of its own, which its stubs only partly describe.
@wp.kernel
def count_near(grid: wp.uint64, points: wp.array[wp.vec3], counts: wp.array[wp.int32]) -> None:
    # In order of cell, as Warp's manual advises.
    own = wp.hash_grid_point_id(grid, wp.tid())  # type: ignore[arg-type]
    point = points[own]
    found = wp.int32(0)
    for other in wp.hash_grid_query(grid, point, RADIUS):  # type: ignore[attr-defined]
        found += wp.where(wp.length_sq(points[other] - point) <= RADIUS * RADIUS, 1, 0)
    counts[own] = found  # type: ignore[index]


# Enough cells that no two places share one.
CELLS = math.ceil(ROOM / RADIUS) + 4
GRID = wp.HashGrid(CELLS, CELLS, CELLS)


def count(points: Points) -> Counts:
    shared = wp.array(points, dtype=wp.vec3, copy=False)
    counts = wp.empty(len(points), dtype=wp.int32)
    GRID.build(shared, RADIUS)
    wp.launch(count_near, dim=len(points), inputs=[GRID.id, shared, counts])
    return np.asarray(counts.numpy())


# The first launch compiles the kernel.
count(np.zeros((1, 3), dtype=np.float32))
serve(f"Warp {wp.__version__}", count)
