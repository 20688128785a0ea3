// The files that an effect reads. The compiler cannot wait, so it is run again once they have come.

import { copy, type Mesh, type Texture } from "./data.js";
import { MotesError } from "./error.js";
import { isInside, request } from "./module.js";
import type { RawData } from "./wasm/motes_web.js";

/** A file's text or bytes, or the texture or mesh in it. */
export type File = string | Uint8Array | Texture | Mesh;

type Form = "bytes" | "texture" | "mesh";

const MOST_BYTES = 256 << 20;
const LONGEST_SIDE = 8192;

/** @internal */
export class Files {
  readonly #known: Map<string, File>;
  /** Those that the compiler has asked for in vain. */
  readonly missing = new Map<string, Form>();
  /** What was thrown while the compiler called, which must not pass through it. */
  failure?: unknown;

  constructor(given: Record<string, File> = {}) {
    this.#known = new Map(Object.entries(given).map(([name, file]) => [name.normalize(), file]));
  }

  bytes(name: string): Uint8Array | string {
    const file = this.#find(name, "bytes");
    // The module has no tables with which to put accents together.
    if (typeof file === "string") return new TextEncoder().encode(file.normalize());
    return file instanceof Uint8Array ? file : "it is not text or bytes";
  }

  data(name: string, isTexture: boolean): RawData | undefined {
    const [file, form] = [this.#find(name, isTexture ? "texture" : "mesh"), isTexture ? "texture" : "mesh"];
    try {
      if (typeof file === "object" && (isTexture ? "data" : "indices") in file) return copy(file as Texture | Mesh);
      if (file !== undefined) throw new Error(`\`files\` must give it as a ${form}`);
    } catch (cause) {
      this.failure = unloadable(name, cause);
    }
    return undefined;
  }

  /** Fetches those that are missing, from below `base`. */
  async fetch(base: URL): Promise<void> {
    const wanted = [...this.missing];
    this.missing.clear();
    const fetchOne = async ([name, form]: [string, Form]) => {
      const url = new URL(name.split("/").map(encodeURIComponent).join("/"), base);
      const isAllowed = await isInside(url, base).catch((cause) => Promise.reject(unloadable(name, cause)));
      if (!isAllowed) throw unloadable(name, `it is outside ${base}; give a \`base\` that holds it`);
      await this.take(name, form, url);
    };
    await Promise.all(wanted.map(fetchOne));
  }

  /** Fetches one from `url`. */
  async take(name: string, form: Form, url: URL): Promise<void> {
    this.#known.set(name, await download(name, form, url).catch((cause) => Promise.reject(unloadable(name, cause))));
  }

  #find(name: string, form: Form): File | undefined {
    if (!this.#known.has(name)) this.missing.set(name, form);
    return this.#known.get(name);
  }
}

/** @internal */
export function unloadable(name: string, cause: unknown): MotesError {
  return new MotesError("load", `cannot load ${name}: ${cause instanceof Error ? cause.message : cause}`);
}

async function download(name: string, form: Form, url: URL): Promise<File> {
  if (form === "mesh") throw new Error("the web has no reader of meshes; give it in `files`");
  const response = await request(url);
  if (!response.ok) throw new Error(`${url} gave the status ${response.status}`);
  const blob = await limited(response);
  if (form === "texture") return decode(blob);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return /\.psi$/i.test(name) ? bytes : new TextDecoder("utf-8", { fatal: true }).decode(bytes);
}

/** Its body, of which no more is read than the limit. */
function limited(response: Response): Promise<Blob> {
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      bytes += chunk.length;
      if (bytes > MOST_BYTES) throw new Error(`it is larger than the limit of ${MOST_BYTES} bytes`);
      next.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), { headers: response.headers }).blob();
}

async function decode(blob: Blob): Promise<Texture> {
  if (!globalThis.createImageBitmap) throw new Error("only a browser decodes images; give it in `files`");
  const bitmap = await createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  if (Math.max(bitmap.width, bitmap.height) > LONGEST_SIDE) {
    throw new Error(`it has ${bitmap.width} × ${bitmap.height} texels, and the limit for a side is ${LONGEST_SIDE}`);
  }
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d")!;
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}
