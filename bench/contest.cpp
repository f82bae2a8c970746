#include "contest.hpp"

#include <algorithm>

#include "bench/trial.hpp"
#include "messages/text.hpp"
#include "pictures.hpp"

namespace pixmill::bench {
namespace {

// Some peers read or write a vector past a frame's end.
constexpr size_t kOverrun = 4096;

RingSize ring_size(const Rig& rig, const std::vector<Case>& cases, const Settings& settings) {
    RingSize size{.rotation = rotation_bytes(rig, settings)};
    for (const Case& job : cases) size.largest_piece = std::max(size.largest_piece, largest_piece(job) + kOverrun);
    return size;
}

bool upsamples_chroma(const Case& job) {
    return !job.is_fill() &&
           format_info(job.source.format).subsampling_x > format_info(job.destination.format).subsampling_x;
}

}  // namespace

Contest::Contest(Rig& rig, const std::vector<Case>& cases, const Settings& settings)
    : rig_(rig),
      seconds_(settings.seconds),
      size_(ring_size(rig, cases, settings)),
      destinations_(rig, size_, random_samples(Sample::integer)),
      picture_(rig.allocate(size_.largest_piece)) {}

Outcome Contest::run(const Case& job, const Entries& peers) {
    ring_formats_.clear();
    patches_.clear();
    Entries entries = own_entries(job);
    entries.insert(entries.end(), peers.begin(), peers.end());

    Trial yardstick(rig_, job, sources(job.source.format), destinations_);
    std::vector<Step> steps;
    for (const Entry& entry : entries) steps.push_back(step(entry));
    steps.emplace_back([&] { yardstick.copy_next(); });
    const auto timings = race(rig_, steps, seconds_);

    Outcome outcome{timings.back(), {}};
    for (size_t index = 0; index < entries.size(); ++index) {
        outcome.scores.push_back({entries[index], timings[index], measure_error(entries[index])});
    }
    return outcome;
}

// Beside the default, the chroma of the peers' quickest settings.
Entries Contest::own_entries(const Case& job) {
    Entries entries;
    for (const ChromaUp chroma_up : {ChromaUp::linear, ChromaUp::nearest}) {
        if (chroma_up == ChromaUp::nearest && !upsamples_chroma(job)) continue;
        Case own = job;
        own.options.chroma_up = chroma_up;
        Trial trial(rig_, own, sources(job.source.format), destinations_);
        const std::string mismatch = trial.find_mismatch();
        if (!mismatch.empty()) {
            throw std::runtime_error(apps::text("{} to {}: {}", job.source.format, job.destination.format, mismatch));
        }
        const auto convert = [this, converter = trial.converter()](const Frame& source, const Frame& destination) {
            rig_.convert(converter, {&source, 1}, {&destination, 1});
        };
        entries.push_back(
            {"pixmill", pixmill_version(), chroma_up == ChromaUp::nearest ? "chroma-up nearest" : "", own, convert});
    }
    return entries;
}

Ring& Contest::sources(const std::string& format) {
    const size_t index = std::find(ring_formats_.begin(), ring_formats_.end(), format) - ring_formats_.begin();
    if (index == ring_formats_.size()) {
        ring_formats_.push_back(format);
        const Bytes noise = format == kFill ? random_samples(Sample::integer) : mild_noise(format);
        if (index == source_rings_.size()) {
            source_rings_.push_back(std::make_unique<Ring>(rig_, size_, noise));
        } else {
            source_rings_[index]->fill(noise);
        }
    }
    return *source_rings_[index];
}

Step Contest::step(const Entry& entry) {
    const Case& job = entry.job;
    return [this, &entry, &ring = sources(job.source.format), from = Shape(job, job.source),
            to = Shape(job, job.destination)] {
        entry.convert(from.frame(ring.next(from.piece_bytes()), rig_.memory()),
                      to.frame(destinations_.next(to.piece_bytes()), rig_.memory()));
    };
}

std::optional<double> Contest::measure_error(const Entry& entry) {
    const Case& job = entry.job;
    if (job.is_fill()) return std::nullopt;
    Bytes& patches = patches_[job.source.format];
    if (patches.empty()) patches = colour_patches(job.source);
    Bytes output(frame_bytes(job.destination));

    rig_.transfer(picture_.get(), patches.data(), patches.size());
    rig_.set(destinations_.start(), std::byte{0}, output.size());
    entry.convert(wrap(job.source, picture_.get(), {}, rig_.memory()),
                  wrap(job.destination, destinations_.start(), {}, rig_.memory()));
    rig_.transfer(output.data(), destinations_.start(), output.size());
    return largest_error(job, patches, output);
}

}  // namespace pixmill::bench
