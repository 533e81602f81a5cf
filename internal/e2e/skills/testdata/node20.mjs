// The client imports glob, which Node 20 lacks, for a command that no test runs.
// Given to "node --import", this file lends it the name.
import * as promises from "node:fs/promises";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread && !("glob" in promises)) register(import.meta.url);

export function resolve(specifier, context, next) {
  if (specifier !== "fs/promises") return next(specifier, context);
  return { url: 'data:text/javascript,export * from "node:fs/promises"; export const glob = undefined;', shortCircuit: true };
}
