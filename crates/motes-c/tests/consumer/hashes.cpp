// Prints each preset's hash after 120 steps with seed 0. Two worlds make it at once, one of them through a job
// system of the host's, and they must agree.

#include <motes.h>

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <future>
#include <stdexcept>

static void check(MotesStatus status) {
    if (status != MOTES_STATUS_OK) throw std::runtime_error(motes_error_message());
}

static void run_jobs(void *user, size_t count, MotesJob job, void *context) {
    *static_cast<std::atomic<size_t> *>(user) += count;
    std::atomic<size_t> next{0};
    auto work = [&] {
        for (size_t index; (index = next++) < count;) job(context, index);
    };
    auto helper = std::async(std::launch::async, work);
    work();
}

static uint64_t hash_of(MotesEffect effect, MotesWorldOptions options) {
    MotesWorld world;
    MotesInstance instance;
    uint64_t hash;
    check(motes_world_create(&options, &world));
    check(motes_world_spawn(world, effect, motes_at(0, 0, 0), &instance));
    check(motes_instance_set_seed(instance, 0));
    check(motes_instance_set_kept(instance, true));
    for (int step = 0; step < 120; step++) check(motes_world_update(world, 1.0f / 60));
    check(motes_instance_hash(instance, &hash));
    check(motes_world_destroy(world));
    return hash;
}

int main() {
    std::atomic<size_t> jobs{0};
    auto plain = MOTES_SIZED(MotesWorldOptions), hosted = plain;
    plain.threads = 1;
    hosted.threads = 2;
    hosted.run_jobs = run_jobs;
    hosted.user = &jobs;
    hosted.no_jit = true;

    for (size_t index = 0; const char *name = motes_preset_name(index); index++) {
        MotesEffect effect;
        check(motes_effect_preset(name, nullptr, &effect));
        auto other = std::async(std::launch::async, hash_of, effect, hosted);
        uint64_t hash = hash_of(effect, plain);
        if (hash != other.get()) throw std::runtime_error(name);
        std::printf("%s %016" PRIx64 "\n", name, hash);
        check(motes_effect_release(effect));
    }
    if (jobs == 0) throw std::runtime_error("the host was given no job");
}
