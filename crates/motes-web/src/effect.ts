import type { BlendSpace } from "./batch.js";
import { type Diagnostic, MotesError } from "./error.js";
import { type File, Files, unloadable } from "./files.js";
import { absolute } from "./module.js";
import type { Camera, Vector } from "./space.js";
import { RawEffect } from "./wasm/motes_web.js";

/** That of a parameter, a field or an attribute. */
export type Value = number | boolean | Vector;

export interface Param {
  name: string;
  doc: string;
  type: "float" | "int" | "bool" | "vec2" | "vec3" | "vec4";
  default: Value;
  /** The ends of its slider. */
  range?: [number, number];
}

/** How an effect's `view` asks for it to be shown. */
export interface Look {
  blendSpace: BlendSpace;
  /** Red, green, blue and alpha, in the blend space. */
  background: Vector;
  /** The share of their light that particles give off as a halo. */
  bloom: number;
}

export interface EffectOptions {
  /** What to call a text, or a `data:` or `blob:` URL. The files that it names are relative to this. */
  name?: string;
  /** The attributes that `Instance.attribute` will read. */
  keep?: string[];
  /** Whether it can be drawn between steps, by a view's `fraction`. */
  interpolate?: boolean;
  /** Files by name, which are then not fetched. */
  files?: Record<string, File>;
}

/** Files can name files, but not without end. */
const MOST_ROUNDS = 64;

/** A compiled effect. Any number of worlds may play it. */
export class Effect {
  declare readonly name: string;
  /** Its text. That of a `.psi` is what it was converted to. */
  declare readonly source: string;
  declare readonly params: readonly Param[];
  declare readonly dataParams: readonly { name: string; doc: string; type: "texture" | "mesh" | "vec3[]" }[];
  declare readonly emitters: readonly { name: string; attributes: { name: string; type: Param["type"] }[] }[];
  /** Those that can be sent. */
  declare readonly events: readonly { name: string; doc: string; fields: Param[] }[];
  declare readonly warnings: readonly Diagnostic[];
  /** Whether +y points down, as in a 2D effect that is in pixels. */
  declare readonly yDown: boolean;
  declare readonly look: Look;
  /** @internal */
  readonly raw: RawEffect;

  private constructor(raw: RawEffect) {
    this.raw = raw;
    Object.assign(this, raw.outline());
  }

  /** Compiles an effect's text. */
  static parse(source: string, options: EffectOptions = {}): Effect {
    const files = new Files(options.files);
    const effect = Effect.#compile(String(options.name ?? "effect.motes"), source.normalize(), files, options);
    if (!effect) throw unloadable([...files.missing.keys()].join(", "), "it is not in `files`");
    return effect;
  }

  /**
   * Fetches and compiles a `.motes` or `.psi` file, with the files that it names. None is fetched from outside
   * `base`, which by default is its own folder.
   */
  static async load(url: string | URL, options: EffectOptions & { base?: string | URL } = {}): Promise<Effect> {
    const [place, files] = [absolute(url), new Files(options.files)];
    const isInline = ["data:", "blob:"].includes(place.protocol);
    const base = options.base ? absolute(`${options.base}`.replace(/\/?$/, "/")) : new URL(".", isInline ? absolute(".") : place);
    if (!isInline && !place.href.startsWith(base.href)) throw unloadable(place.href, `it is outside ${base}`);
    const name = isInline ? String(options.name ?? "effect.motes") : decodeURIComponent(place.pathname.slice(base.pathname.length));
    // Its name has lost any query, which may be a signature or a version.
    if (isInline || (place.search && !options.files?.[name])) await files.take(name, "bytes", place);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const effect = Effect.#compile(name, undefined, files, options);
      if (effect) return effect;
      await files.fetch(base);
    }
    throw unloadable(name, `its files name others past the limit of ${MOST_ROUNDS} deep`);
  }

  /** Compiles a built-in effect. Their texts are fetched when the first is asked for. */
  static async preset(name: string, options: EffectOptions = {}): Promise<Effect> {
    const { PRESETS } = await import("./wasm/presets.js");
    if (Object.hasOwn(PRESETS, name)) return Effect.parse(PRESETS[name], { ...options, name });
    throw new MotesError("unknown_name", `Motes has no preset \`${name}\`; it has ${Object.keys(PRESETS).join(", ")}`);
  }

  /** The names of the built-in effects. */
  static async presets(): Promise<string[]> {
    return Object.keys((await import("./wasm/presets.js")).PRESETS);
  }

  /** Gives nothing if it needs files that are missing. */
  static #compile(name: string, source: string | undefined, files: Files, options: EffectOptions): Effect | undefined {
    try {
      return new Effect(new RawEffect(name, source, files, [options.keep ?? []].flat().map(String), options.interpolate ?? false));
    } catch (error) {
      if (files.failure || files.missing.size === 0) throw files.failure ?? error;
      return undefined;
    }
  }

  /** The camera that its `view` gives for a frame of this many pixels. What that leaves open comes from a trial run. */
  camera(width: number, height: number): Camera {
    return this.raw.camera(width, height);
  }
}
