// Seeded batches of boxes. To hold a back end to the reference:
//
//     const BoxCase c = make_box_case(index);
//     EXPECT_EQ(run(c, {Backend::cpu}).difference_from(run(c, {Backend::reference})), "") << describe(c);
#pragma once

#include <span>
#include <string>
#include <vector>

#include "support/cases.hpp"

namespace pixmill::test {

struct BoxCase {
    Case
        each{};  // What all boxes share: formats, tags, options and placements. Without `sizes`, the sources' size too.
    std::vector<SourceSize> sizes{};
    int source_count = 1;
    std::vector<SourceBox> boxes{};
    int gap = 0;  // Extra bytes between destinations.
};

// Some boxes lie partly or wholly outside their frames, and some are bad. The library refuses none of the batches.
BoxCase make_box_case(int index, const CaseLimits& limits = {.max_width = 60, .max_height = 30});

std::string describe(const BoxCase& c);

Converter make_converter(const BoxCase& c, const Engine& engine);

// A batch's frames before it has run: random sources, and destinations full of the marker.
class BoxFrames {
public:
    explicit BoxFrames(const BoxCase& c);

    std::vector<TestFrame> sources;
    std::vector<std::byte> destinations;  // All of them, with their padding.

    // The result points into this object.
    [[nodiscard]] BoxBatch batch();

    // The same for copies of the sources and of `destinations`, such as in device memory. The boxes stay on the host.
    [[nodiscard]] BoxBatch batch_at(std::span<const Frame> source_frames, void* all_destinations, Memory memory) const;

    // A copy of one box's result.
    [[nodiscard]] TestFrame destination(size_t box) const;

    // Empty if the destinations and their padding are all equal.
    [[nodiscard]] std::string difference_from(const BoxFrames& expected) const;

private:
    BoxCase case_;
    TestFrame blank_;
    std::vector<Frame> host_sources_;
    int64_t step_;
};

// Converts on fresh host frames.
BoxFrames run(const BoxCase& c, const Engine& engine);

}  // namespace pixmill::test
