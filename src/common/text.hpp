// Building messages and refusing calls.
#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>

#include "pixmill/types.hpp"

namespace pixmill {

template <class Part>
void append_part(std::string& text, const Part& part) {
    if constexpr (std::is_enum_v<Part>) {
        text += name(part);
    } else if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
        std::array<char, 32> digits{};
        text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
    } else {
        text += part;
    }
}

// Joins strings, numbers and named enumerations, whatever the locale.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    (append_part(text, parts), ...);
    return text;
}

// A caller's text for a message, which may reach a terminal: cut if long, and with control bytes replaced.
inline std::string printable(std::string_view text) {
    constexpr size_t kLongest = 60;
    std::string shown;
    for (const char letter : text.substr(0, kLongest)) shown += letter < ' ' || letter > '~' ? '?' : letter;
    return text.size() > kLongest ? shown + "..." : shown;
}

template <class... Parts>
[[noreturn]] void fail(Status status, const Parts&... parts) {
    throw Error(status, concat(parts...));
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
    fail(Status::invalid_argument, parts...);
}

}  // namespace pixmill
