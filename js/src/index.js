export { DeviceBuffer } from './buffer.js';
export { Device, openDevice } from './device.js';
export { Drawing } from './drawing.js';
export { Kernel } from './kernel.js';
export { DeviceError } from './queue.js';
export { Shader } from './shader.js';
export { Texture } from './texture.js';
export { TrapError } from './traps.js';

/** @typedef {import('./arguments.js').Arguments} Arguments */
/** @typedef {import('./drawing.js').DrawOptions} DrawOptions */
/** @typedef {import('./kernel.js').Grid} Grid */
/** @typedef {import('./reflection.js').Reflection} Reflection */
