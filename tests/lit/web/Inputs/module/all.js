import { Shader, openDevice } from 'unpoint';
import * as devices from './devices.js';
import * as drawings from './drawings.js';
import { same } from './expect.js';
import * as kernels from './kernels.js';
import * as reports from './reports.js';
import * as textures from './textures.js';

const shaderNames =
  'kernels options checked gradient stores pointees thirteen packed slopes textures opencl cuda stages'.split(' ');

/** Runs every check. `load` gives a file's text, and `picture` is what `unpoint run` drew. */
export async function checkAll({ gpu, load, picture }) {
  const shaders = {};
  for (const name of shaderNames) {
    shaders[name] = new Shader(await load(`${name}.wgsl`), await load(`${name}.json`));
  }
  const [printed, warnings, uncaptured] = [[], [], []];
  const device = await openDevice(Object.values(shaders), {
    gpu,
    onPrint: (text) => printed.push(text),
    onWarning: (text) => warnings.push(text),
  });
  device.gpuDevice.addEventListener('uncapturederror', ({ error }) => uncaptured.push(error.message));
  const kernel = (name) => device.kernel(shaders.kernels, name);

  let failures = 0;
  for (const [name, check] of [kernels, reports, textures, drawings, devices].flatMap(Object.entries)) {
    try {
      await check({ gpu, load, picture, shaders, device, kernel, printed, warnings });
      await device.finish();
      same([...printed, ...warnings, ...uncaptured], []);
      console.log(`passed: ${name}`);
    } catch (error) {
      console.log(`FAILED: ${name}: ${error.stack}`);
      failures++;
    }
    for (const list of [printed, warnings, uncaptured]) list.length = 0;
  }
  return { failures, device, shaders };
}
