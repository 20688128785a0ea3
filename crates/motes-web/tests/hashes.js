// Prints each preset's hash after 120 steps with seed 0.

import { Effect, World } from "motes";

for (const name of await Effect.presets()) {
  const world = new World();
  const instance = world.spawn(await Effect.preset(name), [0, 0, 0], { seed: 0 });
  instance.kept = true;
  for (let step = 0; step < 120; step++) world.update(1 / 60);
  console.log(name, instance.hash());
  world.dispose();
}
