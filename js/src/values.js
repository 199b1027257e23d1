// Lays out JavaScript values as the source's types do.
import { bytesOf, checkKeys, listed, shown } from './checks.js';

/** @import { DataType, Field } from './reflection.js' */

/**
 * To the nearest float of a narrow type, and ties to even.
 * @param {number} value A finite one.
 * @param {number} fractionBits
 * @param {number} leastExponent
 */
function rounded(value, fractionBits, leastExponent) {
  const size = Math.abs(value);
  let exponent = leastExponent;
  while (size >= 2 ** (exponent + 1)) exponent++;
  const steps = size * 2 ** (fractionBits - exponent);
  const whole = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  return Math.sign(value) * whole * 2 ** (exponent - fractionBits);
}

/** @param {number} value */
function halfBits(value) {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  if (Math.abs(value) >= 65520) return sign | 0x7c00;
  const size = rounded(Math.abs(value), 10, -14);
  const exponent = Math.max(Math.floor(Math.log2(size)), -14);
  return sign | (((exponent + 14) << 10) + size * 2 ** (10 - exponent));
}

/** @param {Uint8Array} out @param {number} size @param {unknown} value @param {string} path */
function putFloat(out, size, value, path) {
  if (typeof value !== 'number') throw new TypeError(`'${path}' takes a number, not ${shown(value)}`);
  const overflows = size === 2 ? Math.abs(value) >= 65520 : size === 4 && !Number.isFinite(Math.fround(value));
  if (overflows && Number.isFinite(value)) {
    throw new RangeError(`'${path}' is a float of ${8 * size} bits, which cannot hold ${value}`);
  }
  const view = new DataView(out.buffer, out.byteOffset);
  if (size === 2) view.setUint16(0, halfBits(value), true);
  else if (size === 4) view.setFloat32(0, value, true);
  else view.setFloat64(0, value, true);
}

/** @param {Uint8Array} out @param {unknown} value @param {string} path */
function putBfloat(out, value, path) {
  const isFinite = typeof value === 'number' && Number.isFinite(value);
  const single = new Uint8Array(4);
  putFloat(single, 4, isFinite ? rounded(value, 7, -126) : value, path);
  out.set(single.subarray(2));
}

/** @param {DataType['kind']} kind @param {number} bits @param {unknown} value @param {string} path */
function integerOf(kind, bits, value, path) {
  const isWhole =
    typeof value === 'bigint' || Number.isInteger(value) || (kind === 'bool' && typeof value === 'boolean');
  if (!isWhole) {
    throw new TypeError(`'${path}' takes ${kind === 'bool' ? 'a boolean' : 'an integer'}, not ${shown(value)}`);
  }
  const integer = BigInt(/** @type {number} */ (value));
  const width = kind === 'bool' ? 1 : bits;
  if (integer !== (kind === 'sint' ? BigInt.asIntN(width, integer) : BigInt.asUintN(width, integer))) {
    throw new RangeError(
      `'${path}' is ${kind === 'sint' ? 'a signed' : 'an unsigned'} ${width}-bit integer, which cannot hold ${integer}`,
    );
  }
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    throw new RangeError(`'${path}' needs a BigInt for ${value}, which may have been rounded`);
  }
  return BigInt.asUintN(bits, integer);
}

/** @param {Uint8Array} out @param {bigint} bits */
function putBits(out, bits) {
  for (let at = 0, rest = bits; rest; at++, rest >>= 8n) out[at] |= Number(rest & 255n);
}

/** @param {unknown} value @returns {value is ArrayLike<unknown>} */
const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

/**
 * An anonymous member's own members count as its parent's.
 * @param {DataType} type
 * @returns {string[]}
 */
const namesIn = (type) => ('fields' in type ? type.fields.flatMap((field) => field.name || namesIn(field)) : []);

/** @param {Uint8Array} out @param {DataType & { fields: Field[] }} type @param {unknown} value @param {string} path */
function putRecord(out, type, value, path) {
  const { fields, kind } = type;
  if (isList(value) && kind === 'struct') {
    // As for std::array, which wraps a plain one.
    const isWrapper = fields.length === 1 && ['array', 'struct'].includes(fields[0].kind);
    const items = isWrapper ? [value] : value;
    if (items.length !== fields.length) {
      throw new RangeError(`'${path}' takes ${fields.length} members, not ${items.length}`);
    }
    fields.forEach((field, index) => put(out.subarray(field.offset), field, items[index], `${path}.${field.name}`));
    return;
  }
  const names = namesIn(type);
  if (new Set(names).size < names.length) {
    throw new TypeError(`'${path}' has two members of one name, so give an array`);
  }
  checkKeys(value, names, `the members of '${path}'`);
  putMembers(out, type, /** @type {Record<string, unknown>} */ (value), path);
}

/**
 * @param {Uint8Array} out
 * @param {DataType & { fields: Field[] }} type
 * @param {Record<string, unknown>} value
 * @param {string} path
 */
function putMembers(out, type, value, path) {
  let { fields } = type;
  if (type.kind === 'union' && fields.length) {
    fields = fields.filter((field) => (field.name ? [field.name] : namesIn(field)).some((name) => name in value));
    if (fields.length !== 1) throw new TypeError(`'${path}' takes exactly one of ${listed(namesIn(type))}`);
  }
  for (const field of fields) {
    if (field.name) put(out.subarray(field.offset), field, value[field.name], `${path}.${field.name}`);
    else if ('fields' in field) putMembers(out.subarray(field.offset), field, value, path);
  }
}

/** @param {Uint8Array} out @param {DataType} type @param {unknown} value @param {string} path */
function put(out, type, value, path) {
  if (value === undefined) throw new TypeError(`'${path}' is missing`);
  if (type.kind === 'bits') {
    putBits(out, integerOf(type.of.kind, type.count, value, path) << BigInt(type.first_bit));
  } else if (value instanceof ArrayBuffer || value instanceof DataView) {
    if (value.byteLength !== type.size) {
      throw new RangeError(`'${path}' takes ${type.size} bytes, not ${value.byteLength}`);
    }
    out.set(bytesOf(value));
  } else if ('fields' in type) {
    putRecord(out, type, value, path);
  } else if (type.kind === 'array') {
    if (!isList(value)) throw new TypeError(`'${path}' takes an array, not ${shown(value)}`);
    if (value.length !== type.count) {
      throw new RangeError(`'${path}' takes ${type.count} elements, not ${value.length}`);
    }
    // As in a buffer, these are the bits.
    if ('bfloat' in type.of && value instanceof Uint16Array) return out.set(bytesOf(value));
    for (let index = 0; index < type.count; index++) {
      put(out.subarray(index * type.stride), type.of, value[index], `${path}[${index}]`);
    }
  } else if ('bfloat' in type) {
    putBfloat(out, value, path);
  } else if (type.kind === 'float' && type.size <= 8) {
    putFloat(out, type.size, value, path);
  } else if (['bool', 'sint', 'uint', 'pointer'].includes(type.kind)) {
    putBits(out, integerOf(type.kind, 8 * type.size, value, path));
  } else {
    throw new TypeError(`'${path}' takes its ${type.size} bytes in an ArrayBuffer or a DataView, not ${shown(value)}`);
  }
}

/** @param {DataType} type @param {unknown} value @param {string} name */
export function encode(type, value, name) {
  const bytes = new Uint8Array(type.size);
  put(bytes, type, value, name);
  return bytes;
}
