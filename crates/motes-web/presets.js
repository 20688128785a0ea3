// Writes the built-in effects as a module, which the package fetches only when one is asked for.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const folder = new URL("../motes/presets/", import.meta.url);
const names = readdirSync(folder).filter((name) => name.endsWith(".motes"));
const texts = Object.fromEntries(names.map((name) => [name.slice(0, -6), readFileSync(new URL(name, folder), "utf8")]));
const module = `export const PRESETS: Record<string, string> = ${JSON.stringify(texts, null, 2)};\n`;
writeFileSync(new URL("src/wasm/presets.ts", import.meta.url), module);
