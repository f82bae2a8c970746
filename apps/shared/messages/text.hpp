// Building text. Use `text` in place of fmt::format: {fmt}'s engine is compiled once, in text.cpp, so the programs need
// no libfmt at run time and the other files stay cheap to compile.
#pragma once

#define FMT_ASSERT(condition, message) ((void)0)  // Its handler would be the one symbol needed from libfmt.
#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pixmill::apps {

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments);

template <class... Arguments>
std::string text(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    return format_erased(pattern, fmt::make_format_args(arguments...));
}

std::string lower_case(std::string_view characters);
std::string_view trimmed(std::string_view characters);
std::vector<std::string_view> split(std::string_view characters, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string numbers(const std::vector<int64_t>& values, std::string_view separator);

// Decimal digits alone, or nothing if there is anything else or the value is past int64_t.
std::optional<int64_t> read_digits(std::string_view typed);

// "a", "a or b", "a, b or c"
std::string one_of(const std::vector<std::string>& parts);

// "1 frame", "2 frames"
std::string counted(long long count, std::string_view noun);

// With control characters and bytes that are not UTF-8 written as \x1b, so that a file's name cannot drive a terminal.
std::string escaped(std::string_view characters);

// Untrusted bytes, shortened, and with all but ASCII escaped.
std::string printable(std::string_view characters);

// How a message names a setting: "--from nv12", or "--force" with no value. The Python module, whose users type
// keywords, replaces `spell_setting` once at its start.
inline std::string (*spell_setting)(std::string_view name, std::string_view value) = nullptr;
std::string setting(std::string_view name, std::string_view value = {});

// A word that a POSIX shell reads back as these characters.
std::string shell_word(std::string_view characters);

}  // namespace pixmill::apps
