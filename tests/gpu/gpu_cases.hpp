// The seeded cases, reshaped so that they reach both of a plan's kernels and rows of several warps.
#pragma once

#include <array>
#include <cstdlib>
#include <vector>

#include "api/converter.hpp"
#include "api/views.hpp"
#include "format/names.hpp"
#include "support/cases.hpp"
#include "support/chains.hpp"

namespace pixmill::test {

inline Case make_gpu_case(int index, uint64_t seed = 1) {
    Case c = make_case(index, {.max_width = index % 3 == 0 ? 100 : 1200, .max_height = 20, .seed = seed});
    // With no bias, a negative factor can leave the wrong sign on a zero.
    if (index % 3 == 1 && find_format(c.destination.format).format->is_float()) {
        c.options.scale = {-1, -0.5F, -255, -2};
        c.options.bias = {};
    }
    if (index % 2 == 0) return c;
    for (Placement* placement : {&c.source_placement, &c.destination_placement}) {
        *placement = {.stride_multiple = 16, .negative_planes = placement->negative_planes};
    }
    // At a multiple of 64 pixels most rows are whole chunks, and at one of 192 all are.
    if (index % 4 == 1) c.source.width = c.destination.width = round_up(c.destination.width, index % 8 == 1 ? 192 : 64);
    return c;
}

inline std::vector<Case> seeded_gpu_cases(int count) {
    std::vector<Case> cases(count);
    for (int index = 0; index < count; ++index) cases[index] = make_gpu_case(index);
    return cases;
}

inline std::vector<Case> seeded_chain_cases(int count) {
    std::vector<Case> cases(count);
    for (int index = 0; index < count; ++index) cases[index] = chained(make_gpu_case(index, 2));
    return cases;
}

// Chroma that goes up and down again, with filters that cross every edge of the frame between the stages.
inline Case edge_chain_case(const char* from, const char* to, int width, int height, bool interlaced) {
    Case c = plain_case({.format = from, .width = width, .height = height, .siting = Siting::center},
                        {.format = to, .siting = Siting::topleft}, {.interlaced = interlaced});
    c.between = "gbrpf32le";
    return c;
}

// Drivers compile one kernel at a time, and GoogleTest cannot split a test among processes.
// So PIXMILL_GPU_SHARE=K/N keeps only every Nth case, from the Kth.
template <class Item>
std::vector<Item> shared_out(const std::vector<Item>& cases) {
    const char* share = std::getenv("PIXMILL_GPU_SHARE");
    const std::string text = share == nullptr ? "0/1" : share;
    const size_t step = std::max(1UL, std::stoul(text.substr(text.find('/') + 1)));
    std::vector<Item> kept;
    for (size_t index = std::stoul(text); index < cases.size(); index += step) kept.push_back(cases[index]);
    return kept;
}

// Every pair of the formats that exporters and capture programs use most, at an even and an odd size.
inline std::vector<Case> main_job_cases() {
    constexpr std::array kFormats{"vuya_4444_32f", "vuya_4444_32f_709", "bgra_4444_32f", "ayuv64le",
                                  "yuv420p",       "yuv420p10le",       "yuv422p10le",   "p010le",
                                  "nv12",          "uyvy422",           "yuyv422",       "v210",
                                  "r12l",          "rgb12msble",        "rgb48le",       "rgb24",
                                  "bgra"};
    std::vector<Case> cases;
    for (const char* from : kFormats) {
        for (const char* to : kFormats) {
            for (const auto& [width, height] : {std::pair{576, 6}, {541, 5}}) {
                cases.push_back(plain_case({from, width, height}, {to, width, height}));
            }
        }
    }
    return cases;
}

inline const Plan& plan_of(const Converter& converter) { return converter.get()->plan(); }

inline Job job_of(const Case& c, const Plan& plan, const Frame& source, const Frame& destination) {
    Job job = api::make_job(plan, &source, &destination);
    job.rows = api::checked_rows(plan, c.first_row, c.rows);
    return job;
}

inline Job job_of(const Case& c, const Plan& plan, const CaseFrames& frames) {
    return job_of(c, plan, frames.input().frame(), frames.destination.frame());
}

}  // namespace pixmill::test
