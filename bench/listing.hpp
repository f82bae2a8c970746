// Comparisons as a table or as JSON. A ratio is pixmill's time over the quickest peer's.
#pragma once

#include "comparison.hpp"
#include "messages/json.hpp"

namespace pixmill::bench {

// Each of these ends with a new line. `peers` names the columns.
std::string listing_head(const Conditions& conditions, const std::string& device, const std::vector<std::string>& peers,
                         bool resizes);
std::string listing_row(const Comparison& comparison, const std::vector<std::string>& peers);

// Every case that a peer wins, then the median and the worst ratio of each size, warm and cold.
std::string listing_summary(const std::vector<Comparison>& comparisons);

// One object for each implementation.
std::vector<apps::JsonObject> json_objects(const Comparison& comparison, const Conditions& conditions);

}  // namespace pixmill::bench
