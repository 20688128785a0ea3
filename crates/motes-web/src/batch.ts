import type { Texture } from "./data.js";
import { memory } from "./module.js";
import type { RawWorld } from "./wasm/motes_web.js";

export const KINDS = ["sprites", "points", "strips", "meshes"] as const;

export type Kind = (typeof KINDS)[number];
export type BlendSpace = "linear" | "srgb";
export type Factor = "zero" | "one" | `${"" | "one_minus_"}${"source_color" | "source_alpha" | "destination_color"}`;

/** The settings of a `draw` block. While it is in use, a style is the same object in each frame, as is a texture. */
export interface Style {
  texture: Texture;
  /** The part of the texture in use: x, y, width and height in texels. */
  region?: [number, number, number, number];
  /** The columns and rows of a flipbook in the region. */
  frames: [number, number];
  filter: "linear" | "nearest";
  wrap: "clamp" | "repeat";
  blend: "alpha" | "add" | "premultiplied" | "multiply" | "opaque";
  /** The exact factors on the source and the destination, to which `blend` is the nearest. */
  factors?: [Factor, Factor];
  blendSpace: BlendSpace;
  facing: "camera" | "velocity" | "up" | "free";
  /** The point of the frame that lies at the particle, from 0 at the top left to 1. */
  pivot: [number, number];
  /** The distance over which it should fade into the scene's depth. */
  soft: number;
  yDown: boolean;
  mesh?: { positions: Float32Array; normals: Float32Array; uvs: Float32Array; indices: Uint32Array };
  lit: boolean;
  /** A shader of the host's, and what it is sent. */
  material?: { name: string; textures: Texture[]; values: { name: string; floats: number }[] };
}

/**
 * One draw call. Its arrays are views of the module's memory, with no copy, so use them before the next call into
 * Motes. Those that do not apply are empty.
 */
export interface Batch {
  kind: Kind;
  style: Style;
  layer: number;
  order: number;
  /** How far its first instance is in front of the camera. */
  depth: number;
  /** How many sprites, points of strips or meshes it has. */
  count: number;
  /**
   * 8 words for each: x, y, z; size; rotation, or for a strip its u; two words that hold red, green, blue and alpha
   * as half floats; and frame.
   */
  instances: Float32Array;
  /**
   * None, or 12 for each: up, right, stretch, uv offset and uv scale. A mesh has 13: its three axes, uv offset and
   * uv scale.
   */
  shapes: Float32Array;
  /** How many points each strip has. */
  lengths: Uint32Array;
  /** What its material is sent. */
  values: Float32Array;
  /** With the view's `triangles`, 10 words for each: x, y, z; u, v; red, green, blue, alpha; and those as sRGB bytes. */
  vertices: Float32Array;
  indices: Uint32Array;
}

/** The words in a row of the module's table. */
const ROW = 17;

/** @internal */
export function batchesOf(world: RawWorld, table: Uint32Array): Batch[] {
  const rows = Array.from({ length: table.length / ROW }, (_, index) => table.subarray(ROW * index));
  // The last calls into the module, which could move its memory.
  const styles: Style[] = rows.map((row) => world.style(row[1]));
  return rows.map((row, index) => {
    const floats = (at: number, each: number) => new Float32Array(memory.buffer, row[at], row[at + 1] * each);
    const words = (at: number) => new Uint32Array(memory.buffer, row[at], row[at + 1]);
    const kind = KINDS[row[0]];
    return {
      kind,
      style: styles[index],
      layer: row[2] | 0,
      order: row[3] | 0,
      depth: new Float32Array(row.buffer, row.byteOffset)[4],
      count: row[6],
      instances: floats(5, 8),
      shapes: floats(7, kind === "meshes" ? 13 : 12),
      lengths: words(9),
      values: floats(11, 1),
      vertices: floats(13, 10),
      indices: words(15),
    };
  });
}
