// The bind groups of a pipeline. The layout is explicit, since WebGPU's own leaves out what the shader does not use.
import { ShaderStage } from './queue.js';

/** @import { Filled, Stage } from './stage.js' */

export class Layout {
  #device;
  #groups;

  /** @param {GPUDevice} device @param {Stage[]} stages */
  constructor(device, stages) {
    /** @type {Map<number, GPUBindGroupLayoutEntry>[]} */
    const sets = [];
    for (const { entry, declared } of stages) {
      for (const { set, binding, layout } of declared) {
        // Aliases share a binding, and so may two stages if their source says so.
        const earlier = (sets[set] ??= new Map()).get(binding);
        const visibility = (earlier?.visibility ?? 0) | ShaderStage[entry.stage];
        sets[set].set(binding, { ...(earlier?.buffer?.type === 'storage' ? earlier : layout), binding, visibility });
      }
    }
    this.#device = device;
    this.#groups = Array.from(sets, (set) => device.createBindGroupLayout({ entries: [...(set?.values() ?? [])] }));
    this.gpuLayout = device.createPipelineLayout({ bindGroupLayouts: this.#groups });
  }

  /** @param {Filled[]} filled */
  bindGroups(filled) {
    return this.#groups.map((layout, set) => {
      /** @type {Map<number, Filled>} */
      const slots = new Map();
      for (const item of filled.filter((slot) => slot.set === set)) {
        const earlier = slots.get(item.binding);
        if (earlier && (!item.identity || earlier.identity !== item.identity)) {
          throw new TypeError(`${earlier.name} and ${item.name} share a binding, so they must be the same`);
        }
        slots.set(item.binding, item);
      }
      return this.#device.createBindGroup({
        layout,
        entries: [...slots].map(([binding, { resource }]) => ({ binding, resource })),
      });
    });
  }
}
