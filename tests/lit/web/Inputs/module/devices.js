import { Device, Shader, openDevice } from 'unpoint';
import { fails, same } from './expect.js';

const once = { threads: 1 };
const args = () => ({ y: Float32Array.of(1), x: Float32Array.of(2), a: 3 });

/** The shader of `checked`, with other facts about its kernel. */
function altered({ checked: { code, reflection } }, changes) {
  return new Shader(code, { ...reflection, entries: [{ ...reflection.entries[0], ...changes }] });
}

export async function wrongShaders({ device, shaders }) {
  const { code, reflection } = shaders.checked;
  await fails(
    () => new Shader(code, { ...reflection, format: 2 }),
    /has format 2, and this module reads only format 1/,
  );
  await fails(() => new Shader(code, { ...reflection, target: 'spirv' }), /is for spirv; compile to WGSL/);
  await fails(() => new Shader(code, { entries: [] }), /not a reflection/);
  await fails(() => new Shader(code, code), /not JSON/);
  await fails(() => device.kernel(reflection), /expected a Shader/);
  await fails(() => device.kernel(new Shader('nonsense', reflection)), /DeviceError: WebGPU refused/);
  await fails(() => device.kernel(new Shader(shaders.options.code, reflection)), /DeviceError: WebGPU refused 'saxpy'/);
}

export async function limitsAndFeatures({ gpu, kernel, shaders }) {
  const [sum, one] = [new Int32Array(1), Int32Array.of(1)];
  await (await kernel('many')).run({ sum, ...Object.fromEntries([...'abcdefgh'].map((name) => [name, one])) }, once);
  same(sum, [8]);

  const filtering = altered(shaders, { features: ['filter32'] });
  const able = await openDevice(filtering, { gpu });
  same(able.gpuDevice.features.has('float32-filterable'), true);
  await fails(
    () => able.kernel(shaders.kernels, 'many'),
    /needs maxStorageBuffersPerShaderStage to be 9, not 8; open the device with/,
  );
  await fails(() => able.kernel(altered(shaders, { features: ['f16'] })), /needs the feature 'shader-f16'/);
  able.destroy();
  const open = (changes) => openDevice(altered(shaders, changes), { gpu });
  await fails(
    () => open({ required_limits: { maxComputeWorkgroupSizeX: 1e6 } }),
    /adapter falls short: .*SizeX to be 1000000/,
  );
  await fails(() => open({ required_subgroup_size: 256 }), /needs subgroups of 256 lanes/);
  await fails(() => openDevice([], { gpu: null }), /there is no WebGPU here/);
  await fails(() => openDevice([], { gpu: { requestAdapter: async () => null } }), /no adapter/);
}

export async function ownDevice({ gpu, device: other, shaders }) {
  const gpuDevice = await (await gpu.requestAdapter()).requestDevice();
  const device = new Device(gpuDevice);
  const saxpy = await device.kernel(shaders.checked);
  const [storage, copies] = [128, 4 | 8];
  const y = device.buffer(gpuDevice.createBuffer({ size: 4, usage: storage | copies }));
  await saxpy.run({ ...args(), y }, once);
  same(new Float32Array(await y.read()), [6]);
  const unusable = device.buffer(gpuDevice.createBuffer({ size: 4, usage: copies }));
  await fails(() => saxpy.run({ ...args(), y: unusable }, once), /DeviceError: WebGPU refused.*usage/is);
  await fails(() => saxpy.run({ ...args(), y: other.buffer(Float32Array, 1) }, once), /belongs to another device/);

  // Behind the module's back, and with nothing to read.
  gpuDevice.destroy();
  await fails(() => device.finish(), /DeviceError: the device has been destroyed/);
}

export async function destroyedDevice({ gpu, shaders }) {
  const device = await openDevice(shaders.checked, { gpu });
  const [saxpy, buffer] = [await device.kernel(shaders.checked), device.buffer(Float32Array, 1)];
  const underWay = saxpy.run(args(), once);
  device.destroy();
  for (const call of [
    () => underWay,
    () => saxpy.run(args(), once),
    () => buffer.read(),
    () => buffer.write(new Float32Array(1)),
    () => device.buffer(Float32Array, 1),
    () => device.texture({ size: 1 }),
    () => device.kernel(shaders.checked),
  ]) {
    await fails(call, /DeviceError: the device has been destroyed/);
  }
}
