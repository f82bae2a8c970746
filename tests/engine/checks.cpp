#include "engine/checks.hpp"

#include <sys/mman.h>

#include <barrier>
#include <cstring>
#include <deque>
#include <mutex>
#include <thread>

#include "api/converter.hpp"
#include "common/text.hpp"
#include "drivers/cuda/driver.hpp"
#include "engine/background.hpp"
#include "transfer/slices.hpp"

namespace pixmill::test {
namespace {

const Image kNumbered{"rgba", 4, 2};
const Image kReversed{"abgr", 4, 2};
constexpr int kPixels = 8;
constexpr int kInFlight = 5;  // More than a queue's depth, so that submissions wait.

uint32_t* pixels(const Frame& frame) { return static_cast<uint32_t*>(frame.planes[0]); }

// One thread's share of check_numbered_frames.
class Sender {
public:
    Sender(Queue& queue, Storage storage)
        : queue_(queue),
          sources_(kNumbered, {.frames = kInFlight, .storage = storage}),
          destinations_(kReversed, {.frames = kInFlight, .storage = storage}) {}

    void send(uint32_t first, uint32_t end) {
        for (uint32_t number = first; number < end + kInFlight; ++number) {
            if (number >= first + kInFlight) receive(number - kInFlight);
            if (number >= end) continue;
            Flight& flight = flights_[number % kInFlight];
            flight.source = sources_.acquire();
            flight.destination = destinations_.acquire();
            std::fill_n(pixels(flight.source), kPixels, number);
            flight.job = queue_.submit(flight.source, flight.destination);
        }
    }

    std::string finding;

private:
    struct Flight {
        PooledFrame source;
        PooledFrame destination;
        QueuedJob job;
    };

    void receive(uint32_t number) {
        const Flight flight = std::move(flights_[number % kInFlight]);
        flight.job.wait_source_released();
        std::fill_n(pixels(flight.source), kPixels, ~0U);
        flight.job.wait();
        const auto right =
            std::count(pixels(flight.destination), pixels(flight.destination) + kPixels, __builtin_bswap32(number));
        if (right != kPixels && finding.empty()) finding = concat("frame ", number, " has another's pixels");
        if (flight.job.number() <= last_job_ && finding.empty()) finding = concat("frame ", number, " is out of order");
        last_job_ = flight.job.number();
    }

    Queue& queue_;
    FramePool sources_;
    FramePool destinations_;
    std::array<Flight, kInFlight> flights_;
    uint64_t last_job_ = 0;
};

}  // namespace

StoredFrame::StoredFrame(const TestFrame& original, Storage storage) : original_(original), storage_(storage) {
    for (int plane = 0; storage != Storage::pageable && plane < original.format().plane_count; ++plane) {
        planes_.emplace_back(original.buffer(plane).size(), storage);
    }
    copy(true);
}

Frame StoredFrame::frame() const {
    if (planes_.empty()) return original_.frame();
    std::array<void*, kMaxPlanes> starts{};
    for (size_t plane = 0; plane < planes_.size(); ++plane) starts.at(plane) = planes_[plane].data();
    return original_.frame_at(starts, storage_ == Storage::cuda ? Memory::cuda : Memory::host);
}

const TestFrame& StoredFrame::fetch() const {
    copy(false);
    return original_;
}

void StoredFrame::copy(bool out) const {
    for (int plane = 0; plane < std::ssize(planes_); ++plane) {
        std::byte* from = original_.buffer(plane).data();
        std::byte* to = planes_[plane].data();
        if (!out) std::swap(from, to);
        if (storage_ == Storage::pinned) {
            std::memcpy(to, from, planes_[plane].size());
            continue;
        }
        const cuda::ContextScope scope(cuda::primary_context(0));
        cuda::check(cuda::driver().copy_async(cuda::device_pointer(to), cuda::device_pointer(from),
                                              planes_[plane].size(), nullptr),
                    "copying");
        cuda::check(cuda::driver().stream_synchronize(nullptr), "copying");
    }
}

StoredCase::StoredCase(const Case& c, Storage from, Storage to)
    : expected_(run(c, {.backend = Backend::reference})),
      frames_(c),
      source_(frames_.source, from),
      destination_(frames_.destination, to) {}

FineSlices::FineSlices() : usual_(transfer::grain_bytes.exchange(256)) {}

FineSlices::~FineSlices() { transfer::grain_bytes = usual_; }

void report_cpu_time(const Converter& converter, double ms, Storage storage) {
    const auto access = storage == Storage::pinned ? backends::Access::pinned : backends::Access::staged;
    for (int frame = 0; frame < engine::RouteHistory::kFewestFrames; ++frame) {
        converter.get()->engine()->router()->record({access, access}, engine::Route::cpu, ms);
    }
}

std::string check_during_capture(const std::function<void()>& begin, const std::function<bool()>& end) {
    const Case c = plain_case({"nv12", 32, 16}, {"bgra", 32, 16});
    std::deque<StoredCase> stored;
    for (int mix = 0; mix < 2 * 9; ++mix) stored.emplace_back(c, kStorages.at(mix / 3 % 3), kStorages.at(mix % 3));
    std::string finding;
    begin();
    try {
        const Converter automatic(large_case().source, large_case().destination);
        report_cpu_time(automatic, kVerySlowMs);
        engine::background::wait();
        if (automatic.stats().backend != PIXMILL_BACKEND_CUDA) finding = automatic.stats().reason;

        const Converter convert(c.source, c.destination, {.backend = Backend::cuda, .threads = 2, .timings = true});
        Queue queue(convert);
        for (int mix = 0; mix < 9; ++mix) {
            convert(stored[mix].source(), stored[mix].destination());
            queue.submit(stored[9 + mix].source(), stored[9 + mix].destination());
        }
        queue.finish();
        convert.prepare();
        std::vector<std::byte> own(1 << 20);
        const std::array buffers{Buffer(64, Storage::pinned), Buffer(64, Storage::cuda), Buffer::registered(own)};
    } catch (const Error& error) {
        finding = error.what();
    }
    if (!end()) finding += " (the capture was spoiled)";
    for (const StoredCase& each : stored) finding += each.difference();
    return finding;
}

std::string check_bad_device_frames() {
    const Image image{"nv12", 16, 8};
    const Converter convert(image, {"nv21"});
    TestFrame picture(image);
    picture.randomise(1);
    const TestFrame untouched({"nv21", 16, 8});
    const StoredFrame source(picture, Storage::cuda);
    const std::array results{StoredFrame(untouched, Storage::cuda), StoredFrame(untouched, Storage::cuda),
                             StoredFrame(untouched, Storage::cuda)};
    const std::array<std::pair<std::function<void(Frame&)>, std::string_view>, 3> faults{{
        {[&](Frame& frame) { frame.planes[1] = picture.frame().planes[1]; }, "does not know its address"},
        {[](Frame& frame) { frame.strides[1] = int64_t{1} << 38; }, "runs past the end"},
        {[](Frame& frame) { frame.strides[1] = -(int64_t{1} << 38); }, "does not know its address"},
    }};
    const auto refusal = [](const auto& call) -> std::string {
        try {
            call();
            return "nothing was refused";
        } catch (const Error& error) {
            return error.status() == Status::invalid_argument ? error.what() : "the status is wrong";
        }
    };
    for (const auto& [spoil, cause] : faults) {
        for (int place = 0; place < 6; ++place) {
            std::array sources{source.frame(), source.frame(), source.frame()};
            std::array destinations{results[0].frame(), results[1].frame(), results[2].frame()};
            spoil((place < 3 ? sources : destinations).at(place % 3));
            const std::string where = concat("plane 1 of the ", place < 3 ? "source" : "destination");
            std::string batch = refusal([&] { convert.enqueue(sources, destinations, nullptr); });
            std::string single = refusal([&] { convert(sources.at(place % 3), destinations.at(place % 3)); });
            if (!single.starts_with(where) || single.find(cause) == std::string::npos) return single;
            if (batch != concat("frame ", place % 3, " of the batch: ", single)) return batch;
        }
    }
    Frame mislabelled = source.frame();
    mislabelled.memory = PIXMILL_MEMORY_HOST;
    std::string message = refusal([&] { convert(mislabelled, results[0].frame()); });
    if (message.find("marked as host memory") == std::string::npos) return message;
    std::string finding;
    for (const StoredFrame& result : results) finding += result.fetch().difference_from(TestFrame(untouched.image()));
    return finding;
}

std::string check_mix(const Case& c, int mix) {
    const Storage from = kStorages.at(mix / 3);
    const Storage to = kStorages.at(mix % 3);
    const StoredCase stored(c, from, to);
    run(c, make_converter(c, {.backend = Backend::cuda, .threads = 3}), stored.source(), stored.destination());
    const std::string difference = stored.difference();
    return difference.empty() ? "" : concat(from, " to ", to, ", ", describe(c), ": ", difference);
}

std::string check_boxes(const BoxCase& c, int way) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const auto copy = [](const void* to, const void* from, size_t bytes) {
        cuda::check(cuda::driver().copy_async(cuda::device_pointer(to), cuda::device_pointer(from), bytes, nullptr),
                    "copying");
        cuda::check(cuda::driver().stream_synchronize(nullptr), "copying");
    };
    BoxFrames frames(c);
    std::deque<StoredFrame> stored;
    std::vector<Frame> sources;
    sources.reserve(frames.sources.size());
    for (const TestFrame& source : frames.sources)
        sources.push_back(stored.emplace_back(source, Storage::cuda).frame());
    const Buffer destinations(frames.destinations.size(), Storage::cuda);
    copy(destinations.data(), frames.destinations.data(), destinations.size());
    const Buffer boxes(c.boxes.size() * sizeof(SourceBox), Storage::cuda);
    copy(boxes.data(), c.boxes.data(), boxes.size());

    BoxBatch batch = frames.batch_at(sources, destinations.data(), Memory::cuda);
    if (way == 2) {
        batch.boxes = {reinterpret_cast<const SourceBox*>(boxes.data()), c.boxes.size()};
        batch.box_memory = Memory::cuda;
    }
    const Converter converter = make_converter(c, {});
    way == 0 ? converter.convert_boxes(batch) : converter.enqueue_boxes(batch, nullptr);
    copy(frames.destinations.data(), destinations.data(), destinations.size());
    const std::string difference = frames.difference_from(run(c, {.backend = Backend::reference}));
    return difference.empty() ? "" : concat("way ", way, ", ", describe(c), ": ", difference);
}

std::string check_long_strides(bool pinned) {
    static constexpr int64_t kStride = (int64_t{1} << 31) + 16;
    static constexpr size_t kBytes = 2 * kStride + 16;
    void* mapping = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return "the rows could not be mapped";
    const std::shared_ptr<std::byte> rows(static_cast<std::byte*>(mapping), [](void* start) { munmap(start, kBytes); });
    const Buffer registration = pinned ? Buffer::registered({rows.get(), kBytes}) : Buffer();
    TestFrame picture({"rgba", 4, 3});
    picture.randomise(1);
    const TestFrame result(picture.image());
    Converter(picture.image(), {"bgra"}, {.backend = Backend::cuda})(picture.frame(), Frame({rows.get()}, {kStride}));
    if (rows.get()[2 * kStride] != picture.row(0, 2)[2]) return "the last row is not in its place";
    const Frame upside_down({rows.get() + 2 * kStride}, {-kStride});
    Converter({"bgra", 4, 3}, {"rgba"}, {.backend = Backend::cuda, .flip = true})(upside_down, result.frame());
    return result.difference_from(picture);
}

std::string check_numbered_frames(Backend backend, const NumberedRun& run) {
    const Converter converter(kNumbered, kReversed, {.backend = backend});
    std::vector<Queue> queues;
    std::vector<Sender> senders;
    while (std::ssize(queues) < (run.share_queue ? 1 : run.threads)) queues.emplace_back(converter);
    while (std::ssize(senders) < run.threads) senders.emplace_back(queues[senders.size() % queues.size()], run.storage);

    std::array<int64_t, 2> usage{};
    size_t phase = 0;
    std::barrier pause(run.threads, [&]() noexcept { usage[phase++] = run.usage(); });
    std::vector<std::jthread> threads(run.threads);
    for (int index = 0; index < run.threads; ++index) {
        threads[index] = std::jthread([&, index] {
            const uint32_t first = index * run.frames;
            senders[index].send(first, first + run.frames / 10);
            pause.arrive_and_wait();
            senders[index].send(first + run.frames / 10, first + run.frames);
            pause.arrive_and_wait();
        });
    }
    threads.clear();

    for (const Sender& sender : senders) {
        if (!sender.finding.empty()) return sender.finding;
    }
    int64_t finished = 0;
    for (const Queue& queue : queues) finished += static_cast<int64_t>(queue.info().finished);
    if (finished != int64_t{run.threads} * run.frames) return concat(finished, " jobs were finished");
    return usage[0] == usage[1] ? "" : concat("the usage went from ", usage[0], " to ", usage[1]);
}

}  // namespace pixmill::test
