import type { Batch, BlendSpace, Factor, Style } from "../batch.js";
import type { Texture } from "../data.js";
import * as shading from "../shading.js";
import { type Camera, dot } from "../space.js";
import type { View, World } from "../world.js";
import { Program } from "./program.js";

export interface DrawOptions extends Pick<View, "layers" | "fraction" | "cull"> {
  /** What the framebuffer holds: by default sRGB values, as a canvas does. */
  blendSpace?: BlendSpace;
  /** Your matrix from the world to clip space, column by column, if it must match your depth buffer. */
  toClip?: readonly number[];
}

const FACTORS = {
  zero: "ZERO",
  one: "ONE",
  source_color: "SRC_COLOR",
  one_minus_source_color: "ONE_MINUS_SRC_COLOR",
  source_alpha: "SRC_ALPHA",
  one_minus_source_alpha: "ONE_MINUS_SRC_ALPHA",
  destination_color: "DST_COLOR",
  one_minus_destination_color: "ONE_MINUS_DST_COLOR",
} as const satisfies Record<Factor, string>;

/** Draws worlds into a WebGL2 context's framebuffer. */
export class Renderer {
  readonly #gl: WebGL2RenderingContext;
  readonly #sprites: Program;
  readonly #triangles: Program;
  readonly #vertexArray: WebGLVertexArrayObject;
  readonly #buffers: WebGLBuffer[];
  /** The browser frees each with its key. */
  readonly #textures = new WeakMap<Texture, WebGLTexture>();

  constructor(gl: WebGL2RenderingContext) {
    const { SPRITE_SHADER, TRIANGLE_SHADER, FRAGMENT_SHADER } = shading;
    this.#gl = gl;
    this.#sprites = new Program(gl, SPRITE_SHADER, FRAGMENT_SHADER, ["first", "second", "shape0", "shape1", "shape2"]);
    this.#triangles = new Program(gl, TRIANGLE_SHADER, FRAGMENT_SHADER, ["position", "uv", "color"]);
    this.#vertexArray = gl.createVertexArray();
    this.#buffers = [gl.createBuffer(), gl.createBuffer(), gl.createBuffer()];
  }

  /**
   * Draws over what the bound framebuffer holds, within the viewport, and behind its depth. It leaves blending and the
   * depth test on and culling off, and changes the program, the buffers and texture unit 0.
   */
  draw(world: World, camera: Camera, options: DrawOptions = {}): void {
    const gl = this.#gl;
    const pixelHeight = gl.getParameter(gl.VIEWPORT)[3];
    const toClip = options.toClip ?? clipMatrix(camera);
    const view = shading.viewUniforms(camera, toClip, pixelHeight, options.blendSpace ?? "srgb");
    gl.enable(gl.BLEND);
    gl.blendEquation(gl.FUNC_ADD);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.disable(gl.CULL_FACE);
    gl.bindVertexArray(this.#vertexArray);
    for (const batch of world.draw(camera, { ...options, triangles: shading.AS_TRIANGLES })) {
      const hasTriangles = shading.AS_TRIANGLES.includes(batch.kind);
      (hasTriangles ? this.#triangles : this.#sprites).use({ ...view, ...shading.batchUniforms(batch) });
      this.#bind(batch.style);
      if (hasTriangles) this.#drawTriangles(batch);
      else this.#drawSprites(batch);
    }
    gl.bindVertexArray(null);
    gl.depthMask(true);
  }

  /** Frees what it holds on the GPU. */
  dispose(): void {
    [this.#sprites, this.#triangles].forEach((program) => program.dispose());
    this.#buffers.forEach((buffer) => this.#gl.deleteBuffer(buffer));
    this.#gl.deleteVertexArray(this.#vertexArray);
  }

  #bind(style: Style): void {
    const [gl, { texture }] = [this.#gl, style];
    const [source, destination, sourceAlpha, destinationAlpha] = shading.blendFactors(style).map((it) => gl[FACTORS[it]]);
    gl.blendFuncSeparate(source, destination, sourceAlpha, destinationAlpha);
    gl.depthMask(style.blend === "opaque");

    const isNew = !this.#textures.has(texture);
    if (isNew) this.#textures.set(texture, gl.createTexture());
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_2D, this.#textures.get(texture)!);
    if (isNew) {
      gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
      const texels = shading.premultiplied(texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, texture.width, texture.height, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
      gl.generateMipmap(gl.TEXTURE_2D);
    }
    const [isNearest, wrap] = [style.filter === "nearest", style.wrap === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE];
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, isNearest ? gl.NEAREST : gl.LINEAR_MIPMAP_LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, isNearest ? gl.NEAREST : gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap);
  }

  #drawSprites({ instances, shapes, count }: Batch): void {
    const gl = this.#gl;
    this.#upload(gl.ARRAY_BUFFER, 0, instances);
    [0, 1].forEach((location) => gl.vertexAttribIPointer(location, 4, gl.UNSIGNED_INT, 32, 16 * location));
    this.#upload(gl.ARRAY_BUFFER, 1, shapes);
    [0, 1, 2].forEach((index) => gl.vertexAttribPointer(2 + index, 4, gl.FLOAT, false, 48, 16 * index));
    this.#enable(shapes.length > 0 ? 5 : 2, 1);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
  }

  #drawTriangles({ vertices, indices }: Batch): void {
    const gl = this.#gl;
    this.#upload(gl.ARRAY_BUFFER, 0, vertices);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 40, 0);
    gl.vertexAttribPointer(1, 2, gl.FLOAT, false, 40, 12);
    gl.vertexAttribPointer(2, 4, gl.FLOAT, false, 40, 20);
    this.#upload(gl.ELEMENT_ARRAY_BUFFER, 2, indices);
    this.#enable(3, 0);
    gl.drawElements(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0);
  }

  #upload(target: number, buffer: number, words: ArrayBufferView): void {
    this.#gl.bindBuffer(target, this.#buffers[buffer]);
    this.#gl.bufferData(target, words, this.#gl.STREAM_DRAW);
  }

  /** Turns on the first `count` attributes, and off the rest. */
  #enable(count: number, divisor: number): void {
    for (let location = 0; location < 5; location++) {
      this.#gl[location < count ? "enableVertexAttribArray" : "disableVertexAttribArray"](location);
      this.#gl.vertexAttribDivisor(location, divisor);
    }
  }
}

function clipMatrix({ position, forward, up, right, fov, height = 1, aspect, near, far }: Camera): number[] {
  const along = (axis: readonly number[], scale: number, shift = 0) => [
    ...axis.map((part) => part * scale),
    shift - dot(axis, position) * scale,
  ];
  const zoom = fov ? 1 / Math.tan(fov / 2) : 2 / height;
  // An orthographic camera may see any depth, which no depth buffer could tell apart.
  const [least, most] = fov ? [near, far] : [Math.max(near, -100 * height), Math.min(far, 100 * height)];
  const rows = [
    along(right, zoom / aspect),
    along(up, zoom),
    fov
      ? along(forward, (most + least) / (most - least), (-2 * most * least) / (most - least))
      : along(forward, 2 / (most - least), -(most + least) / (most - least)),
    fov ? along(forward, 1) : [0, 0, 0, 1],
  ];
  return Array.from({ length: 16 }, (_, index) => rows[index % 4][index >> 2]);
}
