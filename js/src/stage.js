// One entry point on a device: its parameter block, its internal buffers and its constant samplers.
import { bytesOf, padded, roundUp } from './checks.js';
import { decodePrints } from './prints.js';
import { BufferUsage, DeviceError } from './queue.js';
import { createSampler } from './sampler.js';
import { measures, shortfall } from './shader.js';
import { texelsIn } from './texture.js';
import { trapIn, trapRecordSize } from './traps.js';
import { encode } from './values.js';

/** @import { Bound, Operands } from './arguments.js' */
/** @import { Job, Queue } from './queue.js' */
/** @import { Argument, Entry, Internal, Pointee, Slot } from './reflection.js' */
/** @import { Shader } from './shader.js' */
/** @import { Texture } from './texture.js' */

/** @typedef {Slot & { layout: Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'> }} Declared */
/** @typedef {Slot & { name: string, resource: GPUBindingResource, identity?: unknown }} Filled */
/** @typedef {{ num_groups: number[], grid_size: number[], global_offset: number[], dimensions: number }} Launch */

/** The internal buffers that do not start afresh in each run. */
const lastingRoles = ['constants', 'statics', 'heap', 'grid'];

/** @param {string} access @returns {Declared['layout']} */
const storage = (access) => ({ buffer: { type: access === 'read' ? 'read-only-storage' : 'storage' } });

/** @param {Argument} argument @returns {Declared['layout'] | undefined} */
function layoutOf(argument) {
  if (argument.kind === 'buffer') return storage(argument.access);
  if (argument.kind === 'uniform') return { buffer: { type: 'uniform' } };
  if (argument.kind === 'sampler') return argument.sampler_type && { sampler: { type: argument.sampler_type } };
  if (argument.kind !== 'texture') return undefined;
  const { access, format, multisampled, dimension: viewDimension, sample_type: sampleType } = argument;
  if (access === 'sampled' || !format) return { texture: { sampleType, viewDimension, multisampled } };
  const use = access === 'read' ? 'read-only' : access === 'write' ? 'write-only' : 'read-write';
  return { storageTexture: { access: use, format, viewDimension } };
}

/**
 * What a Metal argument buffer points to is an argument like any other.
 * @param {Entry} entry
 * @returns {Argument[]}
 */
function argumentsOf({ args, internal }) {
  const pointees = /** @type {Pointee[]} */ (internal.filter(({ role }) => role === 'pointee'));
  return [...args, ...pointees.map((item) => ({ ...item, kind: /** @type {const} */ ('buffer'), pointer: item }))];
}

export class Stage {
  #queue;
  #shader;
  #arguments;
  /** @type {(Internal & { buffer: GPUBuffer, start: Uint8Array<ArrayBuffer> })[]} */
  #internal;
  /** @type {GPUBuffer | undefined} */
  #block;
  /** @type {Filled[]} */
  #own = [];
  /** @type {Declared[]} */
  declared = [];

  /** @param {Queue} queue @param {Shader} shader @param {Entry} entry */
  constructor(queue, shader, entry) {
    const { device } = queue;
    const lack = shortfall(device, shader, entry);
    if (lack) throw new DeviceError(`${lack}; open the device with this shader`);
    this.#queue = queue;
    this.#shader = shader;
    this.#arguments = argumentsOf(entry);
    this.entry = entry;
    this.names = this.#arguments.map(({ name }) => name);
    this.program = { module: device.createShaderModule({ code: shader.code }), entryPoint: entry.symbol };

    for (const argument of this.#arguments) {
      const layout = layoutOf(argument);
      if (layout) this.declared.push({ .../** @type {Slot} */ (argument), layout });
    }
    for (const sampler of entry.samplers ?? []) {
      this.#add(sampler, { sampler: { type: sampler.sampler_type } }, createSampler(device, sampler));
    }
    if (entry.params) {
      const isUniform = entry.params.kind === 'uniform';
      this.#block = this.#addBuffer(entry.params, isUniform ? { buffer: { type: 'uniform' } } : storage('read'));
    }
    this.#internal = entry.internal
      .filter(({ role }) => role !== 'pointee')
      .map((item) => {
        const init = Uint8Array.from(item.init.match(/../g) ?? [], (digits) => parseInt(digits, 16));
        return {
          ...item,
          buffer: this.#addBuffer(item, storage(item.access)),
          start: padded(init, roundUp(init.length, 4)),
        };
      });
    for (const { buffer, start } of this.#internal) device.queue.writeBuffer(buffer, 0, start);
  }

  /** @param {Slot} slot @param {Declared['layout']} layout @param {GPUBindingResource} resource */
  #add({ set, binding }, layout, resource) {
    this.declared.push({ set, binding, layout });
    this.#own.push({ set, binding, name: 'an internal binding', resource });
  }

  /** @param {Slot & { size: number }} slot @param {Declared['layout']} layout */
  #addBuffer(slot, layout) {
    const usage = BufferUsage.STORAGE | BufferUsage.UNIFORM | BufferUsage.COPY_SRC | BufferUsage.COPY_DST;
    const buffer = this.#queue.device.createBuffer({ size: roundUp(slot.size, 4), usage });
    this.#add(slot, layout, { buffer });
    return buffer;
  }

  /**
   * Whether the parameter block has this implicit parameter.
   * @param {string} role
   * @param {number} [arg]
   */
  takes(role, arg) {
    return this.entry.params?.implicit.some((item) => item.role === role && item.arg === arg) ?? false;
  }

  /**
   * Checks the arguments and writes the parameter block.
   * @param {Operands} operands
   * @param {(name: string) => unknown} lookUp
   * @param {Launch} [launch]
   * @returns {Filled[]}
   */
  bind(operands, lookUp, launch) {
    const block = new Uint8Array(roundUp(this.entry.params?.size ?? 0, 4));
    const bound = this.#arguments.map((argument, index) => {
      const { name } = argument;
      const value = lookUp(name);
      const isFixedSampler =
        argument.kind === 'sampler' && !argument.sampler_type && !this.takes('sampler_state', index);
      if (argument.kind === 'null' || argument.kind === 'workgroup' || isFixedSampler) {
        if (value === undefined || value === null) return undefined;
        throw new TypeError(`'${name}' takes nothing, since it was settled when '${this.entry.name}' was compiled`);
      }
      if (value === undefined) {
        throw new TypeError(`'${this.entry.name}' needs the argument '${name}', which is ${argument.type}`);
      }
      this.#queue.checkCurrent(value, `'${name}'`);
      if (argument.kind === 'texture') return operands.texture(argument, value);
      if (argument.kind === 'sampler') return operands.sampler(argument, value);
      if (argument.kind !== 'value') return operands.buffer(argument, value);
      block.set(encode({ ...argument.value_type, size: argument.size }, value, name), argument.offset);
      return undefined;
    });
    this.#checkBuffers(bound, !launch?.num_groups.includes(0));
    this.#writePointers(bound, block);
    this.#writeBlock(bound, block, launch);
    this.#pack(operands, bound);
    return [
      ...this.#own,
      ...bound.flatMap((item, index) => {
        const { set, binding, name } = /** @type {Slot & Argument} */ (this.#arguments[index]);
        return item?.resource
          ? [{ set, binding, name: `'${name}'`, resource: item.resource, identity: item.identity }]
          : [];
      }),
    ];
  }

  /** @param {Operands} operands @param {(Bound | undefined)[]} bound */
  #pack(operands, bound) {
    const packed = this.#arguments.flatMap((argument, index) => {
      const isPacked = argument.kind === 'buffer' && argument.pack_index !== undefined;
      return isPacked && bound[index] ? [{ argument, bound: bound[index] }] : [];
    });
    for (const binding of new Set(packed.map(({ argument }) => argument.binding))) {
      operands.pack(packed.filter(({ argument }) => argument.binding === binding));
    }
  }

  /** @param {(Bound | undefined)[]} bound @param {boolean} runs */
  #checkBuffers(bound, runs) {
    this.#arguments.forEach((argument, index) => {
      const pointer = bound[index]?.pointer;
      if (!pointer || (argument.kind !== 'buffer' && argument.kind !== 'uniform')) return;
      const { name, shadow } = argument;
      const { buffer, byteOffset } = pointer;
      const primal = shadow && bound[this.names.indexOf(shadow.of)]?.pointer;
      if (primal && (primal.buffer.byteLength !== buffer.byteLength || primal.byteOffset !== byteOffset)) {
        throw new RangeError(`the shadow '${name}' must have the size and the offset of '${shadow.of}'`);
      }
      const needed = shadow && !primal ? this.#bytesInShadow(this.names.indexOf(shadow.of), bound) : 0;
      if (needed && (buffer.byteLength !== needed || byteOffset)) {
        throw new RangeError(`the shadow '${name}' must be a whole buffer of ${needed} bytes`);
      }
      if (byteOffset && !shadow && !this.takes('byte_offset', index)) {
        throw new TypeError(`'${name}' points into its buffer; compile with --view ${name}`);
      }
      const isBoundEmpty = runs && !buffer.byteLength && argument.pack_index === undefined;
      if (isBoundEmpty && measures(this.#shader, this.entry, argument)) {
        throw new RangeError(
          `'${name}' is empty, but the shader takes its length from WebGPU, which binds nothing empty`,
        );
      }
    });
  }

  /** @param {number} index Of a value or a texture. @param {(Bound | undefined)[]} bound */
  #bytesInShadow(index, bound) {
    const original = this.#arguments[index];
    if (original?.kind !== 'texture') return original?.kind === 'value' ? original.size : 0;
    const channels = /^(rgba|rg|r|d)/.exec(original.format ?? 'rgba')?.[0].length ?? 4;
    return 4 * channels * texelsIn(/** @type {Texture} */ (bound[index]?.identity));
  }

  /** @param {(Bound | undefined)[]} bound @param {Uint8Array} block */
  #writePointers(bound, block) {
    for (const argument of this.#arguments) {
      if (argument.kind !== 'buffer' || !argument.pointer) continue;
      const { arg, offset } = argument.pointer;
      const holder = this.#arguments[arg];
      const place = bound[arg]?.pointer;
      const address = bytesOf(Uint32Array.of(0, argument.region));
      // The list leaves out null pointees, though `arg` counts them.
      if (arg >= this.entry.args.length && !argument.name.startsWith(holder?.name)) {
        throw new TypeError(`cannot tell what points to '${argument.name}'; compile without --null`);
      }
      if (place && place.byteOffset + offset + address.length > place.buffer.byteLength) {
        throw new RangeError(`'${holder.name}' is too short to hold the pointer '${argument.name}'`);
      }
      if (holder.kind === 'value') block.set(address, holder.offset + offset);
      else if (place) this.#queue.device.queue.writeBuffer(place.buffer.gpuBuffer, place.byteOffset + offset, address);
    }
  }

  /** @param {(Bound | undefined)[]} bound @param {Uint8Array<ArrayBuffer>} block @param {Launch} [launch] */
  #writeBlock(bound, block, launch) {
    const { params } = this.entry;
    if (!params || !this.#block) return;
    const put = (/** @type {number} */ offset, /** @type {number[]} */ words) =>
      block.set(bytesOf(Uint32Array.from(words)), offset);
    for (const { role, arg, offset } of params.implicit) {
      const words = arg === undefined ? launch && Reflect.get(launch, role) : bound[arg]?.fact(role);
      if (!words) {
        throw new TypeError(
          `'${this.entry.name}' needs the implicit parameter '${role}', which this module cannot give`,
        );
      }
      put(offset, words);
    }
    if (launch && params.dimensions_offset !== undefined) put(params.dimensions_offset, [launch.dimensions]);
    this.#queue.device.queue.writeBuffer(this.#block, 0, block);
  }

  /** @param {string} role */
  internal(role) {
    return this.#internal.find((item) => item.role === role);
  }

  /** @param {Job} job @param {(role: string) => boolean} isWanted */
  #refill(job, isWanted) {
    for (const { role, buffer, start } of this.#internal.filter((item) => isWanted(item.role))) {
      job.encoder.clearBuffer(buffer, 0, role === 'tape' ? roundUp(buffer.size / 64, 4) : buffer.size);
      if (start.length) job.write(buffer, start);
    }
  }

  /**
   * Readies the internal buffers for a run or a draw.
   * @param {Job} job
   */
  prepare(job) {
    this.#refill(job, (role) => !lastingRoles.includes(role));
    // Its first word holds the last request that it refused.
    const heap = this.internal('heap');
    if (heap) job.encoder.clearBuffer(heap.buffer, 0, 4);
  }

  /**
   * Under `--split-grid`, says which part comes next. The parts share the status, where reverse mode claims elements.
   * @param {Job} job
   * @param {number[]} first
   * @param {number[]} groups
   */
  selectPart(job, first, groups) {
    const grid = this.internal('grid');
    if (!grid) return;
    job.write(grid.buffer, Uint32Array.of(...first, ...groups));
    if (first.some(Boolean)) this.#refill(job, (role) => role === 'locks' || role === 'tape');
  }

  /**
   * Starts the statics and the heap again.
   * @param {Job} job
   */
  reset(job) {
    this.#refill(job, (role) => role === 'statics' || role === 'heap');
  }

  /**
   * Reports what a run or a draw left. A trap comes last, so that its prints are not lost.
   * @param {Job} job
   * @param {number[]} globalOffset
   */
  report(job, globalOffset) {
    const { onPrint, onWarning } = this.#queue;
    const [print, heap, status] = ['print', 'heap', 'status'].map((role) => this.internal(role));
    if (print) {
      job.read(print.buffer, print.size, (bytes) => {
        const { text, lostCalls } = decodePrints(this.entry.prints ?? [], bytes);
        if (text) onPrint(text);
        if (lostCalls) {
          onWarning(
            `the print buffer was full, and ${lostCalls} of the calls printed nothing; enlarge it with --print-buffer BYTES`,
          );
        }
      });
    }
    if (heap) {
      job.read(heap.buffer, 4, (bytes) => {
        const [refused] = new Uint32Array(bytes);
        if (refused) {
          onWarning(
            `the heap of ${heap.size} bytes had no room for a block of ${refused}; enlarge it with --heap BYTES`,
          );
        }
      });
    }
    if (status) {
      job.read(status.buffer, Math.min(status.size, trapRecordSize), (bytes) => {
        const trap = trapIn(this.entry, bytes, globalOffset);
        if (trap) throw trap;
      });
    }
  }

  destroy() {
    this.#block?.destroy();
    for (const { buffer } of this.#internal) buffer.destroy();
  }
}
