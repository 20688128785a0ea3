// The fountain preset in the npm package, which `npm run build` in crates/motes-web makes. Its argument is the
// births a second. It answers `step` with the nanoseconds taken and the sprites drawn.

import { log } from "node:console";
import { argv, hrtime, stdin, version } from "node:process";
import { createInterface } from "node:readline";

import { Effect, perspective, World } from "../../motes-web/dist/index.js";

const world = new World();
world.spawn(await Effect.preset("fountain"), [0, 0, 0], { params: { flow: Number(argv[2]) } });
const camera = perspective([0, 3, 11], [0, 2, 0], 1, 1);

log(`ready Node.js ${version}`);
for await (const request of createInterface({ input: stdin })) {
  if (request !== "step") throw new Error(`no such request: ${request}`);
  const start = hrtime.bigint();
  world.update(1 / 60);
  const [batch] = world.draw(camera, { cull: false });
  log(`${hrtime.bigint() - start} ${batch.count}`);
}
