// Holds conversions of light to the bound of docs/light.md, which is a margin around a span of results.
#pragma once

#include <string>

#include "support/light_cases.hpp"

namespace pixmill::test {

// The sample furthest outside its span, over any number of conversions.
struct WorstExcess {
    // Beyond the rounding, as a share of the margin: 1/8 of a code, or 2^-18 max(1, |v|). So 1 is the bound.
    double share = 0;
    std::string where{};
};

// Empty if every sample in the case's rows is within the bound; otherwise the first one that is not. `lut` holds the
// numbers of the case's LUT. A case whose steps all vanish is held to the rules without light.
std::string departure_from_span(const Case& c, const LutRows& lut, const TestFrame& source,
                                const TestFrame& destination, WorstExcess& worst,
                                const std::optional<SourceBox>& box = {});

}  // namespace pixmill::test
