// The rules of docs/colour.md in float64. It shares nothing with the planner, and uses the format table only to reach
// samples and for the tags that a name implies.
#pragma once

#include <string>

#include "support/cases.hpp"

namespace pixmill::test {

// Empty if every sample in the case's rows is within the error bound; otherwise the first one that is not.
std::string departure_from_model(const Case& c, const TestFrame& source, const TestFrame& destination);

}  // namespace pixmill::test
