import { type Data, sharedCopy } from "./data.js";
import type { Value } from "./effect.js";
import { type Transform, transformNumbers, type Vector, xyz } from "./space.js";
import type { World } from "./world.js";

export interface Counts {
  alive: number;
  born: number;
  /** Births that found no room. */
  dropped: number;
}

const READ_ONLY = ["state", "age", "position", "rotation", "scale", "asleep", "detail", "overruns"];
const SETTINGS = [
  ...["seed", "speed", "kept", "visible", "tint", "layer", "order", "priority"],
  ...["sleepRadius", "detailRange", "minDetail", "drawScale", "drawOffset"],
];

function numbers(value: Value | undefined): Float64Array {
  return Float64Array.from(value === undefined ? [] : typeof value === "object" ? value : [Number(value)]);
}

/** One playing copy of an effect. Once it is not `alive`, using it throws. */
export class Instance {
  /** Whether its timed births run; they do not, but it has particles left; or nothing is left. */
  declare readonly state: "playing" | "stopped" | "finished";
  /** Seconds since its last start. */
  declare readonly age: number;
  declare readonly position: Vector;
  /** A quaternion. */
  declare readonly rotation: Vector;
  declare readonly scale: Vector;
  declare readonly asleep: boolean;
  /** The share of its births that distance and quality leave it. */
  declare readonly detail: number;
  /** How often a limit has cut its work short. */
  declare readonly overruns: number;
  /** The seed of its random numbers, which by default differs for each instance. */
  declare seed: number;
  /** The factor on its time. At 0 it is paused, and still drawn. */
  declare speed: number;
  /** Whether it stays when it has finished, to be started again. */
  declare kept: boolean;
  declare visible: boolean;
  /** The factors on its red, green, blue and alpha. */
  declare tint: Vector;
  /** Lower layers are drawn first, and within one, lower orders. */
  declare layer: number;
  declare order: number;
  /** It is drawn scaled about the world's origin, and then moved. The effect sees neither. */
  declare drawScale: number;
  declare drawOffset: Vector;
  /** Its claim on the particles of a full world. */
  declare priority: number;
  /** It sleeps while a ball of this radius is out of view of the world's cameras. */
  declare sleepRadius: number | undefined;
  /** The distances from the nearest camera between which its births fall from all to nothing. */
  declare detailRange: Vector | undefined;
  /** The least share of its births that distance and quality leave it. */
  declare minDetail: number;

  readonly world: World;
  /** No other instance of its world ever has the same. */
  readonly id: bigint;

  static {
    for (const name of [...READ_ONLY, ...SETTINGS]) {
      function get(this: Instance) {
        return this.world.raw.setting(this.id, name);
      }
      function set(this: Instance, value: Value | undefined) {
        this.world.raw.configure(this.id, name, numbers(value));
      }
      Object.defineProperty(this.prototype, name, SETTINGS.includes(name) ? { get, set } : { get });
    }
  }

  /** @internal */
  constructor(world: World, id: bigint) {
    [this.world, this.id] = [world, id];
  }

  /** Whether it has not been killed, nor finished and been removed. */
  get alive(): boolean {
    return this.world.has(this.id);
  }

  /** Plays it from time 0, and keeps its particles. */
  start(): void {
    this.world.raw.start(this.id);
  }

  /** Halts its timed births. Its particles live on. */
  stop(): void {
    this.world.raw.stop(this.id);
  }

  /** Removes its particles. */
  clear(): void {
    this.world.raw.clear(this.id);
  }

  /** Removes it and its particles at once, if it is alive. */
  kill(): void {
    this.world.raw.kill(this.id);
  }

  /** Copies it as it runs, with its particles. */
  duplicate(): Instance {
    return this.world.instance(this.world.raw.duplicate(this.id));
  }

  /** Advances it alone by `dt` seconds. */
  update(dt: number): void {
    this.world.raw.update_instance(this.id, dt);
  }

  /** Plays it afresh up to `seconds` after its start, in updates of `dt`, with its present seed, parameters and transform. */
  seek(seconds: number, dt = 1 / 60): void {
    this.world.raw.seek(this.id, seconds, dt);
  }

  /** Has it travel there during the next update, with births spread along the way. What a transform leaves out is reset. */
  moveTo(to: Vector | Transform): void {
    if (Symbol.iterator in to) this.world.raw.move_to(this.id, ...xyz(to));
    else this.world.raw.set_transform(this.id, transformNumbers(to));
  }

  /** Has it jump there, with no births on the way. */
  teleport(position: Vector): void {
    this.world.raw.teleport(this.id, ...xyz(position));
  }

  /** Has it jump there, and take its particles along. */
  carryTo(position: Vector): void {
    this.world.raw.carry_to(this.id, ...xyz(position));
  }

  /** A parameter's value. */
  get(name: string): Value {
    return this.world.raw.param(this.id, String(name));
  }

  /** Sets a parameter, in the effect's own units. With `null`, one that takes data has its default. */
  set(name: string, value: Value | Data | null): void {
    const { raw } = this.world;
    // The module would read any other type as a string's address.
    name = String(name);
    if (value === null) raw.reset_data(this.id, name);
    else if (typeof value === "object" && !(Symbol.iterator in value)) raw.set_data(this.id, name, sharedCopy(value));
    else raw.set_param(this.id, name, numbers(value));
  }

  /** Sends an event, which happens as its next step begins. Fields that are left out have their defaults. */
  send(event: string, fields: Record<string, Value> = {}): void {
    this.world.raw.send(this.id, String(event), Object.keys(fields), Object.values(fields).map(numbers));
  }

  /**
   * A copy of an attribute that the effect keeps, for each of an emitter's particles in order of id, with its
   * components end to end. If `drawn`, it is as the first `draw` block leaves it.
   */
  attribute(emitter: string, name: string, { drawn = false } = {}): Float32Array | Int32Array {
    return this.world.raw.attribute(this.id, String(emitter), String(name), drawn);
  }

  /** Its particles, or those of one emitter. */
  counts(emitter?: string): Counts {
    return this.world.raw.counts(this.id, emitter?.toString());
  }

  /** A box around all that it draws, if it draws anything. */
  bounds(): { min: Vector; max: Vector } | undefined {
    return this.world.raw.bounds(this.id);
  }

  /** A digest of its counts and of all that it would draw. It is the same on every machine and in every binding. */
  hash(): string {
    return this.world.raw.hash(this.id);
  }
}
