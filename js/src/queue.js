// Sends work to a GPUDevice, and turns WebGPU's quiet failures into exceptions.
import { bytesOf, isData, overlap, roundUp } from './checks.js';

// Node.js has no globals for WebGPU's flags.
export const BufferUsage = { MAP_READ: 1, COPY_SRC: 4, COPY_DST: 8, INDEX: 16, VERTEX: 32, UNIFORM: 64, STORAGE: 128 };
export const TextureUsage = { COPY_SRC: 1, COPY_DST: 2, TEXTURE_BINDING: 4, STORAGE_BINDING: 8, RENDER_ATTACHMENT: 16 };
export const ShaderStage = { vertex: 1, fragment: 2, compute: 4 };
const mapForReading = 1;

/** @type {GPUErrorFilter[]} */
const errorFilters = ['validation', 'out-of-memory', 'internal'];

/** There is no suitable device, it is gone, or WebGPU refused some work. */
export class DeviceError extends Error {
  name = 'DeviceError';
}

/**
 * @typedef {object} Output
 * @property {(text: string) => void} [onPrint] Gets what a run printed. Default: standard output, or the console.
 * @property {(message: string) => void} [onWarning] Told of a full heap or print buffer. Default: `console.warn`.
 */

/** @param {string} text */
function printByDefault(text) {
  const stdout = Reflect.get(globalThis, 'process')?.stdout;
  if (stdout) stdout.write(text);
  else console.log(text.replace(/\n$/, ''));
}

/** One piece of work: its commands, and what is read back after them. */
export class Job {
  /** @type {{ staging: GPUBuffer, use: (bytes: ArrayBuffer) => void }[]} */
  reads = [];
  /**
   * Destroyed once the work has been sent.
   * @type {{ destroy(): void }[]}
   */
  temporaries = [];
  /**
   * The host's memory that the reads will overwrite.
   * @type {Uint8Array[]}
   */
  updates = [];

  /** @param {GPUDevice} device */
  constructor(device) {
    this.device = device;
    this.encoder = device.createCommandEncoder();
  }

  /**
   * A buffer whose bytes `use` gets when the work is done.
   * @param {number} size
   * @param {(bytes: ArrayBuffer) => void} use
   */
  stage(size, use) {
    const staging = this.device.createBuffer({ size, usage: BufferUsage.MAP_READ | BufferUsage.COPY_DST });
    this.reads.push({ staging, use });
    return staging;
  }

  /** @param {GPUBuffer} buffer @param {number} size @param {(bytes: ArrayBuffer) => void} use */
  read(buffer, size, use) {
    const words = roundUp(size, 4);
    const staging = this.stage(words, (bytes) => use(bytes.slice(0, size)));
    this.encoder.copyBufferToBuffer(buffer, 0, staging, 0, words);
  }

  /**
   * Sends the commands so far, so that the write comes after them.
   * @param {GPUBuffer} buffer
   * @param {ArrayBufferView<ArrayBuffer>} data
   */
  write(buffer, data) {
    this.device.queue.submit([this.encoder.finish()]);
    this.device.queue.writeBuffer(buffer, 0, data);
    this.encoder = this.device.createCommandEncoder();
  }
}

export class Queue {
  /** @type {string | undefined} */
  #loss;
  /**
   * The first error of calls that return no promise.
   * @type {Promise<GPUError | null>}
   */
  #deferred = Promise.resolve(null);
  /** @type {Promise<unknown>} */
  #previous = Promise.resolve();
  /**
   * The `updates` of the jobs that are under way.
   * @type {Set<Uint8Array>}
   */
  #stale = new Set();

  /** @param {GPUDevice} device @param {Output} output */
  constructor(device, { onPrint = printByDefault, onWarning = (message) => console.warn(`unpoint: ${message}`) }) {
    this.device = device;
    this.onPrint = onPrint;
    this.onWarning = onWarning;
    device.lost.then(({ reason, message }) => {
      this.#loss ??= reason === 'destroyed' ? 'the device has been destroyed' : `the device was lost: ${message}`;
    });
  }

  checkAlive() {
    if (this.#loss) throw new DeviceError(this.#loss);
  }

  /** @param {Queue} owner @param {boolean} isDestroyed @param {string} what */
  checkResource(owner, isDestroyed, what) {
    this.checkAlive();
    if (owner.device !== this.device) throw new TypeError(`${what} belongs to another device`);
    if (isDestroyed) throw new TypeError(`${what} has been destroyed`);
  }

  /**
   * An array is copied at the call, so it would lack the results of a run that is under way.
   * @param {unknown} value
   * @param {string} what
   */
  checkCurrent(value, what) {
    if (!isData(value) || ![...this.#stale].some((bytes) => overlap(bytes, bytesOf(value)))) return;
    throw new TypeError(`an earlier run has yet to update ${what}; await that run, or use a DeviceBuffer`);
  }

  destroy() {
    this.#loss ??= 'the device has been destroyed';
    this.device.destroy();
  }

  /**
   * Calls `work`, and leaves its WebGPU errors for the next job to report.
   * @template T
   * @param {() => T} work
   */
  defer(work) {
    this.checkAlive();
    for (const filter of errorFilters) this.device.pushErrorScope(filter);
    try {
      return work();
    } finally {
      // A lack of memory comes before the validation errors that it causes. Only a lost device rejects.
      const errors = [this.#deferred, ...errorFilters.map(() => this.device.popErrorScope().catch(() => null))];
      this.#deferred = Promise.all(errors).then((all) => all.find(Boolean) ?? null);
    }
  }

  /**
   * Sends the work before it returns, so jobs run in the order of the calls whether or not they are awaited.
   * @param {(job: Job) => void} record
   */
  async submit(record) {
    this.checkAlive();
    const job = new Job(this.device);
    const earlier = this.#deferred;
    try {
      this.defer(() => {
        record(job);
        // Waiting for the queue succeeds on a lost device too. Mapping does not.
        if (!job.reads.length) job.encoder.clearBuffer(job.stage(4, () => {}));
        this.device.queue.submit([job.encoder.finish()]);
      });
    } catch (error) {
      this.#deferred = earlier; // the next job is not to blame for this one
      for (const { staging } of job.reads) staging.destroy();
      throw error;
    } finally {
      for (const temporary of job.temporaries) temporary.destroy();
    }
    for (const bytes of job.updates) this.#stale.add(bytes);
    const done = this.#finish(job, this.#deferred, this.#previous);
    this.#deferred = Promise.resolve(null);
    this.#previous = done.catch(() => {});
    await done;
  }

  /** @param {Job} job @param {Promise<GPUError | null>} pendingError @param {Promise<unknown>} previous */
  async #finish({ reads, updates }, pendingError, previous) {
    try {
      const error = await pendingError;
      const mapped = error ? [] : await Promise.allSettled(reads.map(({ staging }) => staging.mapAsync(mapForReading)));
      await previous; // keeps prints in order
      const refusal = mapped.find((result) => result.status === 'rejected');
      // The news of a loss may come just after the failure that it causes.
      if (refusal) await Promise.race([this.device.lost, new Promise((resolve) => setTimeout(resolve, 100))]);
      this.checkAlive();
      if (error) throw new DeviceError(`WebGPU refused the work: ${error.message}`);
      if (refusal) {
        throw new DeviceError(`cannot read from the device: ${refusal.reason?.message}`, { cause: refusal.reason });
      }
      for (const { staging, use } of reads) use(staging.getMappedRange());
    } finally {
      for (const { staging } of reads) staging.destroy();
      for (const bytes of updates) this.#stale.delete(bytes);
    }
  }
}
