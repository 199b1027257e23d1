// Buffers that `--max-buffers` has put into one binding. Each run copies them in, and back if it writes them.
import { roundUp } from './checks.js';
import { BufferUsage } from './queue.js';

/** @import { DeviceBuffer } from './buffer.js' */
/** @import { Job } from './queue.js' */
/** @import { BufferArgument } from './reflection.js' */

/** @typedef {{ argument: BufferArgument, buffer: DeviceBuffer }} Member */

export class Pack {
  #job;
  /**
   * By their `pack_index`.
   * @type {(Member & { start: number })[]}
   */
  #members = [];
  /** @type {GPUBuffer} */
  gpuBuffer;

  /** @param {Job} job @param {Member[]} members All that have one binding. */
  constructor(job, members) {
    this.#job = job;
    for (const member of members) {
      const earlier = (this.#members[member.argument.pack_index ?? 0] ??= { ...member, start: 0 });
      if (earlier.buffer !== member.buffer) {
        const names = `'${earlier.argument.name}' and '${member.argument.name}'`;
        throw new TypeError(`${names} are aliases, so they must be the same`);
      }
    }
    let size = roundUp(8 * this.#members.length, 16);
    for (const member of this.#members) {
      member.start = size;
      size += roundUp(member.buffer.byteLength, 16);
    }
    const { device } = job;
    const most = Math.min(device.limits.maxStorageBufferBindingSize, 2 ** 31 - 1);
    if (size > most) {
      const names = members.map(({ argument }) => `'${argument.name}'`).join(', ');
      throw new RangeError(`${names} are packed into ${size} bytes, and a binding has at most ${most}`);
    }
    const usage = BufferUsage.STORAGE | BufferUsage.COPY_SRC | BufferUsage.COPY_DST;
    this.gpuBuffer = device.createBuffer({ size, usage });
    job.temporaries.push(this.gpuBuffer);
    const list = Uint32Array.from(this.#members.flatMap(({ start, buffer }) => [start, buffer.byteLength]));
    device.queue.writeBuffer(this.gpuBuffer, 0, list);
    for (const { start, buffer } of this.#members) {
      job.encoder.copyBufferToBuffer(buffer.gpuBuffer, 0, this.gpuBuffer, start, roundUp(buffer.byteLength, 4));
    }
  }

  copyBack() {
    for (const { argument, start, buffer } of this.#members) {
      if (argument.access !== 'read_write') continue;
      this.#job.encoder.copyBufferToBuffer(this.gpuBuffer, start, buffer.gpuBuffer, 0, roundUp(buffer.byteLength, 4));
    }
  }
}
