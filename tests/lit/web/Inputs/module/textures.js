import { fails, same } from './expect.js';

const once = { threads: 1 };

export async function sampling({ device, shaders }) {
  const blend = await device.kernel(shaders.textures, 'blend');
  const picture = device.texture({ size: [2, 1], format: 'r8unorm', levels: 2, data: Uint8Array.of(40, 200) });
  picture.write(Uint8Array.of(7), 1);
  same(await picture.read(1), [7]);
  const out = device.texture({ size: [1, 2] });
  const run = (changes) => blend.run({ in: picture, out, how: 'nearest', level: 1, ...changes }, once);
  for (const [how, red] of [
    ['nearest', 200],
    ['linear,repeat_x', 40],
    ['mipmap_nearest', 7],
    ['mipmap_nearest,max_level=0', 200],
  ]) {
    await run({ how });
    same(await out.read(), [120, 0, 0, 255, red, 0, 0, 255]);
  }

  await fails(() => run({ how: 'smooth' }), /'how' has no mode 'smooth'/);
  await fails(() => run({ how: 'border' }), /--sampler how=MODES/);
  await fails(() => run({ how: 'less' }), /takes a filtering sampler/);
  await fails(() => run({ in: new Uint8Array(4) }), /'in' takes a Texture, not a Uint8Array/);
  await fails(() => run({ in: device.texture({ size: [1, 1, 2] }) }), /shape 2d, not a 2d one of 1 by 1 by 2/);
  await fails(() => run({ in: device.texture({ size: 1, format: 'r8uint' }) }), /takes a texture of float, not r8uint/);
  await fails(() => run({ out: picture }), /takes a texture of rgba8unorm, not r8unorm/);
  await fails(() => run({ in: out }), /DeviceError: WebGPU refused/);
  picture.destroy();
  await fails(() => run(), /the texture for 'in' has been destroyed/);
}

export async function shapes({ device, shaders }) {
  const volume = device.texture({
    size: [2, 1, 2],
    dimension: '3d',
    format: 'r16uint',
    data: Uint16Array.of(1, 2, 3, 400),
  });
  const sky = device.texture({ size: [1, 1, 6], format: 'r8unorm', data: Uint8Array.of(10, 11, 12, 13, 14, 15) });
  const result = new Uint32Array(2);
  await (await device.kernel(shaders.textures, 'shapes')).run({ result, volume, sky }, once);
  same(
    [result, await volume.read()],
    [
      [400, 13],
      [1, 2, 3, 400],
    ],
  );
}

export async function boundAsWords({ device, shaders }) {
  const brighten = await device.kernel(shaders.textures, 'brighten');
  const run = (picture) => brighten.run({ picture }, once);
  const words = device.texture({ size: 8, format: 'r32uint', data: Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8).buffer });
  await run(words);
  same(new Float32Array((await words.read()).buffer), [1, 2, 3, 4, 10, 12, 14, 16]);
  await fails(() => run(device.texture({ size: 4, format: 'rgba32float' })), /r32uint with 4 across for each texel/);
  await fails(() => run(device.texture({ size: 6, format: 'r32uint' })), /not one of r32uint that is 6 wide/);
}

export async function factsForOpenCl({ device, shaders, printed }) {
  const picture = device.texture({ size: [2, 1], format: 'rg32float', data: Float32Array.of(10, 0, 30, 0) });
  const line = device.texture({
    size: 5000,
    dimension: 'buffer',
    format: 'r32sint',
    data: Int32Array.from(Array(5000).keys()),
  });
  const facts = new Int32Array(6);
  await (await device.kernel(shaders.opencl)).run({ facts, picture, line, how: 'linear,pixels' }, { threads: [1, 1] });
  same([facts, printed.splice(0), (await line.read()).length], [[2, 1, 1, 20, 5000, 4500], ['1,-2 0.2,3.0\n'], 5000]);
}

export async function wrongTextures({ device }) {
  await fails(() => device.texture({ size: [0, 1] }), /cannot be empty/);
  await fails(() => device.texture({ size: 1, format: 'rgb8' }), /the format "rgb8" is not supported/);
  await fails(() => device.texture({ size: 1, fromat: 'r8unorm' }), /'fromat' is not among/);
  await fails(() => device.texture({ size: 2, data: new Uint8Array(4) }), /takes 8 bytes, not 4/);
  await fails(() => device.texture({ size: 1, data: new Float32Array(1) }), /takes Uint8Array, not a Float32Array/);
  await fails(() => device.texture({ size: 1 }).read(1), /the level must be/);
  device.texture({ size: 1, levels: 9 });
  await fails(() => device.finish(), /DeviceError: WebGPU refused.*mip level/is);
}
