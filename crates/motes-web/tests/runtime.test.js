// The installed package, in Node.js. `scripts/check-bindings` runs this.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Effect, MotesError, orthographic, screen, Snapshot, World } from "motes";

const camera = orthographic([0, 0, 5], [0, 0, 0], 10, 1);
const red = { width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 255, 0, 0, 0) };
const failure = (kind, words) => (error) => error instanceof MotesError && error.kind === kind && error.message.includes(words);

function running(source, options) {
  const world = new World();
  const instance = world.spawn(Effect.parse(source, options));
  world.update(0.1);
  return { world, instance };
}

test("the guide's example runs", async () => {
  const [, code] = readFileSync("web.md", "utf8").match(/```js\n(import \{ Effect, World.*?)```/s);
  writeFileSync("guide.js", code);
  await import(pathToFileURL("guide.js"));
});

test("parameters are described, set and read back", () => {
  const source = "/// How many.\nparam flow = 5 in 0..9; param kind: int = 1; param lit = false; param wind = vec3(0)";
  assert.deepEqual(Effect.parse(source).params[0], { name: "flow", doc: "How many.", type: "float", default: 5, range: [0, 9] });
  const kept = new World().spawn(Effect.parse(source), [0, 0], { stopped: true, params: { kind: 2 ** 30 + 1, lit: true, wind: [1, 2, 3] } });
  assert.deepEqual(["kind", "lit", "wind"].map((name) => kept.get(name)), [2 ** 30 + 1, true, [1, 2, 3]]);
  assert.throws(() => kept.set("kind", 1.5), failure("wrong_type", "`int`"));
  assert.throws(() => kept.set("flow", NaN), failure("invalid_argument", "finite"));
  assert.throws(() => kept.set("flaw", 1), failure("unknown_name", "`flow`"));
  kept.kill();
  assert.throws(() => kept.age, failure("stale_handle", ""));
});

test("an instance's settings read back, and it moves, stops and is copied", () => {
  const { world, instance } = running("emitter a { spawn rate(100) { lifetime = 9 }; draw sprite() {} }");
  const settings = { seed: 2 ** 32 - 1, speed: 2, kept: true, visible: false, tint: [1, 0.5, 0, 1], layer: -3, order: 4 };
  const budget = { priority: 1, sleepRadius: 5, detailRange: [1, 2], minDetail: 1, drawScale: 2, drawOffset: [1, 2, 3] };
  for (const [name, value] of Object.entries({ ...settings, ...budget })) {
    instance[name] = value;
    assert.deepEqual(instance[name], value);
  }
  instance.carryTo([3, 4]);
  instance.stop();
  assert.deepEqual([instance.state, instance.position, instance.counts("a").alive], ["stopped", [3, 4, 0], 10]);
  assert.equal(instance.duplicate().hash(), instance.hash());
  assert.deepEqual([world.instances.length, world.counts().alive], [2, 20]);
  world.dispose();
  assert.equal(instance.alive, false);
  assert.throws(() => world.update(1), failure("stale_handle", "disposed"));
});

test("instances are views of the module's memory, and triangles come when asked for", () => {
  const source = 'emitter a { spawn burst(3) { position.x = nth }; draw sprite(texture: "a.png", blend: add) { size = 2 } }';
  const { world, instance } = running(source, { files: { "a.png": red }, keep: ["position", "id"] });
  const [{ instances, count, style, vertices }] = world.draw(camera);
  assert.deepEqual([count, [...instances.subarray(16, 20)], vertices.length], [3, [2, 0, 0, 2], 0]);
  assert.ok(instances.buffer.byteLength > 1 << 20);
  assert.deepEqual([style.blend, style.texture], ["add", red]);

  const [batch] = world.draw(camera, { triangles: true });
  assert.equal(batch.style, style);
  assert.deepEqual([[...batch.vertices.subarray(0, 5)], batch.indices.length], [[-1, 0.5, 0, 0, 0], 18]);
  assert.deepEqual(world.draw(camera, { layers: [1, 2] }), []);
  assert.deepEqual(instance.attribute("a", "id"), Int32Array.of(0, 1, 2));
  assert.deepEqual(instance.attribute("a", "position").subarray(3, 6), Float32Array.of(1, 0, 0));
});

test("events go in and come out, from a collider's hit", () => {
  const world = new World();
  const source = `event shot { position = vec3(0) }
    export spark.hit { hit_position }
    emitter spark { spawn burst(1) on shot { velocity.y = -20; lifetime = 1 }; update { collide_world() } }`;
  const instance = world.spawn(Effect.parse(source));
  const floor = world.addCollider({ plane: [0, 1, 0] }, [0, 5, 0]);
  floor.teleport([0, 0.5, 0]);
  instance.send("shot", { position: [4, 1, 0] });
  world.update(0.1);
  const [{ name, values, instance: from }] = world.events;
  assert.ok(from === instance && world.instances[0] === instance);
  assert.deepEqual([name, values.hit_position.map((it) => +it.toFixed(3)), from.id], ["spark.hit", [4, 0.5, 0], instance.id]);
});

test("data, units and reloads work", () => {
  const text = "param look: texture = disc; emitter a { spawn burst(1) { position.y = 1 }; draw sprite(texture: look) {} }";
  const [world, old] = [new World({ axes: "y_down", unit: 64 }), Effect.parse(text)];
  world.spawn(old, [100, 100], { params: { look: red } });
  world.update(0.1);
  world.reload(old, Effect.parse(text.replace("{} }", "{ size = 2 } }")));
  const [{ instances, style }] = world.draw(screen(200, 200));
  assert.deepEqual([instances[1], instances[3], style.texture], [36, 128, red]);
});

test("errors say where they are, and an accent may be saved either way", () => {
  assert.throws(() => Effect.parse("\nemitter a { spawn burst(oops) }"), (error) => error.diagnostics[0].line === 2);
  assert.throws(() => Effect.parse('emitter a { draw sprite(texture: "a.png") {} }'), failure("load", "a.png"));
  assert.equal(Effect.parse("param e\u0301 = 1; emitter a { spawn rate(\u00e9) }").params[0].name, "\u00e9");
});

test("a load follows `use`, but not out of its base", async () => {
  mkdirSync("fx/deep", { recursive: true });
  writeFileSync("fx/lib.motes", "\ufeffconst COUNT = 3\r\n");
  writeFileSync("fx/deep/a b.motes", 'use "../lib.motes"\nemitter a { spawn burst(COUNT) }');
  const url = pathToFileURL("fx/deep/a b.motes");
  assert.equal((await Effect.load(url, { base: pathToFileURL("fx/") })).name, "deep/a b.motes");
  await assert.rejects(Effect.load(url), failure("load", "outside"));
  symlinkSync("../lib.motes", "fx/deep/link.motes");
  writeFileSync("fx/deep/linked.motes", 'use "link.motes"');
  await assert.rejects(Effect.load("fx/deep/linked.motes"), failure("load", "outside"));
  await assert.rejects(Effect.load(pathToFileURL("fx/none.motes")), failure("load", "none.motes"));
});

test("a load takes a path, and a URL that holds the file", async () => {
  writeFileSync("plain.motes", "param a = 1");
  for (const url of ["plain.motes", "data:text/plain,param a = 1"]) assert.equal((await Effect.load(url)).params[0].name, "a");
});

test("what would be misread is refused, and the world goes on", () => {
  const { world, instance } = running("emitter a { spawn burst(100000); draw mesh(file: sphere) {} }");
  assert.throws(() => world.draw(camera, { triangles: true }), failure("invalid_argument", "limit"));
  assert.throws(() => world.draw({ ...camera, fov: 60 }), failure("invalid_argument", "radians"));
  assert.throws(() => instance.moveTo({ x: 1, y: 2 }), failure("invalid_argument", "`x`"));
  assert.throws(() => instance.get(5), failure("unknown_name", "`5`"));
  assert.throws(() => world.spawn(Effect.preset("rain")), failure("invalid_argument", "await"));
  assert.equal(world.draw(camera)[0].count, 100000);
});

test("limits hold", () => {
  const world = new World({ limits: { worldParticles: 5, updateSteps: Infinity } });
  world.spawn(Effect.parse("emitter a { spawn burst(9) }"));
  world.update(0.1);
  assert.deepEqual(world.counts(), { alive: 5, born: 5, dropped: 4 });
});

test("a snapshot or a seek comes back to the same run", () => {
  const source = "emitter p { spawn rate(90) { velocity = in_sphere() }; draw sprite }";
  const { world, instance } = running(source);
  const hashAfter = (seconds) => (world.update(seconds), instance.hash());
  const [snapshot, unbroken] = [world.snapshot(), hashAfter(0.1)];
  instance.kill();
  world.restore(snapshot);
  assert.equal(hashAfter(0.1), unbroken);
  world.restore(Snapshot.fromBytes(snapshot.toBytes(), [Effect.parse(source)]));
  assert.equal(hashAfter(0.1), unbroken);
  assert.notEqual(hashAfter(1), unbroken);
  instance.seek(0.1, 0.1);
  assert.equal(hashAfter(0.1), unbroken);
  assert.throws(() => Snapshot.fromBytes(snapshot.toBytes().slice(0, -1), []), failure("load", "damaged"));
  assert.throws(() => world.restore(snapshot.toBytes()), failure("invalid_argument", "fromBytes"));
});

test("a snapshot that was stored on a 64-bit machine is read, and written back as it was", () => {
  const [stored, world] = [new Uint8Array(readFileSync("format-1.snapshot")), new World()];
  world.restore(Snapshot.fromBytes(stored, [Effect.parse(readFileSync("format-1.motes", "utf8"))]));
  assert.equal(world.instances.length, 2);
  assert.deepEqual(world.snapshot().toBytes(), stored);
  const [count, first] = [world.colliders.length, world.colliders[0]];
  first.remove();
  assert.equal(world.colliders.length, count - 1);
});

test("a host can watch and limit one instance", () => {
  const [world, effect] = [new World(), Effect.parse("emitter p { spawn rate(100) { lifetime = 9 }; draw sprite }")];
  const [turned, still] = [world.spawn(effect, { rotation: [0, 1, 0, 0], scale: [2, 3, 4] }), world.spawn(effect)];
  assert.deepEqual([turned.rotation, turned.scale], [[0, 1, 0, 0], [2, 3, 4]]);
  world.setLimits({ instanceParticles: 5 });
  turned.update(0.1);
  assert.deepEqual([turned.counts().alive, turned.overruns, still.age, still.overruns], [5, 1, 0, 0]);
  assert.ok(world.simulationBytes > 0);
  world.quality = 0.5;
  assert.equal(still.detail, 0.5);
  world.drawOffset = [1, 0, 0];
  assert.deepEqual([world.drawOffset, world.draw(camera)[0].instances[0]], [[1, 0, 0], 1]);
});

test("a URL keeps its query, and a body with no end is refused", async (context) => {
  const server = createServer((request, response) => {
    if (request.url === "/a.motes?v=3") return response.end("emitter signed {}");
    const pour = () => response.write(new Uint8Array(1 << 20));
    response.on("drain", pour);
    pour();
  });
  context.after(() => server.close().closeAllConnections());
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  const url = `http://127.0.0.1:${server.address().port}/a.motes`;
  assert.equal((await Effect.load(`${url}?v=3`)).emitters[0].name, "signed");
  await assert.rejects(Effect.load(url), failure("load", "larger than the limit"));
});
