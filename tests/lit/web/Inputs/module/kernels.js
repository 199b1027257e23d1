import { Shader } from 'unpoint';
import { fails, same } from './expect.js';

const floats = (...numbers) => Float32Array.from(numbers);
const once = { threads: 1 };

export async function buffersStayOnTheDevice({ device, kernel }) {
  const saxpy = await kernel('saxpy');
  const [y, x] = [device.buffer(Float32Array, 101), device.buffer(new Float32Array(101).fill(3))];
  const work = [1, 2, 4].map((a) => saxpy.run({ y, x, a }, { threads: 101 }));
  const before = y.read();
  x.write(floats(5), 100);
  work.push(saxpy.run({ y, x, a: 1 }, { groups: 2 }));
  const after = await y.read();
  await Promise.all(work);
  same(await before, Array(101).fill(21));
  same([after.constructor.name, after[0], after[100]], ['Float32Array', 24, 26]);
}

export async function hostArraysAreUpdated({ kernel }) {
  const all = floats(1, 2, 3, 4, 5);
  await (await kernel('saxpy')).run({ y: all.subarray(1, 3), x: all.subarray(3), a: 10 }, { threads: 2 });
  same(all, [1, 42, 53, 4, 5]);
}

export async function arraysThatAwaitResults({ device, kernel }) {
  const [saxpy, all] = [await kernel('saxpy'), floats(0, 0, 0)];
  const add = (y, x = floats(1)) => saxpy.run({ y, x, a: 1 }, once);
  await Promise.all([
    add(all.subarray(0, 1)),
    add(all.subarray(1, 2)),
    fails(() => add(all), /TypeError: an earlier run has yet to update 'y'/),
    fails(() => add(floats(0), all.subarray(1)), /yet to update 'x'/),
    fails(() => device.buffer(all), /yet to update this array/),
    fails(() => device.texture({ size: 3, format: 'r32float', data: all }), /yet to update this array/),
  ]);
  await add(all.subarray(1, 2));
  same(all, [1, 2, 0]);
}

export async function bytesKeepTheirLength({ device, kernel }) {
  const [count, length] = [await kernel('count_bytes'), Uint32Array.of(99)];
  const text = device.buffer(Uint8Array.of(1, 2, 3, 4, 5));
  await count.run({ length, text }, once);
  same([length, await text.read()], [[5], [1, 2, 3, 4, 5]]);
  await count.run({ length, text: new Uint8Array(0) }, once);
  same(length, [0]);
}

export async function emptyArrays({ device, kernel, shaders }) {
  const [saxpy, y] = [await kernel('saxpy'), device.buffer(Float32Array, 0)];
  await saxpy.run({ y, x: floats(), a: 1 }, { threads: 0 });
  same(await y.read(), []);
  await fails(() => saxpy.run({ y, x: floats(), a: 1 }, once), /RangeError: 'y' is empty/);
  // Here the host gives the length too, but only for the checks of bounds.
  const checked = await device.kernel(shaders.checked);
  await fails(() => checked.run({ y, x: floats(), a: 1 }, once), /RangeError: 'y' is empty/);
  await fails(() => checked.run({ y: floats(1), x: floats(), a: 1 }, once), /TrapError: .*out of bounds/);
  // Another kernel of this file measures the same binding.
  await (await kernel('chatter')).run({ format: new Uint8Array(0), times: 0 }, once);
}

export async function values({ kernel }) {
  const copy = await kernel('values');
  const mixed = {
    small: -4,
    wide: 127,
    flag: true,
    real: 1.5,
    vector: [1, 2, 3],
    inner: { half: 2049, shorts: Int16Array.of(0, -9) },
  };
  const args = {
    integers: new BigInt64Array(6),
    floats: new Float32Array(3),
    doubles: new Float64Array(1),
    mixed,
    big: -(2n ** 62n),
    huge: 2n ** 64n - 1n,
    exact: 0.1,
  };
  const run = (changes) => copy.run({ ...args, ...changes }, once);
  await run();
  same(
    [args.integers, args.floats, args.doubles],
    [[-4, 127, 1, -9, -(2n ** 62n) - 1n, 2n ** 63n - 1n], [1.5, 3, 2048], [0.1]],
  );
  await run({
    mixed: [1, 2, false, { whole: 0 }, floats(0, 0, 7), [2 ** -24, [0, 0]]],
    big: 8,
    exact: Float64Array.of(2).buffer,
  });
  same([args.integers[4], args.floats, args.doubles], [7, [0, 7, 2 ** -24], [2]]);

  const member = (changes) => run({ mixed: { ...mixed, ...changes } });
  await fails(() => member({ small: 4 }), /'mixed.small' is a signed 3-bit integer, which cannot hold 4/);
  await fails(() => member({ smal: 1 }), /'smal' is not among the members of 'mixed'/);
  await fails(() => member({ flag: undefined }), /'mixed.flag' is missing/);
  await fails(() => member({ whole: 1 }), /exactly one of 'whole', 'real'/);
  await fails(() => member({ vector: [1, 2] }), /'mixed.vector' takes 3 elements, not 2/);
  await fails(() => member({ real: 1e39 }), /float of 32 bits, which cannot hold/);
  await fails(() => run({ huge: -1 }), /unsigned 64-bit integer, which cannot hold -1/);
  await fails(() => run({ big: 2 ** 60 }), /'big' needs a BigInt/);
  await fails(() => run({ big: 0.5 }), /'big' takes an integer, not 0.5/);
  await fails(() => run({ exact: '1' }), /'exact' takes a number, not "1"/);
  await fails(() => run({ exact: new ArrayBuffer(4) }), /'exact' takes 8 bytes, not 4/);
}

export async function wrongArguments({ device, kernel }) {
  const saxpy = await kernel('saxpy');
  const y = floats(1, 2);
  const run = (changes, grid = once) => saxpy.run({ y, x: floats(1, 2), a: 1, ...changes }, grid);
  await fails(() => kernel('saxpi'), /no kernel 'saxpi'; it has .*'saxpy'/);
  await fails(() => kernel(), /name one kernel of/);
  await fails(() => run({ b: 1 }), /'b' is not among the arguments of 'saxpy': 'y', 'x', 'a'/);
  await fails(() => run({ a: undefined }), /needs the argument 'a', which is float/);
  await fails(() => saxpy.run([y, y, 1], once), /must be an object, not an Array/);
  await fails(() => run({ x: [1, 2] }), /'x' takes a DeviceBuffer, .* not an Array/);
  await fails(() => run({ x: null }), /--null x/);
  for (const type of [Float64Array, Int32Array, Uint8Array]) {
    await fails(
      () => run({ x: device.buffer(type, 4) }),
      /TypeError: 'x' is const float \*, which \w+Array does not suit/,
    );
  }
  await fails(() => run({ x: new ArrayBuffer(6) }), /elements of 4 bytes, which do not make up 6/);
  await fails(() => run({ x: y }), /--alias y=x/);
  await fails(() => run({ x: y.subarray(1) }), /--alias y=x/);
  await fails(() => run({ x: device.buffer(y).at(1) }), /--view x/);
  await fails(() => run({ x: device.buffer(new ArrayBuffer(5)).at(1) }), /'x' must point to a multiple of 4 bytes/);
  await fails(() => run({}, {}), /either 'threads' or 'groups'/);
  await fails(() => run({}, { threads: 1.5 }), /threads must be a whole number/);
  await fails(() => run({}, { threads: [1, 1, 1, 1] }), /1 to 3 numbers, not 4/);
  await fails(() => run({}, { threads: 1, offset: 1 }), /--global-offset/);
  await fails(() => run({}, { groups: 70000 }), /--split-grid/);
  await fails(() => run({}, { threads: 2 ** 31 }), /too many threads/);
  same(y, [1, 2]);
}

export async function wrongBuffers({ device, kernel }) {
  await fails(() => device.buffer([1, 2]), /made from a typed array/);
  await fails(() => device.buffer(Float32Array), /the length must be a number/);
  await fails(() => device.buffer(Float64Array, 2 ** 32 - 1), /exceeds the device's/);
  const y = device.buffer(Float32Array, 2);
  await fails(() => y.write(floats(1, 2), 1), /ends at byte 12, but the buffer has 8/);
  await fails(() => y.write(Int32Array.of(1)), /cannot write an Int32Array to a buffer of Float32Array/);
  await fails(() => device.buffer(Uint8Array, 8).write(Uint8Array.of(1)), /multiple of 4 bytes/);
  const saxpy = await kernel('saxpy');
  y.destroy();
  await fails(() => y.read(), /the buffer has been destroyed/);
  await fails(() => saxpy.run({ y, x: floats(1), a: 1 }, once), /the buffer for 'y' has been destroyed/);
  saxpy.destroy();
  await fails(() => saxpy.run({}, once), /the kernel 'saxpy' has been destroyed/);
}

export async function gridsAliasesAndViews({ device, shaders }) {
  const place = await device.kernel(shaders.options);
  const count = device.gpuDevice.limits.maxComputeWorkgroupsPerDimension + 5;
  const to = device.buffer(Uint32Array, count + 3);
  to.write(Uint32Array.of(7, 1000));
  await place.run({ to, from: to.at(1) }, { threads: count, offset: 2 });
  const result = await to.read();
  same(
    result.findIndex((number, i) => number !== ([7, 1000][i] ?? (i < count + 2 ? 1000 + i + count : 0))),
    -1,
  );
  await fails(() => place.run({ to, from: Uint32Array.of(1) }, once), /'to' and 'from' share a binding/);
  await fails(() => place.run({ to, from: to, absent: to }, once), /'absent' takes nothing/);

  const y = floats(0, 0, 0);
  await (await device.kernel(shaders.checked)).run({ y, x: floats(1, 1, 1), a: 1 }, { threads: 2 });
  same(y, [1, 1, 0]);
}

export async function shadows({ device, shaders }) {
  const gradient = await device.kernel(shaders.gradient);
  const args = { y: floats(0, 0), x: floats(0, 0), a: 2, d_y: floats(1, 3), d_x: floats(0, 0) };
  await gradient.run(args, { threads: 2 });
  await gradient.run(args, { threads: 2 });
  same(args.d_x, [4, 12]);
  await fails(() => gradient.run({ ...args, d_x: floats(0) }, once), /'d_x' must have the size and the offset of 'x'/);
}

export async function shadowsOfValuesAndTextures({ device, shaders }) {
  const look = await device.kernel(shaders.slopes);
  const t = device.texture({ size: [2, 1], format: 'r8unorm', data: Uint8Array.of(0, 255) });
  const args = { y: floats(0), u: 0.375, t, s: 'linear', d_y: floats(1), d_u: floats(0), d_t: floats(0, 0) };
  await look.run(args, once);
  same([args.d_u, args.d_t], [[2], [0.75, 0.25]]);
  await fails(() => look.run({ ...args, d_t: floats(0) }, once), /'d_t' must be a whole buffer of 8 bytes/);
}

export async function moreBuffersThanTheDeviceHas({ device, shaders }) {
  const sum = await device.kernel(shaders.thirteen);
  const args = Object.fromEntries([...'abcdefghijkl'].map((name, index) => [name, floats(2 ** index)]));
  args.out = floats(0);
  await sum.run(args, once);
  same([args.out, sum.entry.required_limits], [[4095], undefined]);
}

export async function packsOfEveryKind({ device, shaders }) {
  const packed = await device.kernel(shaders.packed);
  const [third, counts] = [Int32Array.of(100, 200), device.buffer(Uint32Array.of(7, 1))];
  const outputs = { sums: new Float32Array(8).fill(0.5), counts, letters: Int8Array.of(9, 9, 9, 9, 9) };
  const second = Float32Array.from({ length: 12 }, (_, index) => index);
  const args = { ...outputs, first: floats(1, 2), second, third, again: third, text: Int8Array.of(4, 5, 6) };
  await packed.run(args, { threads: 2 });
  same(args.sums, [200.5, 201.5, 202.5, 203.5, 308.5, 310.5, 312.5, 314.5]);
  same([await counts.read(), args.letters], [[7, 67], [9, 4, 5, 9, 9]]);
  await fails(() => packed.run({ ...args, again: Int32Array.of(1) }, once), /aliases, so they must be the same/);
  await fails(() => packed.run({ ...args, text: args.letters }, once), /share memory that is written/);
}

export async function splitGridsCountEachStoreOnce({ device, shaders }) {
  const args = { y: floats(0), x: floats(1), length: 1, d_y: floats(1), d_x: floats(0) };
  const threads = device.gpuDevice.limits.maxComputeWorkgroupsPerDimension + 1;
  await (await device.kernel(shaders.stores)).run(args, { threads });
  same(args.d_x, [3]);
}

export async function constantsAndBfloats({ device, shaders }) {
  const weigh = await device.kernel(shaders.cuda);
  const args = { out: new Float32Array(4), gain: Uint16Array.of(0x4000).buffer, weights: floats(1, 2, 3, 4) };
  await weigh.run(args, once);
  same(args.out, [2, 4, 6, 8]);
  await fails(() => weigh.run({ ...args, weights: floats(1) }, once), /'weights' has elements of 16 bytes/);
  await fails(() => weigh.run({ ...args, weights: new Int32Array(4) }, once), /'weights'.*Int32Array/);
  await weigh.run({ ...args, gain: -0.751 }, once);
  same(args.out, [-0.75, -1.5, -2.25, -3]);
}

export async function pointees({ device, shaders }) {
  const results = new Uint32Array(4);
  const args = {
    scene: new ArrayBuffer(32),
    'scene.results[0]': new Uint32Array(1),
    'scene.results[1]': results,
    'scene.inner.list': new ArrayBuffer(16),
    'scene.inner.list.weights': Uint32Array.of(1, 2, 3, 4),
  };
  await (await device.kernel(shaders.pointees)).run(args, { threads: 4 });
  same(results, [101, 102, 103, 104]);
}

// Only rust-gpu shaders have these, and Cargo would take too long.
export async function uniformBuffers({ device }) {
  const code = `@group(0) @binding(0) var<storage, read_write> out: array<f32>;
    @group(2) @binding(0) var<uniform> gain: vec4f;
    @compute @workgroup_size(1) fn k() { out[0] = gain.x; }`;
  const buffer = { type: 'f32', binding: 0, element_type: { kind: 'float', size: 4 } };
  const args = [
    { ...buffer, name: 'out', kind: 'buffer', set: 0, access: 'read_write' },
    { ...buffer, name: 'gain', kind: 'uniform', set: 2, access: 'read', size: 4 },
  ];
  const entry = {
    name: 'k',
    symbol: 'k',
    stage: 'compute',
    workgroup_size: [1, 1, 1],
    features: [],
    args,
    internal: [],
  };
  const kernel = await device.kernel(new Shader(code, { format: 1, target: 'wgsl', entries: [entry] }));
  const out = floats(0);
  for (const [gain, expected] of [
    [2, 2],
    [device.buffer(floats(3)), 3],
  ]) {
    await kernel.run({ out, gain }, once);
    same(out, [expected]);
  }
  await fails(() => kernel.run({ out, gain: floats() }, once), /'gain' takes 4 bytes, not 0/);
}

export async function internalBuffers({ kernel, warnings }) {
  const out = new Int32Array(1);
  const result = async (loaded, args) => (await loaded.run({ out, ...args }, once), out[0]);
  const [square, ticket, allocate] = await Promise.all(['square', 'ticket', 'allocate'].map(kernel));
  same(
    [square, ticket, allocate].map(({ entry }) => entry.internal.at(-1).role),
    ['constants', 'statics', 'heap'],
  );
  same(await result(square, { n: 1000 }), 1e6);

  same([await result(ticket), await result(ticket)], [40, 41]);
  await ticket.reset();
  same(await result(ticket), 40);

  const large = { bytes: 2000 };
  same(
    [await result(allocate, large), await result(allocate, large), await result(allocate, { bytes: 8 })],
    [2000, 0, 8],
  );
  same(warnings.splice(0), ['the heap of 4096 bytes had no room for a block of 2000; enlarge it with --heap BYTES']);
  await allocate.reset();
  same(await result(allocate, large), 2000);
}
