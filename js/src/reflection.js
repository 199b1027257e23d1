// The types of the reflection, format 1, as far as this module reads it.

/** @typedef {{ set: number, binding: number }} Slot */

/**
 * @typedef {{ kind: 'bool' | 'sint' | 'uint' | 'float' | 'pointer' | 'opaque', size: number, bfloat?: true }
 *   | { kind: 'array', size: number, count: number, stride: number, of: DataType }
 *   | { kind: 'bits', size: number, count: number, first_bit: number, of: DataType }
 *   | { kind: 'struct' | 'union', size: number, fields: Field[] }} DataType
 */
/** @typedef {DataType & { name: string, offset: number }} Field */

/** @typedef {{ name: string, type: string }} Named */
/**
 * @typedef {Named & Slot & { kind: 'buffer' | 'uniform', access: string, region: number, element_type: DataType,
 *   size?: number, alignment?: number, pack_index?: number, shadow?: { of: string },
 *   pointer?: { arg: number, offset: number } }} BufferArgument
 */
/**
 * @typedef {Named & Slot & { kind: 'texture', shape: string, dimension: GPUTextureViewDimension, access: string,
 *   sample_type: GPUTextureSampleType, format?: GPUTextureFormat, packs?: GPUTextureFormat,
 *   multisampled?: boolean }} TextureArgument
 */
/** @typedef {Named & Partial<Slot> & { kind: 'sampler', sampler_type?: GPUSamplerBindingType }} SamplerArgument */
/** @typedef {Named & { kind: 'value', offset: number, size: number, value_type: DataType }} ValueArgument */
/**
 * @typedef {BufferArgument | TextureArgument | SamplerArgument | ValueArgument
 *   | Named & { kind: 'null' } | Named & { kind: 'workgroup' }} Argument
 */

/** @typedef {Slot & { role: string, size: number, access: string, init: string }} Internal */
/** @typedef {Internal & Named & { arg: number, offset: number, region: number, element_type: DataType }} Pointee */
/** @typedef {{ role: string, offset: number, size: number, arg?: number }} Implicit */
/** @typedef {Slot & { kind: string, size: number, implicit: Implicit[], dimensions_offset?: number }} Block */
/**
 * @typedef {{ address: GPUAddressMode[], mag_filter: GPUFilterMode, min_filter: GPUFilterMode,
 *   mipmap_filter: GPUMipmapFilterMode, min_level: number, max_level: number, anisotropy: number,
 *   compare?: GPUCompareFunction, sampler_type: GPUSamplerBindingType }} SamplerState
 */
/** @typedef {{ message: string, file: string, line: number, column: number }} TrapSite */
/** @typedef {{ kind: 'string' } | { kind: 'integer' | 'float', size: number, lanes: number }} PrintedType */
/** @typedef {{ format: string | null, values: PrintedType[] }} PrintSite */
/**
 * @typedef {Named & { location?: number, builtin?: string, number: 'float' | 'sint' | 'uint', lanes: number,
 *   blend_source?: number, link?: string }} StageVariable
 */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} symbol
 * @property {'compute' | 'vertex' | 'fragment'} stage
 * @property {number[]} [workgroup_size]
 * @property {StageVariable[]} [inputs]
 * @property {StageVariable[]} [outputs]
 * @property {string[]} features
 * @property {Record<string, number>} [required_limits]
 * @property {number} [required_subgroup_size]
 * @property {Argument[]} args
 * @property {Block | null} params
 * @property {Internal[]} internal
 * @property {(Slot & SamplerState)[]} [samplers]
 * @property {TrapSite[]} traps
 * @property {PrintSite[]} [prints]
 */

/** @typedef {{ format: number, target: string, entries: Entry[] }} Reflection */

export {};
