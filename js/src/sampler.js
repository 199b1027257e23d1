// Samplers, from the modes that `--sampler` takes.
import { listed, shown } from './checks.js';

/** @import { SamplerState } from './reflection.js' */

// Each list is in the order of the codes in <unpoint/texture.h>.
const edges = ['edge', 'repeat', 'mirror', 'border'];
const comparisons = ['never', 'less', 'equal', 'less_equal', 'greater', 'not_equal', 'greater_equal', 'always'];
const defaults = {
  x: 0,
  y: 0,
  z: 0,
  magnify: 0,
  minify: 0,
  mipmap: 0,
  pixels: 0,
  compare: 0,
  border: 0,
  anisotropy: 1,
  min_level: 0,
  max_level: 32,
};
/** @typedef {typeof defaults} Modes */

/** @type {Map<string, Partial<Modes>>} */
const knownModes = new Map(
  Object.entries({
    nearest: { magnify: 0, minify: 0 },
    linear: { magnify: 1, minify: 1 },
    magnify_linear: { magnify: 1 },
    minify_linear: { minify: 1 },
    mipmap_nearest: { mipmap: 1 },
    mipmap_linear: { mipmap: 2 },
    normalized: { pixels: 0 },
    pixels: { pixels: 1 },
    transparent: { border: 0 },
    black: { border: 1 },
    white: { border: 2 },
  }),
);
comparisons.forEach((name, index) => knownModes.set(name, { compare: index + 1 }));
edges.forEach((name, code) => {
  knownModes.set(name, { x: code, y: code, z: code });
  for (const axis of 'xyz') knownModes.set(`${name}_${axis}`, { [axis]: code });
});

/** @param {unknown} text @param {string} name @returns {Modes} */
export function parseModes(text, name) {
  if (typeof text !== 'string') {
    throw new TypeError(`'${name}' takes modes such as "linear,repeat", not ${shown(text)}`);
  }
  const modes = { ...defaults };
  for (const word of text.split(',')) {
    const [, key, number] = word.match(/^(anisotropy|min_level|max_level)=(\d+(?:\.\d+)?)$/) ?? [];
    const change = key ? { [key]: Number(number) } : knownModes.get(word);
    if (!change) {
      throw new TypeError(
        `'${name}' has no mode '${word}': expected ${listed(knownModes.keys())}, anisotropy=N, min_level=N or max_level=N`,
      );
    }
    Object.assign(modes, change);
  }
  if (modes.anisotropy % 1 || modes.anisotropy < 1 || modes.anisotropy > 16) {
    throw new RangeError(`the anisotropy of '${name}' must be from 1 to 16`);
  }
  if (modes.min_level > modes.max_level) throw new RangeError(`the min_level of '${name}' must be from 0 to max_level`);
  return modes;
}

/**
 * The words of an `unpoint_sampler`.
 * @param {Modes} modes
 */
export function packModes({
  x,
  y,
  z,
  magnify,
  minify,
  mipmap,
  pixels,
  compare,
  border,
  anisotropy,
  min_level,
  max_level,
}) {
  const word =
    x |
    (y << 3) |
    (z << 6) |
    (magnify << 9) |
    (minify << 10) |
    (mipmap << 11) |
    (pixels << 13) |
    (compare << 14) |
    (border << 18) |
    ((anisotropy - 1) << 20);
  return [word, ...new Uint32Array(Float32Array.of(min_level, max_level).buffer)];
}

/**
 * The same modes for WebGPU's own sampling.
 * @param {Modes} modes
 * @param {string} name
 * @returns {SamplerState}
 */
export function stateOf(modes, name) {
  const { x, y, z, magnify, minify, mipmap, compare } = modes;
  if (modes.pixels || [x, y, z].includes(edges.indexOf('border'))) {
    throw new TypeError(
      `WebGPU's samplers have no border and no pixel coordinates; compile with --sampler ${name}=MODES`,
    );
  }
  const filter = (/** @type {number | boolean} */ isLinear) => (isLinear ? 'linear' : 'nearest');
  // A quarter rounds to level 0, and still tells minifying from magnifying.
  const highest = mipmap ? 32 : 0.25;
  return {
    address: [x, y, z].map((code) => /** @type {const} */ (['clamp-to-edge', 'repeat', 'mirror-repeat'])[code]),
    mag_filter: filter(magnify),
    min_filter: filter(minify),
    mipmap_filter: filter(mipmap === 2),
    min_level: Math.min(modes.min_level, highest),
    max_level: Math.min(modes.max_level, highest),
    anisotropy: magnify && minify && mipmap === 2 ? modes.anisotropy : 1,
    compare: /** @type {GPUCompareFunction | undefined} */ (comparisons[compare - 1]?.replace('_', '-')),
    sampler_type: compare ? 'comparison' : magnify || minify || mipmap === 2 ? 'filtering' : 'non-filtering',
  };
}

/** @param {GPUDevice} device @param {SamplerState} state */
export function createSampler(device, state) {
  const [addressModeU, addressModeV, addressModeW] = state.address;
  return device.createSampler({
    addressModeU,
    addressModeV,
    addressModeW,
    compare: state.compare,
    maxAnisotropy: state.anisotropy,
    magFilter: state.mag_filter,
    minFilter: state.min_filter,
    mipmapFilter: state.mipmap_filter,
    lodMinClamp: state.min_level,
    lodMaxClamp: state.max_level,
  });
}
