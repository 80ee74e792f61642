// Runs a program built for wasm32-unknown-unknown, which has no system to call: node run-wasm.mjs FILE
import { readFileSync, readSync, writeSync } from "node:fs";
import { performance } from "node:perf_hooks";
import process from "node:process";

/** @type {(start: number, len: number) => Uint8Array} */
const bytes = (start, len) => new Uint8Array(program.memory.buffer, start, len);

const host = {
  /** @type {(start: number, len: number) => number} */
  read: (start, len) => readSync(0, bytes(start, len)),
  /** @type {(start: number, len: number) => number} */
  write: (start, len) => writeSync(1, bytes(start, len)),
  milliseconds: () => performance.now(),
};
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
const program = /** @type {{ memory: WebAssembly.Memory, main: () => number }} */ (instance.exports);
process.exitCode = program.main();
