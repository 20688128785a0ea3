import * as three from "three";

import type { Batch, Factor, Style } from "./batch.js";
import type { Texture } from "./data.js";
import * as shading from "./shading.js";
import type { Camera } from "./space.js";
import { World, type WorldOptions } from "./world.js";

const FACTORS = {
  zero: three.ZeroFactor,
  one: three.OneFactor,
  source_color: three.SrcColorFactor,
  one_minus_source_color: three.OneMinusSrcColorFactor,
  source_alpha: three.SrcAlphaFactor,
  one_minus_source_alpha: three.OneMinusSrcAlphaFactor,
  destination_color: three.DstColorFactor,
  one_minus_destination_color: three.OneMinusDstColorFactor,
} satisfies Record<Factor, number>;

/** A world of effects in a scene of a `WebGLRenderer`. They are in the scene's coordinates, wherever this is put. */
export class Effects extends three.Group {
  readonly world: World;
  /** The meshes for instances, and those for triangles. */
  readonly #pools: [BatchMesh[], BatchMesh[]] = [[], []];
  readonly #textures = new Map<Style, three.DataTexture>();

  constructor(options?: WorldOptions) {
    super();
    this.world = new World(options);
  }

  /** Advances the world by `dt` seconds, and gets ready to be rendered through `camera`. For a further camera, give 0. */
  update(dt: number, camera: three.Camera): void {
    const view = cameraOf(camera);
    this.world.setCameras([view]);
    if (dt !== 0) this.world.update(dt);

    const [used, batches] = [[0, 0], this.world.draw(view, { triangles: shading.AS_TRIANGLES })];
    this.#pools.flat().forEach((mesh) => (mesh.visible = false));
    batches.forEach((batch, order) => {
      const pool = +shading.AS_TRIANGLES.includes(batch.kind);
      const mesh = (this.#pools[pool][used[pool]++] ??= new BatchMesh(pool === 1));
      if (mesh.parent !== this) this.add(mesh);
      mesh.show(batch, view, this.#texture(batch.style));
      // Among the scene's own transparent things, which have the order 0, they come last.
      mesh.renderOrder = 1 + order;
    });
    this.#forgetTextures(batches);
  }

  /** Frees its world, and what it holds on the GPU. */
  dispose(): void {
    this.#pools.flat().forEach((mesh) => [mesh.geometry, mesh.material].forEach((it) => it.dispose()));
    this.#textures.forEach((texture) => texture.dispose());
    this.clear().world.dispose();
  }

  #texture(style: Style): three.DataTexture {
    const texture = this.#textures.get(style) ?? textureOf(style.texture, style);
    this.#textures.set(style, texture);
    return texture;
  }

  /** Keeps a few that are out of use, since effects come back. */
  #forgetTextures(batches: Batch[]): void {
    const MOST_SPARE = 64;
    for (const [style, texture] of this.#textures) {
      if (this.#textures.size <= batches.length + MOST_SPARE) return;
      if (batches.some((batch) => batch.style === style)) continue;
      texture.dispose();
      this.#textures.delete(style);
    }
  }
}

/** Draws one batch. */
class BatchMesh extends three.Mesh<three.BufferGeometry, three.RawShaderMaterial> {
  readonly #hasTriangles: boolean;
  /** For instances and shapes, or for vertices and indices. */
  #buffers: (three.InterleavedBuffer | three.BufferAttribute)[] = [];
  #camera?: Camera;

  constructor(hasTriangles: boolean) {
    const vertexShader = hasTriangles ? shading.TRIANGLE_SHADER : shading.SPRITE_SHADER;
    const shaders = { vertexShader, fragmentShader: shading.FRAGMENT_SHADER, glslVersion: three.GLSL3 };
    const looks = { blending: three.CustomBlending, side: three.DoubleSide, forceSinglePass: true };
    super(new three.BufferGeometry(), new three.RawShaderMaterial({ ...shaders, ...looks }));
    [this.#hasTriangles, this.frustumCulled] = [hasTriangles, false];
  }

  show(batch: Batch, camera: Camera, picture: three.Texture): void {
    const { buffer, byteOffset, length } = batch.instances;
    const arrays = this.#hasTriangles ? [batch.vertices, batch.indices] : [new Uint32Array(buffer, byteOffset, length), batch.shapes];
    const room = this.#buffers[0]?.array.length ?? -1;
    if (arrays[0].length > room) this.#grow(Math.max(2 * arrays[0].length, 1024));
    this.#buffers.forEach((it, index) => {
      it.array.set(arrays[index]);
      it.clearUpdateRanges();
      it.addUpdateRange(0, arrays[index].length);
      it.needsUpdate = arrays[index].length > 0;
    });
    if (this.geometry instanceof three.InstancedBufferGeometry) this.geometry.instanceCount = batch.count;
    else this.geometry.setDrawRange(0, batch.indices.length);

    const [blendSrc, blendDst, blendSrcAlpha, blendDstAlpha] = shading.blendFactors(batch.style).map((it) => FACTORS[it]);
    const isOpaque = batch.style.blend === "opaque";
    Object.assign(this.material, { blendSrc, blendDst, blendSrcAlpha, blendDstAlpha, transparent: !isOpaque, depthWrite: isOpaque });
    this.#set({ ...shading.batchUniforms(batch), picture });
    [this.#camera, this.visible] = [camera, true];
  }

  override onBeforeRender(renderer: three.WebGLRenderer, _: three.Scene, camera: three.Camera): void {
    const toClip = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).elements;
    const isSrgb = !renderer.getRenderTarget() && renderer.outputColorSpace === three.SRGBColorSpace;
    const { height } = renderer.getCurrentViewport(new three.Vector4());
    this.#set(shading.viewUniforms(this.#camera!, toClip, height, isSrgb ? "srgb" : "linear"));
  }

  override raycast(): void {}

  #set(uniforms: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(uniforms)) (this.material.uniforms[name] ??= { value }).value = value;
  }

  /** Makes room for this many words of instances or vertices. */
  #grow(words: number): void {
    const part = (buffer: three.InterleavedBuffer, size: number, offset: number) => new three.InterleavedBufferAttribute(buffer, size, offset);
    this.geometry.dispose();
    if (this.#hasTriangles) {
      const count = Math.ceil(words / 10);
      const vertices = new three.InterleavedBuffer(new Float32Array(10 * count), 10);
      const indices = new three.BufferAttribute(new Uint32Array(count), 1);
      this.geometry = new three.BufferGeometry().setIndex(indices);
      this.geometry.attributes = { position: part(vertices, 3, 0), uv: part(vertices, 2, 3), color: part(vertices, 4, 5) };
      this.#buffers = [vertices, indices];
    } else {
      const sprites = new three.InstancedInterleavedBuffer(new Uint32Array(words), 8);
      const shapes = new three.InstancedInterleavedBuffer(new Float32Array((words / 8) * 12), 12);
      const [shape0, shape1, shape2] = [0, 4, 8].map((offset) => part(shapes, 4, offset));
      this.geometry = new three.InstancedBufferGeometry().setIndex([0, 1, 2, 2, 1, 3]);
      this.geometry.attributes = { first: part(sprites, 4, 0), second: part(sprites, 4, 4), shape0, shape1, shape2 };
      this.#buffers = [sprites, shapes];
    }
    this.#buffers.forEach((it) => it.setUsage(three.DynamicDrawUsage));
    // The renderer would work this out from all the vertices, to sort by.
    this.geometry.boundingSphere = new three.Sphere(new three.Vector3(), Infinity);
  }
}

function textureOf(texture: Texture, { filter, wrap }: Style): three.DataTexture {
  const made = new three.DataTexture(shading.premultiplied(texture), texture.width, texture.height);
  if (filter === "linear") {
    [made.magFilter, made.minFilter, made.generateMipmaps] = [three.LinearFilter, three.LinearMipmapLinearFilter, true];
  }
  made.wrapS = made.wrapT = wrap === "repeat" ? three.RepeatWrapping : three.ClampToEdgeWrapping;
  made.needsUpdate = true;
  return made;
}

/** A view that is off centre counts as the centred one that holds it. */
function cameraOf(camera: three.Camera): Camera {
  camera.updateWorldMatrix(true, false);
  const [world, clip] = [camera.matrixWorld, camera.projectionMatrix.elements];
  const axis = (column: number, sign = 1) => new three.Vector3().setFromMatrixColumn(world, column).setLength(sign).toArray();
  const isPerspective = clip[15] === 0;
  const [halfWidth, halfHeight] = [0, 1].map((it) => (1 + Math.abs(clip[(isPerspective ? 8 : 12) + it])) / Math.abs(clip[5 * it]));
  const { near = 0.01, far = 1e30 } = camera as three.PerspectiveCamera;
  return {
    position: world.elements.slice(12, 15),
    right: axis(0),
    up: axis(1),
    forward: axis(2, -1),
    ...(isPerspective ? { fov: 2 * Math.atan(halfHeight) } : { height: 2 * halfHeight }),
    aspect: halfWidth / halfHeight,
    near,
    far,
  };
}
