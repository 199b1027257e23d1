// Small helpers for checking what callers pass.

/** @param {number} count @param {number} multiple */
export const roundUp = (count, multiple) => Math.ceil(count / multiple) * multiple;

/** @param {Iterable<string>} names */
export const listed = (names) => [...names].map((name) => `'${name}'`).join(', ') || 'none';

/**
 * A short description of anything, for a message.
 * @param {unknown} value
 */
export function shown(value) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || !value) return String(value);
  const name = value.constructor?.name ?? 'Object';
  return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

/** @param {unknown} value @param {string} what @param {number} [least] @param {number} [most] */
export function whole(value, what, least = 0, most = 2 ** 32 - 1) {
  if (typeof value !== 'number') throw new TypeError(`${what} must be a number, not ${shown(value)}`);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${what} must be a whole number from ${least} to ${most}, not ${value}`);
}

/**
 * One to three counts, padded to three.
 * @param {unknown} value
 * @param {string} what
 * @param {number} padding
 */
export function triple(value, what, padding) {
  const counts = Array.isArray(value) ? value : [value];
  if (counts.length < 1 || counts.length > 3) {
    throw new RangeError(`${what} takes 1 to 3 numbers, not ${counts.length}`);
  }
  return [0, 1, 2].map((axis) => (axis < counts.length ? whole(counts[axis], what) : padding));
}

/**
 * A misspelt key must not pass for an absent one.
 * @param {unknown} given
 * @param {string[]} known
 * @param {string} what
 */
export function checkKeys(given, known, what) {
  if (typeof given !== 'object' || !given || Array.isArray(given) || ArrayBuffer.isView(given)) {
    throw new TypeError(`${what} must be an object, not ${shown(given)}`);
  }
  const stray = Object.keys(given).find((key) => !known.includes(key));
  if (stray !== undefined) throw new TypeError(`'${stray}' is not among ${what}: ${listed(known)}`);
}

/** @param {unknown} value @returns {value is ArrayBuffer | ArrayBufferView} */
export const isData = (value) => value instanceof ArrayBuffer || ArrayBuffer.isView(value);

/** @param {ArrayBuffer | ArrayBufferView} data */
export function bytesOf(data) {
  if (!ArrayBuffer.isView(data)) return new Uint8Array(data);
  return new Uint8Array(/** @type {ArrayBuffer} */ (data.buffer), data.byteOffset, data.byteLength);
}

/** @param {Uint8Array} x @param {Uint8Array} y */
export const overlap = (x, y) =>
  x.buffer === y.buffer &&
  Math.max(x.byteOffset, y.byteOffset) < Math.min(x.byteOffset + x.length, y.byteOffset + y.length);

/** @param {ArrayBuffer | ArrayBufferView} data @param {number} size */
export function padded(data, size) {
  if (data.byteLength === size) return bytesOf(data);
  const bytes = new Uint8Array(size);
  bytes.set(bytesOf(data));
  return bytes;
}
