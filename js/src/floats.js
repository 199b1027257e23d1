// C's conversions of floats. JavaScript's own round ties away from zero, and stop at 100 digits.

/** @param {number} size A finite number that is not negative. @returns {[bigint, number]} m and e, for m * 2^e. */
function split(size) {
  const [bits] = new BigUint64Array(Float64Array.of(size).buffer);
  const exponent = Number(bits >> 52n);
  return [BigInt.asUintN(52, bits) | (exponent ? 1n << 52n : 0n), Math.max(exponent, 1) - 1075];
}

/**
 * Rounds ties to even.
 * @param {bigint} above
 * @param {bigint} below
 */
function quotient(above, below) {
  const floor = above / below;
  const twiceRest = 2n * (above % below);
  return floor + (twiceRest > below || (twiceRest === below && floor & 1n) ? 1n : 0n);
}

/** No double has more decimal places. */
const mostPlaces = 1100;

/**
 * The digits of size * 10^places, rounded to an integer.
 * @param {number} size
 * @param {number} places
 */
function digitsOf(size, places) {
  const [mantissa, exponent] = split(size);
  const exact = Math.min(places, mostPlaces);
  const scale = (/** @type {number} */ twos, /** @type {number} */ tens) =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  return quotient(mantissa * scale(exponent, exact), scale(-exponent, -exact)) + '0'.repeat(places - exact);
}

/** @param {number} size @param {number} places @returns {[string, number]} places + 1 digits, and the power of ten. */
function significant(size, places) {
  if (!size) return ['0'.repeat(places + 1), 0];
  const power = digitsOf(size, mostPlaces).length - mostPlaces - 1;
  const digits = digitsOf(size, places - power);
  return digits.length > places + 1 ? [digits.slice(0, -1), power + 1] : [digits, power];
}

/** @param {string} digits @param {number} places @param {boolean} keepsPoint */
function pointed(digits, places, keepsPoint) {
  const all = digits.padStart(places + 1, '0');
  return all.slice(0, all.length - places) + (places || keepsPoint ? '.' : '') + all.slice(all.length - places);
}

/** @param {number} power @param {number} width */
const signed = (power, width) => (power < 0 ? '-' : '+') + String(Math.abs(power)).padStart(width, '0');

/** @param {number} size @param {number} precision @param {boolean} keepsPoint */
function hexadecimal(size, precision, keepsPoint) {
  const [mantissa, exponent] = split(size);
  const places = precision < 0 ? mantissa.toString(16).padStart(14, '0').slice(1).replace(/0+$/, '').length : precision;
  const digits = quotient(mantissa << BigInt(4 * places), 1n << 52n).toString(16);
  return `${pointed(digits, places, keepsPoint)}p${signed(size ? exponent + 52 : 0, 1)}`;
}

/**
 * Without a sign, and without the `0x` of `%a`.
 * @param {number} size
 * @param {string} letter In lower case.
 * @param {number} precision Negative for none.
 * @param {boolean} isAlternate The flag `#`.
 */
export function formatFloat(size, letter, precision, isAlternate) {
  if (letter === 'a') return hexadecimal(size, precision, isAlternate);
  const places = precision < 0 ? 6 : precision;
  if (letter === 'f') return pointed(digitsOf(size, places), places, isAlternate);
  const after = letter === 'e' ? places : Math.max(places - 1, 0);
  const [digits, power] = significant(size, after);
  const isPlain = letter === 'g' && power >= -4 && power <= after;
  const text = pointed(digits, isPlain ? after - power : after, isAlternate);
  let end = text.length;
  if (letter === 'g' && !isAlternate && text.includes('.')) {
    while (text[end - 1] === '0') end--;
    if (text[end - 1] === '.') end--;
  }
  return text.slice(0, end) + (isPlain ? '' : `e${signed(power, 2)}`);
}
