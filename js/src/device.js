// Opens a device that suits some shaders, and makes everything that lives on it.
import { Operands } from './arguments.js';
import { DeviceBuffer } from './buffer.js';
import { checkKeys, shown } from './checks.js';
import { Drawing } from './drawing.js';
import { Kernel } from './kernel.js';
import { Layout } from './layout.js';
import { DeviceError, Queue } from './queue.js';
import { asShader, featuresOf, findEntry, limitOf, shortfall } from './shader.js';
import { Stage } from './stage.js';
import { Surfaces } from './surfaces.js';
import { Texture } from './texture.js';

/** @import { ArrayType } from './buffer.js' */
/** @import { Output } from './queue.js' */
/** @import { Shader } from './shader.js' */
/** @import { Target } from './surfaces.js' */
/** @import { TextureOptions } from './texture.js' */

/** These bound the data, of which the reflection knows nothing, so all that the adapter has is asked for. */
const sizeLimits = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxComputeWorkgroupsPerDimension',
  'maxTextureDimension2D',
  'maxTextureDimension3D',
  'maxTextureArrayLayers',
  'maxColorAttachmentBytesPerSample',
];

/**
 * Dawn in Node.js crashes if its `GPU` is collected while a device is in use.
 * @type {WeakMap<GPUDevice, GPU>}
 */
const owners = new WeakMap();

/**
 * Opens a device with the features and limits that the shaders need.
 * @param {Shader | readonly Shader[]} shaders
 * @param {Output & { gpu?: GPU, powerPreference?: GPUPowerPreference }} [options] `gpu` is `navigator.gpu` by default.
 */
export async function openDevice(shaders, options = {}) {
  checkKeys(options, ['gpu', 'powerPreference', 'onPrint', 'onWarning'], "a device's options");
  const { gpu = globalThis.navigator?.gpu, powerPreference, ...output } = options;
  const all = [shaders].flat().map(asShader);
  if (!gpu) {
    throw new DeviceError(
      "there is no WebGPU here. A page needs HTTPS or localhost; in Node.js, pass { gpu: create([]) } from the package 'webgpu'",
    );
  }
  const adapter = await gpu.requestAdapter({ powerPreference });
  if (!adapter) throw new DeviceError('WebGPU has no adapter here');

  const requiredLimits = Object.fromEntries(sizeLimits.map((name) => [name, limitOf(adapter, name)]));
  for (const shader of all) {
    for (const entry of shader.reflection.entries) {
      const lack = shortfall(adapter, shader, entry);
      if (lack) throw new DeviceError(`the adapter falls short: ${lack}`);
      for (const [name, needed] of Object.entries(entry.required_limits ?? {})) {
        requiredLimits[name] = Math.max(requiredLimits[name] ?? 0, needed);
      }
    }
  }
  const requiredFeatures = [...new Set(all.flatMap((shader) => [...featuresOf(shader)]))];
  const gpuDevice = await adapter.requestDevice({ requiredFeatures, requiredLimits });
  owners.set(gpuDevice, gpu);
  return new Device(gpuDevice, output);
}

/** Work takes effect in the order of the calls, whether or not their promises are awaited. */
export class Device {
  #queue;
  #surfaces;

  /**
   * For a GPUDevice of your own. Otherwise call `openDevice`.
   * @param {GPUDevice} gpuDevice
   * @param {Output} [output]
   */
  constructor(gpuDevice, output = {}) {
    if (!gpuDevice?.queue) throw new TypeError(`expected a GPUDevice, not ${shown(gpuDevice)}`);
    checkKeys(output, ['onPrint', 'onWarning'], "a device's options");
    /** @readonly */
    this.gpuDevice = gpuDevice;
    this.#queue = new Queue(gpuDevice, output);
    this.#surfaces = new Surfaces(this.#queue);
  }

  /**
   * Zeros, as in `buffer(Float32Array, 1000)`.
   * @template T
   * @overload
   * @param {ArrayType<T> & { prototype: T }} type
   * @param {number} length
   * @returns {DeviceBuffer<T>}
   */
  /**
   * A copy of a typed array.
   * @template {ArrayBufferView & ArrayLike<number | bigint>} T
   * @overload
   * @param {T} data
   * @returns {DeviceBuffer<T>}
   */
  /**
   * A copy of plain bytes, or a GPUBuffer of your own.
   * @overload
   * @param {ArrayBuffer | DataView | GPUBuffer} bytes
   * @returns {DeviceBuffer<ArrayBuffer>}
   */
  /** @param {ArrayBuffer | ArrayBufferView | ArrayType<unknown> | GPUBuffer} source @param {number} [length] */
  buffer(source, length) {
    return new DeviceBuffer(this.#queue, source, length);
  }

  /**
   * A new texture, or a GPUTexture of your own.
   * @param {TextureOptions | GPUTexture} options
   */
  texture(options) {
    return new Texture(this.#queue, options);
  }

  /**
   * Has the driver compile a kernel.
   * @param {Shader} shader
   * @param {string} [name] Default: the only kernel.
   */
  async kernel(shader, name) {
    const {
      stages: [stage],
      layout,
    } = await this.#load([[shader, findEntry(shader, 'compute', name)]]);
    const pipeline = await this.gpuDevice
      .createComputePipelineAsync({ layout: layout.gpuLayout, compute: stage.program })
      .catch((cause) => {
        stage.destroy();
        this.#queue.checkAlive();
        throw new DeviceError(`WebGPU refused '${stage.entry.name}': ${cause.message}`, { cause });
      });
    return new Kernel(this.#queue, stage, layout, pipeline);
  }

  /**
   * Pairs a vertex stage with a fragment stage.
   * @param {Shader} shader
   * @param {{ vertex?: string, fragment?: string, fragmentShader?: Shader }} [options] The stages' names,
   *   if there are several, and the fragment stage's shader if it was compiled apart.
   */
  async drawing(shader, options = {}) {
    checkKeys(options, ['vertex', 'fragment', 'fragmentShader'], "a drawing's options");
    const { vertex, fragment, fragmentShader = shader } = options;
    const { stages, layout } = await this.#load([
      [shader, findEntry(shader, 'vertex', vertex)],
      [fragmentShader, findEntry(fragmentShader, 'fragment', fragment)],
    ]);
    return new Drawing(this.#queue, this.#surfaces, stages, layout);
  }

  /** @param {[Shader, import('./reflection.js').Entry][]} entries */
  async #load(entries) {
    const loaded = this.#queue.defer(() => {
      const stages = entries.map(([shader, entry]) => new Stage(this.#queue, shader, entry));
      return { stages, layout: new Layout(this.gpuDevice, stages) };
    });
    await this.finish();
    return loaded;
  }

  /**
   * Copies pixels to a canvas: rows from the top, with a byte each for red, green, blue and alpha.
   * @param {DeviceBuffer | Texture} pixels As many as the canvas has. A texture must be `rgba8unorm`.
   * @param {Target} canvas
   * @returns {Promise<void>}
   */
  show(pixels, canvas) {
    return this.#queue.submit((job) => {
      const texture = this.#surfaces.textureOf(canvas, 'the canvas');
      const { width, height, format } = texture;
      if (!format.startsWith('rgba8unorm')) throw new TypeError(`pixels are shown as rgba8unorm, not ${format}`);
      if (pixels instanceof Texture) {
        const source = this.#surfaces.textureOf(pixels, 'the picture');
        if (source.width !== width || source.height !== height) {
          throw new RangeError(
            `the picture is ${source.width} by ${source.height}, and the canvas ${width} by ${height}`,
          );
        }
        job.encoder.copyTextureToTexture({ texture: source }, { texture }, [width, height]);
        return;
      }
      const { gpuBuffer: buffer, byteLength, type } = new Operands(this.#queue, job).onDevice(pixels, 'pixels');
      const bytesPerRow = 4 * width;
      if (type?.name.startsWith('Float')) throw new TypeError(`pixels are bytes, not ${type.name}`);
      if (byteLength !== bytesPerRow * height) {
        throw new RangeError(`the canvas takes ${bytesPerRow * height} bytes, not ${byteLength}`);
      }
      if (bytesPerRow % 256 === 0) {
        job.encoder.copyBufferToTexture({ buffer, bytesPerRow }, { texture }, [width, height]);
        return;
      }
      // One copy takes several rows only if they are a multiple of 256 bytes apart.
      for (let y = 0; y < height; y++) {
        job.encoder.copyBufferToTexture({ buffer, offset: y * bytesPerRow }, { texture, origin: [0, y] }, [width, 1]);
      }
    });
  }

  /** Waits for all work so far. Like any run or read, it reports the errors of calls that return no promise. */
  finish() {
    return this.#queue.submit(() => {});
  }

  /** Frees the device and all that is on it. Work that is under way rejects. */
  destroy() {
    this.#queue.destroy();
  }
}
