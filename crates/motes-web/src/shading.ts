// How a batch is drawn in WebGL2, by our renderer and by three.js alike.

import type { Batch, BlendSpace, Factor, Kind, Style } from "./batch.js";
import type { Texture } from "./data.js";
import type { Camera } from "./space.js";

/** The kinds that are drawn from their triangles. The rest are drawn from their instances. */
export const AS_TRIANGLES: readonly Kind[] = ["strips"];

const FACINGS = ["camera", "velocity", "up", "free"];
const BLENDS = ["alpha", "add", "premultiplied", "multiply", "opaque"];

export const PRECISION = "precision highp float; precision highp int;";

export const SRGB = `
vec3 encoded(vec3 light) { return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, step(light, vec3(0.0031308))); }
vec3 decoded(vec3 value) { return mix(pow((value + 0.055) / 1.055, vec3(2.4)), value / 12.92, step(value, vec3(0.04045))); }`;

const VARYINGS = (way: string) => `${way} vec4 tint; ${way} vec4 places; ${way} vec2 nextAndDimming; ${way} vec3 facet, fromEye;`;

const FLIPBOOK = `
uniform vec4 cells;
uniform vec2 frames;

vec2 inCell(float frame, vec2 place) {
  float cell = mod(frame + 0.5, frames.x * frames.y);
  return cells.xy + (floor(vec2(mod(cell, frames.x), cell / frames.x)) + place) * cells.zw;
}

void paint(uvec4 words, vec2 place, float dimming) {
  float frame = uintBitsToFloat(words.w);
  tint = vec4(unpackHalf2x16(words.y), unpackHalf2x16(words.z));
  places = vec4(inCell(floor(frame), place), inCell(floor(frame) + 1.0, place));
  nextAndDimming = vec2(fract(frame), dimming);
}`;

/** It follows `Sprites::quad`. Each sprite has four vertices. */
const SPRITE_SHADER = `${PRECISION} ${VARYINGS("out")} ${FLIPBOOK}
in uvec4 first, second;
in vec4 shape0, shape1, shape2;
uniform mat4 toClip;
uniform vec3 eye, forward, up, right;
uniform vec2 pivot;
uniform float isOrthographic, pixel, facing, aspect, turn, isPoint, hasShapes, leastPixels;

vec3 unitOr(vec3 vector, vec3 otherwise) { return dot(vector, vector) > 0.0 ? normalize(vector) : otherwise; }

void main() {
  vec4 sprite = uintBitsToFloat(first);
  bool isShaped = hasShapes > 0.0;
  vec3 heading = isShaped ? shape0.xyz : vec3(0), sight = isOrthographic > 0.0 ? forward : sprite.xyz - eye;
  vec2 size = sprite.w * (isShaped ? shape1.zw : vec2(1)) * vec2(1, aspect);
  vec3 across = right, upward = up;
  if (facing == 1.0 && heading != vec3(0)) {
    heading = normalize(heading);
    vec3 seen = heading - sight * (dot(heading, forward) / dot(sight, forward));
    size.y -= sign(size.y) * max(abs(size.y) - abs(size.x), 0.0) * (1.0 - min(length(seen), 1.0));
    upward = unitOr(seen, up);
    across = right * dot(upward, up) - up * dot(upward, right);
  } else if (facing == 2.0) {
    upward = unitOr(heading, up);
    across = unitOr(cross(sight, upward) * dot(cross(forward, up), right), right);
  } else if (facing == 3.0 && isShaped) {
    across = unitOr(vec3(shape0.w, shape1.xy), right);
    upward = unitOr(heading, up);
  }
  // What is too thin would flicker, so it is widened, and dimmed to keep its light.
  float onePixel = pixel * abs((toClip * vec4(sprite.xyz, 1)).w);
  size *= isPoint > 0.0 ? onePixel : 1.0;
  vec2 growth = max(leastPixels * onePixel / max(abs(size), 1e-20), 1.0);

  float angle = uintBitsToFloat(second.x);
  angle = turn * (angle - round(angle / 6.2831853) * 6.2831853);
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1), reach = (0.5 - pivot + (corner - 0.5) * growth) * size;
  vec3 offset = (across * cos(angle) + upward * sin(angle)) * reach.x + (across * sin(angle) - upward * cos(angle)) * reach.y;
  gl_Position = toClip * vec4(sprite.xyz + offset, 1);
  paint(second, isShaped ? corner * shape2.zw + shape2.xy : corner, 1.0 / (growth.x * growth.y));
}`;

const MESH_SHADER = `${PRECISION} ${VARYINGS("out")} ${FLIPBOOK}
in vec3 position, normal, axis0, axis1, axis2;
in vec2 uv;
in vec4 uvChange;
in uvec4 first, second;
uniform mat4 toClip;
uniform vec3 eye;

void main() {
  vec4 copy = uintBitsToFloat(first);
  mat3 axes = mat3(axis0, axis1, axis2);
  vec3 place = copy.xyz + axes * position * copy.w;
  gl_Position = toClip * vec4(place, 1);
  // The axes are at right angles, so this is by the inverse's transpose.
  facet = axes * (normal / max(vec3(dot(axis0, axis0), dot(axis1, axis1), dot(axis2, axis2)), 1e-20));
  fromEye = place - eye;
  paint(second, uv * uvChange.zw + uvChange.xy, 1.0);
}`;

const TRIANGLE_SHADER = `${PRECISION} ${VARYINGS("out")}
in vec3 position;
in vec2 uv;
in vec4 color;
uniform mat4 toClip;

void main() {
  gl_Position = toClip * vec4(position, 1);
  tint = color;
  places = uv.xyxy;
  nextAndDimming = vec2(0, 1);
}`;

export const FRAGMENT_SHADER = `${PRECISION} ${VARYINGS("in")} ${SRGB}
uniform sampler2D picture;
uniform float blend, isSrgb, wantsSrgb, isLit, isOrthographic;
uniform vec3 forward, up, right;
out vec4 result;

void main() {
  vec4 texel = mix(texture(picture, places.xy), texture(picture, places.zw), nextAndDimming.x);
  vec3 color = texel.rgb / max(texel.a, 1e-6);
  color = max(tint.rgb, 0.0) * (isSrgb > 0.0 ? color : decoded(color));
  if (isLit > 0.0) {
    // The software renderer's default light, on whichever side is seen.
    vec3 face = cross(dFdx(fromEye), dFdy(fromEye));
    face *= -sign(dot(face, isOrthographic > 0.0 ? forward : fromEye));
    vec3 normal = normalize(facet == vec3(0) ? face : dot(facet, face) < 0.0 ? -facet : facet);
    vec3 light = vec3(0.2 + 0.8 * max(dot(normal, normalize(0.7 * up - 0.4 * right - 0.6 * forward)), 0.0));
    color *= isSrgb > 0.0 ? encoded(light) : light;
  }
  if (isSrgb != wantsSrgb) color = wantsSrgb > 0.0 ? encoded(color) : decoded(color);
  float alpha = tint.a * texel.a;
  if (blend == 4.0) {
    if (alpha < 0.5) discard;
    alpha = 1.0;
  }
  result = vec4(color * (blend == 2.0 ? texel.a : alpha), blend == 1.0 ? 0.0 : alpha) * nextAndDimming.y;
}`;

/** Records of words, whose `attributes` lie one after another, each with so many components. */
export interface Stream {
  words: Float32Array | Uint32Array;
  stride: number;
  isInstanced: boolean;
  attributes: Record<string, number>;
}

/** All that a draw call reads. Those of one `layout` have the same shader and attributes. */
export interface Geometry {
  layout: string;
  shader: string;
  streams: Stream[];
  indices: Uint32Array;
  copies: number;
}

const QUAD = Uint32Array.of(0, 1, 2, 2, 1, 3);

export function geometryOf({ kind, style, count: copies, instances, shapes, vertices, indices }: Batch): Geometry {
  const stream = (words: Stream["words"], stride: number, attributes: Stream["attributes"], isInstanced = false) => {
    return { words, stride, attributes, isInstanced };
  };
  if (AS_TRIANGLES.includes(kind)) {
    const streams = [stream(vertices, 10, { position: 3, uv: 2, color: 4 })];
    return { layout: "triangles", shader: TRIANGLE_SHADER, streams, indices, copies: 1 };
  }
  // As floats, the bits of the colours might not arrive.
  const words = new Uint32Array(instances.buffer, instances.byteOffset, instances.length);
  const streams = [stream(words, 8, { first: 4, second: 4 }, true)];
  if (style.mesh) {
    const { mesh } = style;
    streams.push(stream(shapes, 13, { axis0: 3, axis1: 3, axis2: 3, uvChange: 4 }, true));
    streams.push(stream(mesh.positions, 3, { position: 3 }), stream(mesh.normals, 3, { normal: 3 }), stream(mesh.uvs, 2, { uv: 2 }));
    return { layout: "meshes", shader: MESH_SHADER, streams, indices: mesh.indices, copies };
  }
  if (shapes.length > 0) streams.push(stream(shapes, 12, { shape0: 4, shape1: 4, shape2: 4 }, true));
  return { layout: shapes.length > 0 ? "shaped" : "plain", shader: SPRITE_SHADER, streams, indices: QUAD, copies };
}

/** Each one's name, components, and first word. */
export function attributesOf({ attributes }: Stream): [string, number, number][] {
  let end = 0;
  return Object.entries(attributes).map(([name, size]) => [name, size, (end += size) - size]);
}

export type Uniforms = Record<string, number | readonly number[]>;

/** `toClip` takes the world to clip space, column by column. The target is `pixelHeight` high, and holds `space`. */
export function viewUniforms(camera: Camera, toClip: readonly number[], pixelHeight: number, space: BlendSpace): Uniforms {
  const { position: eye, forward, up, right, fov, height = 0 } = camera;
  const pixel = (fov ? 2 * Math.tan(fov / 2) : height) / pixelHeight;
  return { toClip, eye, forward, up, right, pixel, isOrthographic: +!fov, wantsSrgb: +(space === "srgb") };
}

export function batchUniforms({ style, kind, shapes }: Batch): Uniforms {
  const { texture, frames, pivot } = style;
  const [x, y, width, height] = style.region ?? [0, 0, texture.width, texture.height];
  const [across, down] = [width / frames[0], height / frames[1]];
  return {
    cells: [x / texture.width, y / texture.height, across / texture.width, down / texture.height],
    frames,
    pivot,
    aspect: down / across,
    facing: FACINGS.indexOf(style.facing),
    turn: style.yDown ? -1 : 1,
    isPoint: +(kind === "points"),
    hasShapes: +(shapes.length > 0),
    leastPixels: style.filter === "nearest" || style.blend === "opaque" ? 0 : 2,
    blend: BLENDS.indexOf(style.factors ? "premultiplied" : style.blend),
    isLit: +style.lit,
    isSrgb: +(style.blendSpace === "srgb"),
  };
}

/** Those on the source's and the destination's colours, and then on their alphas. */
export function blendFactors({ factors, blend }: Style): [Factor, Factor, Factor, Factor] {
  const [source, destination] = factors ?? [blend === "multiply" ? "destination_color" : "one", "one_minus_source_alpha"];
  const covers = destination === "one_minus_source_alpha";
  return covers ? [source, destination, "one", destination] : [source, destination, "zero", "one"];
}

/** Texels are filtered so, or clear ones would leave a fringe. */
export function premultiplied({ data }: Texture): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(data, (value, at) => ((at & 3) === 3 ? value : Math.round((value * data[at | 3]) / 255)));
}
