// Assertions that work in a page and in Node.js.

const spelt = (value) => (typeof value === 'object' && value ? `[${Array.from(value, spelt)}]` : String(value));

export function same(actual, expected) {
  if (spelt(actual) !== spelt(expected)) throw new Error(`got ${spelt(actual)}, not ${spelt(expected)}`);
}

/** The call must throw or reject, with a name and a message that match. */
export async function fails(call, pattern) {
  try {
    await call();
  } catch (error) {
    if (pattern.test(String(error))) return error;
    throw new Error(`got "${error}", not ${pattern}`, { cause: error });
  }
  throw new Error(`got no error, not ${pattern}`);
}
