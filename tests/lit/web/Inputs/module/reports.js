import { Shader, TrapError } from 'unpoint';
import { fails, same } from './expect.js';

export async function traps({ device, kernel, shaders, load, printed }) {
  const demand = await kernel('demand');
  const [out, spared] = [new Int32Array(64), new Int32Array(64)];
  // The second run must neither hide the first's trap nor inherit it.
  const [error] = await Promise.all([
    fails(
      () => demand.run({ out: spared, bad: 5 }, { threads: 64 }),
      /TrapError: .*kernels.c:\d+:3: invocation 5,0,0 trapped: .*i != bad/,
    ),
    demand.run({ out, bad: 99 }, { threads: 64 }),
  ]);
  const line = (await load('kernels.c')).split('\n').indexOf('  assert(i != bad);') + 1;
  same([error instanceof TrapError, error.line, error.column, error.invocation], [true, line, 3, [5, 0, 0]]);
  same([printed.splice(0), out[5], spared[0]], [['before 5\n'], 1, 0]);
  await demand.run({ out: spared, bad: 99 }, { threads: 64 });

  const checked = await device.kernel(shaders.checked);
  await fails(
    () => checked.run({ y: new Float32Array(3), x: new Float32Array(2), a: 1 }, { threads: 3 }),
    /saxpy.c:\d+:\d+: invocation 2,0,0 trapped: read of 4 bytes is out of bounds/,
  );
}

export async function trapsWithValues({ device }) {
  const code = `@group(0) @binding(0) var<storage, read_write> status: array<u32, 16>;
    @compute @workgroup_size(1) fn k() {
      status = array(1u, 0, 0, 0, 0, 1, ~1u, ~0u, bitcast<u32>(0.1f), 0, 0, 1u << 31, 1, 0x3ff00000, 0x6968, 0);
    }`;
  const entry = {
    name: 'k',
    symbol: 'k',
    stage: 'compute',
    workgroup_size: [1, 1, 1],
    features: [],
    args: [],
    params: null,
    internal: [{ role: 'status', set: 0, binding: 0, size: 64, access: 'read_write', init: '' }],
    traps: [{ message: '{{u} {u} {i} {f} {d} {d} {s}', file: '', line: 0, column: 0 }],
  };
  const kernel = await device.kernel(new Shader(code, { format: 1, target: 'wgsl', entries: [entry] }));
  await fails(
    () => kernel.run({}, { threads: 1 }),
    /^TrapError: invocation 0,0,0 trapped: \{u\} 4294967296 -2 0.1 -0 1.0000000000000002 hi$/,
  );
}

export async function printsAreAsInC({ kernel, load, printed }) {
  await (await kernel('formats')).run({}, { threads: 1 });
  const lines = printed.splice(0).join('').split('\n').slice(0, -1);
  same(lines.length, 25);
  const expected = (await load('formats.txt')).split('\n');
  lines.forEach((line, index) => same(line, expected[index]));
}

export async function printsThatGoWrong({ kernel, printed, warnings }) {
  const chatter = await kernel('chatter');
  const run = (format, times) =>
    chatter.run({ format: new TextEncoder().encode(`${format}\0`), times }, { threads: 1 });
  await run('%d\n', 5000);
  const lines = printed.splice(0).join('').split('\n').length - 1;
  same(warnings.splice(0), [
    `the print buffer was full, and ${5000 - lines} of the calls printed nothing; enlarge it with --print-buffer BYTES`,
  ]);
  await Promise.all([run('a%d ', 2), run('\ufeffb%d', 1)]);
  same(printed.splice(0), ['a0 a1 ', '\ufeffb0']);
  await fails(() => run('%n', 1), /the conversion '%n' is not supported/);
  await fails(() => run('%d%d', 1), /needs more arguments/);
  await fails(() => run('%s', 1), /'%s' does not suit its argument/);
}
