// node look_at_page.mjs PACKAGES CHROMIUM FOLDER: serves the folder, saves page.png in it, and compares a screenshot of
// the canvas with expected.rgba.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { withPage } from './browser.mjs';

const [packages, executablePath, folder] = process.argv.slice(2);
const { PNG } = createRequire(`${packages}/`)('pngjs');

await withPage(packages, executablePath, folder, async (page) => {
  await page.waitForSelector('body[data-state]', { timeout: 240_000 });
  await page.screenshot({ path: join(folder, 'page.png') });
  assert.equal(await page.textContent('#status'), '');

  const shown = PNG.sync.read(await page.locator('canvas').screenshot()).data;
  const expected = await readFile(join(folder, 'expected.rgba'));
  assert.equal(shown.length, expected.length);
  assert.equal(expected.filter((byte, index) => byte !== shown[index]).length, 0, 'bytes that differ');
});
