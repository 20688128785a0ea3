export type { Batch, BlendSpace, Factor, Kind, Style } from "./batch.js";
export type { Collider, Shape } from "./collider.js";
export type { Data, Mesh, Points, Texture } from "./data.js";
export { Effect, type EffectOptions, type Look, type Param, type Value } from "./effect.js";
export { type Diagnostic, type ErrorKind, MotesError } from "./error.js";
export type { File } from "./files.js";
export type { Counts, Instance } from "./instance.js";
export { type Camera, orthographic, perspective, screen, type Transform, type Vector } from "./space.js";
export { type Exported, type Limit, type SpawnOptions, type View, World, type WorldOptions } from "./world.js";
