// Textures and samplers for dawn.mjs. Each function gives the slot with its `layout` and `resource`.
import { readFileSync, writeFileSync } from 'node:fs';

// WebGPU's flags.
const [COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT] = [1, 2, 4, 8, 16];
const [BUFFER_MAP_READ, BUFFER_COPY_DST, MAP_MODE_READ] = [1, 8, 1];
const storageAccess = { read: 'read-only', write: 'write-only', read_write: 'read-write' };

function texelBytes(format) {
  const [, channels, bits] = format.match(/^([a-z]+)(\d+)/);
  return (channels === 'depth' ? 1 : channels.length) * bits / 8;
}

function extentOf({ size, layers }, level) {
  const [width, height, depth] = size.map((extent) => Math.max(extent >> level, 1));
  return [width, height, depth * layers];
}

// Nothing can be copied into a texture of depths, so each layer is drawn from a texture of floats.
function drawDepths(device, floats, depths) {
  const module = device.createShaderModule({ code: `
    @group(0) @binding(0) var floats: texture_2d<f32>;
    @vertex fn corner(@builtin(vertex_index) n: u32) -> @builtin(position) vec4f {
      return vec4f(vec2f(vec2u(n & 1, n >> 1)) * 4 - 1, 0, 1);
    }
    @fragment fn copy(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
      return textureLoad(floats, vec2u(at.xy), 0).x;
    }` });
  const pipeline = device.createRenderPipeline({
    layout: 'auto', vertex: { module }, fragment: { module, targets: [] },
    depthStencil: { format: depths.format, depthWriteEnabled: true, depthCompare: 'always' },
  });
  const encoder = device.createCommandEncoder();
  for (let baseMipLevel = 0; baseMipLevel < depths.mipLevelCount; baseMipLevel++) {
    for (let baseArrayLayer = 0; baseArrayLayer < depths.depthOrArrayLayers; baseArrayLayer++) {
      const part = { dimension: '2d', baseMipLevel, mipLevelCount: 1, baseArrayLayer, arrayLayerCount: 1 };
      const pass = encoder.beginRenderPass({
        colorAttachments: [],
        depthStencilAttachment: {
          view: depths.createView(part), depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'store',
        },
      });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({
        layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource: floats.createView(part) }],
      }));
      pass.draw(3);
      pass.end();
    }
  }
  device.queue.submit([encoder.finish()]);
}

export function uploadTexture(device, slot) {
  const { format, dimension, access, levels } = slot;
  const create = (texels, usage) => device.createTexture({
    size: extentOf(slot, 0), dimension: dimension === '3d' ? '3d' : '2d', mipLevelCount: levels, format: texels, usage,
  });
  const isDepth = format.startsWith('depth');
  const use = { sampled: TEXTURE_BINDING, target: TEXTURE_BINDING | RENDER_ATTACHMENT }[access] ?? STORAGE_BINDING;
  let texture = create(isDepth ? 'r32float' : format, use | COPY_SRC | COPY_DST);
  const bytes = readFileSync(slot.path);
  for (let mipLevel = 0, offset = 0; mipLevel < levels; mipLevel++) {
    const extent = extentOf(slot, mipLevel);
    const bytesPerRow = extent[0] * texelBytes(format);
    device.queue.writeTexture({ texture, mipLevel }, bytes, { offset, bytesPerRow, rowsPerImage: extent[1] }, extent);
    offset += bytesPerRow * extent[1] * extent[2];
  }
  if (isDepth) drawDepths(device, texture, texture = create(format, use | RENDER_ATTACHMENT | COPY_SRC));
  const layout = access === 'sampled'
    ? { texture: { sampleType: slot.sample_type, viewDimension: dimension } }
    : { storageTexture: { access: storageAccess[access], format, viewDimension: dimension } };
  return { ...slot, texture, layout, resource: texture.createView({ dimension }) };
}

export async function downloadTexture(device, slot) {
  const extent = extentOf(slot, 0);
  const [rowBytes, rows] = [extent[0] * texelBytes(slot.format), extent[1] * extent[2]];
  const bytesPerRow = Math.ceil(rowBytes / 256) * 256;
  const buffer = device.createBuffer({ size: bytesPerRow * rows, usage: BUFFER_MAP_READ | BUFFER_COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture: slot.texture }, { buffer, bytesPerRow, rowsPerImage: extent[1] }, extent);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(MAP_MODE_READ);
  const padded = new Uint8Array(buffer.getMappedRange());
  const row = (_, index) => padded.subarray(index * bytesPerRow, index * bytesPerRow + rowBytes);
  writeFileSync(slot.path, Buffer.concat(Array.from({ length: rows }, row)));
}

export function createSampler(device, slot) {
  const [addressModeU, addressModeV, addressModeW] = slot.address;
  const resource = device.createSampler({
    addressModeU, addressModeV, addressModeW, compare: slot.compare, maxAnisotropy: slot.anisotropy,
    magFilter: slot.mag_filter, minFilter: slot.min_filter, mipmapFilter: slot.mipmap_filter,
    lodMinClamp: slot.min_level, lodMaxClamp: slot.max_level,
  });
  return { ...slot, layout: { sampler: { type: slot.sampler_type } }, resource };
}
