import type { BlendSpace, Factor, Style } from "../batch.js";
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
  readonly #pipelines = new Map<string, Pipeline>();
  /** The browser frees each with its key. */
  #textures = new WeakMap<Texture, WebGLTexture>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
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
    for (const batch of world.draw(camera, { ...options, triangles: shading.AS_TRIANGLES })) {
      const geometry = shading.geometryOf(batch);
      const pipeline = this.#pipelines.get(geometry.layout) ?? new Pipeline(gl, geometry);
      this.#pipelines.set(geometry.layout, pipeline);
      this.#bind(batch.style);
      pipeline.draw(geometry, { ...view, ...shading.batchUniforms(batch) });
    }
    gl.bindVertexArray(null);
    gl.depthMask(true);
  }

  /** Frees its programs and buffers, and leaves its textures to be collected. */
  dispose(): void {
    this.#pipelines.forEach((pipeline) => pipeline.dispose());
    this.#pipelines.clear();
    this.#textures = new WeakMap();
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
}

/** Draws the geometry of one layout. */
class Pipeline {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: Program;
  readonly #vertexArray: WebGLVertexArrayObject;
  /** One for each stream, and then one for the indices. */
  readonly #buffers: WebGLBuffer[];

  constructor(gl: WebGL2RenderingContext, { shader, streams }: shading.Geometry) {
    [this.#gl, this.#program, this.#vertexArray] = [gl, new Program(gl, shader, shading.FRAGMENT_SHADER), gl.createVertexArray()];
    this.#buffers = [...streams, "indices"].map(() => gl.createBuffer());
    gl.bindVertexArray(this.#vertexArray);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.#buffers[streams.length]);
    streams.forEach((stream, index) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[index]);
      for (const [name, size, first] of shading.attributesOf(stream)) {
        const [location, stride] = [this.#program.attribute(name), 4 * stream.stride];
        if (stream.words instanceof Uint32Array) gl.vertexAttribIPointer(location, size, gl.UNSIGNED_INT, stride, 4 * first);
        else gl.vertexAttribPointer(location, size, gl.FLOAT, false, stride, 4 * first);
        gl.vertexAttribDivisor(location, +stream.isInstanced);
        gl.enableVertexAttribArray(location);
      }
    });
  }

  draw({ streams, indices, copies }: shading.Geometry, uniforms: shading.Uniforms): void {
    const gl = this.#gl;
    this.#program.use(uniforms);
    gl.bindVertexArray(this.#vertexArray);
    streams.forEach(({ words }, index) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[index]);
      gl.bufferData(gl.ARRAY_BUFFER, words, gl.STREAM_DRAW);
    });
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STREAM_DRAW);
    gl.drawElementsInstanced(gl.TRIANGLES, indices.length, gl.UNSIGNED_INT, 0, copies);
  }

  dispose(): void {
    this.#program.dispose();
    this.#buffers.forEach((buffer) => this.#gl.deleteBuffer(buffer));
    this.#gl.deleteVertexArray(this.#vertexArray);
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
