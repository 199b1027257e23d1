// webgl_host.mjs PACKAGES CHROMIUM JOB.json: draws a job, as opengl.py describes it, with WebGL 2 in headless Chromium.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

import { drawInPage } from './webgl_page.mjs';

const [packages, executablePath, jobPath] = process.argv.slice(2);
const job = JSON.parse(readFileSync(jobPath, 'utf8'));
const { vertex, fragment, vertex_buffers: vertexBuffers, surfaces } = job.drawing;
const data = [...job.bindings, ...vertexBuffers, ...surfaces];
const paths = [vertex.shader, fragment.shader, ...data.map(({ path }) => path)];
const files = Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'base64')]));

const { chromium } = createRequire(`${packages}/`)('playwright-core');
const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const browser = await chromium.launch({ executablePath, args });
try {
  const page = await browser.newPage();
  const drawn = await page.evaluate(drawInPage, { job, files });
  surfaces.forEach(({ path }, index) => writeFileSync(path, drawn[index], 'base64'));
} finally {
  await browser.close();
}
