// node dawn_validator.mjs PACKAGES: validates many WGSL files with one start of Dawn, and makes no pipeline.
// For each path on standard input, one to a line, it prints a JSON string: the error, or nothing.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const { create } = await import(pathToFileURL(createRequire(`${process.argv[2]}/`).resolve('webgpu')));
// Dawn crashes once this is collected.
globalThis.gpu = create([]);
const adapter = await globalThis.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
for await (const path of createInterface({ input: process.stdin })) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code: readFileSync(path, 'utf8') });
  console.log(JSON.stringify((await device.popErrorScope())?.message ?? ''));
}
process.exit(0);
