"""A sweep of seeds and parameters, and a long shot, on a Dask cluster.

    python cluster.py FOLDER [SCHEDULER]

With no scheduler's address, it starts two workers on this machine. Each worker writes its own
frames, so on a real cluster the folder must be one that they share.
"""

import itertools
import sys
from pathlib import Path

import motes
import numpy as np
from distributed import Client, LocalCluster

SEEDS, FLOWS = range(4), [500, 2000, 8000]
SECONDS, FPS, SIZE = 10, 24, (320, 180)
FRAMES_IN_A_PART = 40


def highest_drop(effect: motes.Effect, seed: int, flow: float) -> float:
    world = motes.World(threads=1)
    fountain = world.spawn(effect, seed=seed, params={"flow": flow})
    for _ in range(120):
        world.update(1 / 60)
    return float(fountain.attribute("water", "position")[:, 1].max())


def render_part(effect: motes.Effect, first: int, folder: Path) -> Path:
    """Its frames are those of the whole shot, bit for bit, on whichever machine it runs."""
    frames = range(first, min(first + FRAMES_IN_A_PART, SECONDS * FPS))
    path = folder / f"part{first:05}.npy"
    np.save(path, effect.render(SECONDS, fps=FPS, size=SIZE, frames=frames).frames)
    return path


def run(client: Client, folder: Path) -> None:
    fountain = motes.Effect.preset("fountain", keep=["position"])
    trials = {
        (seed, flow): client.submit(highest_drop, fountain, seed, flow)
        for seed, flow in itertools.product(SEEDS, FLOWS)
    }
    for flow in FLOWS:
        heights = [trials[seed, flow].result() for seed in SEEDS]
        print(f"flow {flow}: the highest drop is at {np.mean(heights):.2f} ± {np.std(heights):.2f}")

    folder.mkdir(parents=True, exist_ok=True)
    show, firsts = motes.Effect.preset("fireworks"), range(0, SECONDS * FPS, FRAMES_IN_A_PART)
    parts = [client.submit(render_part, show, first, folder.resolve()) for first in firsts]
    print(f"wrote {len(client.gather(parts))} parts of the shot in {folder}")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        with Client(sys.argv[2]) as remote:
            run(remote, Path(sys.argv[1]))
    else:
        cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None)
        with cluster, Client(cluster) as local:
            run(local, Path(sys.argv[1]))
