#include "engine/engine.hpp"

#include "backends/reference/reference.hpp"
#include "backends/vulkan/converter.hpp"
#include "common/float_mode.hpp"
#include "common/stopwatch.hpp"
#include "common/text.hpp"
#include "common/thread_pool.hpp"

namespace pixmill::stream {
namespace {

bool has_cuda_memory(const Job& job) {
    return job.source_memory == Memory::cuda || job.destination_memory == Memory::cuda;
}

int threads_of(const Options& options) { return options.threads > 0 ? options.threads : available_cores(); }

}  // namespace

Engine::Engine(Plan plan, Options options)
    : plan_(std::move(plan)),
      options_(std::move(options)),
      monitor_(options_),
      cuda_(plan_, options_.device, threads_of(options_)),
      auto_gpu_(plan_, cuda_, threads_of(options_)) {
    if (options_.backend == Backend::vulkan) vulkan_ = vulkan::make_converter(plan_, threads_of(options_));
    if (options_.backend == Backend::automatic || options_.backend == Backend::cpu) {
        cpu_.emplace(plan_, options_.threads, options_.cpu_target);
    }
    if (options_.backend == Backend::automatic) {
        router_.emplace(Router::Parts{*this, plan_, *cpu_, auto_gpu_, monitor_, options_.device, threads_of(options_)});
    }
}

const cuda::Converter& Engine::cuda() const {
    if (options_.backend != Backend::automatic && options_.backend != Backend::cuda) {
        refuse("the ", options_.backend, " back end cannot reach CUDA memory; ask for auto or cuda");
    }
    return cuda_;
}

void Engine::check(const Job& job) const {
    if (has_cuda_memory(job)) static_cast<void>(cuda());
}

void Engine::run(const Job& job, int device, Progress* progress, double waited_ms) {
    if (job.rows.first == job.rows.end) return;
    if (!monitor_.times_frames()) {
        dispatch(job, {.device = device, .progress = progress});
        return;
    }
    StageTimes times;
    const Stopwatch watch;
    const Backend backend =
        dispatch(job, {.device = device, .times = monitor_.times_stages() ? &times : nullptr, .progress = progress});
    const double total_ms = watch.ms() - times.waiting;
    times.waiting += waited_ms;
    monitor_.record(backend, times, total_ms);
}

// Gives the back end that ran the job.
Backend Engine::dispatch(const Job& job, const Call& call) {
    if (const Gpu* gpu = has_cuda_memory(job) ? &cuda() : named_gpu()) {
        gpu->run(job, call);
        return gpu->backend();
    }
    if (router_) return router_->run(job, call) == Route::gpu ? auto_gpu_.backend() : Backend::cpu;
    if (cpu_) {
        cpu_->run(job.source, job.destination, job.rows);
    } else {
        const StandardFloatMode mode;
        reference::convert(plan_, job.source, job.destination, job.rows);
    }
    return options_.backend;
}

Verdict Engine::verdict() const {
    return router_ ? router_->verdict() : Verdict{options_.backend, "asked for by name"};
}

}  // namespace pixmill::stream
