// The fountain preset in three.quarks. Its argument is the births a second.
//
// It answers `step` with the nanoseconds taken and the particles alive, and `sprites` with each
// particle's position, size, rotation and colour, as they are in the buffers for the GPU.

import { log } from "node:console";
import { readFileSync } from "node:fs";
import { argv, hrtime, stdin } from "node:process";
import { createInterface } from "node:readline";

import * as three from "three";
import * as quarks from "three.quarks";

const DT = 1 / 60;
const COS_CONE = Math.cos(three.MathUtils.degToRad(15));

/** Sets `vector` to the given length, at a random turn around the y axis and with this cosine to it. */
function aim(vector, cosine, length) {
  const turn = 2 * Math.PI * Math.random();
  const ring = Math.sqrt(1 - cosine * cosine) * length;
  vector.set(ring * Math.cos(turn), cosine * length, ring * Math.sin(turn));
}

// The built-in cone, speed limit and collision follow other rules, so these two stand in for them.
const nozzle = {
  update() {},
  initialize({ position, velocity, startSpeed }) {
    aim(position, 2 * Math.random() - 1, 0.1 * Math.cbrt(Math.random()));
    position.y += 0.1;
    aim(velocity, 1 - (1 - COS_CONE) * Math.random(), startSpeed);
  },
};

const dragAndBounce = {
  kept: 1,
  initialize() {},
  reset() {},
  frameUpdate(dt) {
    this.kept = Math.exp(-0.2 * dt);
  },
  update({ position, velocity }) {
    velocity.multiplyScalar(this.kept);
    if (position.y < 0) {
      position.y *= -0.4;
      velocity.y *= -0.4;
    }
  },
};

const line = (from, to) => new quarks.Bezier(from, (2 * from + to) / 3, (from + 2 * to) / 3, to);
const linear = (srgb) => new quarks.Vector3(...new three.Color(srgb));

function fountain(flow) {
  const size = new quarks.PiecewiseBezier([[line(0.04, 0.09), 0], [line(0.09, 0.02), 0.2]]);
  const color = new quarks.Gradient(
    [[linear(0xe8f6ff), 0], [linear(0x58a6ff), 0.5], [linear(0x1040c0), 1]],
    [[1, 0], [0xc0 / 0xff, 0.5], [0, 1]],
  );
  return new quarks.ParticleSystem({
    worldSpace: true,
    emissionOverTime: new quarks.ConstantValue(flow),
    shape: nozzle,
    startLife: new quarks.IntervalValue(1.17, 2.17),
    startSpeed: new quarks.IntervalValue(8, 11),
    material: new three.MeshBasicMaterial({ blending: three.AdditiveBlending, transparent: true }),
    behaviors: [
      new quarks.ApplyForce(new quarks.Vector3(0, -1, 0), new quarks.ConstantValue(9.81)),
      dragAndBounce,
      new quarks.SizeOverLife(size),
      new quarks.ColorOverLife(color),
    ],
  });
}

function sprites({ instanceCount, attributes: { offset, size, rotation, color } }) {
  return Array.from({ length: instanceCount }, (_, i) => [
    ...offset.array.subarray(3 * i, 3 * i + 3),
    size.getX(i),
    rotation.getX(i),
    ...color.array.subarray(4 * i, 4 * i + 4),
  ]).flat();
}

const system = fountain(Number(argv[2]));
const renderer = new quarks.BatchedRenderer();
new three.Scene().add(renderer, system.emitter);
renderer.addSystem(system);

const manifest = readFileSync(`${import.meta.dirname}/node_modules/three.quarks/package.json`);
log(`ready three.quarks ${JSON.parse(manifest).version}`);
for await (const request of createInterface({ input: stdin })) {
  if (request === "step") {
    const start = hrtime.bigint();
    renderer.update(DT);
    log(`${hrtime.bigint() - start} ${system.particleNum}`);
  } else {
    log(sprites(renderer.batches[0].geometry).join(" "));
  }
}
