"""What both peers of the neighbour search share: taking points, and answering with counts."""

import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]
Counts = NDArray[np.integer]


def serve(name: str, count: Callable[[Points], Counts]) -> None:
    """Answers requests until the input ends.

    A request is a line with a number of points, and then their coordinates as 32-bit floats. The
    answer is the nanoseconds that `count` took, and what it gave: for each point, how many are
    within the radius, itself included.
    """
    print("ready", name, flush=True)
    while line := sys.stdin.buffer.readline():
        floats = np.frombuffer(sys.stdin.buffer.read(12 * int(line)), dtype=np.float32)
        points = floats.reshape(-1, 3).copy()
        start = time.perf_counter_ns()
        counts = count(points)
        taken = time.perf_counter_ns() - start
        print(taken, " ".join(map(str, counts.tolist())), flush=True)
