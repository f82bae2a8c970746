#include "bench/route_timer.hpp"

#include <algorithm>
#include <cstring>

#include "bench/machine.hpp"

namespace pixmill::bench {
namespace {

constexpr int kQueueDepth = 3;

// A queue is timed on a run of frames of about this many bytes, so that filling and draining it count for little.
constexpr size_t kStreamBytes = size_t{4} << 30;
constexpr size_t kFewestStreamFrames = 8;
constexpr size_t kMostStreamFrames = 64;

// Random samples of the source format's type.
std::vector<std::byte> samples_for(const Case& job) {
    return random_samples(static_cast<Sample>(format_info(job.source.format).sample));
}

Converter converter_on(Backend backend, const Case& job) {
    Options options = job.options;
    options.backend = backend;
    return {job.source, job.destination, options};
}

}  // namespace

Buffer RouteTimer::PinnedPlatform::allocate(size_t bytes) {
    const auto owner = std::make_shared<pixmill::Buffer>(bytes, Storage::pinned, device_);
    return {owner, owner->data()};
}

// The destinations in a queue must all differ.
RouteTimer::Buffers::Buffers(Platform& platform, const Case& largest, size_t rotation)
    : sources(platform, {rotation, frame_bytes(largest.source)}, samples_for(largest)),
      destinations(
          platform,
          {std::max(rotation, kQueueDepth * frame_bytes(largest.destination)), frame_bytes(largest.destination)},
          random_samples(Sample::integer)) {}

RouteTimer::RouteTimer(const Case& largest, const Settings& settings)
    : settings_(settings),
      gpu_(largest.options.device),
      second_stream_(largest.options.device),
      pinned_platform_(largest.options.device),
      pageable_(pageable_platform_, largest, rotation_bytes(pageable_platform_, settings)),
      pinned_(pinned_platform_, largest, rotation_bytes(pageable_platform_, settings)) {}

Conditions RouteTimer::conditions() const {
    return {describe_machine(), gpu_.card(),
            "host frames, timed by the wall clock in turns; medians; random data, rotating through at least " +
                std::to_string(rotation_bytes(pageable_platform_, settings_) >> 20) + " MiB at each end"};
}

// The routes of one case.
class RouteTimer::Run {
public:
    Run(RouteTimer& owner, const Case& job)
        : owner_(owner),
          job_(job),
          in_bytes_(frame_bytes(job.source)),
          out_bytes_(frame_bytes(job.destination)),
          device_in_(owner.gpu_.allocate(in_bytes_)),
          device_out_(owner.gpu_.allocate(out_bytes_)),
          cpu_(converter_on(Backend::cpu, job)),
          cuda_(converter_on(Backend::cuda, job)),
          queue_(cuda_, {.depth = kQueueDepth}) {}

    std::vector<RouteTime> run() {
        add_bus();
        add("blocking", Storage::pageable, [this](auto* from, auto* to) { block(from, to); });
        for (const Storage storage : {Storage::pinned, Storage::pageable}) {
            add_converter("cuda", storage, cuda_);
            const size_t frames =
                std::clamp(kStreamBytes / (in_bytes_ + out_bytes_), kFewestStreamFrames, kMostStreamFrames);
            add(
                "cuda stream", storage, [this](auto* from, auto* to) { queue_.submit(source(from), destination(to)); },
                static_cast<int>(frames));
            add_converter("cpu", storage, cpu_);
            add_converter("auto", storage, converter_on(Backend::automatic, job_));
        }
        std::vector<Step> steps;
        steps.reserve(routes_.size());
        for (Route& route : routes_) steps.emplace_back([&] { step(route); });
        const auto timings = time_in_turns(owner_.pageable_platform_, steps, owner_.settings_.seconds);

        std::vector<RouteTime> results;
        for (const Route& route : routes_) {
            const Timing& timing = timings[results.size()];
            results.push_back({route.name,
                               route.storage,
                               {timing.ms / route.frames, timing.min_ms / route.frames},
                               route.automatic ? route.automatic->stats().reason : "",
                               !route.converts || is_correct(route)});
        }
        return results;
    }

private:
    using Pass = std::function<void(const std::byte* from, std::byte* to)>;

    struct Route {
        std::string name;
        Storage storage;
        Pass pass;
        int frames;  // In one step.
        bool converts = true;
        std::optional<Converter> automatic{};
    };

    Route& add(const char* name, Storage storage, Pass pass, int frames = 1) {
        return routes_.emplace_back(Route{name, storage, std::move(pass), frames});
    }

    void add_bus() {
        CudaPlatform& up = owner_.gpu_;
        CudaPlatform& down = owner_.second_stream_;
        const auto add_copies = [&](const char* name, bool uploads, bool downloads) {
            const auto pass = [this, &up, &down, uploads, downloads](const std::byte* from, std::byte* to) {
                if (uploads) up.copy(device_in_.get(), from, in_bytes_);
                if (downloads) down.copy(to, device_out_.get(), out_bytes_);
                if (downloads) down.wait();
                if (uploads) up.wait();
            };
            add(name, Storage::pinned, pass).converts = false;
        };
        add_copies("upload", true, false);
        add_copies("download", false, true);
        add_copies("both copies", true, true);
    }

    void add_converter(const std::string& name, Storage storage, const Converter& convert) {
        Route& route = add(name.c_str(), storage,
                           [this, convert](auto* from, auto* to) { convert(source(from), destination(to)); });
        if (name != "auto") return;
        // Auto settles within a long job's first moments, and the rest of the job is what is timed.
        route.automatic = convert;
        for (const Stopwatch watch; watch.ms() < 200 * owner_.settings_.seconds;) step(route);
    }

    // Copy, kernel and copy, one after the other on the default stream.
    void block(const std::byte* from, std::byte* to) {
        const auto copy = [](const std::byte* target, const std::byte* origin, size_t bytes) {
            cuda::check(
                cuda::driver().copy_async(cuda::device_pointer(target), cuda::device_pointer(origin), bytes, nullptr),
                "copying");
        };
        copy(device_in_.get(), from, in_bytes_);
        cuda_.enqueue(wrap(job_.source, device_in_.get(), {}, Memory::cuda),
                      wrap(job_.destination, device_out_.get(), {}, Memory::cuda), nullptr);
        copy(to, device_out_.get(), out_bytes_);
        cuda::check(cuda::driver().stream_synchronize(nullptr), "running the benchmark");
    }

    void step(const Route& route) {
        Buffers& buffers = buffers_of(route);
        for (int frame = 0; frame < route.frames; ++frame) {
            route.pass(buffers.sources.next(in_bytes_), buffers.destinations.next(out_bytes_));
        }
        if (route.frames > 1) queue_.finish();
    }

    bool is_correct(const Route& route) {
        Buffers& buffers = buffers_of(route);
        if (expected_.empty()) {
            expected_.resize(out_bytes_);
            cpu_(source(buffers.sources.start()), destination(expected_.data()));
        }
        std::memset(buffers.destinations.start(), 0, out_bytes_);
        owner_.gpu_.set(device_out_.get(), std::byte{0}, out_bytes_);
        route.pass(buffers.sources.start(), buffers.destinations.start());
        queue_.finish();
        return std::memcmp(buffers.destinations.start(), expected_.data(), out_bytes_) == 0;
    }

    Buffers& buffers_of(const Route& route) {
        return route.storage == Storage::pinned ? owner_.pinned_ : owner_.pageable_;
    }
    [[nodiscard]] Frame source(const std::byte* data) const { return wrap(job_.source, data); }
    [[nodiscard]] Frame destination(const std::byte* data) const { return wrap(job_.destination, data); }

    RouteTimer& owner_;
    const Case& job_;
    size_t in_bytes_;
    size_t out_bytes_;
    Buffer device_in_;
    Buffer device_out_;
    Converter cpu_;
    Converter cuda_;
    Queue queue_;
    std::vector<Route> routes_;
    std::vector<std::byte> expected_;
};

std::vector<RouteTime> RouteTimer::run(const Case& job) { return Run(*this, job).run(); }

}  // namespace pixmill::bench
