import { type Batch, batchesOf, type Kind, KINDS } from "./batch.js";
import { Collider, rawShape, type Shape } from "./collider.js";
import type { Data } from "./data.js";
import type { Effect, Value } from "./effect.js";
import { MotesError } from "./error.js";
import { type Counts, Instance } from "./instance.js";
import { Snapshot } from "./snapshot.js";
import { type Camera, cameraNumbers, type Transform, transformNumbers, type Vector, xyz } from "./space.js";
import { RawSnapshot, RawWorld } from "./wasm/motes_web.js";

export interface WorldOptions {
  /** Positions, cameras and what is drawn are converted to and from these. By default nothing is. */
  axes?: "y_up" | "y_down" | "z_up" | "y_up_left_handed" | "z_up_left_handed";
  /** How many of your units make one of an effect's. */
  unit?: number;
  limits?: Partial<Record<Limit, number>>;
}

/** The limits on a world's work, as in the library. */
export type Limit =
  | "worldParticles"
  | "instanceParticles"
  | "effectBytes"
  | "dataBytes"
  | "updateSteps"
  | "stepFirings"
  | "waitingEvents"
  | "exportedEvents"
  | "particleTurns"
  | "blockTurns"
  | "frameOperations";

export interface SpawnOptions {
  seed?: number;
  params?: Record<string, Value | Data>;
  /** Whether it stays when it has finished, to be started again. */
  kept?: boolean;
  /** Whether it waits to be started, and is kept when it finishes. */
  stopped?: boolean;
}

export interface View {
  /** The kinds of batch that also come as vertices and indices, or `true` for all. */
  triangles?: boolean | readonly Kind[];
  /** For the triangles of points: the viewport's height in pixels. */
  pixelHeight?: number;
  /** The first and the last layer to draw. */
  layers?: [number, number];
  /** For effects that interpolate: how far through the last update to draw them, from 0 to 1. */
  fraction?: number;
  /** Whether instances that are out of view are left out, as they are by default. */
  cull?: boolean;
}

/** An event that an effect exports. */
export interface Exported {
  /** Such as "spark.hit". */
  name: string;
  instance: Instance;
  values: Record<string, Value>;
}

/** Running instances of any number of effects. */
export class World {
  #raw?: RawWorld;
  /** So that an instance is always the same object. */
  readonly #instances = new Map<bigint, Instance>();
  #sizeToPruneAt = 0;

  constructor({ axes, unit, limits = {} }: WorldOptions = {}) {
    this.#raw = new RawWorld(axes && `${axes}`, unit);
    this.setLimits(limits);
  }

  /** Changes the limits that are named, and leaves the others. */
  setLimits(limits: Partial<Record<Limit, number>>): void {
    for (const [name, value] of Object.entries(limits)) {
      this.raw.set_limit(name.replace(/[A-Z]/, (capital) => `_${capital.toLowerCase()}`), value);
    }
  }

  /** @internal */
  instance(id: bigint): Instance {
    if (!this.#instances.has(id)) this.#instances.set(id, new Instance(this, id));
    return this.#instances.get(id)!;
  }

  /** @internal */
  has(id: bigint): boolean {
    return this.#raw?.is_alive(id) ?? false;
  }

  /** @internal */
  get raw(): RawWorld {
    if (!this.#raw) throw new MotesError("stale_handle", "the world has been disposed of");
    return this.#raw;
  }

  /** Starts an instance. Unless it is kept, it is removed when it finishes. */
  spawn(effect: Effect, at: Vector | Transform = {}, options: SpawnOptions = {}): Instance {
    if (!effect?.raw) throw new MotesError("invalid_argument", "that is not an effect; does it need an `await`?");
    const { seed, params = {}, kept, stopped = false } = options;
    const instance = this.instance(this.raw.spawn(effect.raw, transformNumbers(at), stopped));
    try {
      if (seed !== undefined) instance.seed = seed;
      if (kept) instance.kept = true;
      for (const [name, value] of Object.entries(params)) instance.set(name, value);
    } catch (error) {
      instance.kill();
      throw error;
    }
    return instance;
  }

  /** Advances every instance by `dt` seconds. */
  update(dt: number): void {
    if (this.#instances.size > this.#sizeToPruneAt) {
      for (const id of this.#instances.keys()) if (!this.has(id)) this.#instances.delete(id);
      this.#sizeToPruneAt = 2 * this.#instances.size;
    }
    this.raw.update(dt);
  }

  /** Its draw calls, in order. */
  draw(camera: Camera, view: View = {}): Batch[] {
    const { triangles = false, pixelHeight = 1080, layers = [-Infinity, Infinity], fraction = 1, cull = true } = view;
    const kinds = triangles === true ? KINDS : triangles || [];
    const mask = kinds.reduce((mask: number, kind) => mask | (1 << KINDS.indexOf(kind)), 0);
    const numbers = Float64Array.of(...layers, fraction, pixelHeight);
    return batchesOf(this.raw, this.raw.draw(Float32Array.from(cameraNumbers(camera)), numbers, cull, mask));
  }

  /** Those that the last update exported. */
  get events(): Exported[] {
    const events: (Exported & { id: bigint })[] = this.raw.exported();
    return events.map(({ id, name, values }) => ({ name, values, instance: this.instance(id) }));
  }

  /** Those that are alive. */
  get instances(): Instance[] {
    return Array.from(this.raw.handles(), (id) => this.instance(id));
  }

  /** Those that it has. */
  get colliders(): Collider[] {
    return Array.from(this.raw.colliders(), (id) => new Collider(this, id));
  }

  /** The particles of all its instances. */
  counts(): Counts {
    return this.raw.world_counts();
  }

  /** How often a limit has cut work short. */
  get overruns(): number {
    return this.raw.overruns();
  }

  /** The memory that it holds for particles and their events. */
  get simulationBytes(): number {
    return this.raw.simulation_bytes();
  }

  /** Every instance is drawn this far from where it is. */
  get drawOffset(): Vector {
    return this.raw.draw_offset();
  }

  set drawOffset(offset: Vector) {
    this.raw.set_draw_offset(...xyz(offset));
  }

  /** The factor on the births of all instances, from 0 to 1. */
  get quality(): number {
    return this.raw.quality();
  }

  set quality(quality: number) {
    this.raw.set_quality(quality);
  }

  /** Sets those by which instances sleep and lose detail, and that effects read as they update. */
  setCameras(cameras: readonly Camera[]): void {
    this.raw.set_cameras(Float32Array.from(cameras.flatMap(cameraNumbers)));
  }

  /** Places a collider, which effects meet if their mask shares a bit with its own. */
  addCollider(shape: Shape, at: Vector | Transform = {}, { mask = 1, tag = 0 } = {}): Collider {
    const raw = rawShape(shape);
    try {
      return new Collider(this, this.raw.add_collider(raw, transformNumbers(at), mask, tag));
    } finally {
      raw.free();
    }
  }

  /** Makes every instance of `from` one of `to`. Its particles survive if they can. */
  reload(from: Effect, to: Effect): void {
    this.raw.reload(from.raw, to.raw);
  }

  /** All that it is now: its instances, colliders and cameras. */
  snapshot(): Snapshot {
    return new Snapshot(RawSnapshot.of(this.raw));
  }

  /**
   * Makes it what a snapshot of this or another world holds. Forget the instances and colliders that were added since,
   * as each would stand for the next to be added.
   */
  restore(snapshot: Snapshot): void {
    if (!(snapshot instanceof Snapshot)) throw new MotesError("invalid_argument", "that is not a snapshot; see `Snapshot.fromBytes`");
    snapshot.raw.restore(this.raw);
  }

  /** Moves every instance, particle and camera, for a game that moves its origin. */
  shift(offset: Vector): void {
    this.raw.shift(...xyz(offset));
  }

  /** Removes every instance at once. */
  killAll(): void {
    this.raw.kill_all();
  }

  /** Frees its memory now, and not when it is collected. */
  dispose(): void {
    this.#raw?.free();
    this.#raw = undefined;
  }
}
