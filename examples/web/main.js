import { Kernel, requestDevice } from './kernel.js';

const canvas = document.querySelector('canvas');
const status = document.querySelector('#status');

function fail(message) {
  status.textContent = message;
  document.body.dataset.state = 'failed';
}

async function load(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`There is no ${path}. Compile the kernel first, as shown below.`);
  return response;
}

async function start() {
  const code = await (await load(`${canvas.dataset.kernel}.wgsl`)).text();
  const [entry] = (await (await load(`${canvas.dataset.kernel}.json`)).json()).entries;
  const device = await requestDevice(entry);
  device.addEventListener('uncapturederror', ({ error }) => fail(error.message));
  const kernel = new Kernel(device, code, entry);

  const { width, height } = canvas; // a row must be a multiple of 256 bytes, to be copied to a texture
  const image = device.createBuffer({ size: 4 * width * height, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
  const context = canvas.getContext('webgpu');
  context.configure({ device, format: 'rgba8unorm', usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT });

  const still = matchMedia('(prefers-reduced-motion)').matches;
  for (let frame = 0; frame === 0 || !still; frame++) {
    await new Promise(requestAnimationFrame);
    const word = (value) => Uint32Array.of(value);
    kernel.run({ image, width: word(width), height: word(height), frame: word(frame) }, [width, height]);
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToTexture({ buffer: image, bytesPerRow: 4 * width }, { texture: context.getCurrentTexture() }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    if (document.body.dataset.state === 'failed') return;
    status.textContent = '';
    document.body.dataset.state = 'drawn';
  }
}

start().catch((error) => fail(error.message));
