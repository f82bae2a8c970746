// PIXMILL_LONG_TESTS=1 makes the seeded and exhaustive tests run for minutes instead of seconds.
#pragma once

#include <cstdlib>
#include <string_view>

namespace pixmill::test {

inline bool long_mode() {
    const char* value = std::getenv("PIXMILL_LONG_TESTS");
    return value != nullptr && std::string_view(value) == "1";
}

inline int quick_or_long(int quick, int slow) { return long_mode() ? slow : quick; }

}  // namespace pixmill::test
