import { Shader, openDevice } from './unpoint/index.js';

const canvas = document.querySelector('canvas');
const status = document.querySelector('#status');

async function start() {
  const name = canvas.dataset.kernel;
  const shader = await Shader.fetch(`${name}.wgsl`, `${name}.json`).catch((error) => {
    throw new Error(`${error.message}. Compile the kernel first, as shown below.`);
  });
  const device = await openDevice(shader);
  const kernel = await device.kernel(shader);

  const { width, height } = canvas;
  const image = device.buffer(Uint8Array, 4 * width * height);
  const still = matchMedia('(prefers-reduced-motion)').matches;
  for (let frame = 0; frame === 0 || !still; frame++) {
    await new Promise(requestAnimationFrame);
    await Promise.all([
      kernel.run({ image, width, height, frame }, { threads: [width, height] }),
      device.show(image, canvas),
    ]);
    status.textContent = '';
    document.body.dataset.state = 'drawn';
  }
}

start().catch((error) => {
  status.textContent = error.message;
  document.body.dataset.state = 'failed';
});
