"""Prints each preset's hash after 120 steps with seed 0."""

import motes

for name in motes.presets():
    world = motes.World()
    instance = world.spawn(motes.Effect.preset(name), seed=0, kept=True)
    for _ in range(120):
        world.update(1 / 60)
    print(name, instance.hash())
