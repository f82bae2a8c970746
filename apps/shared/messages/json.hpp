// JSON output: a list of flat objects. Only json.cpp includes the library, which is slow to compile.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace pixmill::apps {

// An infinite number is written as null.
using JsonValue =
    std::variant<std::nullptr_t, bool, int64_t, double, std::string, std::vector<std::string>, std::vector<int64_t>>;

struct JsonMember {
    std::string key;
    JsonValue value;
};

using JsonObject = std::vector<JsonMember>;

// Keeps the members' order, and ends with a new line.
std::string to_json(const std::vector<JsonObject>& objects);

}  // namespace pixmill::apps
