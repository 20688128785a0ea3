import { type Mesh, sharedCopy } from "./data.js";
import { MotesError } from "./error.js";
import { type Transform, transformNumbers, type Vector } from "./space.js";
import { RawShape } from "./wasm/motes_web.js";
import type { World } from "./world.js";

/** The shape of a collider, about zero: a plane's normal, a sphere's radius, a box's full size, and so on. */
export type Shape =
  | { plane: Vector }
  | { sphere: number }
  | { box: Vector }
  | { capsule: { radius: number; start: Vector; end: Vector } }
  | { heightField: { columns: number; heights: ArrayLike<number>; spacing: [number, number] } }
  | { mesh: Mesh };

/** @internal */
export function rawShape(shape: Shape): RawShape {
  const floats = (numbers: ArrayLike<number>) => Float32Array.from(numbers);
  if ("plane" in shape) return RawShape.plane(floats(shape.plane));
  if ("sphere" in shape) return RawShape.sphere(shape.sphere);
  if ("box" in shape) return RawShape.cuboid(floats(shape.box));
  if ("mesh" in shape) return RawShape.mesh(sharedCopy(shape.mesh));
  if ("capsule" in shape) {
    const { radius, start, end } = shape.capsule;
    return RawShape.capsule(radius, floats(start), floats(end));
  }
  if ("heightField" in shape) {
    const { columns, heights, spacing } = shape.heightField;
    return RawShape.height_field(columns, floats(heights), floats(spacing));
  }
  throw new MotesError("invalid_argument", "a shape has a plane, sphere, box, capsule, heightField or mesh");
}

/** A part of the scene that `collide_world` and `sweep` meet. */
export class Collider {
  readonly #id: bigint;
  readonly world: World;

  /** @internal */
  constructor(world: World, id: bigint) {
    [this.world, this.#id] = [world, id];
  }

  /** Has it travel there during the next update, and strike the particles on its way. */
  moveTo(to: Vector | Transform): void {
    this.world.raw.move_collider(this.#id, transformNumbers(to), false);
  }

  /** Has it jump there, with nothing struck on the way. */
  teleport(to: Vector | Transform): void {
    this.world.raw.move_collider(this.#id, transformNumbers(to), true);
  }

  /** Takes it out of its world, if it is still there. */
  remove(): void {
    this.world.raw.remove_collider(this.#id);
  }
}
