// The attributes and indices of one draw.
import { suits } from './buffer.js';
import { listed, shown, whole } from './checks.js';

/** @import { Operands } from './arguments.js' */
/** @import { DrawOptions } from './drawing.js' */
/** @import { DeviceBuffer } from './buffer.js' */
/** @import { DataType, StageVariable } from './reflection.js' */

/** @typedef {{ name: string, buffer: DeviceBuffer, count: number, layout: GPUVertexBufferLayout }} Stream */

/**
 * @param {string} name
 * @param {DeviceBuffer} buffer
 * @param {StageVariable[]} variables
 * @param {GPUVertexStepMode} stepMode
 * @returns {Stream}
 */
function streamOf(name, buffer, variables, stepMode) {
  let arrayStride = 0;
  const attributes = variables.map(({ location = 0, number, lanes }) => {
    const format = /** @type {GPUVertexFormat} */ (`${number}32${lanes > 1 ? `x${lanes}` : ''}`);
    arrayStride += 4 * lanes;
    return { shaderLocation: location, offset: arrayStride - 4 * lanes, format };
  });
  /** @type {DataType} */
  const vertex = {
    kind: 'struct',
    size: arrayStride,
    fields: variables.map(({ number }) => ({ name, offset: 0, kind: number, size: 4 })),
  };
  if (!suits(buffer.type, vertex)) {
    throw new TypeError(
      `'${name}' takes 32-bit numbers (${variables.map(({ number }) => number)}), not ${buffer.type?.name}`,
    );
  }
  if (buffer.byteLength % arrayStride) {
    throw new RangeError(
      `'${name}' takes ${arrayStride} bytes for each ${stepMode}, which do not make up ${buffer.byteLength}`,
    );
  }
  return { name, buffer, count: buffer.byteLength / arrayStride, layout: { arrayStride, stepMode, attributes } };
}

/**
 * @param {Operands} operands
 * @param {StageVariable[]} attributes
 * @param {(name: string) => unknown} lookUp
 * @param {DrawOptions} options
 */
function streamsOf(operands, attributes, lookUp, { vertexBuffer, perInstance = [] }) {
  const apart = attributes.filter(({ name }) => lookUp(name) !== undefined);
  const rest = attributes.filter((attribute) => !apart.includes(attribute));
  const stray = perInstance.find((name) => !apart.some((attribute) => attribute.name === name));
  if (stray !== undefined) throw new TypeError(`perInstance has '${stray}', which is no attribute among the arguments`);
  const streams = apart.map((attribute) => {
    const { name } = attribute;
    return streamOf(
      name,
      operands.onDevice(lookUp(name), name),
      [attribute],
      perInstance.includes(name) ? 'instance' : 'vertex',
    );
  });
  if (vertexBuffer === undefined) {
    if (rest.length) {
      throw new TypeError(`the attributes ${listed(rest.map(({ name }) => name))} need arguments, or a vertexBuffer`);
    }
    return streams;
  }
  if (!rest.length) throw new TypeError('no attribute is left for the vertexBuffer');
  return [...streams, streamOf('vertexBuffer', operands.onDevice(vertexBuffer, 'vertexBuffer'), rest, 'vertex')];
}

export class Geometry {
  #streams;
  #indices;
  #counts;

  /**
   * @param {Operands} operands
   * @param {StageVariable[]} attributes
   * @param {(name: string) => unknown} lookUp
   * @param {DrawOptions} options
   * @param {boolean} isStrip
   */
  constructor(operands, attributes, lookUp, options, isStrip) {
    this.#streams = streamsOf(operands, attributes, lookUp, options);
    this.layouts = this.#streams.map(({ layout }) => layout);
    const { indices } = options;
    this.#indices = indices === undefined ? undefined : operands.onDevice(indices, 'indices');
    const type = this.#indices?.type;
    if (this.#indices && type !== Uint16Array && type !== Uint32Array) {
      throw new TypeError(`indices are a Uint16Array or a Uint32Array, not ${type?.name ?? shown(indices)}`);
    }
    /** @type {GPUIndexFormat | undefined} */
    this.indexFormat = type && (type === Uint16Array ? 'uint16' : 'uint32');

    const firstVertex = whole(options.firstVertex ?? 0, 'firstVertex', 0, 2 ** 31 - 1);
    const firstInstance = whole(options.firstInstance ?? 0, 'firstInstance');
    const vertices = whole(
      options.vertices ?? this.#indices?.length ?? this.#available('vertex', firstVertex),
      'vertices',
      0,
      this.#indices?.length,
    );
    const instances = whole(options.instances ?? this.#available('instance', firstInstance) ?? 1, 'instances');
    this.#counts = { vertices, instances, firstVertex, firstInstance };

    // WebGPU does not check indices. In a strip, the largest starts a new one.
    const restart = isStrip ? (type === Uint16Array ? 0xffff : 0xffffffff) : -1;
    const known = indices instanceof Uint16Array || indices instanceof Uint32Array ? indices.subarray(0, vertices) : [];
    let reach = this.#indices ? 0 : vertices;
    for (const index of known) if (index !== restart) reach = Math.max(reach, index + 1);
    for (const {
      name,
      count,
      layout: { stepMode },
    } of this.#streams) {
      const needed = stepMode === 'vertex' ? firstVertex + reach : firstInstance + instances;
      if (needed > count) {
        throw new RangeError(`the draw reaches ${stepMode} ${needed - 1}, but '${name}' has only ${count}`);
      }
    }
  }

  /** @param {GPUVertexStepMode} stepMode @param {number} first */
  #available(stepMode, first) {
    const counts = this.#streams.filter(({ layout }) => layout.stepMode === stepMode).map(({ count }) => count);
    return counts.length ? Math.max(Math.max(...counts) - first, 0) : undefined;
  }

  /** @param {GPURenderPassEncoder} pass */
  draw(pass) {
    const { vertices, instances, firstVertex, firstInstance } = this.#counts;
    if (!vertices || !instances) return;
    this.#streams.forEach(({ buffer }, slot) => pass.setVertexBuffer(slot, buffer.gpuBuffer, 0, buffer.byteLength));
    if (this.#indices && this.indexFormat) {
      pass.setIndexBuffer(this.#indices.gpuBuffer, this.indexFormat);
      pass.drawIndexed(vertices, instances, 0, firstVertex, firstInstance);
    } else {
      pass.draw(vertices, instances, firstVertex, firstInstance);
    }
  }
}
