import "./module.js";
import { RawData } from "./wasm/motes_web.js";

/** Four bytes a texel: sRGB with straight alpha, top row first. An `ImageData` is one. */
export interface Texture {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/** Triangles, with their numbers end to end. */
export interface Mesh {
  positions: ArrayLike<number>;
  indices: ArrayLike<number>;
  normals?: ArrayLike<number>;
  uvs?: ArrayLike<number>;
}

/** A list of points, with their x, y and z end to end. */
export interface Points {
  positions: ArrayLike<number>;
}

/** The value of a parameter of type `texture`, `mesh` or `vec3[]`. It is copied when it is first used, so give a new object for new contents. */
export type Data = Texture | Mesh | Points;

const copies = new WeakMap<Data, RawData>();

/** The module's copy, which all who are given the same object share. @internal */
export function sharedCopy(data: Data): RawData {
  const raw = copies.get(data) ?? copy(data);
  copies.set(data, raw);
  return raw;
}

/** @internal */
export function copy(data: Data): RawData {
  if ("data" in data) return RawData.texture(data.width, data.height, new Uint8Array(data.data));
  const floats = (numbers: ArrayLike<number> = []) => Float32Array.from(numbers);
  if (!("indices" in data)) return RawData.points(floats(data.positions));
  return RawData.mesh(floats(data.positions), Uint32Array.from(data.indices), floats(data.normals), floats(data.uvs));
}
