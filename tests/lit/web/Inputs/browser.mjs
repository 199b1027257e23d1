// Serves a folder, and opens its index.html in headless Chromium.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { extname, join, normalize } from 'node:path';

const types = { '.css': 'text/css', '.html': 'text/html', '.js': 'text/javascript' };

export async function withPage(packages, executablePath, folder, use) {
  const { chromium } = createRequire(`${packages}/`)('playwright-core');
  const server = createServer((request, response) => readFile(join(folder, normalize(request.url))).then(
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
    // With reduced motion, an example stays at its first frame.
    const page = await browser.newPage({ reducedMotion: 'reduce', viewport: { width: 800, height: 680 } });
    await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
    await use(page, browser);
  } finally {
    await browser.close();
    server.close();
  }
}
