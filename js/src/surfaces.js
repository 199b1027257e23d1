// What drawings go to: canvases, textures, and the depths that belong to each.
import { shown } from './checks.js';
import { TextureUsage } from './queue.js';
import { Texture } from './texture.js';

/** @import { Queue } from './queue.js' */

/** @typedef {HTMLCanvasElement | OffscreenCanvas} Canvas */
/** @typedef {Canvas | Texture} Target */

export class Surfaces {
  #queue;
  /** @type {WeakMap<Canvas, GPUCanvasContext>} */
  #contexts = new WeakMap();
  /** @type {WeakMap<Target, GPUTexture>} */
  #depths = new WeakMap();

  /** @param {Queue} queue */
  constructor(queue) {
    this.#queue = queue;
  }

  /**
   * A canvas's texture lasts only until the browser shows it.
   * @param {Target} target
   * @param {string} what
   */
  textureOf(target, what) {
    if (target instanceof Texture) {
      target.checkUsable(this.#queue, what);
      const { dimension, depthOrArrayLayers } = target.gpuTexture;
      if (dimension !== '2d' || depthOrArrayLayers !== 1) {
        throw new TypeError(`${what} must be a 2d texture with one layer`);
      }
      return target.gpuTexture;
    }
    if (typeof target?.getContext !== 'function') {
      throw new TypeError(`${what} must be a canvas or a Texture, not ${shown(target)}`);
    }
    if (!target.width || !target.height) throw new RangeError('the canvas is empty');
    let context = this.#contexts.get(target);
    if (!context) {
      context = /** @type {GPUCanvasContext | null} */ (target.getContext('webgpu')) ?? undefined;
      if (!context) throw new TypeError('the canvas already has a context of another kind');
      // Every canvas takes this format, and its bytes are in the order that kernels write them.
      const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.COPY_DST;
      context.configure({ device: this.#queue.device, format: 'rgba8unorm', usage });
      this.#contexts.set(target, context);
    }
    return context.getCurrentTexture();
  }

  /**
   * Kept with the target, so that several drawings can hide each other.
   * @param {Target} target
   * @param {GPUTexture} color
   */
  depthOf(target, { width, height }) {
    const kept = this.#depths.get(target);
    if (kept?.width === width && kept.height === height) return { texture: kept, isNew: false };
    kept?.destroy();
    const texture = this.#queue.device.createTexture({
      size: [width, height],
      format: 'depth32float',
      usage: TextureUsage.RENDER_ATTACHMENT,
    });
    this.#depths.set(target, texture);
    return { texture, isNew: true };
  }
}
