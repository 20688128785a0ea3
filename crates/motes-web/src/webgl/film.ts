// Linear light, developed with bloom and tone mapping as the software renderer does.

import { PRECISION, SRGB } from "../shading.js";
import type { Vector } from "../space.js";
import { Program } from "./program.js";

/** One triangle that covers the frame. */
const COVER = `out vec2 place;
void main() { place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0; gl_Position = vec4(place * 2.0 - 1.0, 0, 1); }`;

const HEAD = `${PRECISION} in vec2 place; out vec4 result; uniform sampler2D source;
vec4 blurred(sampler2D picture, float reach) {
  vec2 step = reach / vec2(textureSize(picture, 0)), other = vec2(step.x, -step.y);
  return (texture(picture, place + step) + texture(picture, place - step) + texture(picture, place + other) + texture(picture, place - other)) / 4.0;
}`;

/** What glows is the light beyond what the particles' cover could reflect. */
const SHRINK = `${HEAD} void main() { vec4 light = blurred(source, 0.75); result = vec4(max(light.rgb - light.a, 0.0), 0); }`;
const GROW = `${HEAD} void main() { result = blurred(source, 0.5); }`;

const DEVELOP = `${HEAD} ${SRGB}
uniform sampler2D halo;
uniform float bloom;
uniform vec4 background;
const float BLEACH = 12.0, HUE_SHIFT = 0.7;

void main() {
  vec4 light = texture(source, place);
  light += background * (1.0 - light.a) + vec4(blurred(halo, 0.5).rgb * bloom, 0);
  float brightest = max(light.r, max(light.g, light.b)), peak = max(brightest, 1.0);
  vec3 shown = encoded(mix(mix(light.rgb / peak, min(light.rgb, 1.0), HUE_SHIFT), vec3(1), (peak - 1.0) / (peak - 1.0 + BLEACH)));
  // On a clear canvas, added light gets the least alpha that shows it.
  result = vec4(shown, max(light.a, max(shown.r, max(shown.g, shown.b))));
}`;

/** The narrowest and widest blurs in octaves below the frame's height, and a blur's weight over the next narrower. */
const [NARROWEST, WIDEST, FALLOFF] = [7.75, 2.25, 0.8];

interface Layer {
  width: number;
  height: number;
  texture: WebGLTexture;
  framebuffer: WebGLFramebuffer;
}

export class Film {
  readonly #gl: WebGL2RenderingContext;
  readonly #programs: Program[];
  /** What is drawn into. It has several samples a pixel, for the edges of strips and meshes. */
  readonly #scene: WebGLFramebuffer;
  readonly #colorAndDepth: WebGLRenderbuffer[];
  /** The frame, and then each half of the last. */
  #layers: Layer[] = [];

  /** Gives nothing if the GPU cannot draw into half floats. */
  static of(gl: WebGL2RenderingContext): Film | undefined {
    const extension = gl.getExtension("EXT_color_buffer_float") ?? gl.getExtension("EXT_color_buffer_half_float");
    return extension ? new Film(gl) : undefined;
  }

  private constructor(gl: WebGL2RenderingContext) {
    [this.#gl, this.#scene] = [gl, gl.createFramebuffer()];
    this.#colorAndDepth = [gl.createRenderbuffer(), gl.createRenderbuffer()];
    this.#programs = [SHRINK, GROW, DEVELOP].map((fragment) => new Program(gl, COVER, fragment));
  }

  /** Binds a framebuffer as large as the canvas. */
  bind(): void {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.#gl;
    if (this.#layers[0]?.width !== width || this.#layers[0].height !== height) this.#resize(width, height);
    this.#aim({ width, height, framebuffer: this.#scene });
  }

  /** Shows it on the canvas, over a premultiplied `background`. */
  develop(bloom: number, background: Vector): void {
    const [gl, layers, [shrink, grow, develop]] = [this.#gl, this.#layers, this.#programs];
    const [frame] = layers;
    const whole = [0, 0, frame.width, frame.height] as const;
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, frame.framebuffer);
    gl.blitFramebuffer(...whole, ...whole, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.disable(gl.DEPTH_TEST);
    gl.disable(gl.BLEND);
    const count = bloom > 0 ? layers.length : 0;
    shrink.use({});
    for (let depth = 1; depth < count; depth++) this.#pass(layers[depth], layers[depth - 1]);

    // Each layer becomes the weighted mean of itself and all smaller ones.
    const wider = (octave: number) => FALLOFF ** -Math.min(Math.max(octave, WIDEST), NARROWEST) - FALLOFF ** -WIDEST;
    const from = (depth: number) => wider(depth === 1 ? NARROWEST : Math.log2(frame.height) - depth + 0.5);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
    grow.use({});
    for (let depth = count - 1; depth > 1; depth--) {
      gl.blendColor(0, 0, 0, from(depth) / from(depth - 1));
      this.#pass(layers[depth - 1], layers[depth]);
    }

    gl.disable(gl.BLEND);
    develop.use({ bloom, background }, ["source", "halo"]);
    this.#pass({ ...frame, framebuffer: null }, frame, layers[1]);
  }

  dispose(): void {
    this.#free();
    this.#programs.forEach((program) => program.dispose());
    this.#colorAndDepth.forEach((buffer) => this.#gl.deleteRenderbuffer(buffer));
    this.#gl.deleteFramebuffer(this.#scene);
  }

  #aim({ width, height, framebuffer }: Target): void {
    this.#gl.bindFramebuffer(this.#gl.FRAMEBUFFER, framebuffer);
    this.#gl.viewport(0, 0, width, height);
  }

  #pass(target: Target, ...sources: Layer[]): void {
    const gl = this.#gl;
    this.#aim(target);
    sources.forEach(({ texture }, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
    });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  #resize(fullWidth: number, fullHeight: number): void {
    const gl = this.#gl;
    this.#free();
    const length = 1 + Math.max(Math.ceil(Math.log2(fullHeight) - WIDEST + 0.5), 1);
    this.#layers = Array.from({ length }, (_, depth) => {
      const [width, height] = [fullWidth, fullHeight].map((side) => Math.ceil(side / 2 ** depth));
      const layer = { width, height, texture: gl.createTexture(), framebuffer: gl.createFramebuffer() };
      gl.bindTexture(gl.TEXTURE_2D, layer.texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA16F, width, height);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
      this.#aim(layer);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, layer.texture, 0);
      return layer;
    });
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#scene);
    const offered: Int32Array | null = gl.getInternalformatParameter(gl.RENDERBUFFER, gl.RGBA16F, gl.SAMPLES);
    const samples = offered?.find((count) => count <= 4) ?? 0;
    this.#colorAndDepth.forEach((buffer, isDepth) => {
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, isDepth ? gl.DEPTH_COMPONENT24 : gl.RGBA16F, fullWidth, fullHeight);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, isDepth ? gl.DEPTH_ATTACHMENT : gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, buffer);
    });
  }

  #free(): void {
    for (const { texture, framebuffer } of this.#layers.splice(0)) {
      this.#gl.deleteTexture(texture);
      this.#gl.deleteFramebuffer(framebuffer);
    }
  }
}

/** A layer, or the canvas. */
type Target = Pick<Layer, "width" | "height"> & { framebuffer: WebGLFramebuffer | null };
