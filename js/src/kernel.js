// Dispatches a compute entry point.
import { Operands } from './arguments.js';
import { checkKeys, triple } from './checks.js';

/** @import { Arguments } from './arguments.js' */
/** @import { Layout } from './layout.js' */
/** @import { Queue } from './queue.js' */
/** @import { Launch, Stage } from './stage.js' */

/**
 * @typedef {object} Grid Give `threads` or `groups`.
 * @property {number | readonly number[]} [threads] Rounded up to whole workgroups, except with `--exact-grid`.
 * @property {number | readonly number[]} [groups] Workgroups.
 * @property {number | readonly number[]} [offset] The first global id, for a kernel with `--global-offset`.
 */

/** @param {Stage} stage @param {Grid} grid @returns {Launch} */
function launchOf(stage, grid) {
  checkKeys(grid, ['threads', 'groups', 'offset'], "the grid's options");
  const { threads, groups, offset = 0 } = grid;
  if ((threads === undefined) === (groups === undefined)) throw new TypeError("give either 'threads' or 'groups'");
  const size = stage.entry.workgroup_size ?? [];
  const invocations =
    threads === undefined
      ? triple(groups, 'groups', 1).map((count, axis) => count * size[axis])
      : triple(threads, 'threads', 1);
  const counts = invocations.map((count, axis) => Math.ceil(count / size[axis]));
  const first = triple(offset, 'offset', 0);
  if (first.some(Boolean) && !stage.takes('global_offset')) {
    throw new TypeError('to give an offset, compile with --global-offset');
  }
  if (counts.some((count, axis) => count * size[axis] > Math.min(2 ** 31 - 1, 2 ** 32 - 1 - first[axis]))) {
    throw new RangeError('too many threads for 32-bit ids');
  }
  return {
    num_groups: counts,
    grid_size: invocations,
    global_offset: first,
    dimensions: [threads ?? groups].flat().length,
  };
}

/**
 * The first workgroup of each dispatch.
 * @param {number[]} groups
 * @param {number} most
 */
function* partsOf(groups, most) {
  for (let z = 0; z < groups[2]; z += most) {
    for (let y = 0; y < groups[1]; y += most) {
      for (let x = 0; x < groups[0]; x += most) yield [x, y, z];
    }
  }
}

/** A kernel that is ready to run. `Device.kernel` makes one. */
export class Kernel {
  #queue;
  #stage;
  #layout;
  #pipeline;
  #isDestroyed = false;

  /** @param {Queue} queue @param {Stage} stage @param {Layout} layout @param {GPUComputePipeline} pipeline */
  constructor(queue, stage, layout, pipeline) {
    this.#queue = queue;
    this.#stage = stage;
    this.#layout = layout;
    this.#pipeline = pipeline;
    /**
     * Its part of the reflection.
     * @readonly
     */
    this.entry = stage.entry;
  }

  /**
   * Sends the work at once, and resolves when it is done. A trap rejects with a `TrapError`.
   * @param {Arguments} args By their names in the source.
   * @param {Grid} grid
   * @returns {Promise<void>}
   */
  run(args, grid) {
    return this.#queue.submit((job) => {
      const stage = this.#usableStage();
      checkKeys(args, stage.names, `the arguments of '${this.entry.name}'`);
      const launch = launchOf(stage, grid);
      const groups = launch.num_groups;
      const most = job.device.limits.maxComputeWorkgroupsPerDimension;
      if (!stage.internal('grid') && Math.max(...groups) > most) {
        throw new RangeError(
          `${Math.max(...groups)} workgroups along an axis exceed the device's ${most}; compile with --split-grid`,
        );
      }
      const operands = new Operands(this.#queue, job);
      const filled = stage.bind(operands, (name) => (Object.hasOwn(args, name) ? args[name] : undefined), launch);
      const bindGroups = this.#layout.bindGroups(filled);

      stage.prepare(job);
      for (const first of partsOf(groups, most)) {
        stage.selectPart(job, first, groups);
        const pass = job.encoder.beginComputePass();
        pass.setPipeline(this.#pipeline);
        bindGroups.forEach((group, set) => pass.setBindGroup(set, group));
        const [x, y, z] = groups.map((count, axis) => Math.min(count - first[axis], most));
        pass.dispatchWorkgroups(x, y, z);
        pass.end();
      }
      stage.report(job, launch.global_offset);
      operands.readBack();
    });
  }

  /**
   * Gives the shared statics their first values again, and empties the heap.
   * @returns {Promise<void>}
   */
  reset() {
    return this.#queue.submit((job) => this.#usableStage().reset(job));
  }

  /** Frees its internal buffers once the runs so far are done. */
  destroy() {
    this.#isDestroyed = true;
    this.#stage.destroy();
  }

  #usableStage() {
    if (this.#isDestroyed) throw new TypeError(`the kernel '${this.entry.name}' has been destroyed`);
    return this.#stage;
  }
}
