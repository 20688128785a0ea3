// Plays an effect at the mouse with SDL2's own renderer, as an HGE game would. A click fires it afresh.
//
//     at_the_mouse torch.psi
//     at_the_mouse sparks.motes

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <motes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 800, HEIGHT = 600, PIXELS_TO_A_METRE = 100, MOST_TEXTURES = 64 };

static void check(MotesStatus status) {
    if (status == MOTES_STATUS_OK) return;
    fprintf(stderr, "%s\n", motes_error_message());
    exit(1);
}

// Each texture is uploaded when it is first drawn.
static SDL_Texture *texture_for(SDL_Renderer *renderer, MotesTexture wanted) {
    static struct { uint64_t id; SDL_Texture *texture; } known[MOST_TEXTURES];
    size_t at = wanted.id % MOST_TEXTURES;
    if (known[at].texture && known[at].id == wanted.id) return known[at].texture;
    if (known[at].texture) SDL_DestroyTexture(known[at].texture);
    known[at].id = wanted.id;
    known[at].texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, (int)wanted.width, (int)wanted.height);
    SDL_UpdateTexture(known[at].texture, NULL, wanted.rgba, 4 * (int)wanted.width);
    return known[at].texture;
}

static void draw(SDL_Renderer *renderer, MotesWorld world) {
    MotesView view = MOTES_SIZED(MotesView);
    view.camera = motes_camera_screen(WIDTH, HEIGHT);
    view.triangles = true;
    view.pixel_height = HEIGHT;
    check(motes_world_draw(world, &view));

    MotesBatch batch = MOTES_SIZED(MotesBatch);
    for (size_t index = 0; motes_world_batch(world, index, &batch) == MOTES_STATUS_OK; index++) {
        if (batch.vertex_count == 0) continue;
        SDL_Texture *texture = texture_for(renderer, batch.texture);
        SDL_SetTextureScaleMode(texture, batch.is_nearest ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
        SDL_SetTextureBlendMode(texture, batch.blend == MOTES_BLEND_ADD        ? SDL_BLENDMODE_ADD
                                         : batch.blend == MOTES_BLEND_MULTIPLY ? SDL_BLENDMODE_MUL
                                                                               : SDL_BLENDMODE_BLEND);
        const MotesVertex *first = batch.vertices;
        const int stride = sizeof *first;
        SDL_RenderGeometryRaw(renderer, texture, &first->position.x, stride, (const SDL_Color *)first->srgb, stride, first->uv,
                              stride, (int)batch.vertex_count, batch.indices, (int)batch.index_count, sizeof *batch.indices);
    }
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "give a .psi or a .motes file\n");
        return 2;
    }
    MotesEffect effect;
    MotesEffectInfo info = MOTES_SIZED(MotesEffectInfo);
    check(motes_effect_load(arguments[1], NULL, &effect));
    check(motes_effect_info(effect, &info));

    // The game counts pixels, with y down. So does a .psi, and most other effects count metres.
    MotesWorldOptions options = MOTES_SIZED(MotesWorldOptions);
    options.axes = MOTES_AXES_Y_DOWN;
    options.unit = info.y_down ? 1 : PIXELS_TO_A_METRE;
    MotesWorld world;
    MotesInstance instance;
    check(motes_world_create(&options, &world));
    check(motes_world_spawn_stopped(world, effect, motes_at(WIDTH / 2, HEIGHT / 2, 0), &instance));
    check(motes_instance_start(instance));

    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return 1;
    }
    SDL_SetWindowTitle(window, info.name);

    for (Uint64 last = SDL_GetTicks64(), now; !SDL_QuitRequested(); last = now) {
        for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_QUIT + 1, SDL_LASTEVENT) > 0;) {
            if (event.type == SDL_MOUSEMOTION)
                check(motes_instance_move_to(instance, (MotesVec3){(float)event.motion.x, (float)event.motion.y, 0}));
            if (event.type == SDL_MOUSEBUTTONDOWN) check(motes_instance_start(instance));
        }
        now = SDL_GetTicks64();
        check(motes_world_update(world, (float)(now - last) / 1000));
        SDL_SetRenderDrawColor(renderer, 12, 12, 20, 255);
        SDL_RenderClear(renderer);
        draw(renderer, world);
        SDL_RenderPresent(renderer);
        SDL_Delay(1);
    }

    motes_world_destroy(world);
    motes_effect_release(effect);
    SDL_Quit();
    return 0;
}
