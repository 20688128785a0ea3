// Motes, a particle-effects engine. MIT OR Apache-2.0.
// Generated from crates/motes-c/src: `MOTES_BLESS=1 cargo test -p motes-c` writes it again.
//
// Errors     A function that can fail gives a MotesStatus, and motes_error_message() then says why. One that
//            fails changes nothing. Null pointers, stale handles, NaNs and text that is not UTF-8 are errors.
// Handles    They are plain values. One that is zero, or whose object is gone, is stale, and never names another.
// Structs    Those that start with `size` may grow. Start each from MOTES_SIZED(Type); zeros are the defaults.
//            Leave `reserved` as it is.
// Pointers   Each is needed, unless its function says otherwise. What you pass is copied before the call returns.
// Threads    Any function may be called on any thread. Calls on one world and its instances take turns, and
//            those on different worlds run at once. Effects and data may be shared freely.
// Hooks      They must return normally: no exception or longjmp may leave one.

#ifndef MOTES_H
#define MOTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A struct of this type that is all zeros, but for its `size`.
#ifdef __cplusplus
#define MOTES_SIZED(Type) ([] { Type sized{}; sized.size = sizeof(Type); return sized; }())
#else
#define MOTES_SIZED(Type) ((Type){.size = sizeof(Type)})
#endif

// How a call went. Later releases may add failures.
typedef enum {
  // It succeeded.
  MOTES_STATUS_OK,
  // The index is past the end of a list.
  MOTES_STATUS_END,
  // An argument is null, not finite or out of range.
  MOTES_STATUS_INVALID_ARGUMENT,
  // A handle is zero, or its object is gone.
  MOTES_STATUS_STALE,
  // An effect's text has errors. The message has them all, with their lines.
  MOTES_STATUS_COMPILE,
  // A file could not be read, or is not what its name says.
  MOTES_STATUS_LOAD,
  // Nothing has that name. The message lists the names that exist.
  MOTES_STATUS_UNKNOWN_NAME,
  // A parameter or an attribute has another type.
  MOTES_STATUS_WRONG_TYPE,
  // The attribute was not in the effect's `keep`.
  MOTES_STATUS_NOT_KEPT,
  // The call would pass one of the world's limits.
  MOTES_STATUS_LIMIT,
  // A fault in Motes. A world that it happened in can only be destroyed.
  MOTES_STATUS_INTERNAL,
} MotesStatus;

// The kinds of collider, each with the options that it reads.
enum MotesShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `normal`
  MOTES_SHAPE_PLANE,
  // `radius`
  MOTES_SHAPE_SPHERE,
  // `extent`
  MOTES_SHAPE_BOX,
  // `radius`, `start`, `end`
  MOTES_SHAPE_CAPSULE,
  // `heights`, `columns`, `rows`, `spacing`
  MOTES_SHAPE_HEIGHT_FIELD,
  // `mesh`
  MOTES_SHAPE_MESH,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MotesShape MotesShape;
#else
typedef uint32_t MotesShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a batch holds. Skip one of a kind that you do not know.
typedef enum {
  // `sprites`, and perhaps `shapes`.
  MOTES_KIND_SPRITES,
  // The same, parallel to the screen, with sizes in pixels.
  MOTES_KIND_POINTS,
  // `points` and `lengths`, and perhaps `shapes`.
  MOTES_KIND_STRIPS,
  // `sprites` and `mesh_shapes`, for copies of the mesh.
  MOTES_KIND_MESHES,
} MotesKind;

// How a colour `c` and its alpha `a`, each times the texel's, change the colour `d` behind.
typedef enum {
  // c * a + d * (1 - a)
  MOTES_BLEND_ALPHA,
  // c * a + d
  MOTES_BLEND_ADD,
  // c times the texel's alpha + d * (1 - a)
  MOTES_BLEND_PREMULTIPLIED,
  // d * (c * a + 1 - a)
  MOTES_BLEND_MULTIPLY,
  // c where a is at least a half, and elsewhere d
  MOTES_BLEND_OPAQUE,
} MotesBlend;

// A factor of a GPU's blending, whose source is the colour times the premultiplied texel.
typedef enum {
  // The batch has no factors.
  MOTES_FACTOR_NONE,
  MOTES_FACTOR_ZERO,
  MOTES_FACTOR_ONE,
  MOTES_FACTOR_SOURCE_COLOR,
  MOTES_FACTOR_ONE_MINUS_SOURCE_COLOR,
  MOTES_FACTOR_SOURCE_ALPHA,
  MOTES_FACTOR_ONE_MINUS_SOURCE_ALPHA,
  MOTES_FACTOR_DESTINATION_COLOR,
  MOTES_FACTOR_ONE_MINUS_DESTINATION_COLOR,
} MotesFactor;

// Which way a sprite turns.
typedef enum {
  // It is parallel to the screen.
  MOTES_FACING_CAMERA,
  // Its top points along its shape's `up`, as that is seen.
  MOTES_FACING_VELOCITY,
  // It turns to the camera about its shape's `up`.
  MOTES_FACING_UP,
  // It lies along its shape's `up` and `right`.
  MOTES_FACING_FREE,
} MotesFacing;

// The host's axes.
enum MotesAxes
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Those of each effect: nothing is converted.
  MOTES_AXES_AS_THE_EFFECT,
  // Right-handed, with y up.
  MOTES_AXES_Y_UP,
  // Those of a 2D game, with y down.
  MOTES_AXES_Y_DOWN,
  // Right-handed, with z up.
  MOTES_AXES_Z_UP,
  // Unity's.
  MOTES_AXES_Y_UP_LEFT_HANDED,
  // Unreal's.
  MOTES_AXES_Z_UP_LEFT_HANDED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MotesAxes MotesAxes;
#else
typedef uint32_t MotesAxes;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where an instance is in its life.
typedef enum {
  // Its timed births run.
  MOTES_STATE_PLAYING,
  // They do not, but it has particles or events left.
  MOTES_STATE_STOPPED,
  // Nothing is left.
  MOTES_STATE_FINISHED,
} MotesState;

// Running instances of any number of effects, on the CPU.
typedef struct {
  uint64_t id;
} MotesWorld;

// A point or a direction, in the host's axes and units.
typedef struct {
  float x;
  float y;
  float z;
} MotesVec3;

// A texture, a mesh or a list of points, which any number of instances may share.
typedef struct {
  uint64_t id;
} MotesData;

// What a collider is, in the host's axes and units.
typedef struct {
  size_t size;
  MotesShape shape;
  // Effects meet it only if their mask shares a bit with this: 1 by default.
  uint32_t mask;
  // A number that the particles that hit it can read.
  int32_t tag;
  MotesVec3 normal;
  float radius;
  // A box's full size.
  MotesVec3 extent;
  MotesVec3 start;
  MotesVec3 end;
  // Row by row, centred on zero. A row runs along +x.
  const float *heights;
  size_t columns;
  size_t rows;
  // The distance between columns, and between rows.
  float spacing[2];
  MotesData mesh;
  uint64_t reserved;
} MotesColliderOptions;

// A scale, then a turn, then a move.
typedef struct {
  MotesVec3 position;
  // A quaternion: x, y, z, w.
  float rotation[4];
  MotesVec3 scale;
} MotesTransform;

// A collider in a world, which `collide_world` and `sweep` meet.
typedef struct {
  MotesWorld world;
  uint64_t id;
} MotesCollider;

// A vertex of a mesh.
typedef struct {
  MotesVec3 position;
  // Zero stands for that of its triangle.
  MotesVec3 normal;
  float uv[2];
} MotesMeshVertex;

// A point of view.
typedef struct {
  MotesVec3 position;
  // The unit vector into the screen.
  MotesVec3 forward;
  // The unit vector up the screen.
  MotesVec3 up;
  // The unit vector to the right of the screen.
  MotesVec3 right;
  // The angle from the bottom of the view to its top, in radians; or 0 if it is orthographic.
  float fov;
  // If it is orthographic, the distance from the bottom of the view to its top.
  float height;
  // The view's width over its height.
  float aspect;
  // The least depth that it sees.
  float near_depth;
  // The greatest depth that it sees.
  float far_depth;
} MotesCamera;

// What is drawn, and how.
typedef struct {
  size_t size;
  MotesCamera camera;
  // Whether each batch also comes as vertices and indices, so that the host needs no shader of ours.
  bool triangles;
  // With `triangles`, the viewport's height in pixels, by which points are sized.
  float pixel_height;
  // Whether instances that are out of view are drawn too.
  bool no_culling;
  // Whether only the layers from `first_layer` to `last_layer` are drawn, both included.
  bool has_layers;
  int32_t first_layer;
  int32_t last_layer;
  // For effects that `interpolate`: how far back through the last update to draw them, from 0 to 1.
  float rewind;
  uint64_t reserved;
} MotesView;

// One playing copy of an effect. It goes stale when it is killed, or has finished and is not kept.
typedef struct {
  MotesWorld world;
  uint64_t id;
} MotesInstance;

// A picture. It has either texels, or the name of a file that the host loads.
typedef struct {
  // A key for the host's own copy of the texels, which no other texture has.
  uint64_t id;
  // Four bytes a texel: sRGB with straight alpha, top row first.
  const uint8_t *rgba;
  uint32_t width;
  uint32_t height;
  // With `host_textures`, the name of a file; and the rest is then zero. Otherwise it is null.
  const char *name;
} MotesTexture;

// A corner of a triangle that is ready to draw.
typedef struct {
  MotesVec3 position;
  // Its place in the whole texture, from 0 at the top left to 1.
  float uv[2];
  // Red, green, blue and alpha, in the batch's blend space. Colours may exceed 1.
  float color[4];
  // The same as sRGB bytes, for a renderer that blends those, as most 2D ones do.
  uint8_t srgb[4];
} MotesVertex;

// A drawn particle.
typedef struct {
  // Where its pivot is.
  MotesVec3 position;
  // Its width; in pixels, for a point. Its height follows from the aspect of its frame.
  float size;
  // In radians: anticlockwise on screen, or clockwise if the batch is `y_down`.
  float rotation;
  // Red, green, blue and alpha, as half floats. Colours may exceed 1.
  uint16_t color[4];
  // The flipbook's cell. It wraps, and its fraction blends in the next cell.
  float frame;
} MotesSprite;

// What only some effects say of a sprite, or of a point of a strip.
typedef struct {
  // The way to the top of the picture, of any length.
  MotesVec3 up;
  // The way to its right, for MOTES_FACING_FREE.
  MotesVec3 right;
  // Factors on the width and the height.
  float stretch[2];
  // Added to the place in the frame, after `uv_scale`.
  float uv_offset[2];
  float uv_scale[2];
} MotesSpriteShape;

// How a copy of a mesh is turned and stretched. A vertex is at `position + size * (x, y, z) * axes`.
typedef struct {
  MotesVec3 axes[3];
  float uv_offset[2];
  float uv_scale[2];
} MotesMeshShape;

// A point of a ribbon or a trail.
typedef struct {
  MotesVec3 position;
  float width;
  // How far from left to right the picture has come there, in frames.
  float u;
  // As that of a sprite.
  uint16_t color[4];
  float frame;
} MotesStripPoint;

// An attribute that an effect sends to its material.
typedef struct {
  const char *name;
  // How many floats it has: 1 to 4.
  size_t floats;
} MotesMaterialValue;

// One draw call. Draw batches in order, with both sides of each triangle, and with depth writes off unless the
// blend is opaque. Arrays that do not apply are null.
typedef struct {
  size_t size;
  MotesKind kind;
  int32_t layer;
  int32_t order;
  // How far its first instance is in front of the camera.
  float depth;
  MotesTexture texture;
  MotesBlend blend;
  // The exact factors on the source and the destination, of an imported effect. `blend` is the nearest to them.
  MotesFactor factors[2];
  // Whether colours are sRGB and blend as such, and not as linear light.
  bool is_srgb;
  // Whether texels are not interpolated.
  bool is_nearest;
  // Whether the picture repeats past the edges of its frame.
  bool repeats;
  // The distance over which it should fade into the scene's depth.
  float soft;
  // With the view's `triangles`, all that it draws. Then the rest is not needed.
  const MotesVertex *vertices;
  size_t vertex_count;
  // Three for each triangle.
  const uint32_t *indices;
  size_t index_count;
  // How many sprites, points of strips or meshes it has.
  size_t count;
  const MotesSprite *sprites;
  const MotesSpriteShape *shapes;
  const MotesMeshShape *mesh_shapes;
  // Those of all its strips, end to end.
  const MotesStripPoint *points;
  // How many points each strip has.
  const uint32_t *lengths;
  size_t strip_count;
  // The part of the texture in use: x, y, width and height in texels. All zeros are all of it.
  float region[4];
  // The columns and rows of a flipbook in the region, read left to right, then down.
  uint32_t frames[2];
  MotesFacing facing;
  // The point of the frame that lies at the particle, from 0 at the top left to 1.
  float pivot[2];
  bool y_down;
  // Whether the scene's light shades the mesh.
  bool is_lit;
  // A key for the host's own copy of the mesh.
  uint64_t mesh_id;
  const MotesMeshVertex *mesh_vertices;
  size_t mesh_vertex_count;
  const uint32_t *mesh_indices;
  size_t mesh_index_count;
  // The name of a shader of the host's, or null.
  const char *material;
  const MotesTexture *material_textures;
  size_t material_texture_count;
  // What the effect sends it: `value_stride` floats for each of the `count`.
  const float *values;
  size_t value_stride;
  uint64_t reserved;
  // What those floats are, in order.
  const MotesMaterialValue *material_values;
  size_t material_value_count;
} MotesBatch;

// Hooks through which an effect reads its files, such as from a pack. They are called only while it is
// compiled, on that thread. Names are relative to the effect's own, with `/` between folders.
// A name may be absolute, or hold `..`. If you do not trust the effect, refuse those that leave your folder.
typedef struct {
  // It is handed to each hook.
  void *user;
  // Gives a file's bytes, or false if there is none. They are copied before any hook is called again.
  bool (*read)(void *user, const char *name, const void **bytes, size_t *length);
  // With `host_textures`, gives a texture's size in texels, or false if that is not known. It may be null.
  bool (*texture_size)(void *user, const char *name, uint32_t *width, uint32_t *height);
} MotesAssets;

// How an effect is compiled.
typedef struct {
  size_t size;
  // The folder that names are relative to, outside which no file is read. By default, that of the file that
  // is loaded; and text can then read none.
  const char *folder;
  // If its `read` is set, files come from there and not from a folder.
  MotesAssets assets;
  // The attributes that `motes_instance_attribute` will read, with commas between them.
  const char *keep;
  // Whether it can be drawn between steps, by a view's `rewind`.
  bool interpolate;
  // Whether the host loads the files that are drawn, by their names. By default Motes decodes them.
  bool host_textures;
  uint64_t reserved;
  // MOTES_AXES_Y_UP or MOTES_AXES_Y_DOWN says which way y points in a .pex file. By default the file hints at it.
  MotesAxes pex_axes;
  // What messages call a text that is parsed. The files that it names are relative to this.
  const char *name;
} MotesEffectOptions;

// A compiled effect. Any number of worlds may play it.
typedef struct {
  uint64_t id;
} MotesEffect;

// A number or a vector. It is taken as whichever type is wanted, if it fits that: an `int` must be whole, and
// a `bool` 0 or 1. So `{1, {2.5}}` is a `float`, and `{3, {0, 1, 0}}` a `vec3`.
typedef struct {
  // How many `numbers` it has, from 1 to 4.
  uint32_t count;
  double numbers[4];
} MotesValue;

// A named value of an event.
typedef struct {
  const char *name;
  MotesValue value;
} MotesField;

// An event that an effect exports. What it points to lives until the world's next update.
typedef struct {
  size_t size;
  // It may have finished since.
  MotesInstance instance;
  // Such as "spark.hit".
  const char *name;
  const MotesField *fields;
  size_t field_count;
  uint64_t reserved;
} MotesEvent;

// An effect as a whole. Its strings live as long as the effect.
typedef struct {
  size_t size;
  const char *name;
  // Its text. That of an imported file is what it was converted to.
  const char *source;
  // All its warnings, with a blank line between them. It is empty if there are none.
  const char *warnings;
  // Whether +y points down, as in a 2D effect that is in pixels.
  bool y_down;
  // Whether its colours are sRGB, and not linear.
  bool is_srgb;
  uint64_t reserved;
} MotesEffectInfo;

// A parameter, an emitter, an attribute, an event or a field. Its strings live as long as the effect, and are
// empty where they do not apply.
typedef struct {
  size_t size;
  const char *name;
  const char *doc;
  // As the effect language spells it: "float", "vec3", "texture" and so on.
  const char *type_name;
  // That of a parameter or a field. The `count` of an attribute is its components; and otherwise it is 0.
  MotesValue default_value;
  // The ends of its slider. They are both 0 if it has none.
  float range[2];
  uint64_t reserved;
} MotesItem;

// Counts of particles.
typedef struct {
  uint64_t alive;
  uint64_t born;
  // Births that found no room.
  uint64_t dropped;
} MotesCounts;

// An instance as it stands.
typedef struct {
  size_t size;
  MotesState state;
  // Seconds since its last start.
  double age;
  MotesTransform transform;
  MotesCounts counts;
  // How often a limit has cut its work short.
  uint64_t overruns;
  uint32_t seed;
  float speed;
  float tint[4];
  int32_t layer;
  int32_t order;
  int32_t priority;
  // The share of its births that it now has.
  float detail;
  bool is_kept;
  bool is_visible;
  bool is_asleep;
  uint64_t reserved;
} MotesInstanceInfo;

// All that a world was at one moment.
typedef struct {
  uint64_t id;
} MotesSnapshot;

// One piece of work, which the host calls with the `context` that it was given.
typedef void (*MotesJob)(void *context, size_t index);

// Spreads a world's work over the host's threads, which need the default floating-point mode for results to
// stay the same everywhere.
typedef void (*MotesRunJobs)(void *user, size_t count, MotesJob job, void *context);

// How a world is made.
typedef struct {
  size_t size;
  // Positions, transforms, cameras and what is drawn are converted to and from these. Parameters are not.
  MotesAxes axes;
  // How many of the host's units make one of an effect's: 1 by default. With no `axes`, it sets them to y up.
  float unit;
  // How many threads it may use, up to 1024. By default worlds share one for each core.
  uint32_t threads;
  // If it is set, Motes starts no thread, and `threads` is how many the host has. It must call `job` once with
  // each index below `count`, on any threads, and return when all have. It must not call into the world.
  MotesRunJobs run_jobs;
  // It is handed to `run_jobs`, and must outlive the world.
  void *user;
  // Whether to make no native code, for a platform that forbids that. The results are the same.
  bool no_jit;
  uint64_t reserved;
} MotesWorldOptions;

// The limits on a world's work, which docs/limits.md explains. Each that is 0 stays as it was.
typedef struct {
  size_t size;
  size_t world_particles;
  size_t instance_particles;
  uint64_t effect_bytes;
  size_t data_bytes;
  uint32_t update_steps;
  uint32_t step_firings;
  size_t waiting_events;
  size_t exported_events;
  uint32_t particle_turns;
  uint64_t block_turns;
  uint64_t reserved;
  uint64_t frame_operations;
} MotesLimits;

// A world as a whole.
typedef struct {
  size_t size;
  size_t instances;
  MotesCounts counts;
  // How often a limit has cut work short.
  uint64_t overruns;
  // The memory that its particles take.
  size_t simulation_bytes;
  float quality;
  uint64_t reserved;
} MotesWorldInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Places a collider.
MotesStatus motes_world_add_collider(MotesWorld world,
                                     const MotesColliderOptions *options,
                                     MotesTransform at,
                                     MotesCollider *out);

// Has it travel there during the next update, and strike the particles on its way.
MotesStatus motes_collider_move(MotesCollider collider, MotesTransform to);

// Has it jump there, with nothing struck on the way.
MotesStatus motes_collider_teleport(MotesCollider collider, MotesTransform to);

// Takes it out of its world.
MotesStatus motes_collider_remove(MotesCollider collider);

// Gives the collider at `index` of its own, or MOTES_STATUS_END past the last.
MotesStatus motes_world_collider(MotesWorld world, size_t index, MotesCollider *out);

// Makes a texture from four bytes a texel: sRGB with straight alpha, top row first. A side is at most 8192.
MotesStatus motes_data_texture(uint32_t width, uint32_t height, const uint8_t *rgba, MotesData *out);

// Makes a mesh. `indices` has three for each triangle.
MotesStatus motes_data_mesh(const MotesMeshVertex *vertices,
                            size_t vertex_count,
                            const uint32_t *indices,
                            size_t triangle_count,
                            MotesData *out);

// Makes a list of `count` points.
MotesStatus motes_data_points(const MotesVec3 *points, size_t count, MotesData *out);

// Lets go of data. The instances and colliders that have it keep it.
MotesStatus motes_data_release(MotesData data);

// Makes the batches that `motes_world_batch` then gives. They and all that they point to live until the world,
// or anything in it, is next drawn or changed.
//
// A batch that could need over 2^23 vertices gives MOTES_STATUS_LIMIT, and only those before it are made.
MotesStatus motes_world_draw(MotesWorld world,
                             const MotesView *view);

// As `motes_world_draw`, for one instance alone.
MotesStatus motes_instance_draw(MotesInstance instance, const MotesView *view);

// Gives the last draw's batch at `index`, or MOTES_STATUS_END past the last. Once the world has changed, there
// are none.
MotesStatus motes_world_batch(MotesWorld world,
                              size_t index,
                              MotesBatch *out);

// Compiles a .motes, .psi, .plist, .pex or .p file. `options` may be null.
MotesStatus motes_effect_load(const char *name, const MotesEffectOptions *options, MotesEffect *out);

// Compiles an effect's text. `options` may be null.
MotesStatus motes_effect_parse(const char *source, const MotesEffectOptions *options, MotesEffect *out);

// Compiles a built-in effect, such as "fireworks". `options` may be null.
MotesStatus motes_effect_preset(const char *name, const MotesEffectOptions *options, MotesEffect *out);

// The name of a built-in effect, which stays valid; or null past the last.
const char *motes_preset_name(size_t index);

// Lets go of an effect, and of the strings that it gave. Its instances play on.
MotesStatus motes_effect_release(MotesEffect effect);

// Sends an event, which happens as the instance's next step begins. Fields that are left out have their defaults.
MotesStatus motes_instance_send(MotesInstance instance,
                                const char *name,
                                const MotesField *fields,
                                size_t field_count);

// Gives the event at `index` of those that the last update exported, or MOTES_STATUS_END past the last.
MotesStatus motes_world_event(MotesWorld world, size_t index, MotesEvent *out);

// Finds a value by its name, among the `fields` of an event.
MotesStatus motes_field_find(const MotesField *fields,
                             size_t field_count,
                             const char *name,
                             MotesValue *out);

// Starts an instance. Nothing runs before the next update or draw, so there is time to set it up. `out` may be
// null, for an effect that is fired and forgotten.
MotesStatus motes_world_spawn(MotesWorld world,
                              MotesEffect effect,
                              MotesTransform at,
                              MotesInstance *out);

// Makes an instance that waits to be started, and is kept when it finishes.
MotesStatus motes_world_spawn_stopped(MotesWorld world,
                                      MotesEffect effect,
                                      MotesTransform at,
                                      MotesInstance *out);

// Gives the instance at `index` of those that are alive, or MOTES_STATUS_END past the last. That takes time in
// proportion to `index`.
MotesStatus motes_world_instance(MotesWorld world,
                                 size_t index,
                                 MotesInstance *out);

// Copies an instance as it runs, with its particles.
MotesStatus motes_instance_duplicate(MotesInstance instance, MotesInstance *out);

// Removes an instance and its particles at once.
MotesStatus motes_instance_kill(MotesInstance instance);

// Advances it alone by `dt` seconds. The world's events are then its own.
MotesStatus motes_instance_update(MotesInstance instance, float dt);

// Plays it afresh up to `seconds` after its start, in updates of `dt`, with its present seed, parameters and
// transform.
MotesStatus motes_instance_seek(MotesInstance instance, float seconds, float dt);

// Sets a parameter, in the effect's own units.
MotesStatus motes_instance_set(MotesInstance instance, const char *name, MotesValue value);

// Sets a parameter of type `texture`, `mesh` or `vec3[]`. A handle of zero gives it its default.
MotesStatus motes_instance_set_data(MotesInstance instance, const char *name, MotesData data);

// Plays it from time 0, and keeps its particles.
MotesStatus motes_instance_start(MotesInstance instance);

// Halts its timed births. Its particles live on.
MotesStatus motes_instance_stop(MotesInstance instance);

// Removes its particles.
MotesStatus motes_instance_clear(MotesInstance instance);

// Has it travel there during the next update, with births spread along the way.
MotesStatus motes_instance_move_to(MotesInstance instance, MotesVec3 position);

// Has it jump there, with no births on the way.
MotesStatus motes_instance_teleport(MotesInstance instance, MotesVec3 position);

// Has it jump there, and take its particles along.
MotesStatus motes_instance_carry_to(MotesInstance instance, MotesVec3 position);

// As `motes_instance_move_to`, with a turn and a scale.
MotesStatus motes_instance_set_transform(MotesInstance instance, MotesTransform transform);

// Sets the seed of its random numbers, which otherwise differs for each instance.
MotesStatus motes_instance_set_seed(MotesInstance instance, uint32_t seed);

// Scales its time: 1 by default. At 0 it is paused, and still drawn.
MotesStatus motes_instance_set_speed(MotesInstance instance, float speed);

// Says whether it stays when it has finished, to be started again.
MotesStatus motes_instance_set_kept(MotesInstance instance, bool kept);

// Says whether it is drawn.
MotesStatus motes_instance_set_visible(MotesInstance instance, bool visible);

// Multiplies its colours, in the effect's blend space.
MotesStatus motes_instance_set_tint(MotesInstance instance, float red, float green, float blue, float alpha);

// Sets its layer. Lower layers are drawn first, and a view can pick some.
MotesStatus motes_instance_set_layer(MotesInstance instance, int32_t layer);

// Sets its order within the layer. Lower orders are drawn first.
MotesStatus motes_instance_set_order(MotesInstance instance, int32_t order);

// Draws it scaled about the world's origin. The effect does not see this.
MotesStatus motes_instance_set_draw_scale(MotesInstance instance, float scale);

// Draws it moved, after that scale. The effect does not see this.
MotesStatus motes_instance_set_draw_offset(MotesInstance instance, MotesVec3 offset);

// Sets its claim on the particles of a full world: 0 by default.
MotesStatus motes_instance_set_priority(MotesInstance instance, int32_t priority);

// Lets it sleep while a ball of this radius, or its `bounds`, is out of view of the world's cameras. With a
// negative one, the default, it never sleeps.
MotesStatus motes_instance_set_sleep_radius(MotesInstance instance, float radius);

// Has its births fall from all to nothing between two distances from the nearest of the world's cameras. With
// both 0, the default, distance does not count.
MotesStatus motes_instance_set_detail_range(MotesInstance instance, float full, float none);

// Sets the least share of its births that distance and quality leave it, from 0, the default, to 1.
MotesStatus motes_instance_set_min_detail(MotesInstance instance, float least);

// Describes an effect.
MotesStatus motes_effect_info(MotesEffect effect, MotesEffectInfo *out);

// Gives the parameter at `index`, or MOTES_STATUS_END past the last. Those that take data come last.
MotesStatus motes_effect_param(MotesEffect effect, size_t index, MotesItem *out);

// Gives the emitter at `index`, or MOTES_STATUS_END past the last.
MotesStatus motes_effect_emitter(MotesEffect effect, size_t index, MotesItem *out);

// Gives an emitter's attribute at `index`, or MOTES_STATUS_END past the last.
MotesStatus motes_effect_attribute(MotesEffect effect, const char *emitter, size_t index, MotesItem *out);

// Gives the event at `index` of those that can be sent, or MOTES_STATUS_END past the last.
MotesStatus motes_effect_event(MotesEffect effect, size_t index, MotesItem *out);

// Gives an event's field at `index`, or MOTES_STATUS_END past the last.
MotesStatus motes_effect_field(MotesEffect effect, const char *event, size_t index, MotesItem *out);

// Whether the handle is not stale.
bool motes_instance_is_alive(MotesInstance instance);

// Describes an instance.
MotesStatus motes_instance_info(MotesInstance instance, MotesInstanceInfo *out);

// Gives a parameter's value.
MotesStatus motes_instance_get(MotesInstance instance, const char *name, MotesValue *out);

// Counts one emitter's particles.
MotesStatus motes_instance_counts(MotesInstance instance, const char *emitter, MotesCounts *out);

// Gives a digest of its counts and of all that it would draw. It is the same on every machine and in every binding.
MotesStatus motes_instance_hash(MotesInstance instance,
                                uint64_t *out);

// Gives a box around all that it draws, or MOTES_STATUS_END if that is nothing. It visits every particle.
MotesStatus motes_instance_bounds(MotesInstance instance, MotesVec3 *least, MotesVec3 *greatest);

// Copies an attribute of an emitter's particles to `numbers`, in order of id, with each one's components in
// turn. The effect must `keep` it. If `drawn` is set, it is as the first `draw` block leaves it.
//
// `count` gets how many numbers there are, of which the first `capacity` are copied. So `numbers` may be null if
// `capacity` is 0.
MotesStatus motes_instance_attribute(MotesInstance instance,
                                     const char *emitter,
                                     const char *name,
                                     bool drawn,
                                     double *numbers,
                                     size_t capacity,
                                     size_t *count);

// Takes a snapshot of its instances, colliders and cameras.
MotesStatus motes_world_snapshot(MotesWorld world, MotesSnapshot *out);

// Makes it what a snapshot of this or another world holds. The `id`s that instances and colliders had then are
// valid in it. Forget any that were given since, as they will be given again.
MotesStatus motes_world_restore(MotesWorld world,
                                MotesSnapshot snapshot);

// Its file, which stays valid until it is released. Every later release can read that.
MotesStatus motes_snapshot_to_bytes(MotesSnapshot snapshot, const uint8_t **bytes, size_t *size);

// Reads such a file. Each effect that had an instance must be among `effects`, unedited and in any order.
MotesStatus motes_snapshot_from_bytes(const uint8_t *bytes,
                                      size_t size,
                                      const MotesEffect *effects,
                                      size_t effect_count,
                                      MotesSnapshot *out);

// Lets go of a snapshot, and of its bytes.
MotesStatus motes_snapshot_release(MotesSnapshot snapshot);

// The transform that only moves to this position.
MotesTransform motes_at(float x, float y, float z);

// A camera in a right-handed world with +y up. `fov` is vertical, in radians.
MotesCamera motes_camera_perspective(MotesVec3 eye, MotesVec3 target, float fov, float aspect);

// The same, but orthographic: it sees `height` units from bottom to top.
MotesCamera motes_camera_orthographic(MotesVec3 eye, MotesVec3 target, float height, float aspect);

// The camera of a 2D game whose screen runs from (0, 0) at the top left to (`width`, `height`).
MotesCamera motes_camera_screen(float width, float height);

// Why this thread's last failed call failed, in words that are fit to show to a user. It is never null, and is
// valid until the thread's next failure.
const char *motes_error_message(void);

// The library's version, such as "0.1.0".
const char *motes_version(void);

// Makes an empty world. `options` may be null.
MotesStatus motes_world_create(const MotesWorldOptions *options, MotesWorld *out);

// Frees a world, with its instances, colliders, batches and strings.
MotesStatus motes_world_destroy(MotesWorld world);

// Advances every instance by `dt` seconds, and removes those that have finished, unless they are kept.
MotesStatus motes_world_update(MotesWorld world, float dt);

// Makes every instance of `from` one of `to`, under the same handle. Its particles survive if they can.
MotesStatus motes_world_reload(MotesWorld world, MotesEffect from, MotesEffect to);

// Removes every instance at once.
MotesStatus motes_world_kill_all(MotesWorld world);

// Moves every instance, particle and camera, for a game that moves its origin.
MotesStatus motes_world_shift(MotesWorld world, MotesVec3 offset);

// Draws all present and future instances this far from where they are.
MotesStatus motes_world_set_draw_offset(MotesWorld world, MotesVec3 offset);

// Scales the births of all instances, from 0 to 1, the default.
MotesStatus motes_world_set_quality(MotesWorld world, float quality);

// Sets the `count` cameras by which instances sleep and lose detail, and that effects read as they update.
MotesStatus motes_world_set_cameras(MotesWorld world, const MotesCamera *cameras, size_t count);

// Changes some of a world's limits.
MotesStatus motes_world_set_limits(MotesWorld world, const MotesLimits *limits);

// Describes a world.
MotesStatus motes_world_info(MotesWorld world, MotesWorldInfo *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MOTES_H */
