import type { Uniforms } from "../shading.js";

/** A linked pair of shaders. */
export class Program {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: WebGLProgram;
  readonly #places = new Map<string, WebGLUniformLocation | null>();

  constructor(gl: WebGL2RenderingContext, vertex: string, fragment: string) {
    [this.#gl, this.#program] = [gl, gl.createProgram()];
    const shaders = [vertex, fragment].map((source, index) => {
      const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)!;
      gl.shaderSource(shader, `#version 300 es\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
      return shader;
    });
    gl.linkProgram(this.#program);
    if (!gl.getProgramParameter(this.#program, gl.LINK_STATUS) && !gl.isContextLost()) {
      const logs = [gl.getProgramInfoLog(this.#program), ...shaders.map((it) => gl.getShaderInfoLog(it))];
      throw new Error(`this GPU refused a shader: ${logs.join("\n")}`);
    }
    shaders.forEach((shader) => gl.deleteShader(shader));
  }

  /** `samplers` are given the texture units from 0 on. */
  use(uniforms: Uniforms, samplers: string[] = []): void {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    samplers.forEach((name, unit) => gl.uniform1i(this.#place(name), unit));
    for (const [name, value] of Object.entries(uniforms)) {
      if (typeof value === "number") gl.uniform1f(this.#place(name), value);
      else if (value.length === 16) gl.uniformMatrix4fv(this.#place(name), false, value);
      else gl[`uniform${value.length as 2 | 3 | 4}fv`](this.#place(name), value);
    }
  }

  attribute(name: string): number {
    return this.#gl.getAttribLocation(this.#program, name);
  }

  dispose(): void {
    this.#gl.deleteProgram(this.#program);
  }

  #place(name: string): WebGLUniformLocation | null {
    if (!this.#places.has(name)) this.#places.set(name, this.#gl.getUniformLocation(this.#program, name));
    return this.#places.get(name) ?? null;
  }
}
