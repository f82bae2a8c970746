#include "bench/measure.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>

#include "bench/machine.hpp"
#include "bench/trial.hpp"

namespace pixmill::bench {
namespace {

// The memory of a whole run, filled once: a ring for destinations, and one for each kind of source sample.
class Rings {
public:
    Rings(Rig& rig, RingSize size)
        : rig_(rig), size_(size), destinations_(rig, size, random_samples(Sample::integer)) {}

    Ring& destinations() { return destinations_; }

    Ring& sources(const Case& job) {
        Sample sample = Sample::integer;
        size_t phase = 0;
        if (!job.is_fill()) {
            const FormatInfo format = format_info(job.source.format);
            if (format.sample == PIXMILL_SAMPLE_HALF || format.sample == PIXMILL_SAMPLE_FLOAT) {
                sample = static_cast<Sample>(format.sample);
                phase = Shape(job, job.source).offset() % word_bytes(format);
            }
        }
        auto& ring = sources_[{sample, phase}];
        if (!ring) {
            // Floats stay sane in a frame that starts inside a word only if they move with it.
            auto pattern = random_samples(sample);
            std::rotate(pattern.begin(), pattern.end() - static_cast<ptrdiff_t>(phase), pattern.end());
            ring = std::make_unique<Ring>(rig_, size_, pattern);
        }
        return *ring;
    }

private:
    Rig& rig_;
    RingSize size_;
    Ring destinations_;
    std::map<std::pair<Sample, size_t>, std::unique_ptr<Ring>> sources_;
};

// A first call compiles just the kernel that will be timed, where Converter::prepare would compile every variant.
void compile_ahead(Rig& rig, std::vector<Trial>& trials) {
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        for (size_t index = next++; index < trials.size(); index = next++) trials[index].convert_at_start();
    };
    std::vector<std::future<void>> workers(std::min<size_t>(usable_cores(), trials.size()));
    for (auto& worker : workers) worker = std::async(std::launch::async, work);
    for (auto& worker : workers) worker.get();
    rig.wait();
}

Result run(Rig& rig, Trial& trial, const Settings& settings) {
    const ConverterInfo info = trial.converter().info();
    Result result{.job = trial.job(),
                  .backend = static_cast<Backend>(info.backend),
                  .route = info.backend_reason,
                  .bytes = trial.bytes_moved(),
                  .conversion = {},
                  .copy = {},
                  .create_ms = trial.create_ms()};
    if (settings.first_use) {
        const Stopwatch watch;
        trial.convert_at_start();
        rig.wait();
        result.first_use_ms = trial.create_ms() + watch.ms();
    }
    const std::array<Step, 2> steps{[&] { trial.convert_next(); }, [&] { trial.copy_next(); }};
    const auto timings = race(rig, steps, settings.seconds);
    result.conversion = timings[0];
    result.copy = timings[1];
    result.mismatch = trial.find_mismatch();
    return result;
}

}  // namespace

size_t rotation_bytes(const Rig& rig, const Settings& settings) {
    return settings.rotation > 0 ? settings.rotation : default_rotation(rig);
}

Conditions describe_conditions(const Rig& rig, const Settings& settings) {
    return {describe_machine(), rig.card(),
            rig.method() + " of (bytes read + bytes written) / 2; medians; random data, rotating through " +
                std::to_string(rotation_bytes(rig, settings) >> 20) + " MiB at each end"};
}

std::vector<Result> measure(Rig& rig, const std::vector<Case>& cases, const Settings& settings,
                            const std::function<void(const Result&)>& on_result) {
    RingSize size{.rotation = rotation_bytes(rig, settings)};
    for (const Case& job : cases) size.largest_piece = std::max(size.largest_piece, largest_piece(job));
    Rings rings(rig, size);

    const bool ahead = rig.memory() == Memory::cuda && !settings.first_use;
    const size_t group = ahead ? cases.size() : 1;
    std::vector<Result> results;
    for (size_t first = 0; first < cases.size(); first += group) {
        std::vector<Trial> trials;
        for (const Case& job : std::span(cases).subspan(first, group)) {
            trials.emplace_back(rig, job, rings.sources(job), rings.destinations());
        }
        if (ahead) compile_ahead(rig, trials);
        for (Trial& trial : trials) {
            results.push_back(run(rig, trial, settings));
            if (on_result) on_result(results.back());
        }
    }
    return results;
}

}  // namespace pixmill::bench
