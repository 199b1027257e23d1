import { fails, same } from './expect.js';
import { triangles, vertexBuffer } from './triangles.js';

export async function drawsAsRunDoes(context) {
  const { device, picture } = context;
  const draw = await triangles(context);
  const target = device.texture({ size: [100, 60] });
  const differences = async () =>
    (await target.read()).filter((byte, index) => Math.abs(byte - picture[index]) > 1).length;
  await draw(target);
  same(await differences(), 0);

  // One instance at a time, from the device: the depths of the first must hide the second.
  const parts = { vertexBuffer: device.buffer(vertexBuffer), indices: undefined, instances: 1 };
  await draw(target, parts);
  await draw(target, { ...parts, firstInstance: 1, clear: false });
  same(await differences(), 0);

  await draw(target, { depthTest: 'none' });
  same((await differences()) > 100, true);
  for (const changes of [{ cull: 'front' }, { indices: new Uint32Array(0) }]) {
    await draw(target, changes);
    same(new Set(await target.read()), [51, 102, 255]);
  }
}

export async function wrongDraws(context) {
  const draw = await triangles(context);
  const target = context.device.texture({ size: [4, 4] });
  await fails(() => context.device.drawing(context.shaders.stages), /name one vertex stage of/);
  await fails(
    () => context.device.drawing(context.shaders.stages, { vertex: 'cover', fragment: 'shade' }),
    /'shade' reads 'tint', which 'cover' does not write/,
  );
  await fails(() => draw(undefined), /the target must be a canvas or a Texture/);
  await fails(() => draw(target, {}, { scal: 1 }), /'scal' is not among the arguments of 'place' and 'shade'/);
  await fails(() => draw(target, { vertexBuffer: undefined }), /the attributes 'corner', 'tint' need/);
  await fails(() => draw(target, { vertexBuffer: vertexBuffer.subarray(1) }), /takes 24 bytes for each vertex/);
  await fails(() => draw(target, {}, { shift: new Float64Array(3) }), /'shift' takes 32-bit numbers/);
  await fails(
    () => draw(target, { indices: Uint16Array.of(0, 1, 3) }),
    /reaches vertex 3, but 'vertexBuffer' has only 3/,
  );
  await fails(() => draw(target, { indices: new Float32Array(3) }), /indices are a Uint16Array or/);
  await fails(() => draw(target, { instances: 3 }), /reaches instance 2, but 'shift' has only 2/);
  await fails(() => draw(target, { cull: 'both' }), /cull is one of/);
  await fails(() => draw(context.device.texture({ size: 4, format: 'rgba8uint' })), /DeviceError: WebGPU refused/);
}

export async function fragmentsReport({ device, shaders, printed }) {
  const drawing = await device.drawing(shaders.stages, {
    vertex: 'cover',
    fragment: 'fetch',
    fragmentShader: shaders.stages,
  });
  const [target, depth] = ['rgba32float', 'depth32float'].map((format) => device.texture({ size: 1, format }));
  const [picture, seen] = [device.texture({ size: 1, data: Uint8Array.of(255, 0, 255, 255) }), new Int32Array(1)];
  const draw = (gain) =>
    drawing.draw({ picture, how: 'linear', seen, 'vertex.gain': 0.25, gain }, { target, depth, vertices: 3 });
  await draw(3);
  same([await target.read(), await depth.read(), seen], [[3, 0, 3, 3], [0.25], [1]]);
  await fails(() => draw(-1), /TrapError: .*stages.cpp:\d+:\d+: a fragment trapped: .*gain >= 0/);
  same(printed.splice(0), ['gain 3\n', 'gain -1\n']);
}
