// node module_in_chromium.mjs PACKAGES CHROMIUM FOLDER SCREENSHOT: runs the folder's checks, and compares what they
// leave on the canvases with the picture from `unpoint run`.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { withPage } from './browser.mjs';

const [packages, executablePath, folder, screenshot] = process.argv.slice(2);
const { PNG } = createRequire(`${packages}/`)('pngjs');
const picture = PNG.sync.read(readFileSync(join(folder, 'expected.png'))).data;

await withPage(packages, executablePath, folder, async (page, browser) => {
  page.on('console', (message) => console.log(message.text()));
  const call = (name, argument) =>
    page.evaluate(async ([key, value]) => (await import('./in_page.js'))[key](value), [name, argument]);
  assert.equal(await call('check', [...picture]), 0, 'checks that failed');

  const shown = PNG.sync.read(await page.locator('div').screenshot({ path: screenshot })).data;
  assert.equal(shown.length, 4 * picture.length, 'four canvases, one below the other');
  assert.equal(
    shown.filter((byte, index) => Math.abs(byte - picture[index % picture.length]) > 1).length,
    0,
    'bytes that differ',
  );

  await (await browser.newBrowserCDPSession()).send('Browser.crashGpuProcess');
  assert.match(await call('afterLoss'), /^DeviceError: the device was lost/);
});
