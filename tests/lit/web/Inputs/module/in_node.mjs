// node in_node.mjs PACKAGES: runs the checks on Dawn.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { checkAll } from './all.js';

const require = createRequire(`${process.argv[2]}/`);
const { create } = await import(pathToFileURL(require.resolve('webgpu')));
const picture = require('pngjs').PNG.sync.read(await readFile('expected.png')).data;
const { failures, device } = await checkAll({ gpu: create([]), load: (name) => readFile(name, 'utf8'), picture });
device.destroy();
process.exit(failures ? 1 : 0);
