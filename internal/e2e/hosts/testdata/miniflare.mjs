// Cloudflare publishes its parsers only inside Miniflare's bundle, which does not export them.
import { readFileSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { dirname } from "node:path";

const file = createRequire(import.meta.url).resolve("miniflare");
const bundle = new Module(file);
bundle.filename = file;
bundle.paths = Module._nodeModulePaths(dirname(file));
bundle._compile(readFileSync(file, "utf8") + "\nmodule.exports = { parseRedirects, parseHeaders, createAssetsIgnoreFunction };", file);
export const { parseRedirects, parseHeaders, createAssetsIgnoreFunction } = bundle.exports;
