// Drawing for dawn.mjs. drawing/host.py describes a drawing.
import { readFileSync } from 'node:fs';

// WebGPU's flags.
const [COPY_DST, INDEX, VERTEX] = [8, 16, 32];

function upload(device, bytes, usage) {
  const buffer = device.createBuffer({ size: bytes.byteLength, usage: usage | COPY_DST });
  device.queue.writeBuffer(buffer, 0, bytes);
  return buffer;
}

function layoutOf({ stride, per_instance, attributes }) {
  return {
    arrayStride: stride,
    stepMode: per_instance ? 'instance' : 'vertex',
    attributes: attributes.map(({ location, offset, number, lanes }) => ({
      shaderLocation: location, offset, format: `${number}32${lanes > 1 ? `x${lanes}` : ''}`,
    })),
  };
}

function createPipeline(device, drawing, targets, layout) {
  const stage = ({ shader, symbol }) => ({
    module: device.createShaderModule({ code: readFileSync(shader, 'utf8') }), entryPoint: symbol,
  });
  const { topology, cull, indices } = drawing;
  return device.createRenderPipeline({
    layout,
    vertex: { ...stage(drawing.vertex), buffers: drawing.vertex_buffers.map(layoutOf) },
    fragment: {
      ...stage(drawing.fragment),
      targets: targets.map((target) => target && { format: target.format }),
    },
    primitive: {
      topology, cullMode: cull, stripIndexFormat: indices.length && topology.endsWith('strip') ? 'uint32' : undefined,
    },
    depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
  });
}

export function draw(device, drawing, surfaces, { layout, setGroups }) {
  const count = Math.max(0, ...surfaces.map(({ location = -1 }) => location + 1));
  const at = (wanted) => surfaces.find(({ location }) => location === wanted) ?? null;
  const targets = Array.from({ length: count }, (_, location) => at(location));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: targets.map((target) => target && { view: target.resource, loadOp: 'load', storeOp: 'store' }),
    depthStencilAttachment: { view: at(undefined).resource, depthLoadOp: 'load', depthStoreOp: 'store' },
  });
  pass.setPipeline(createPipeline(device, drawing, targets, layout));
  setGroups(pass);
  drawing.vertex_buffers.forEach(({ path }, slot) => {
    pass.setVertexBuffer(slot, upload(device, readFileSync(path), VERTEX));
  });
  const { indices, vertices, instances, first_vertex: firstVertex, first_instance: firstInstance } = drawing;
  if (indices.length) {
    pass.setIndexBuffer(upload(device, new Uint32Array(indices), INDEX), 'uint32');
    pass.drawIndexed(vertices, instances, 0, firstVertex, firstInstance);
  } else {
    pass.draw(vertices, instances, firstVertex, firstInstance);
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
}
