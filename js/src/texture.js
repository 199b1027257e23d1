// Textures on the device, and their views for a shader.
import { arrayTypeOf, suits } from './buffer.js';
import { checkKeys, isData, padded, roundUp, shown, triple, whole } from './checks.js';
import { TextureUsage } from './queue.js';

/** @import { ArrayType } from './buffer.js' */
/** @import { Queue } from './queue.js' */
/** @import { TextureArgument } from './reflection.js' */

/**
 * @typedef {object} TextureOptions
 * @property {number | number[]} size The width, the height, and the depth or the layers. A cube has six layers.
 * @property {GPUTextureFormat} [format] Default: `rgba8unorm`.
 * @property {'2d' | '3d' | 'buffer'} [dimension] Default: `2d`, which also serves lines, arrays and cubes.
 * @property {number} [levels] Default: 1.
 * @property {Texels} [data] For level 0. Default: zeros.
 */
/** @typedef {ArrayBuffer | ArrayBufferView | GPUCopyExternalImageSource} Texels */

/** A texture of the shape `buffer` is bound in rows of this many texels. */
const bufferRow = 4096;

/** @param {string} format */
function parseFormat(format) {
  const [, letters, bits, number, srgb] =
    /^(r|rg|rgba|depth)(8|16|32)([us]norm|[us]int|float)(-srgb)?$/.exec(format) ?? [];
  if (!letters) throw new TypeError(`the format ${shown(format)} is not supported`);
  const size = Number(bits) / 8;
  const channels = letters === 'depth' ? 1 : letters.length;
  const isFloat = number === 'float' && size === 4;
  /** @type {ArrayType<ArrayBufferView>} */
  const arrayType = Reflect.get(globalThis, `${isFloat ? 'Float' : number[0] === 's' ? 'Int' : 'Uint'}${bits}Array`);
  return { isDepth: letters === 'depth', isSrgb: Boolean(srgb), channels, size, number, arrayType };
}

/**
 * Every use that WebGPU allows a format without optional features.
 * @param {string} format
 */
function usageOf(format) {
  const { isDepth, isSrgb, channels, size, number } = parseFormat(format);
  const isWideFraction = size === 2 && number.endsWith('norm');
  const isStorable = !isDepth && !isSrgb && !isWideFraction && (size === 4 || channels === 4);
  return (
    TextureUsage.TEXTURE_BINDING |
    TextureUsage.COPY_SRC |
    TextureUsage.COPY_DST |
    (isStorable ? TextureUsage.STORAGE_BINDING : 0) |
    (number === 'snorm' ? 0 : TextureUsage.RENDER_ATTACHMENT)
  );
}

/**
 * OpenCL's codes for a format, such as `CL_RGBA` and `CL_FLOAT`.
 * @param {string} format
 */
export function channelCodes(format) {
  const { isDepth, isSrgb, channels, size, number } = parseFormat(format);
  const order = isDepth ? 0x10bd : isSrgb ? 0x10c1 : [0x10b0, 0x10b2, 0x10b5][Math.log2(channels)];
  const typeAt8Bits = { snorm: 0x10d0, unorm: 0x10d2, sint: 0x10d7, uint: 0x10da }[number] ?? 0x10dc;
  return { order, type: typeAt8Bits + Math.log2(size) };
}

/** A texture that stays on the device. `Device.texture` makes one. */
export class Texture {
  #queue;
  #isDestroyed = false;

  /** @param {Queue} queue @param {TextureOptions | GPUTexture} options */
  constructor(queue, options) {
    this.#queue = queue;
    /**
     * Only of the dimension `buffer`: its texels.
     * @readonly
     * @type {number | undefined}
     */
    this.length = undefined;
    if (typeof options === 'object' && options !== null && 'createView' in options) {
      /** @readonly @type {GPUTexture} */
      this.gpuTexture = options;
      return;
    }
    checkKeys(options, ['size', 'format', 'dimension', 'levels', 'data'], "a texture's options");
    const { format = 'rgba8unorm', dimension = '2d', levels = 1, data } = options;
    if (!['2d', '3d', 'buffer'].includes(dimension)) throw new TypeError(`there is no dimension ${shown(dimension)}`);
    let size = triple(options.size, "a texture's size", 1);
    if (size.includes(0)) throw new RangeError('a texture cannot be empty');
    if (dimension === 'buffer') {
      if (size[1] * size[2] * levels > 1) {
        throw new RangeError("a texture of the dimension 'buffer' has one row and one level");
      }
      this.length = size[0];
      size = [Math.min(this.length, bufferRow), Math.ceil(this.length / bufferRow), 1];
    }
    const mipLevelCount = whole(levels, "a texture's levels", 1);
    this.gpuTexture = queue.defer(() =>
      queue.device.createTexture({
        size,
        format,
        mipLevelCount,
        dimension: dimension === '3d' ? '3d' : '2d',
        usage: usageOf(format),
      }),
    );
    if (data !== undefined) this.write(data);
  }

  /** @param {number} mipLevel */
  #layout(mipLevel) {
    this.checkUsable(this.#queue, 'the texture');
    const { width, height, depthOrArrayLayers: depth, dimension, mipLevelCount, format } = this.gpuTexture;
    whole(mipLevel, 'the level', 0, mipLevelCount - 1);
    const shrunk = (/** @type {number} */ count) => Math.max(count >> mipLevel, 1);
    const extent = [shrunk(width), shrunk(height), dimension === '3d' ? shrunk(depth) : depth];
    const texel = parseFormat(format);
    const rowBytes = extent[0] * texel.channels * texel.size;
    const rows = extent[1] * extent[2];
    const bytes = this.length ? this.length * texel.channels * texel.size : rowBytes * rows;
    return { place: { texture: this.gpuTexture, mipLevel }, extent, texel, rowBytes, rows, bytes };
  }

  /**
   * Replaces a level with rows of texels from the top, layer after layer, or with a picture such as an ImageBitmap.
   * @param {Texels} data
   * @param {number} [level]
   */
  write(data, level = 0) {
    const { place, extent, texel, rowBytes, rows, bytes } = this.#layout(level);
    const { queue } = this.#queue.device;
    const { format } = this.gpuTexture;
    if (texel.isDepth) throw new TypeError('WebGPU cannot copy into a texture of depths; draw into it');
    if (!isData(data)) {
      const picture = /** @type {Partial<Record<string, number>>} */ (Object(data));
      const width = picture.videoWidth ?? picture.naturalWidth ?? picture.displayWidth ?? picture.width;
      const height = picture.videoHeight ?? picture.naturalHeight ?? picture.displayHeight ?? picture.height;
      if (width === undefined) {
        throw new TypeError(`a texture takes a typed array, an ArrayBuffer or a picture, not ${shown(data)}`);
      }
      if (`${extent}` !== `${width},${height},1`) {
        throw new RangeError(`the picture is ${width} by ${height}, and the texture ${extent.join(' by ')}`);
      }
      this.#queue.defer(() => queue.copyExternalImageToTexture({ source: data }, place, extent));
      return;
    }
    this.#queue.checkCurrent(data, 'this array');
    const given = arrayTypeOf(data);
    const isFloat = texel.number === 'float';
    if (
      !suits(given, { kind: isFloat ? 'float' : 'uint', size: texel.size }) ||
      (!isFloat && given?.name.startsWith('Float'))
    ) {
      throw new TypeError(`a texture of ${format} takes ${texel.arrayType.name}, not ${shown(data)}`);
    }
    if (data.byteLength !== bytes) throw new RangeError(`the texture takes ${bytes} bytes, not ${data.byteLength}`);
    const layout = { bytesPerRow: rowBytes, rowsPerImage: extent[1] };
    this.#queue.defer(() => queue.writeTexture(place, padded(data, rowBytes * rows), layout, extent));
  }

  /**
   * A copy of a level after the runs so far. Halves come as their bits.
   * @param {number} [level]
   * @returns {Promise<Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array>}
   */
  async read(level = 0) {
    const { place, extent, texel, rowBytes, rows, bytes } = this.#layout(level);
    const bytesPerRow = roundUp(rowBytes, 256);
    const texels = new Uint8Array(rowBytes * rows);
    await this.#queue.submit((job) => {
      const buffer = job.stage(bytesPerRow * rows, (copy) => {
        for (let row = 0; row < rows; row++) {
          texels.set(new Uint8Array(copy, row * bytesPerRow, rowBytes), row * rowBytes);
        }
      });
      job.encoder.copyTextureToBuffer(place, { buffer, bytesPerRow, rowsPerImage: extent[1] }, extent);
    });
    return /** @type {Uint8Array} */ (new texel.arrayType(texels.buffer.slice(0, bytes)));
  }

  /** Frees it once the runs so far are done. */
  destroy() {
    this.#isDestroyed = true;
    this.gpuTexture.destroy();
  }

  /** @ignore @param {Queue} queue @param {string} what */
  checkUsable(queue, what) {
    queue.checkResource(this.#queue, this.#isDestroyed, what);
  }
}

/**
 * WebGPU would take the first layers of too many, and knows nothing of the source's shape.
 * @param {Texture} texture
 * @param {TextureArgument} argument
 */
export function viewFor(texture, { name, shape, dimension, format, packs, access, sample_type: sampleType }) {
  const { gpuTexture } = texture;
  const { width, height, depthOrArrayLayers: layers } = gpuTexture;
  const fits =
    (shape === '3d') === (gpuTexture.dimension === '3d') &&
    (shape === 'buffer') === (texture.length !== undefined) &&
    (!shape.startsWith('1d') || height === 1) &&
    (dimension !== '2d' || layers === 1) &&
    (!shape.startsWith('cube') || (width === height && (shape === 'cube' ? layers === 6 : layers % 6 === 0)));
  if (!fits) {
    const given = texture.length ? 'buffer' : gpuTexture.dimension;
    throw new TypeError(
      `'${name}' takes a texture of the shape ${shape}, not a ${given} one of ${width} by ${height} by ${layers}`,
    );
  }
  if (packs) {
    const { channels, size } = parseFormat(packs);
    const words = (channels * size) / 4;
    if (gpuTexture.format !== format || width % words) {
      throw new TypeError(
        `WebGPU cannot both read and write ${packs}, so '${name}' takes those bytes as a texture of ${format} with ${words} across for each texel, not one of ${gpuTexture.format} that is ${width} wide`,
      );
    }
  }
  if (format && format !== gpuTexture.format) {
    throw new TypeError(
      `'${name}' takes a texture of ${format}, not ${gpuTexture.format}; --format ${name}=FORMAT changes that`,
    );
  }
  const kindOf = (/** @type {string} */ text) => /[us]int/.exec(text)?.[0] ?? 'float';
  if (kindOf(sampleType) !== kindOf(gpuTexture.format)) {
    throw new TypeError(`'${name}' takes a texture of ${kindOf(sampleType)}, not ${gpuTexture.format}`);
  }
  return gpuTexture.createView({ dimension, mipLevelCount: access === 'sampled' ? undefined : 1 });
}

/**
 * In all of its levels and layers.
 * @param {Texture} texture
 */
export function texelsIn({ gpuTexture, length }) {
  const { width, height, depthOrArrayLayers, dimension, mipLevelCount } = gpuTexture;
  let count = 0;
  for (let level = 0; level < mipLevelCount; level++) {
    const depth = dimension === '3d' ? Math.max(depthOrArrayLayers >> level, 1) : depthOrArrayLayers;
    count += Math.max(width >> level, 1) * Math.max(height >> level, 1) * depth;
  }
  return length ?? count;
}
