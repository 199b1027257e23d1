// A WGSL file with its reflection, and what it needs of a device.
import { listed, shown } from './checks.js';

/** @import { Entry, Reflection, Slot } from './reflection.js' */

/** What `unpoint compile FILE -o NAME.wgsl --reflect NAME.json` wrote. It belongs to no device. */
export class Shader {
  /**
   * @param {string} code The WGSL.
   * @param {string | object} reflection The JSON, as text or parsed.
   */
  constructor(code, reflection) {
    if (typeof code !== 'string') throw new TypeError(`the WGSL must be a string, not ${shown(code)}`);
    /** @readonly */
    this.code = code;
    /** @readonly */
    this.reflection = parse(reflection);
  }

  /**
   * @param {string | URL} codeUrl
   * @param {string | URL} reflectionUrl
   */
  static async fetch(codeUrl, reflectionUrl) {
    const [code, reflection] = await Promise.all(
      [codeUrl, reflectionUrl].map(async (url) => {
        const response = await fetch(url);
        if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
        return response.text();
      }),
    );
    return new Shader(code, reflection);
  }
}

/** @param {string | object} given @returns {Reflection} */
function parse(given) {
  let reflection;
  try {
    reflection = typeof given === 'string' ? JSON.parse(given) : given;
  } catch (cause) {
    throw new TypeError('the reflection is not JSON', { cause });
  }
  if (reflection?.format === undefined) {
    throw new TypeError("this is not a reflection from 'unpoint compile --reflect'");
  }
  if (reflection.format !== 1) {
    throw new TypeError(`the reflection has format ${shown(reflection.format)}, and this module reads only format 1`);
  }
  if (reflection.target !== 'wgsl') throw new TypeError(`the reflection is for ${reflection.target}; compile to WGSL`);
  if (!Array.isArray(reflection.entries)) throw new TypeError('the reflection has no entries');
  return reflection;
}

/** @param {unknown} shader @returns {Shader} */
export function asShader(shader) {
  if (shader instanceof Shader) return shader;
  throw new TypeError(`expected a Shader, not ${shown(shader)}`);
}

/**
 * With no name, the only one.
 * @param {Shader} shader
 * @param {Entry['stage']} stage
 * @param {string} [name]
 */
export function findEntry(shader, stage, name) {
  const entries = asShader(shader).reflection.entries.filter((entry) => entry.stage === stage);
  const named = entries.filter((entry) => name === undefined || entry.name === name);
  const matches = named.length === 1 ? named : entries.filter((entry) => entry.symbol === name);
  if (matches.length === 1) return matches[0];
  const kind = stage === 'compute' ? 'kernel' : `${stage} stage`;
  // Overloads share a name, but not a symbol.
  if (named.length) throw new TypeError(`name one ${kind} of ${listed(named.map(({ symbol }) => symbol))}`);
  throw new TypeError(
    `the shader has no ${kind}${name ? ` '${name}'` : ''}; it has ${listed(entries.map((e) => e.name))}`,
  );
}

/** @type {Record<string, GPUFeatureName | undefined>} */
const deviceFeatures = {
  f16: 'shader-f16',
  subgroups: 'subgroups',
  filter32: 'float32-filterable',
  clip_distance: 'clip-distances',
  primitive_index: 'primitive-index',
};

/**
 * Of all entries, since a WGSL file enables its extensions as a whole.
 * @param {Shader} shader
 */
export function featuresOf(shader) {
  /** @type {Set<GPUFeatureName>} */
  const features = new Set();
  for (const { features: used, args, inputs = [], outputs = [] } of shader.reflection.entries) {
    for (const name of [...used, ...[...inputs, ...outputs].map(({ builtin }) => builtin ?? '')]) {
      if (deviceFeatures[name]) features.add(deviceFeatures[name]);
    }
    if (outputs.some((output) => output.blend_source)) features.add('dual-source-blending');
    if (args.some((arg) => arg.kind === 'texture' && /16.norm/.test(arg.format ?? ''))) {
      features.add('texture-formats-tier1');
    }
  }
  return features;
}

/** @param {GPUAdapter | GPUDevice} offer @param {string} name */
export const limitOf = (offer, name) => /** @type {number} */ (Reflect.get(offer.limits, name) ?? 0);

/**
 * What an adapter or a device lacks, in words.
 * @param {GPUAdapter | GPUDevice} offer
 * @param {Shader} shader
 * @param {Entry} entry
 */
export function shortfall(offer, shader, entry) {
  const feature = [...featuresOf(shader)].find((name) => !offer.features.has(name));
  if (feature) return `'${entry.name}' needs the feature '${feature}'`;
  for (const [name, needed] of Object.entries(entry.required_limits ?? {})) {
    if (limitOf(offer, name) < needed) {
      return `'${entry.name}' needs ${name} to be ${needed}, not ${limitOf(offer, name)}`;
    }
  }
  // WebGPU may choose any size in the adapter's range.
  const { subgroupMinSize: least, subgroupMaxSize: most } = ('info' in offer ? offer.info : offer.adapterInfo) ?? {};
  const lanes = entry.required_subgroup_size;
  if (lanes && (least !== lanes || most !== lanes)) {
    return `'${entry.name}' needs subgroups of ${lanes} lanes, not ${least} to ${most}`;
  }
  return undefined;
}

/**
 * The text of a function and of all that it may call.
 * @param {string} code
 * @param {string} symbol
 */
function reachableFrom(code, symbol) {
  const functions = new Map(
    code
      .split(/\bfn\s+/)
      .slice(1)
      .map((text) => [text.split(/[\s(]/, 1)[0], text]),
  );
  const reached = new Set([functions.get(symbol) ?? code]);
  for (const text of reached) {
    for (const [, name] of text.matchAll(/(\w+)\s*\(/g)) reached.add(functions.get(name) ?? '');
  }
  return [...reached].join('');
}

/**
 * Whether an entry point may ask WebGPU for a binding's length, which the reflection does not say.
 * @param {Shader} shader
 * @param {Entry} entry
 * @param {Slot} slot
 */
export function measures({ code }, { symbol }, { set, binding }) {
  return [...reachableFrom(code, symbol).matchAll(/arrayLength\s*\(\s*&?(\w*)/g)].some(([, name]) => {
    const declared = code.match(`@group\\((\\d+)\\) @binding\\((\\d+)\\) var<[^>]*> ${name}:`);
    return !declared || (Number(declared[1]) === set && Number(declared[2]) === binding);
  });
}
