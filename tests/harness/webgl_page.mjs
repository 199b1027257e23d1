// The part of webgl_host.mjs that runs in the page, so it can name nothing outside itself.
/* global OffscreenCanvas */

/** Takes each file's bytes in base 64, and gives those of each surface. */
export function drawInPage({ job: { bindings, drawing }, files }) {
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  if (!gl?.getExtension('EXT_color_buffer_float')) throw new Error('there is no WebGL 2 that draws floats');
  const arrays = {
    [gl.BYTE]: Int8Array, [gl.UNSIGNED_BYTE]: Uint8Array, [gl.SHORT]: Int16Array, [gl.UNSIGNED_SHORT]: Uint16Array,
    [gl.HALF_FLOAT]: Uint16Array, [gl.INT]: Int32Array, [gl.UNSIGNED_INT]: Uint32Array, [gl.FLOAT]: Float32Array,
  };
  const bytesOf = (path) => Uint8Array.from(atob(files[path]), (character) => character.charCodeAt(0));
  const [width, height] = drawing.surfaces[0].size;

  function useProgram(vertex, fragment) {
    const program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    gl.useProgram(program);
    return program;
  }

  function newBuffer(target, data) {
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, data, gl.STATIC_DRAW);
    return buffer;
  }

  function newTexture({ path, size, layers, levels, channels, gl: { target, internal, format, type } }) {
    const texture = gl.createTexture();
    const numbers = new arrays[type](bytesOf(path).buffer);
    const isFlat = target === gl.TEXTURE_2D || target === gl.TEXTURE_CUBE_MAP;
    gl.bindTexture(target, texture);
    for (let level = 0, at = 0; level < levels; level++) {
      const [x, y, z] = size.map((extent) => Math.max(1, extent >> level));
      if (level === 0 && isFlat) gl.texStorage2D(target, levels, internal, x, y);
      if (level === 0 && !isFlat) gl.texStorage3D(target, levels, internal, x, y, z * layers);
      if (!isFlat) gl.texSubImage3D(target, level, 0, 0, 0, x, y, z * layers, format, type, numbers, at);
      for (let face = 0; isFlat && face < layers; face++) {
        const part = target === gl.TEXTURE_2D ? target : gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
        gl.texSubImage2D(part, level, 0, 0, x, y, format, type, numbers, at + face * x * y * channels);
      }
      at += x * y * z * layers * channels;
    }
    return texture;
  }

  function bind(program, point) {
    if (point.kind === 'uniform_buffer') {
      gl.bindBufferBase(gl.UNIFORM_BUFFER, point.index, newBuffer(gl.UNIFORM_BUFFER, bytesOf(point.path)));
      const block = gl.getUniformBlockIndex(program, point.name);
      if (block !== gl.INVALID_INDEX) gl.uniformBlockBinding(program, block, point.index);
      return;
    }
    gl.activeTexture(gl.TEXTURE0 + point.index);
    newTexture(point);
    const sampler = gl.createSampler();
    for (const [parameter, value] of point.parameters) gl.samplerParameterf(sampler, parameter, value);
    gl.bindSampler(point.index, sampler);
    gl.uniform1i(gl.getUniformLocation(program, point.name), point.index);
  }

  function setVertices({ path, stride, per_instance: perInstance, attributes }) {
    newBuffer(gl.ARRAY_BUFFER, bytesOf(path));
    for (const { location, number, lanes, type, offset } of attributes) {
      if (number === 'float') gl.vertexAttribPointer(location, lanes, type, false, stride, offset);
      else gl.vertexAttribIPointer(location, lanes, type, stride, offset);
      gl.vertexAttribDivisor(location, Number(perInstance));
      gl.enableVertexAttribArray(location);
    }
  }

  function attach(attachments) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    for (const [point, texture] of attachments) {
      gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, texture, 0);
    }
  }

  // WebGL cannot read depths, so they are drawn as colours.
  function depthsAsColors(depths) {
    gl.activeTexture(gl.TEXTURE0);
    const colors = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, colors);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R32F, width, height);
    attach([[gl.COLOR_ATTACHMENT0, colors]]);
    gl.bindTexture(gl.TEXTURE_2D, depths);
    gl.bindSampler(0, null);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.bindVertexArray(gl.createVertexArray());
    gl.disable(gl.CULL_FACE);
    useProgram(`#version 300 es
      void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }`, `#version 300 es
      uniform highp sampler2D depths;
      out highp vec4 color;
      void main() { color = texelFetch(depths, ivec2(gl_FragCoord.xy), 0); }`);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return colors;
  }

  function read({ location, format, channels, gl: { type } }, texture) {
    attach([[gl.COLOR_ATTACHMENT0, location === undefined ? depthsAsColors(texture) : texture]]);
    const pixels = new arrays[type](width * height * 4);
    gl.readPixels(0, 0, width, height, format.endsWith('int') ? gl.RGBA_INTEGER : gl.RGBA, type, pixels);
    const bytes = new Uint8Array(pixels.filter((_, index) => index % 4 < channels).buffer);
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  }

  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  const surfaces = drawing.surfaces.map(newTexture);
  gl.bindTexture(gl.TEXTURE_2D, null);
  const program = useProgram(atob(files[drawing.vertex.shader]), atob(files[drawing.fragment.shader]));
  for (const point of bindings) bind(program, point);
  drawing.vertex_buffers.forEach(setVertices);
  newBuffer(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(drawing.indices));

  const locations = drawing.surfaces.map(({ location }) => location ?? -1);
  attach(locations.map((at, index) => [at < 0 ? gl.DEPTH_ATTACHMENT : gl.COLOR_ATTACHMENT0 + at, surfaces[index]]));
  gl.drawBuffers(Array.from({ length: Math.max(...locations) + 1 },
    (_, at) => (locations.includes(at) ? gl.COLOR_ATTACHMENT0 + at : gl.NONE)));
  gl.viewport(0, 0, width, height);
  gl.enable(gl.DEPTH_TEST);
  gl.frontFace(gl.CW);
  if (drawing.culled) {
    gl.enable(gl.CULL_FACE);
    gl.cullFace(drawing.culled);
  }
  gl.drawElementsInstanced(drawing.mode, drawing.indices.length, gl.UNSIGNED_INT, 0, drawing.instances);
  const drawn = drawing.surfaces.map((surface, index) => read(surface, surfaces[index]));
  const error = gl.getError();
  if (error) throw new Error(`WebGL gave 0x${error.toString(16)}`);
  return drawn;
}
