// Starts the wasm module as the package is imported.

import start from "./wasm/motes_web.js";

interface Node {
  process?: { cwd?(): string; getBuiltinModule?(name: string): { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> } };
}

/** As `fetch`, which in Node cannot read a file. */
export async function request(url: URL): Promise<Response> {
  const files = url.protocol === "file:" && (globalThis as Node).process?.getBuiltinModule?.("node:fs/promises");
  return files ? new Response(await files.readFile(url)) : fetch(url);
}

/** Relative to the page, or in Node to the current folder. */
export function absolute(url: string | URL): URL {
  return new URL(url, globalThis.location?.href ?? `file://${(globalThis as Node).process?.cwd?.()}/`);
}

const url = new URL("./wasm/motes_web_bg.wasm", import.meta.url);
const source = url.protocol === "file:" ? (await request(url)).arrayBuffer() : url;

export const { memory } = await start({ module_or_path: source });
