// The picture that module.test has `unpoint run` draw.
export const vertexBuffer = Float32Array.of(-0.9, -0.8, 0.5, 1, 0, 0, 0.3, -0.8, 0.5, 0, 1, 0, -0.3, 0.9, 0.5, 0, 0, 1);
const args = { shift: Float32Array.of(0, 0, 0, 0.6, 0, 0.25), scale: 1, opacity: 1 };
const options = {
  vertexBuffer,
  indices: Uint16Array.of(0, 1, 2),
  perInstance: ['shift'],
  clear: [0.2, 0.2, 0.4],
  blend: 'alpha',
};

export async function triangles({ device, shaders }) {
  const drawing = await device.drawing(shaders.stages, { vertex: 'place', fragment: 'shade' });
  return (target, changes, moreArgs) => drawing.draw({ ...args, ...moreArgs }, { target, ...options, ...changes });
}
