// What the benchmark converts.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pixmill/pixmill.hpp"

namespace pixmill::bench {

// In place of a source format: the destination is filled with one colour.
constexpr std::string_view kFill = "fill";

constexpr int kUsualWidth = 3840;
constexpr int kUsualHeight = 2160;

struct Case {
    Image source{};
    Image destination{};  // A side of 0 follows from the source and the options, as in a converter.
    Options options{};
    bool unaligned = false;       // Rows without padding, in frames that start `offset` past an aligned address.
    std::optional<int> offset{};  // In bytes; by default, one word of the frame's format.
    int batch = 1;                // Frames per call.
    bool boxes = false;           // The batch is then boxes_of the case, all from one source frame.
    bool picture = false;         // The source is like a photograph, and not noise.

    [[nodiscard]] bool is_fill() const { return source.format == kFill; }
};

// Seeded, with sides of a tenth to a half of the frame's height.
std::vector<SourceBox> boxes_of(const Case& job);

// Such as "pq to bt709" or "LUT"; empty for a case that has neither.
std::string light_name(const Case& job);

// Each of these returns copies of `model` with the formats set, and a size wherever the model has none.

Case pair_case(Case model, std::string_view from, std::string_view to);

// The jobs that users run most, and a fill.
std::vector<Case> headline_cases(const Case& model);

// Proxies, enlargements, model input, boxes and turns. Each sets its own sizes, filter and batch.
std::vector<Case> resizing_cases(const Case& model);

// HDR to SDR and to HDR, a LUT and cinema's XYZ, on pictures. Those for peers have the peers' formats and are 1080p.
// The others also have HDR10 to SDR at half the size, in one pass and as its two halves.
std::vector<Case> light_cases(const Case& model, bool for_peers = false);

// Distinct pairs that depend only on the seed. With N formats, each run of N pairs has every format as a source and
// as a destination.
std::vector<Case> sweep_cases(const Case& model, int pairs, uint32_t seed);

// Every `parts`th case, starting at case `part`, which counts from 1.
std::vector<Case> slice(const std::vector<Case>& cases, int part, int parts);

}  // namespace pixmill::bench
