import type { Effect, Look } from "../effect.js";
import type { Instance } from "../instance.js";
import { type Camera, dot, perspective, type Transform, type Vector } from "../space.js";
import { type SpawnOptions, World, type WorldOptions } from "../world.js";
import { Film } from "./film.js";
import { Renderer } from "./renderer.js";

export interface PlayerOptions extends WorldOptions {
  /** Whether the page shows through, in place of the effect's background. */
  transparent?: boolean;
  /** Whether it leaves the calls of `frame` to you. */
  manual?: boolean;
}

/** Time that passes while the page is hidden or stalled is not caught up with. */
const LONGEST_FRAME = 0.1;

/** Plays effects on a canvas, which it keeps sharp at whatever size the page gives it. */
export class Player {
  readonly world: World;
  /** By default, those that the first effect to be played asks for. The camera's aspect follows the canvas. */
  camera?: Camera;
  look?: Look;

  readonly #canvas: HTMLCanvasElement;
  readonly #gl: WebGL2RenderingContext;
  readonly #isTransparent: boolean;
  readonly #ending = new AbortController();
  #renderer: Renderer;
  #film?: Film;

  constructor(canvas: HTMLCanvasElement, options: PlayerOptions = {}) {
    const gl = canvas.getContext("webgl2", { alpha: options.transparent ?? false });
    if (!gl) throw new Error("this browser or canvas has no WebGL2");
    [this.#canvas, this.#gl, this.#isTransparent] = [canvas, gl, options.transparent ?? false];
    [this.world, this.#renderer, this.#film] = [new World(options), new Renderer(gl), Film.of(gl)];

    const { signal } = this.#ending;
    const restore = () => ([this.#renderer, this.#film] = [new Renderer(gl), Film.of(gl)]);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), { signal });
    canvas.addEventListener("webglcontextrestored", restore, { signal });

    let last: number | undefined;
    const tick = (now: number) => {
      if (signal.aborted) return;
      // First, so that a frame that throws is not the last.
      requestAnimationFrame(tick);
      const dt = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME);
      last = now;
      this.frame(dt);
    };
    if (!options.manual) requestAnimationFrame(tick);
  }

  /** Starts an instance. */
  play(effect: Effect, at?: Vector | Transform, options?: SpawnOptions): Instance {
    this.#fit();
    this.camera ??= effect.camera(this.#canvas.width, this.#canvas.height);
    this.look ??= effect.look;
    return this.world.spawn(effect, at, options);
  }

  /** The point under the pointer, as deep in the scene as the origin is. */
  pointAt({ clientX, clientY }: Pick<MouseEvent, "clientX" | "clientY">): Vector {
    const { position, forward, up, right, fov, height = 0, aspect } = this.#view();
    const [box, depth] = [this.#canvas.getBoundingClientRect(), -dot(position, forward)];
    const span = fov ? 2 * depth * Math.tan(fov / 2) : height;
    const across = ((clientX - box.left) / box.width - 0.5) * span * aspect;
    const down = ((clientY - box.top) / box.height - 0.5) * span;
    return position.map((from, axis) => from + forward[axis] * depth + right[axis] * across - up[axis] * down);
  }

  /** Advances the world by `dt` seconds, and draws it. */
  frame(dt: number): void {
    this.#fit();
    const [gl, camera] = [this.#gl, this.#view()];
    this.world.setCameras([camera]);
    this.world.update(dt);
    if (gl.isContextLost()) return;

    const { blendSpace = "linear", bloom = 0, background: opaque = [0, 0, 0, 1] } = this.look ?? {};
    const background = this.#isTransparent ? [0, 0, 0, 0] : opaque;
    const film = blendSpace === "linear" ? this.#film : undefined;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    film?.bind();
    const [red, green, blue, alpha] = film ? [0, 0, 0, 0] : background;
    gl.clearColor(red, green, blue, alpha);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.#renderer.draw(this.world, camera, { blendSpace: film ? "linear" : "srgb" });
    film?.develop(bloom, background);
  }

  /** Stops it, and frees its world and what it holds on the GPU. */
  dispose(): void {
    this.#ending.abort();
    [this.world, this.#renderer, this.#film].forEach((it) => it?.dispose());
  }

  #view(): Camera {
    const aspect = this.#canvas.width / this.#canvas.height;
    return { ...(this.camera ?? perspective([0, 2, 10], [0, 2, 0], 0.9, aspect)), aspect };
  }

  #fit(): void {
    const canvas = this.#canvas;
    const shown = contentSize(canvas);
    const [width, height] = shown.map((side) => Math.round(side * devicePixelRatio));
    if (!(width > 0 && height > 0) || (width === canvas.width && height === canvas.height)) return;
    [canvas.width, canvas.height] = [width, height];
    // A canvas that no style sizes is shown as large as it is, and would grow at each frame.
    if (Math.abs(contentSize(canvas)[0] - shown[0]) > 1) Object.assign(canvas.style, { boxSizing: "content-box", width: `${shown[0]}px` });
  }
}

/** In CSS pixels, inside its padding. */
function contentSize(canvas: HTMLCanvasElement): number[] {
  const { paddingLeft, paddingRight, paddingTop, paddingBottom } = getComputedStyle(canvas);
  const inside = (side: number, ...paddings: string[]) => paddings.reduce((left, it) => left - parseFloat(it), side);
  return [inside(canvas.clientWidth, paddingLeft, paddingRight), inside(canvas.clientHeight, paddingTop, paddingBottom)];
}
