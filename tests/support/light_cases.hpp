// Seeded conversions of light and alpha.
#pragma once

#include "support/box_cases.hpp"

namespace pixmill::test {

// The numbers of a LUT, for a model to read.
struct LutRows {
    int size_1d = 0;
    int size_3d = 0;
    std::vector<float> rows_1d{};
    std::vector<float> rows_3d{};
    pixmill_lut_domain domain_1d{{0, 0, 0}, {1, 1, 1}};
    pixmill_lut_domain domain_3d{{0, 0, 0}, {1, 1, 1}};
    bool in_video_range = false;  // Only a .cube can say these two.
    bool out_video_range = false;

    [[nodiscard]] std::string cube() const;
    [[nodiscard]] ColourLut make() const;
};

// A smooth look with some noise on it. The LUT of a case from `with_light` is that of its content_seed.
LutRows make_lut_rows(uint64_t seed);

// Adds tags and options of light to any case. The library refuses none of the results.
Case with_light(Case c);
BoxCase with_light(BoxCase c);

// Every other one has geometry too.
Case make_light_case(int index, const CaseLimits& limits = {.max_width = 70, .max_height = 24});

// HDR10 to SDR and the other jobs that are timed.
std::vector<Case> light_job_cases(int width, int height);

std::string describe_light(const Case& c);

}  // namespace pixmill::test
