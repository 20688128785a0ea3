import { MotesError } from "./error.js";

/** x, y and z. Where it is a position, z may be left out. */
export type Vector = readonly number[];

/** A scale, then a turn, then a move. */
export interface Transform {
  position?: Vector;
  /** A quaternion: x, y, z, w. */
  rotation?: Vector;
  scale?: Vector;
}

/** A point of view. */
export interface Camera {
  position: Vector;
  /** Unit vectors: into the screen, up it, and to its right. */
  forward: Vector;
  up: Vector;
  right: Vector;
  /** The angle from the bottom of the view to its top, in radians, unless it is orthographic. */
  fov?: number;
  /** The distance from the bottom of an orthographic view to its top. */
  height?: number;
  /** The view's width over its height. */
  aspect: number;
  /** The least and the greatest depth that it sees. */
  near: number;
  far: number;
}

/** Stands for no limit on depth. */
const UNLIMITED = 1e30;

/** A perspective camera with +y up. `fov` is vertical, in radians. */
export function perspective(eye: Vector, target: Vector, fov: number, aspect: number): Camera {
  const forward = unit(eye.map((from, axis) => target[axis] - from)) ?? [0, 0, -1];
  const right = unit(cross(forward, [0, 1, 0])) ?? [1, 0, 0];
  return { position: eye, forward, up: cross(right, forward), right, fov, aspect, near: 0.01, far: UNLIMITED };
}

/** An orthographic camera with +y up, which sees `height` units from bottom to top. */
export function orthographic(eye: Vector, target: Vector, height: number, aspect: number): Camera {
  return { ...perspective(eye, target, 0, aspect), fov: undefined, height, near: -UNLIMITED };
}

/** The camera of a 2D game whose screen runs from (0, 0) at the top left to (`width`, `height`). */
export function screen(width: number, height: number): Camera {
  const position = [width / 2, height / 2, 0];
  const camera = orthographic(position, position, height, width / height);
  return { ...camera, forward: [0, 0, 1], up: [0, -1, 0] };
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

function unit(vector: Vector): Vector | undefined {
  const length = Math.hypot(...vector);
  return length > 0 ? vector.map((part) => part / length) : undefined;
}

export function xyz(position: Vector): [number, number, number] {
  const [x, y, z = 0] = listed("a position", position, [2, 3]);
  return [x, y, z];
}

function listed(what: string, given: Vector, lengths: number[]): number[] {
  const numbers = Symbol.iterator in Object(given) ? [...given] : [];
  if (lengths.includes(numbers.length)) return numbers;
  throw new MotesError("invalid_argument", `${what} is an array of ${lengths.join(" or ")} numbers`);
}

/** As the module takes it. */
export function transformNumbers(at: Vector | Transform): Float32Array {
  const transform = Symbol.iterator in Object(at) ? { position: at as Vector } : (at as Transform);
  const { position = [0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1], ...rest } = transform;
  const [stray] = Object.keys(rest);
  if (stray) throw new MotesError("invalid_argument", `a transform has a position, a rotation and a scale, and no \`${stray}\``);
  return Float32Array.of(...xyz(position), ...listed("a rotation", rotation, [4]), ...listed("a scale", scale, [3]));
}

/** As the module takes it. */
export function cameraNumbers({ position, forward, up, right, fov, height, aspect, near, far }: Camera): number[] {
  return [...position, ...forward, ...up, ...right, fov ?? 0, height ?? 0, aspect, near, far];
}
