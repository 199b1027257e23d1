// Only compiled, against the package's declarations.
import { type DrawOptions, Shader, TrapError, openDevice } from 'unpoint';

const shader = await Shader.fetch('a.wgsl', 'a.json');
const device = await openDevice([shader], { onPrint: (text) => text.length });
const kernel = await device.kernel(shader, 'saxpy');
const y = device.buffer(Float32Array, 4);
await kernel.run({ y, x: new Float32Array(4), a: 2, n: 1n, light: { at: [1, 2] } }, { threads: [4, 1] });
export const floats: Float32Array = await y.read();
export const copied: Int32Array = await device.buffer(Int32Array.of(1)).read();
export const options: DrawOptions = { target: document.createElement('canvas'), cull: 'back' };
export const lineOf = (error: TrapError): number => error.line;

// @ts-expect-error
export const integers: Int32Array = await y.read();
// @ts-expect-error
await kernel.run({}, { threads: '4' });
