// Draws with a vertex and a fragment stage.
import { Operands } from './arguments.js';
import { checkKeys, listed, shown } from './checks.js';
import { Geometry } from './geometry.js';
import { DeviceError } from './queue.js';

/** @import { Arguments } from './arguments.js' */
/** @import { DeviceBuffer } from './buffer.js' */
/** @import { Layout } from './layout.js' */
/** @import { Job, Queue } from './queue.js' */
/** @import { Stage } from './stage.js' */
/** @import { Surfaces, Target } from './surfaces.js' */
/** @import { Texture } from './texture.js' */

/**
 * @typedef {object} DrawOptions
 * @property {Target | readonly Target[]} target One for each render target, by location.
 * @property {DeviceBuffer | ArrayBuffer | ArrayBufferView} [vertexBuffer] The attributes that have no argument, in the
 *   source's order and back to back for each vertex.
 * @property {readonly string[]} [perInstance] The attributes that have a value for each instance.
 * @property {DeviceBuffer | Uint16Array | Uint32Array} [indices]
 * @property {number} [vertices] Default: as many as the indices or the attributes give.
 * @property {number} [instances] Default: as many as the attributes give, or one.
 * @property {number} [firstVertex]
 * @property {number} [firstInstance]
 * @property {GPUPrimitiveTopology} [topology] Default: `triangle-list`.
 * @property {GPUCullMode} [cull] Default: `none`.
 * @property {GPUFrontFace} [frontFace] Default: `ccw`.
 * @property {GPUCompareFunction | 'none'} [depthTest] Default: `less-equal`.
 * @property {Texture} [depth] A texture of depths. Default: one that is kept with the first target.
 * @property {'none' | 'alpha' | 'premultiplied' | 'add' | GPUBlendState} [blend] Default: `none`.
 * @property {readonly number[] | false} [clear] Default: 0, 0, 0, 1. With `false`, colours and depths stay.
 */

const knownOptions = [
  'target',
  'vertexBuffer',
  'perInstance',
  'indices',
  'vertices',
  'instances',
  'firstVertex',
  'firstInstance',
  'topology',
  'cull',
  'frontFace',
  'depthTest',
  'depth',
  'blend',
  'clear',
];

/** @type {Record<string, string[]>} */
const choices = {
  topology: ['triangle-list', 'triangle-strip', 'line-list', 'line-strip', 'point-list'],
  cull: ['none', 'front', 'back'],
  frontFace: ['ccw', 'cw'],
  depthTest: ['less-equal', 'less', 'greater', 'greater-equal', 'equal', 'not-equal', 'always', 'never', 'none'],
  blend: ['none', 'alpha', 'premultiplied', 'add'],
};

/** @param {DrawOptions} options */
function checkOptions(options) {
  checkKeys(options, knownOptions, "a draw's options");
  for (const [key, allowed] of Object.entries(choices)) {
    const value = Reflect.get(options, key);
    if (value === undefined || allowed.includes(value) || (key === 'blend' && typeof value === 'object')) continue;
    throw new TypeError(`${key} is one of ${listed(allowed)}, not ${shown(value)}`);
  }
  const { clear = false } = options;
  if (clear !== false && !(Array.isArray(clear) && [3, 4].includes(clear.length) && clear.every(Number.isFinite))) {
    throw new TypeError('clear takes three or four numbers, or false');
  }
}

/** @param {DrawOptions['blend']} mode @returns {GPUBlendState | undefined} */
function blendOf(mode = 'none') {
  if (typeof mode === 'object') return mode;
  if (mode === 'none') return undefined;
  const dstFactor = mode === 'add' ? 'one' : 'one-minus-src-alpha';
  return {
    color: { srcFactor: mode === 'alpha' ? 'src-alpha' : 'one', dstFactor },
    alpha: { srcFactor: 'one', dstFactor },
  };
}

/**
 * Stages that were compiled apart may number their varyings differently.
 * @param {Stage[]} stages
 */
function checkVaryings([{ entry: vertex }, { entry: fragment }]) {
  for (const { name, location, link } of fragment.inputs ?? []) {
    const partner = vertex.outputs?.find((output) => output.location === location);
    if (location === undefined || (partner && (!link || !partner.link || link === partner.link))) continue;
    throw new TypeError(
      `'${fragment.name}' reads '${name}', which '${vertex.name}' does not write at location ${location}`,
    );
  }
}

/** A vertex and a fragment stage that are ready to draw. `Device.drawing` makes one. */
export class Drawing {
  #queue;
  #surfaces;
  #stages;
  #layout;
  #attributes;
  /** @type {Map<string, GPURenderPipeline>} */
  #pipelines = new Map();
  #isDestroyed = false;

  /** @param {Queue} queue @param {Surfaces} surfaces @param {Stage[]} stages @param {Layout} layout */
  constructor(queue, surfaces, stages, layout) {
    checkVaryings(stages);
    this.#queue = queue;
    this.#surfaces = surfaces;
    this.#stages = stages;
    this.#layout = layout;
    this.#attributes = stages[0].entry.inputs?.filter(({ location }) => location !== undefined) ?? [];
  }

  /**
   * Sends the work at once, and resolves when it is done.
   * @param {Arguments} args Arguments and attributes. Each stage that has a name gets its value; `vertex.NAME` and
   *   `fragment.NAME` pick one.
   * @param {DrawOptions} options
   * @returns {Promise<void>}
   */
  async draw(args, options) {
    try {
      await this.#queue.submit((job) => this.#record(job, args, options));
    } catch (error) {
      // An invalid pipeline that is used again no longer says why.
      if (error instanceof DeviceError) this.#pipelines.clear();
      throw error;
    }
  }

  /** @param {Job} job @param {Arguments} args @param {DrawOptions} options */
  #record(job, args, options) {
    if (this.#isDestroyed) throw new TypeError('the drawing has been destroyed');
    const [vertex, fragment] = this.#stages;
    const ofVertex = [...this.#attributes.map(({ name }) => name), ...vertex.names];
    const prefixed = [...ofVertex.map((name) => `vertex.${name}`), ...fragment.names.map((name) => `fragment.${name}`)];
    const names = new Set([...ofVertex, ...fragment.names, ...prefixed.filter((name) => name in Object(args))]);
    checkKeys(args, [...names], `the arguments of '${vertex.entry.name}' and '${fragment.entry.name}'`);
    checkOptions(options);
    const lookUp =
      (/** @type {Stage} */ { entry }) =>
      (/** @type {string} */ name) => {
        const key = [`${entry.stage}.${name}`, name].find((candidate) => Object.hasOwn(args, candidate));
        return key === undefined ? undefined : args[key];
      };

    const {
      topology = 'triangle-list',
      cull = 'none',
      frontFace = 'ccw',
      depthTest = 'less-equal',
      clear = [0, 0, 0],
    } = options;
    const isStrip = topology.endsWith('strip');
    const operands = new Operands(this.#queue, job);
    const geometry = new Geometry(operands, this.#attributes, lookUp(vertex), options, isStrip);
    const bindGroups = this.#layout.bindGroups(this.#stages.flatMap((stage) => stage.bind(operands, lookUp(stage))));
    const { colors, depth } = this.#attachments(options);
    const pipeline = this.#pipeline({
      buffers: geometry.layouts,
      targets: colors.map(({ format }) => ({ format, blend: blendOf(options.blend) })),
      primitive: { topology, cullMode: cull, frontFace, stripIndexFormat: isStrip ? geometry.indexFormat : undefined },
      depthStencil: {
        format: depth.texture.format,
        depthWriteEnabled: depthTest !== 'none',
        depthCompare: depthTest === 'none' ? 'always' : depthTest,
      },
    });

    for (const stage of this.#stages) stage.prepare(job);
    const pass = job.encoder.beginRenderPass({
      colorAttachments: colors.map((texture) => ({
        view: texture.createView({ mipLevelCount: 1 }),
        loadOp: clear ? 'clear' : 'load',
        clearValue: [...(clear || [0, 0, 0]), 1].slice(0, 4),
        storeOp: 'store',
      })),
      depthStencilAttachment: {
        view: depth.texture.createView({ mipLevelCount: 1 }),
        depthLoadOp: clear || depth.isNew ? 'clear' : 'load',
        depthClearValue: depthTest.startsWith('greater') ? 0 : 1,
        depthStoreOp: 'store',
      },
    });
    pass.setPipeline(pipeline);
    bindGroups.forEach((group, set) => pass.setBindGroup(set, group));
    geometry.draw(pass);
    pass.end();
    for (const stage of this.#stages) stage.report(job, []);
    operands.readBack();
  }

  /** @param {DrawOptions} options */
  #attachments({ target, depth }) {
    const targets = [target].flat();
    const colors = targets.map((item) => this.#surfaces.textureOf(item, 'the target'));
    if (depth !== undefined) {
      return { colors, depth: { texture: this.#surfaces.textureOf(depth, 'the depth'), isNew: false } };
    }
    if (!targets.length) throw new TypeError('a draw needs a target or a depth');
    // Also without a depth test, since clearing must not leave the last frame's depths to a later draw.
    return { colors, depth: this.#surfaces.depthOf(targets[0], colors[0]) };
  }

  /**
   * @param {{ buffers: GPUVertexBufferLayout[], targets: GPUColorTargetState[], primitive: GPUPrimitiveState,
   *   depthStencil: GPUDepthStencilState }} state
   */
  #pipeline(state) {
    const key = JSON.stringify(state);
    const { buffers, targets, primitive, depthStencil } = state;
    const [vertex, fragment] = this.#stages;
    const pipeline =
      this.#pipelines.get(key) ??
      this.#queue.device.createRenderPipeline({
        layout: this.#layout.gpuLayout,
        vertex: { ...vertex.program, buffers },
        fragment: { ...fragment.program, targets },
        primitive,
        depthStencil,
      });
    this.#pipelines.set(key, pipeline);
    return pipeline;
  }

  /** Frees its internal buffers once the draws so far are done. */
  destroy() {
    this.#isDestroyed = true;
    for (const stage of this.#stages) stage.destroy();
  }
}
