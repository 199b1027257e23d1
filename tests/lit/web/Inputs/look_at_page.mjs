// node look_at_page.mjs PACKAGES CHROMIUM FOLDER: serves the folder, saves page.png in it, and compares a screenshot of
// the canvas with expected.rgba.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { basename, extname, join } from 'node:path';

const [packages, executablePath, folder] = process.argv.slice(2);
const require = createRequire(`${packages}/`);
const { chromium } = require('playwright-core');
const { PNG } = require('pngjs');

const types = { '.css': 'text/css', '.html': 'text/html', '.js': 'text/javascript' };
const server = createServer((request, response) => readFile(join(folder, basename(request.url))).then(
  (body) => response.writeHead(200, { 'content-type': types[extname(request.url)] ?? 'text/plain' }).end(body),
  () => response.writeHead(404).end(),
));
await once(server.listen(0, '127.0.0.1'), 'listening');

const browser = await chromium.launch({
  executablePath,
  args: ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--enable-features=Vulkan',
    '--use-vulkan=swiftshader', '--use-angle=swiftshader', '--force-color-profile=srgb'],
});
try {
  // With reduced motion, the page stays at its first frame.
  const page = await browser.newPage({ reducedMotion: 'reduce', viewport: { width: 800, height: 680 } });
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  await page.waitForSelector('body[data-state]', { timeout: 240_000 });
  await page.screenshot({ path: join(folder, 'page.png') });
  assert.equal(await page.textContent('#status'), '');

  const shown = PNG.sync.read(await page.locator('canvas').screenshot()).data;
  const expected = await readFile(join(folder, 'expected.rgba'));
  assert.equal(shown.length, expected.length);
  assert.equal(expected.filter((byte, index) => byte !== shown[index]).length, 0, 'bytes that differ');
} finally {
  await browser.close();
  server.close();
}
