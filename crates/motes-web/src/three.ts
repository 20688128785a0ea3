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
  readonly #meshes: BatchMesh[] = [];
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

    const batches = this.world.draw(view, { triangles: shading.AS_TRIANGLES });
    const spare = new Map<string, BatchMesh[]>(this.#meshes.map(({ layout }) => [layout, []]));
    this.#meshes.forEach((mesh) => spare.get(mesh.layout)!.push(mesh));
    this.#meshes.forEach((mesh) => (mesh.visible = false));
    batches.forEach((batch, order) => {
      const geometry = shading.geometryOf(batch);
      let mesh = spare.get(geometry.layout)?.pop();
      if (!mesh) this.#meshes.push((mesh = new BatchMesh(geometry)));
      if (mesh.parent !== this) this.add(mesh);
      mesh.show(batch, geometry, view, this.#texture(batch.style));
      mesh.layers.mask = this.layers.mask;
      // Among the scene's own transparent things, which have the order 0, they come last.
      mesh.renderOrder = 1 + order;
    });
    this.#forgetTextures(batches);
  }

  /** Frees its world, and what it holds on the GPU. */
  dispose(): void {
    this.#meshes.forEach((mesh) => [mesh.geometry, mesh.material].forEach((it) => it.dispose()));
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
class BatchMesh extends three.Mesh<three.InstancedBufferGeometry, three.RawShaderMaterial> {
  readonly layout: string;
  /** One for each stream, and then one for the indices. */
  #buffers: (three.InterleavedBuffer | three.BufferAttribute)[] = [];
  #camera?: Camera;

  constructor({ layout, shader }: shading.Geometry) {
    const shaders = { vertexShader: shader, fragmentShader: shading.FRAGMENT_SHADER, glslVersion: three.GLSL3 };
    const looks = { blending: three.CustomBlending, side: three.DoubleSide, forceSinglePass: true };
    super(new three.InstancedBufferGeometry(), new three.RawShaderMaterial({ ...shaders, ...looks }));
    [this.layout, this.frustumCulled] = [layout, false];
  }

  show(batch: Batch, geometry: shading.Geometry, camera: Camera, picture: three.Texture): void {
    const arrays = [...geometry.streams.map((stream) => stream.words), geometry.indices];
    if (arrays.some((words, index) => words.length > (this.#buffers[index]?.array.length ?? -1))) this.#grow(geometry);
    this.#buffers.forEach((it, index) => {
      it.array.set(arrays[index]);
      it.clearUpdateRanges();
      it.addUpdateRange(0, arrays[index].length);
      it.needsUpdate = arrays[index].length > 0;
    });
    this.geometry.instanceCount = geometry.copies;
    this.geometry.setDrawRange(0, geometry.indices.length);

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

  /** Makes room for twice as much. */
  #grow({ streams, indices }: shading.Geometry): void {
    const indexBuffer = new three.BufferAttribute(new Uint32Array(2 * indices.length), 1);
    this.geometry.dispose();
    this.geometry = new three.InstancedBufferGeometry().setIndex(indexBuffer);
    const buffers = streams.map((stream) => {
      const words = new (stream.words instanceof Uint32Array ? Uint32Array : Float32Array)(2 * stream.words.length);
      const buffer = new (stream.isInstanced ? three.InstancedInterleavedBuffer : three.InterleavedBuffer)(words, stream.stride);
      for (const [name, size, first] of shading.attributesOf(stream)) {
        this.geometry.setAttribute(name, new three.InterleavedBufferAttribute(buffer, size, first));
      }
      return buffer;
    });
    this.#buffers = [...buffers, indexBuffer];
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
