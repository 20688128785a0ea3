// The library's calls, and their failures.

#include <math.h>
#include <motes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #condition, motes_error_message()), exit(1)))
#define OK(call) EXPECT((call) == MOTES_STATUS_OK)
#define FAILS(call, status, words) EXPECT((call) == MOTES_STATUS_##status && strstr(motes_error_message(), words))

static MotesWorld world;
static MotesEffect effect;
static MotesInstance instance;

// Sets those three, and takes a step.
static void play(const char *source, const MotesEffectOptions *options) {
    motes_world_destroy(world);
    motes_effect_release(effect);
    OK(motes_world_create(NULL, &world));
    OK(motes_effect_parse(source, options, &effect));
    OK(motes_world_spawn(world, effect, motes_at(0, 0, 0), &instance));
    OK(motes_instance_set_kept(instance, true));
    OK(motes_world_update(world, 0.1f));
}

static MotesBatch first_batch(void) {
    MotesView view = MOTES_SIZED(MotesView);
    view.camera = motes_camera_orthographic((MotesVec3){0, 0, 5}, (MotesVec3){0, 0, 0}, 10, 1);
    view.triangles = true;
    view.pixel_height = 100;
    MotesBatch batch = MOTES_SIZED(MotesBatch);
    OK(motes_world_draw(world, &view));
    OK(motes_world_batch(world, 0, &batch));
    return batch;
}

static void parameters(void) {
    play("/// Drops.\nparam flow = 5 in 0..9; param kind: int = 1; param look: texture = disc\n"
         "event shot { power = 2 }; emitter a { spawn rate(100) { lifetime = 9 } }", NULL);
    MotesItem item = MOTES_SIZED(MotesItem);
    OK(motes_effect_param(effect, 0, &item));
    EXPECT(!strcmp(item.name, "flow") && !strcmp(item.doc, "Drops.") && item.default_value.numbers[0] == 5 && item.range[1] == 9);
    OK(motes_effect_param(effect, 2, &item));
    EXPECT(!strcmp(item.type_name, "texture") && motes_effect_param(effect, 3, &item) == MOTES_STATUS_END);
    OK(motes_effect_event(effect, 0, &item));
    OK(motes_effect_field(effect, item.name, 0, &item));
    EXPECT(!strcmp(item.name, "power"));
    OK(motes_effect_emitter(effect, 0, &item));
    OK(motes_effect_attribute(effect, item.name, 0, &item));
    EXPECT(item.default_value.count > 0);

    MotesValue value;
    OK(motes_instance_set(instance, "kind", (MotesValue){1, {1073741825}}));
    OK(motes_instance_get(instance, "kind", &value));
    EXPECT(value.count == 1 && value.numbers[0] == 1073741825);
    FAILS(motes_instance_set(instance, "kind", (MotesValue){1, {1.5}}), WRONG_TYPE, "`int`");
    FAILS(motes_instance_set(instance, "flow", (MotesValue){1, {NAN}}), INVALID_ARGUMENT, "finite");
    FAILS(motes_instance_set(instance, "flow", (MotesValue){9, {0}}), INVALID_ARGUMENT, "1 to 4");
    FAILS(motes_instance_set(instance, "flaw", value), UNKNOWN_NAME, "`flow`");

    MotesInstance copy;
    MotesInstanceInfo info = MOTES_SIZED(MotesInstanceInfo);
    OK(motes_instance_carry_to(instance, (MotesVec3){3, 4, 0}));
    OK(motes_instance_set_tint(instance, 1, 0.5f, 0, 1));
    OK(motes_instance_set_layer(instance, -3));
    OK(motes_instance_stop(instance));
    OK(motes_instance_duplicate(instance, &copy));
    OK(motes_instance_info(copy, &info));
    EXPECT(info.state == MOTES_STATE_STOPPED && info.transform.position.y == 4 && info.tint[1] == 0.5f && info.layer == -3);

    MotesLimits limits = MOTES_SIZED(MotesLimits);
    MotesWorldInfo whole = MOTES_SIZED(MotesWorldInfo);
    limits.world_particles = 25;
    OK(motes_world_set_limits(world, &limits));
    OK(motes_instance_start(copy));
    OK(motes_world_update(world, 0.1f));
    OK(motes_world_info(world, &whole));
    EXPECT(whole.instances == 2 && whole.counts.alive == 25 && whole.counts.dropped == 5);
    limits.world_particles = 1000;
    limits.frame_operations = 1;
    OK(motes_world_set_limits(world, &limits));
    OK(motes_world_update(world, 0.1f));
    OK(motes_world_info(world, &whole));
    EXPECT(whole.counts.alive == 25);
}

// A TGA of two red texels.
static const uint8_t RED[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 24, 32, 0, 0, 255, 0, 0, 255};

static bool read_file(void *user, const char *name, const void **bytes, size_t *length) {
    ++*(int *)user;
    *bytes = RED;
    *length = sizeof RED;
    return !strcmp(name, "red.tga");
}

static bool texture_size(void *user, const char *name, uint32_t *width, uint32_t *height) {
    (void)user, (void)name;
    *width = 4;
    *height = 1;
    return true;
}

static bool read_pex(void *user, const char *name, const void **bytes, size_t *length) {
    *bytes = user;
    *length = strlen(user);
    return strstr(name, ".pex") != NULL;
}

static void options_of_loading(void) {
    MotesEffectOptions options = MOTES_SIZED(MotesEffectOptions);
    MotesEffect own[2];
    MotesEffectInfo info[2] = {MOTES_SIZED(MotesEffectInfo), MOTES_SIZED(MotesEffectInfo)};
    options.name = "mod/a.motes";
    FAILS(motes_effect_parse("?", &options, own), COMPILE, "mod/a.motes:1");
    options.assets = (MotesAssets){"<particleEmitterConfig><maxParticles value='9'/><angle value='30'/></particleEmitterConfig>", read_pex, NULL};
    for (int i = 0; i < 2; i++) {
        options.pex_axes = i ? MOTES_AXES_Y_UP : MOTES_AXES_Y_DOWN;
        OK(motes_effect_load("a.pex", &options, &own[i]));
        OK(motes_effect_info(own[i], &info[i]));
    }
    EXPECT(strcmp(info[0].source, info[1].source) != 0);
    for (int i = 0; i < 2; i++) OK(motes_effect_release(own[i]));
    options.pex_axes = MOTES_AXES_Z_UP;
    FAILS(motes_effect_load("a.pex", &options, own), INVALID_ARGUMENT, "pex_axes");
}

static void batches_and_assets(void) {
    const char *source = "emitter a { spawn burst(3) { position.x = nth }; draw sprite(texture: \"red.tga\", blend: add) { size = 2 } }";
    int reads = 0;
    MotesEffectOptions options = MOTES_SIZED(MotesEffectOptions);
    options.assets = (MotesAssets){&reads, read_file, texture_size};
    options.keep = "id, position";
    play(source, &options);
    MotesBatch batch = first_batch();
    EXPECT(reads == 1 && batch.texture.width == 2 && batch.texture.rgba[0] == 255 && !batch.texture.name);
    EXPECT(batch.kind == MOTES_KIND_SPRITES && batch.blend == MOTES_BLEND_ADD && batch.count == 3 && batch.sprites[2].position.x == 2);
    EXPECT(batch.vertex_count == 12 && batch.indices[17] == 11 && batch.vertices[0].position.y == 0.5f && batch.vertices[2].uv[0] == 1);

    double numbers[4];
    size_t count;
    OK(motes_instance_attribute(instance, "a", "position", false, numbers, 4, &count));
    EXPECT(count == 9 && numbers[3] == 1);
    EXPECT(motes_world_batch(world, 0, &batch) == MOTES_STATUS_OK && motes_world_batch(world, 1, &batch) == MOTES_STATUS_END);
    FAILS(motes_instance_set_speed(instance, NAN), INVALID_ARGUMENT, "");
    OK(motes_world_batch(world, 0, &batch));
    OK(motes_instance_clear(instance));
    EXPECT(motes_world_batch(world, 0, &batch) == MOTES_STATUS_END);

    options.host_textures = true;
    play(source, &options);
    batch = first_batch();
    EXPECT(reads == 1 && !strcmp(batch.texture.name, "red.tga") && !batch.texture.rgba && batch.vertices[0].position.y == 0.25f);

    play("emitter a { spawn burst(2) { position.x = nth; heat = 5 + nth }; draw ribbon(material: plasma, send: [heat], textures: [smoke]) {} }", NULL);
    batch = first_batch();
    EXPECT(batch.kind == MOTES_KIND_STRIPS && batch.lengths[0] == 2 && batch.points[1].position.x == 1 && batch.index_count >= 6);
    EXPECT(!strcmp(batch.material, "plasma") && batch.values[batch.value_stride] == 6 && batch.material_textures[0].width == 128);
    EXPECT(batch.material_value_count == 1 && !strcmp(batch.material_values[0].name, "heat") && batch.material_values[0].floats == 1);
}

static void data_colliders_and_events(void) {
    const MotesMeshVertex corners[] = {{.position = {-9, 0, -9}}, {.position = {9, 0, -9}}, {.position = {0, 0, 90}}};
    const uint32_t indices[] = {0, 2, 1};
    MotesData mesh, texture;
    OK(motes_data_mesh(corners, 3, indices, 1, &mesh));
    FAILS(motes_data_mesh(corners, 2, indices, 1, &mesh), INVALID_ARGUMENT, "");
    OK(motes_data_texture(1, 1, (const uint8_t[]){1, 2, 3, 255}, &texture));
    play("param shape: mesh = cube; param look: texture = disc; event shot { position = vec3(0) }; export spark.hit { hit_position }\n"
         "emitter spark { spawn burst(1) on shot { velocity.y = -20; lifetime = 1 }; update { collide_world() }\n"
         "draw mesh(file: shape, texture: look) {} }", NULL);
    OK(motes_instance_set_data(instance, "shape", mesh));
    OK(motes_instance_set_data(instance, "look", texture));

    MotesCollider floor;
    MotesColliderOptions options = MOTES_SIZED(MotesColliderOptions);
    options.shape = MOTES_SHAPE_MESH;
    options.mesh = mesh;
    OK(motes_world_add_collider(world, &options, motes_at(0, 5, 0), &floor));
    OK(motes_collider_teleport(floor, motes_at(0, 0.5f, 0)));
    OK(motes_data_release(mesh));
    OK(motes_data_release(texture));
    OK(motes_instance_send(instance, "shot", &(MotesField){"position", {3, {4, 1, 0}}}, 1));
    OK(motes_world_update(world, 0.1f));

    MotesValue place;
    MotesEvent event = MOTES_SIZED(MotesEvent);
    OK(motes_world_event(world, 0, &event));
    FAILS(motes_world_update(world, NAN), INVALID_ARGUMENT, "");
    OK(motes_field_find(event.fields, event.field_count, "hit_position", &place));
    EXPECT(!strcmp(event.name, "spark.hit") && event.instance.id == instance.id && place.numbers[1] > 0.49 && place.numbers[1] < 0.51);
    MotesBatch batch = first_batch();
    EXPECT(batch.kind == MOTES_KIND_MESHES && batch.mesh_index_count == 3 && batch.vertex_count == 3 && batch.texture.rgba[2] == 3);
    OK(motes_collider_remove(floor));
    FAILS(motes_collider_remove(floor), STALE, "");
    FAILS(motes_world_add_collider(world, &options, motes_at(0, 0, 0), &floor), STALE, "data");
    options.shape = 99;
    FAILS(motes_world_add_collider(world, &options, motes_at(0, 0, 0), &floor), INVALID_ARGUMENT, "`shape`");
}

static uint64_t hash_after(float seconds) {
    uint64_t hash;
    OK(motes_world_update(world, seconds));
    OK(motes_instance_hash(instance, &hash));
    return hash;
}

static void snapshots_and_seeking(void) {
    play("emitter p { spawn rate(90) { velocity = in_sphere() }; draw sprite }", NULL);
    MotesSnapshot taken, read;
    const uint8_t *bytes;
    size_t size;
    OK(motes_world_snapshot(world, &taken));
    uint64_t unbroken = hash_after(0.1f);
    OK(motes_snapshot_to_bytes(taken, &bytes, &size));
    FAILS(motes_snapshot_from_bytes(bytes, size - 1, &effect, 1, &read), LOAD, "damaged");
    FAILS(motes_snapshot_from_bytes(bytes, size, NULL, 0, &read), LOAD, "was not given");
    OK(motes_snapshot_from_bytes(bytes, size, &effect, 1, &read));
    OK(motes_snapshot_release(taken));
    FAILS(motes_world_restore(world, taken), STALE, "snapshot");
    OK(motes_instance_kill(instance));
    OK(motes_world_restore(world, read));
    MotesInstance listed;
    MotesCollider collider;
    OK(motes_world_instance(world, 0, &listed));
    EXPECT(listed.id == instance.id && motes_world_instance(world, 1, &listed) == MOTES_STATUS_END);
    EXPECT(motes_world_collider(world, 0, &collider) == MOTES_STATUS_END);
    EXPECT(hash_after(0.1f) == unbroken && hash_after(1) != unbroken);
    OK(motes_instance_seek(instance, 0.1f, 0.1f));
    EXPECT(hash_after(0.1f) == unbroken);
    OK(motes_snapshot_release(read));
}

static void structs_of_other_sizes(void) {
    // An older program's: nothing past its end may be touched.
    size_t *older = malloc(2 * sizeof *older);
    older[0] = 2 * sizeof *older;
    OK(motes_world_info(world, (MotesWorldInfo *)older));
    EXPECT(older[1] == 1);
    free(older);

    struct { MotesWorldInfo known; size_t newer; } newer = {.known.size = sizeof newer, .newer = 7};
    OK(motes_world_info(world, &newer.known));
    EXPECT(newer.known.instances == 1 && newer.newer == 7);
    newer.known.size = 0;
    FAILS(motes_world_info(world, &newer.known), INVALID_ARGUMENT, "MOTES_SIZED");
}

static void bad_arguments(void) {
    MotesEffect other;
    FAILS(motes_effect_parse("\nemitter a { spawn burst(oops) }", NULL, &other), COMPILE, "effect.motes:2");
    FAILS(motes_effect_load("none.psi", NULL, &other), LOAD, "none.psi");
    FAILS(motes_effect_parse(NULL, NULL, &other), INVALID_ARGUMENT, "`source` is null");
    FAILS(motes_effect_parse("\xff", NULL, &other), INVALID_ARGUMENT, "UTF-8");
    FAILS(motes_effect_preset("rain", NULL, NULL), INVALID_ARGUMENT, "`out` is null");
    FAILS(motes_world_draw(world, NULL), INVALID_ARGUMENT, "`view` is null");
    FAILS(motes_world_draw(world, &MOTES_SIZED(MotesView)), INVALID_ARGUMENT, "`camera`");
    FAILS(motes_world_set_cameras(world, NULL, 1), INVALID_ARGUMENT, "`cameras` is null");
    MotesCamera in_degrees = motes_camera_perspective((MotesVec3){0, 0, 5}, (MotesVec3){0, 0, 0}, 60, 1);
    FAILS(motes_world_set_cameras(world, &in_degrees, 1), INVALID_ARGUMENT, "radians");
    FAILS(motes_world_update(world, -1), INVALID_ARGUMENT, "");
    FAILS(motes_world_update((MotesWorld){0}, 1), STALE, "world");

    OK(motes_effect_release(effect));
    FAILS(motes_world_spawn(world, effect, motes_at(0, 0, 0), NULL), STALE, "effect");
    OK(motes_instance_kill(instance));
    FAILS(motes_instance_kill(instance), STALE, "");
    EXPECT(!motes_instance_is_alive(instance));
    OK(motes_world_destroy(world));
    FAILS(motes_world_destroy(world), STALE, "world");
    FAILS(motes_instance_start(instance), STALE, "world");
}

int main(void) {
    parameters();
    options_of_loading();
    batches_and_assets();
    data_colliders_and_events();
    snapshots_and_seeking();
    structs_of_other_sizes();
    bad_arguments();
    return 0;
}
