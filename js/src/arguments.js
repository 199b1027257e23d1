// Checks the arguments of one run against the reflection, and puts the host's arrays on the device.
import { DeviceBuffer, Pointer, suits } from './buffer.js';
import { bytesOf, isData, overlap, roundUp, shown } from './checks.js';
import { Pack } from './packs.js';
import { createSampler, packModes, parseModes, stateOf } from './sampler.js';
import { Texture, channelCodes, viewFor } from './texture.js';
import { encode } from './values.js';

/** @import { Job, Queue } from './queue.js' */
/** @import { BufferArgument, DataType, SamplerArgument, TextureArgument } from './reflection.js' */

/**
 * By name. The reflection decides what suits each, so they are checked at run time.
 * @typedef {{ readonly [name: string]: number | bigint | boolean | string | object | null }} Arguments
 */

/**
 * @typedef {object} Bound
 * @property {GPUBindingResource} [resource]
 * @property {Pointer} [pointer] Of a buffer.
 * @property {unknown} [identity] The same for arguments that may share a binding.
 * @property {(role: string) => number[] | undefined} fact The words of an implicit parameter.
 */

/**
 * A struct may end in an array of any length.
 * @param {DataType} type
 * @returns {boolean}
 */
function isOpenEnded(type) {
  const last = 'fields' in type ? type.fields.at(-1) : undefined;
  return last ? isOpenEnded(last) : !type.size || type.kind === 'opaque';
}

/** The resources of one run or draw. */
export class Operands {
  #queue;
  #job;
  /** @type {Map<ArrayBuffer | ArrayBufferView, DeviceBuffer>} */
  #uploads = new Map();
  /** @type {{ argument: BufferArgument, source: DeviceBuffer | ArrayBuffer | ArrayBufferView }[]} */
  #uses = [];
  /** @type {Pack[]} */
  #packs = [];

  /** @param {Queue} queue @param {Job} job */
  constructor(queue, job) {
    this.#queue = queue;
    this.#job = job;
  }

  /**
   * One array given twice is one buffer.
   * @param {unknown} value
   * @param {string} name
   * @returns {DeviceBuffer}
   */
  onDevice(value, name) {
    if (value instanceof DeviceBuffer) {
      value.checkUsable(this.#queue, `the buffer for '${name}'`);
      return value;
    }
    if (!isData(value)) {
      const hint = value === null ? `; compile with --null ${name}` : '';
      throw new TypeError(
        `'${name}' takes a DeviceBuffer, a typed array or an ArrayBuffer, not ${shown(value)}${hint}`,
      );
    }
    let buffer = this.#uploads.get(value);
    if (!buffer) {
      buffer = new DeviceBuffer(this.#queue, value);
      this.#uploads.set(value, buffer);
      this.#job.temporaries.push(buffer);
    }
    return buffer;
  }

  /** @param {BufferArgument} argument @param {unknown} given @returns {Bound} */
  buffer(argument, given) {
    const { name, element_type: element } = argument;
    const isUniform = argument.kind === 'uniform';
    const isArray = isData(given) || given instanceof DeviceBuffer || given instanceof Pointer;
    const value = isUniform && !isArray ? encode(element, given, name).buffer : given;
    const source = value instanceof Pointer ? value.buffer : value;
    const buffer = this.onDevice(source, name);
    const pointer = value instanceof Pointer ? value : buffer.at(0);
    const { byteLength } = buffer;
    if (!suits(buffer.type, element)) {
      throw new TypeError(`'${name}' is ${argument.type}, which ${buffer.type?.name} does not suit`);
    }
    if (isUniform && byteLength < (argument.size ?? 0)) {
      throw new RangeError(`'${name}' takes ${argument.size} bytes, not ${byteLength}`);
    }
    const rest = byteLength - pointer.byteOffset;
    if (!isUniform && !isOpenEnded(element) && rest % element.size) {
      throw new RangeError(`'${name}' has elements of ${element.size} bytes, which do not make up ${rest}`);
    }
    if (!isUniform && rest && rest < element.size) {
      throw new RangeError(`'${name}' takes at least ${element.size} bytes, not ${rest}`);
    }
    const { alignment = 1 } = argument;
    if (pointer.byteOffset % alignment) {
      throw new RangeError(`'${name}' must point to a multiple of ${alignment} bytes, not ${pointer.byteOffset}`);
    }
    // A pointer's offset is a signed word.
    const most = Math.min(this.#queue.device.limits.maxStorageBufferBindingSize, 2 ** 31 - 1);
    if (byteLength > most) throw new RangeError(`'${name}' has ${byteLength} bytes, and a binding at most ${most}`);
    this.#use(argument, /** @type {DeviceBuffer} */ (source));

    const size = isUniform ? roundUp(argument.size ?? byteLength, 16) : roundUp(byteLength, 4) || buffer.gpuBuffer.size;
    const facts = { byte_length: [byteLength], byte_offset: [pointer.byteOffset] };
    return {
      resource: { buffer: buffer.gpuBuffer, size },
      pointer,
      identity: buffer,
      fact: (role) => Reflect.get(facts, role),
    };
  }

  /**
   * The compiler takes distinct bindings to be distinct memory.
   * @param {BufferArgument} argument
   * @param {DeviceBuffer | ArrayBuffer | ArrayBufferView} source
   */
  #use(argument, source) {
    for (const { argument: other, source: earlier } of this.#uses) {
      const isShared =
        earlier === source || (isData(earlier) && isData(source) && overlap(bytesOf(earlier), bytesOf(source)));
      const isAlias =
        other.set === argument.set && other.binding === argument.binding && other.pack_index === argument.pack_index;
      if (isShared && !isAlias && [other, argument].some(({ access }) => access === 'read_write')) {
        throw new TypeError(
          `'${other.name}' and '${argument.name}' share memory that is written; compile with --alias ${other.name}=${argument.name}`,
        );
      }
    }
    this.#uses.push({ argument, source });
  }

  /** @param {TextureArgument} argument @param {unknown} texture @returns {Bound} */
  texture(argument, texture) {
    if (!(texture instanceof Texture)) throw new TypeError(`'${argument.name}' takes a Texture, not ${shown(texture)}`);
    texture.checkUsable(this.#queue, `the texture for '${argument.name}'`);
    const fact = (/** @type {string} */ role) => {
      if (role === 'texel_count') return [texture.length ?? 0];
      const { order, type } = channelCodes(texture.gpuTexture.format);
      return { channel_order: [order], channel_type: [type] }[role];
    };
    return { resource: viewFor(texture, argument), identity: texture, fact };
  }

  /** @param {SamplerArgument} argument @param {unknown} text @returns {Bound} */
  sampler({ name, sampler_type: wanted }, text) {
    const modes = parseModes(text, name);
    const fact = (/** @type {string} */ role) => (role === 'sampler_state' ? packModes(modes) : undefined);
    if (!wanted) return { fact };
    const state = stateOf(modes, name);
    if (state.sampler_type !== wanted && !(wanted === 'filtering' && state.sampler_type === 'non-filtering')) {
      throw new TypeError(`'${name}' takes a ${wanted} sampler, and "${text}" is a ${state.sampler_type} one`);
    }
    return { resource: createSampler(this.#queue.device, state), identity: text, fact };
  }

  /**
   * Gives buffers that share a binding that binding's resource.
   * @param {{ argument: BufferArgument, bound: Bound }[]} members
   */
  pack(members) {
    const bufferOf = (/** @type {Bound} */ { pointer }) => /** @type {Pointer} */ (pointer).buffer;
    const buffers = members.map(({ argument, bound }) => ({ argument, buffer: bufferOf(bound) }));
    const pack = new Pack(this.#job, buffers);
    this.#packs.push(pack);
    for (const { bound } of members) Object.assign(bound, { resource: { buffer: pack.gpuBuffer }, identity: pack });
  }

  /** Updates the packed buffers and the host's arrays that the shader writes. */
  readBack() {
    for (const pack of this.#packs) pack.copyBack();
    for (const [array, { gpuBuffer, byteLength }] of this.#uploads) {
      if (!this.#uses.some(({ argument, source }) => source === array && argument.access === 'read_write')) continue;
      this.#job.updates.push(bytesOf(array));
      this.#job.read(gpuBuffer, byteLength, (bytes) => bytesOf(array).set(new Uint8Array(bytes)));
    }
  }
}
