// The rules of docs/colour.md and docs/geometry.md in float64. It shares nothing with the planner, and uses the format
// table only to reach samples and for the tags that a name implies.
#pragma once

#include <string>

#include "support/box_cases.hpp"
#include "support/cases.hpp"

namespace pixmill::test {

// Empty if every sample in the case's rows is within the error bound; otherwise the first one that is not.
std::string departure_from_model(const Case& c, const TestFrame& source, const TestFrame& destination,
                                 const std::optional<SourceBox>& box = {});

std::string departure_from_model(const BoxCase& c, const BoxFrames& frames);

// Sets the source samples under some destination samples to the ends of their range, by the signs of their weights.
void provoke_overshoot(const Case& c, TestFrame& source, const std::optional<SourceBox>& box = {});

}  // namespace pixmill::test
