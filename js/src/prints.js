// Turns the records of a print buffer into text. C counts widths in bytes, so until the end a character is one byte.
import { roundUp } from './checks.js';
import { formatFloat } from './floats.js';

/** @import { PrintSite } from './reflection.js' */
/** @typedef {string | { isFloat: boolean, size: number, lanes: bigint[] }} Value */
/** @typedef {{ flags: string, width: number, precision: number, letter: string, bits: number }} Conversion */

const conversions = /%%|%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?(?:v\d*)?(hh|hl|ll|[hljztL])?(.?)/gs;
/** @type {Record<string, number>} */
const bitsOfLength = { '': 32, hh: 8, h: 16, hl: 32 };
/** So that a stray width cannot exhaust the memory. */
const mostAmount = 1 << 20;

/** @param {Uint8Array} bytes */
const charactersOf = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

/** @param {string} reason */
const failure = (reason) => new Error(`the kernel's printf failed: ${reason}`);

/** @param {bigint} bits @param {number} size */
function floatWith(bits, size) {
  if (size === 8) return new Float64Array(BigUint64Array.of(bits).buffer)[0];
  if (size === 4) return new Float32Array(Uint32Array.of(Number(bits)).buffer)[0];
  const [exponent, fraction] = [Number(bits >> 10n) & 31, Number(bits) & 1023];
  if (exponent === 31) return fraction ? NaN : Infinity;
  return (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

/** @param {Conversion} conversion @param {string} body @param {string} [prefix] @param {boolean} [takesZeros] */
function justify({ flags, width }, body, prefix = '', takesZeros = false) {
  if (flags.includes('-') || width < 0) return (prefix + body).padEnd(Math.abs(width));
  if (takesZeros && flags.includes('0')) return prefix + body.padStart(width - prefix.length, '0');
  return (prefix + body).padStart(width);
}

/** @param {Conversion} conversion @param {boolean} isNegative */
const signOf = ({ flags }, isNegative) => (isNegative ? '-' : (['+', ' '].find((flag) => flags.includes(flag)) ?? ''));

/** @param {Conversion} conversion @param {string} text */
function printText(conversion, text) {
  return justify(conversion, conversion.precision < 0 ? text : text.slice(0, conversion.precision));
}

/** @param {Conversion} conversion @param {bigint} bits @param {number} size */
function printInteger(conversion, bits, size) {
  const { flags, precision, letter } = conversion;
  const isSigned = letter === 'd' || letter === 'i';
  const width = Math.min(8 * size, conversion.bits);
  const value = isSigned ? BigInt.asIntN(width, bits) : BigInt.asUintN(width, bits);
  const base = letter === 'o' ? 8 : 'xX'.includes(letter) ? 16 : 10;
  let digits = (value || precision ? (value < 0 ? -value : value).toString(base) : '').padStart(precision, '0');
  if (flags.includes('#') && base === 8 && digits[0] !== '0') digits = `0${digits}`;
  const prefix = isSigned ? signOf(conversion, value < 0) : flags.includes('#') && base === 16 && value ? '0x' : '';
  return justify(conversion, digits, prefix, precision < 0);
}

/** @param {Conversion} conversion @param {bigint} bits @param {number} size */
function printFloat(conversion, bits, size) {
  const sign = signOf(conversion, bits >> BigInt(8 * size - 1) === 1n);
  const magnitude = floatWith(BigInt.asUintN(8 * size - 1, bits), size);
  if (!Number.isFinite(magnitude)) return justify(conversion, Number.isNaN(magnitude) ? 'nan' : 'inf', sign);
  const letter = conversion.letter.toLowerCase();
  const body = formatFloat(magnitude, letter, conversion.precision, conversion.flags.includes('#'));
  return justify(conversion, body, letter === 'a' ? `${sign}0x` : sign, true);
}

/** @param {Conversion} conversion @param {Value} value */
function printValue(conversion, value) {
  const { letter } = conversion;
  if ((letter === 's') !== (typeof value === 'string')) throw failure(`'%${letter}' does not suit its argument`);
  if (typeof value === 'string') return printText(conversion, value.split('\0')[0]);
  const text = value.lanes
    .map((bits) => {
      if (letter === 'c') return justify(conversion, String.fromCharCode(Number(bits & 255n)));
      if (letter === 'p') return printText(conversion, bits ? `0x${bits.toString(16)}` : '(nil)');
      if ('diouxX'.includes(letter)) return printInteger(conversion, bits, value.size);
      return printFloat(conversion, bits, value.isFloat ? value.size : 8);
    })
    .join(',');
  return 'XFEGA'.includes(letter) ? text.toUpperCase() : text;
}

/** @param {string} format @param {Value[]} values */
function printCall(format, values) {
  const next = () => {
    const value = values.shift();
    if (value === undefined) throw failure('the format needs more arguments');
    return value;
  };
  const amountOf = (/** @type {string} */ written) => {
    const value = written === '*' ? next() : written;
    const amount = typeof value === 'string' ? Number(value) : Number(BigInt.asIntN(32, value.lanes[0]));
    if (!(Math.abs(amount) <= mostAmount)) throw failure(`a width or precision of ${amount}`);
    return amount;
  };
  return format.replace(conversions, (written, flags, width, precision, length, letter) => {
    if (written === '%%') return '%';
    if (!(length ? /[diouxXpfFeEgGaA]/ : /[diouxXcspfFeEgGaA]/).test(letter)) {
      throw failure(`the conversion '${written}' is not supported`);
    }
    const amounts = { width: amountOf(width), precision: precision === undefined ? -1 : amountOf(precision) };
    return printValue({ flags, letter, bits: bitsOfLength[length ?? ''] ?? 64, ...amounts }, next());
  });
}

/** @param {PrintSite[]} sites @param {ArrayBuffer} buffer @returns {{ text: string, lostCalls: number }} */
export function decodePrints(sites, buffer) {
  const [words, lostCalls] = new Uint32Array(buffer, 0, 2);
  const end = Math.min(8 + 4 * words, buffer.byteLength);
  const damage = () => new Error('the print buffer was overwritten');
  let at = 8;
  const take = (/** @type {number} */ size) => {
    if (at + size > end) throw damage();
    const bytes = new Uint8Array(buffer, at, size);
    at += roundUp(size, 4);
    return bytes;
  };
  const bitsIn = (/** @type {Uint8Array} */ bytes) =>
    bytes.reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n);
  const takeWord = () => Number(bitsIn(take(4)));

  let text = '';
  while (at < end) {
    const number = takeWord();
    if (!number) break; // the first record that did not fit
    const site = sites[number - 1];
    if (!site) throw damage();
    const values = site.values.map((type) => {
      if (type.kind === 'string') return charactersOf(take(takeWord()));
      const { size, lanes: length } = type;
      const bytes = take(size * length);
      const lanes = Array.from({ length }, (_, lane) => bitsIn(bytes.subarray(lane * size, (lane + 1) * size)));
      return { isFloat: type.kind === 'float', size, lanes };
    });
    text += printCall(
      site.format === null ? String(values.shift()) : charactersOf(new TextEncoder().encode(site.format)),
      values,
    );
  }
  const printed = Uint8Array.from(text, (character) => character.charCodeAt(0));
  return { text: new TextDecoder('utf-8', { ignoreBOM: true }).decode(printed), lostCalls };
}
