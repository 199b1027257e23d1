import { Shader } from 'unpoint';
import { checkAll } from './all.js';
import { fails, same } from './expect.js';
import { triangles } from './triangles.js';

let buffer;

/** Also leaves the picture on each canvas, by a different way. */
export async function check(picture) {
  const load = async (name) => (await fetch(name)).text();
  const context = await checkAll({ gpu: navigator.gpu, load, picture });
  const { device, failures } = context;
  same((await Shader.fetch('checked.wgsl', 'checked.json')).code, context.shaders.checked.code);
  await fails(() => Shader.fetch('absent.wgsl', 'checked.json'), /cannot fetch absent.wgsl: status 404/);

  const canvases = document.querySelectorAll('canvas');
  const size = [100, 60];
  const pixels = Uint8ClampedArray.from(picture);
  const data = await createImageBitmap(new ImageData(pixels, ...size));
  buffer = device.buffer(pixels);
  await (
    await triangles(context)
  )(canvases[0]);
  await device.show(buffer, canvases[1]);
  await device.show(device.texture({ size, data: pixels }), canvases[2]);
  await device.show(device.texture({ size, data }), canvases[3]);
  await fails(() => device.texture({ size: [2, 2], data }), /the picture is 100 by 60/);
  await fails(() => device.show(buffer, new OffscreenCanvas(4, 4)), /the canvas takes 64 bytes, not 24000/);
  return failures;
}

export const afterLoss = () => buffer.read().then(() => 'no error', String);
