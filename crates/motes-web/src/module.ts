// Starts the wasm module as the package is imported.

import start from "./wasm/motes_web.js";

interface FileSystem {
  openAsBlob(url: URL): Promise<Blob>;
  promises: {
    realpath(url: URL): Promise<string>;
    stat(url: URL): Promise<{ isFile(): boolean }>;
  };
}

interface Node {
  process?: { cwd?(): string; getBuiltinModule?(name: string): FileSystem };
}

function fileSystem(url: URL): FileSystem | undefined {
  return url.protocol === "file:" ? (globalThis as Node).process?.getBuiltinModule?.("node:fs") : undefined;
}

/** As `fetch`, which in Node cannot read a file. */
export async function request(url: URL): Promise<Response> {
  const files = fileSystem(url);
  // A pipe would keep us waiting.
  if (files && !(await files.promises.stat(url)).isFile()) throw new Error("it is not a file");
  return files ? new Response(await files.openAsBlob(url)) : fetch(url);
}

/** Whether `url` lies below the folder `base`, and in Node, whether it still does when links are followed. */
export async function isInside(url: URL, base: URL): Promise<boolean> {
  const [files, seemsSo] = [fileSystem(url), url.href.startsWith(base.href)];
  if (!files || !seemsSo) return seemsSo;
  const [real, root] = (await Promise.all([url, base].map((it) => files.promises.realpath(it)))).map((it) => it.split(/[\\/]/));
  return root.every((part, index) => part === "" || part === real[index]);
}

/** Relative to the page, or in Node to the current folder. */
export function absolute(url: string | URL): URL {
  return new URL(url, globalThis.location?.href ?? `file://${(globalThis as Node).process?.cwd?.()}/`);
}

const url = new URL("./wasm/motes_web_bg.wasm", import.meta.url);
const source = url.protocol === "file:" ? (await request(url)).arrayBuffer() : url;

export const { memory } = await start({ module_or_path: source });
