// Turns the status buffer into an exception.

/** @import { Entry, TrapSite } from './reflection.js' */

/** The bytes of the status buffer that describe a trap. */
export const trapRecordSize = 64;

/** A kernel or a fragment stage trapped. The device can still be used. */
export class TrapError extends Error {
  name = 'TrapError';

  /** @param {TrapSite} site @param {number[]} [invocation] */
  constructor({ message, file, line, column }, invocation) {
    const place = [file, line, column].filter(Boolean).join(':');
    super(`${place && `${place}: `}${invocation ? `invocation ${invocation}` : 'a fragment'} trapped: ${message}`);
    /** @readonly */
    this.file = file;
    /**
     * 0 if it is unknown.
     * @readonly
     */
    this.line = line;
    /** @readonly */
    this.column = column;
    /**
     * Its global id. A fragment has none.
     * @readonly
     */
    this.invocation = invocation;
  }
}

/**
 * With the fewest digits that tell it from other floats.
 * @param {number} value
 */
function shortest(value) {
  for (let digits = 1; digits <= 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

/** @param {number} value @param {boolean} isSingle */
function spell(value, isSingle) {
  if (Number.isNaN(value)) return 'nan';
  const size = Math.abs(value);
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  return sign + (size === Infinity ? 'inf' : isSingle ? shortest(size) : size);
}

/** @param {string} pattern @param {ArrayBuffer} values */
function fillIn(pattern, values) {
  const view = new DataView(values);
  let next = 0;
  return pattern.replace(/\{\{|\{([uifds])\}/g, (_, letter) => {
    if (!letter) return '{';
    const at = next;
    next = letter === 's' ? values.byteLength : next + 8;
    if (letter === 's') {
      const [text, ...rest] = new TextDecoder().decode(values.slice(at)).split('\0');
      return rest.length ? text : `${text}...`;
    }
    if (next > values.byteLength) return '?';
    if (letter === 'u') return String(view.getBigUint64(at, true));
    if (letter === 'i') return String(view.getBigInt64(at, true));
    return letter === 'f' ? spell(view.getFloat32(at, true), true) : spell(view.getFloat64(at, true), false);
  });
}

/** @param {Entry} entry @param {ArrayBuffer} status @param {number[]} globalOffset */
export function trapIn(entry, status, globalOffset) {
  const [number, ...id] = new Uint32Array(status, 0, 4);
  if (!number) return undefined;
  const site = entry.traps[number - 1] ?? {
    message: 'the status buffer was overwritten',
    file: '',
    line: 0,
    column: 0,
  };
  const invocation = entry.stage === 'compute' ? id.map((index, axis) => index + globalOffset[axis]) : undefined;
  return new TrapError({ ...site, message: fillIn(site.message, status.slice(16)) }, invocation);
}
