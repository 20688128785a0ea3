// Lists all that the package's entry points expose, for scripts/check-api. Whatever may be added to, such as a union,
// an object or a list of parameters, has a line for each part.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { exports } = JSON.parse(readFileSync(here("package.json"), "utf8"));
const entries = Object.entries(exports).map(([entry, file]) => [entry, here(file.replace(/\.js$/, ".d.ts"))]);
const program = ts.createProgram(entries.map(([, file]) => file), { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
const [checker, printer, seen] = [program.getTypeChecker(), ts.createPrinter({ removeComments: true }), new Set()];

const text = (node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/\s+/g, " ");
const isOptional = (node) => node.questionToken || node.dotDotDotToken;

/** Lists what a name stands for, if it is the package's own. */
function follow(symbol) {
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  for (const node of symbol?.declarations ?? []) {
    if (seen.has(node) || !node.getSourceFile().fileName.startsWith(here("dist"))) continue;
    seen.add(node);
    list(symbol.name, node);
  }
}

function followAll(node) {
  if (ts.isIdentifier(node)) follow(checker.getSymbolAtLocation(node));
  node.forEachChild(followAll);
}

function listMembers(path, node) {
  for (const member of node.members.filter((it) => !it.name || !ts.isPrivateIdentifier(it.name))) {
    const marks = (member.modifiers ?? []).map(text).join(" ");
    if (marks.includes("private")) continue;
    const name = `${ts.isSetAccessor(member) ? "set " : ""}${member.name ? text(member.name) : "constructor"}`;
    list(`${path}.${marks ? `${marks} ` : ""}${name}${member.questionToken ? "?" : ""}`, member);
  }
}

function list(path, node) {
  if (node.members) {
    console.log(`${path} is ${ts.isClassDeclaration(node) ? "a class" : "an object"}`);
    node.heritageClauses?.forEach((clause) => console.log(`${path} ${text(clause).trim()}`));
    listMembers(path, node);
  } else if (node.parameters) {
    console.log(`${path}() needs ${node.parameters.filter((it) => !isOptional(it)).length}`);
    node.parameters.forEach((parameter, index) => list(`${path}(${index})`, parameter));
    if (node.type) list(`${path}()`, node.type);
  } else if (ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)) {
    node.types.forEach((type) => list(path, type));
  } else if (ts.isArrayTypeNode(node)) {
    list(`${path}[]`, node.elementType);
  } else if (node.type) {
    list(path, node.type);
  } else {
    console.log(`${path}: ${text(node)}`);
    followAll(node);
  }
}

for (const [entry, file] of entries) {
  for (const symbol of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))) {
    console.log(`${entry} exports ${symbol.name}`);
    follow(symbol);
  }
}
