// Records `runs.json`: the statistics of `rig.rs`, from the simulator of Cocos Creator 2.4.2.
//
//   node record.mjs ENGINE/cocos2d/particle/particle-simulator.js
//
// It keeps the `keys` of each case, and writes its `looks` anew. The simulator runs as it is, with
// stand-ins for the engine around it. Those keep colours as floats, where the engine has bytes.
import { readFileSync, writeFileSync } from "node:fs";

const LOOKS = [1, 2, 7, 20, 45, 70, 110, 170];
const RUNS = 200;

class Vector {
  constructor(x = 0, y = 0) { this.x = x; this.y = y; }
  set({ x, y }) { this.x = x; this.y = y; }
  addSelf({ x, y }) { this.x += x; this.y += y; }
  mulSelf(factor) { this.x *= factor; this.y *= factor; }
  normalizeSelf() { this.mulSelf(1 / Math.hypot(this.x, this.y)); }
}
const cc = {
  v2: (x, y) => new Vector(x, y),
  color: () => ({}),
  director: { _maxParticleDeltaTime: Infinity },
  ParticleSystem: {
    START_SIZE_EQUAL_TO_END_SIZE: -1,
    START_RADIUS_EQUAL_TO_END_RADIUS: -1,
    EmitterMode: { GRAVITY: 0 },
    PositionType: { FREE: 0, RELATIVE: 1, GROUPED: 2 },
  },
};
const helpers = {
  Pool: class { _get() { return null; } put() {} },
  clampf: (value, low, high) => Math.min(Math.max(value, low), high),
  degreesToRadians: (degrees) => (degrees * Math.PI) / 180,
  radiansToDegrees: (radians) => (radians * 180) / Math.PI,
};
const module = {};
new Function("cc", "require", "module", readFileSync(process.argv[2], "utf8"))(cc, () => helpers, module);

function system(keys) {
  const number = (key) => Number(keys[key] ?? 0);
  const vector = (key) => new Vector(number(key + "x"), number(key + "y"));
  const color = (key) => ({ r: 255 * number(key + "Red"), g: 255 * number(key + "Green"), b: 255 * number(key + "Blue"), a: 255 * number(key + "Alpha") });
  const varied = {
    life: "particleLifespan", angle: "angle", speed: "speed", startSize: "startParticleSize", endSize: "finishParticleSize",
    startSpin: "rotationStart", endSpin: "rotationEnd", startRadius: "maxRadius", endRadius: "minRadius",
    rotatePerS: "rotatePerSecond", radialAccel: "radialAcceleration", tangentialAccel: "tangentialAcceleration",
  };
  const buffer = { reset() {}, request() {}, uploadData() {}, _vData: [], _uintVData: [] };
  return {
    ...Object.fromEntries(Object.entries(varied).flatMap(([field, key]) => [
      [field, number(key)],
      [field + "Var", number(key.replace("Acceleration", "Accel") + "Variance")],
    ])),
    _startColor: color("startColor"), _startColorVar: color("startColorVariance"),
    _endColor: color("finishColor"), _endColorVar: color("finishColorVariance"),
    sourcePos: new Vector(), posVar: vector("sourcePositionVariance"), gravity: vector("gravity"),
    totalParticles: number("maxParticles"), emissionRate: number("maxParticles") / number("particleLifespan"),
    duration: number("duration"), emitterMode: number("emitterType"), rotationIsDir: "rotationIsDir" in keys,
    positionType: 1, node: { angle: 0, _updateWorldMatrix() {} },
    _assembler: { _vfmt: { _bytes: 20 }, getBuffer: () => buffer, _ia: {} },
    _finishedSimulation() {},
  };
}

function meanAndSpread(values) {
  const mean = (list) => list.reduce((sum, value) => sum + value, 0) / Math.max(list.length, 1);
  const middle = mean(values);
  return [middle, Math.sqrt(mean(values.map((value) => (value - middle) ** 2)))];
}

function run(keys) {
  const [settings, looks] = [system(keys), []];
  const simulator = new module.exports(settings);
  settings.stopSystem = () => simulator.stop();
  simulator.reset();
  for (let step = 1; step <= LOOKS.at(-1); step++) {
    Object.assign(settings.node, { x: 1.5 * step, y: -0.5 * step });
    simulator.step(1 / 60);
    if (LOOKS.includes(step)) {
      const seen = simulator.particles.map(({ pos, startPos, size, rotation, color: { r, g, b, a } }) =>
        [pos.x + startPos.x, pos.y + startPos.y, size, 1, -rotation, r / 255, g / 255, b / 255, a / 255]);
      looks.push([seen.length, ...[...Array(9).keys()].flatMap((k) => meanAndSpread(seen.map((it) => it[k])))]);
    }
  }
  return looks;
}

const file = new URL("runs.json", import.meta.url);
const cases = JSON.parse(readFileSync(file, "utf8")).map(({ keys }) => {
  const runs = Array.from({ length: RUNS }, () => run(keys));
  const figure = (look, k) => {
    const [mean, spread] = meanAndSpread(runs.map((looks) => looks[look][k]));
    return [mean, spread / Math.sqrt(RUNS)].map((value) => Number(value.toPrecision(5)));
  };
  return JSON.stringify({ keys, looks: runs[0].map((figures, look) => figures.map((_, k) => figure(look, k))) });
});
writeFileSync(file, `[\n${cases.join(",\n")}\n]\n`);
