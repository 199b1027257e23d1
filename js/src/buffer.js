// Arrays on the device, and whether their numbers suit a kernel's.
import { isData, padded, roundUp, shown, whole } from './checks.js';
import { BufferUsage } from './queue.js';

/** @import { Queue } from './queue.js' */
/** @import { DataType } from './reflection.js' */

/** @template T @typedef {{ new (bytes: ArrayBuffer): T, BYTES_PER_ELEMENT?: number, name: string }} ArrayType */

const everyUse =
  BufferUsage.STORAGE |
  BufferUsage.UNIFORM |
  BufferUsage.VERTEX |
  BufferUsage.INDEX |
  BufferUsage.COPY_SRC |
  BufferUsage.COPY_DST;

/**
 * The built-in class of a typed array, so that Node.js's `Buffer` is a `Uint8Array`. Plain bytes have none.
 * @param {unknown} data
 */
export function arrayTypeOf(data) {
  if (!ArrayBuffer.isView(data) || data instanceof DataView) return undefined;
  return /** @type {ArrayType<any>} */ (Reflect.get(globalThis, Reflect.get(data, Symbol.toStringTag)));
}

/** @param {DataType} type @returns {string[]} Its numbers, such as `float4` and `integer1`. */
function numbersIn(type) {
  if ('fields' in type) return type.fields.flatMap(numbersIn);
  if ('of' in type) return numbersIn(type.of);
  if (type.kind === 'opaque') return ['integer1'];
  return [`${type.kind === 'float' ? 'float' : 'integer'}${type.size}`];
}

/** @param {ArrayType<unknown> | undefined} arrayType @param {DataType} element */
export function suits(arrayType, element) {
  if (!arrayType) return true;
  const wanted = new Set(numbersIn(element));
  const given = `${arrayType.name.startsWith('Float') ? 'float' : 'integer'}${arrayType.BYTES_PER_ELEMENT}`;
  if (wanted.has(given) || [...wanted].every((number) => number === 'integer1')) return true;
  // Not every engine has a Float16Array.
  return (given === 'integer2' && wanted.has('float2')) || (given === 'integer1' && wanted.size > 1);
}

/**
 * An array that stays on the device. `Device.buffer` makes one.
 * @template [T=any]
 */
export class DeviceBuffer {
  #queue;
  #isDestroyed = false;

  /**
   * @param {Queue} queue
   * @param {ArrayBuffer | ArrayBufferView | ArrayType<T> | GPUBuffer} source
   * @param {number} [length]
   */
  constructor(queue, source, length) {
    const isOwn = typeof source === 'object' && source !== null && 'mapAsync' in source;
    const isClass = typeof source === 'function' && 'BYTES_PER_ELEMENT' in source;
    if (!isOwn && !isClass && !isData(source)) {
      throw new TypeError(
        `a buffer is made from a typed array or its class, an ArrayBuffer or a GPUBuffer, not ${shown(source)}`,
      );
    }
    if (!isClass && length !== undefined) throw new TypeError('a length goes only with the class of a typed array');
    this.#queue = queue;
    /**
     * The class of its numbers; none for plain bytes.
     * @readonly
     * @type {ArrayType<T> | undefined}
     */
    this.type = isClass ? source : arrayTypeOf(source);
    const unit = this.type?.BYTES_PER_ELEMENT ?? 1;
    /** @readonly @type {number} */
    this.byteLength = isOwn ? source.size : isData(source) ? source.byteLength : whole(length, 'the length') * unit;
    /** @readonly */
    this.length = this.byteLength / unit;

    // No binding may be empty, and a uniform one is rounded up to 16 bytes.
    const size = roundUp(Math.max(this.byteLength, 1), 16);
    const most = queue.device.limits.maxBufferSize;
    if (!isOwn && size > most) {
      throw new RangeError(`a buffer of ${this.byteLength} bytes exceeds the device's ${most}`);
    }
    /** @readonly @type {GPUBuffer} */
    this.gpuBuffer = isOwn ? source : queue.defer(() => queue.device.createBuffer({ size, usage: everyUse }));
    if (isData(source)) this.write(source);
  }

  /**
   * Replaces numbers from index `first` on, after the runs so far.
   * @param {ArrayBuffer | ArrayBufferView} data
   * @param {number} [first]
   */
  write(data, first = 0) {
    this.checkUsable(this.#queue, 'the buffer');
    if (!isData(data) || (this.type && (arrayTypeOf(data) ?? this.type) !== this.type)) {
      throw new TypeError(`cannot write ${shown(data)} to a buffer of ${this.type?.name ?? 'bytes'}`);
    }
    this.#queue.checkCurrent(data, 'this array');
    const start = this.at(first).byteOffset;
    const end = start + data.byteLength;
    if (end > this.byteLength) {
      throw new RangeError(`the write ends at byte ${end}, but the buffer has ${this.byteLength}`);
    }
    if (start === end) return;
    if (start % 4 || (end % 4 && end < this.byteLength)) {
      throw new RangeError("a write must start at a multiple of 4 bytes, and end at one or at the buffer's end");
    }
    const words = padded(data, roundUp(data.byteLength, 4));
    this.#queue.defer(() => this.#queue.device.queue.writeBuffer(this.gpuBuffer, start, words));
  }

  /**
   * A copy of its contents after the runs so far.
   * @returns {Promise<T>}
   */
  async read() {
    this.checkUsable(this.#queue, 'the buffer');
    let copy = new ArrayBuffer(0);
    await this.#queue.submit((job) =>
      job.read(this.gpuBuffer, this.byteLength, (bytes) => {
        copy = bytes;
      }),
    );
    return this.type ? new this.type(copy) : /** @type {T} */ (copy);
  }

  /**
   * A pointer to one of its numbers, for an argument that `--view` names.
   * @param {number} index
   * @returns {Pointer}
   */
  at(index) {
    return new Pointer(this, whole(index, 'the index', 0, this.length) * (this.type?.BYTES_PER_ELEMENT ?? 1));
  }

  /** Frees it once the runs so far are done. */
  destroy() {
    this.#isDestroyed = true;
    this.gpuBuffer.destroy();
  }

  /** @ignore @param {Queue} queue @param {string} what */
  checkUsable(queue, what) {
    queue.checkResource(this.#queue, this.#isDestroyed, what);
  }
}

export class Pointer {
  /** @param {DeviceBuffer} buffer @param {number} byteOffset */
  constructor(buffer, byteOffset) {
    /** @readonly */
    this.buffer = buffer;
    /** @readonly */
    this.byteOffset = byteOffset;
  }
}
