#define FMT_HEADER_ONLY
#include "messages/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace pixmill::apps {
namespace {

std::string hex_escape(char letter) { return text("\\x{:02x}", static_cast<unsigned char>(letter)); }

// The bytes of the printable UTF-8 character at the start, or 0.
size_t printable_length(std::string_view characters) {
    const auto byte = [&](size_t index) { return static_cast<unsigned char>(characters[index]); };
    if (byte(0) < 0x80) return byte(0) >= ' ' && byte(0) <= '~' ? 1 : 0;
    const auto length = static_cast<size_t>(std::countl_one(byte(0)));
    if (byte(0) < 0xC2 || byte(0) > 0xF4 || length > characters.size()) return 0;
    for (size_t index = 1; index < length; ++index) {
        if (byte(index) >> 6 != 2) return 0;
    }
    return byte(0) == 0xC2 && byte(1) < 0xA0 ? 0 : length;  // U+0080 to U+009F are controls too.
}

}  // namespace

std::string format_erased(fmt::string_view pattern, fmt::format_args arguments) {
    return fmt::vformat(pattern, arguments);
}

std::string lower_case(std::string_view characters) {
    std::string result(characters);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string_view trimmed(std::string_view characters) {
    constexpr std::string_view kSpace = " \t\r\n";
    const size_t first = characters.find_first_not_of(kSpace);
    if (first == std::string_view::npos) return {};
    return characters.substr(first, characters.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> split(std::string_view characters, char separator) {
    std::vector<std::string_view> parts;
    for (size_t start = 0; start <= characters.size();) {
        const size_t end = std::min(characters.find(separator, start), characters.size());
        parts.push_back(characters.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string result;
    for (const std::string& part : parts) {
        if (&part != &parts.front()) result += separator;
        result += part;
    }
    return result;
}

std::string numbers(const std::vector<int64_t>& values, std::string_view separator) {
    std::string result;
    for (const int64_t value : values) result += text("{}{}", result.empty() ? "" : separator, value);
    return result;
}

std::optional<int64_t> read_digits(std::string_view typed) {
    int64_t value = 0;
    const char* end = typed.data() + typed.size();
    const auto [stop, error] = std::from_chars(typed.data(), end, value);
    if (typed.starts_with('-') || error != std::errc{} || stop != end) return std::nullopt;
    return value;
}

std::string one_of(const std::vector<std::string>& parts) {
    if (parts.size() < 2) return join(parts, "");
    return join({parts.begin(), parts.end() - 1}, ", ") + " or " + parts.back();
}

std::string counted(long long count, std::string_view noun) {
    return text("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string escaped(std::string_view characters) {
    std::string result;
    while (!characters.empty()) {
        const size_t length = printable_length(characters);
        result += length == 0 ? hex_escape(characters[0]) : std::string(characters.substr(0, length));
        characters.remove_prefix(std::max<size_t>(length, 1));
    }
    return result;
}

std::string printable(std::string_view characters) {
    constexpr size_t kLongest = 40;
    std::string result;
    for (const char letter : characters.substr(0, kLongest)) {
        const bool plain = letter >= ' ' && letter <= '~';
        result += plain ? std::string(1, letter) : hex_escape(letter);
    }
    return characters.size() > kLongest ? result + "..." : result;
}

std::string setting(std::string_view name, std::string_view value) {
    if (spell_setting != nullptr) return spell_setting(name, value);
    return text("--{}{}{}", name, value.empty() ? "" : " ", value);
}

std::string shell_word(std::string_view characters) {
    constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyz0123456789_-+./:,%=";
    const bool plain = !characters.empty() && lower_case(characters).find_first_not_of(kPlain) == std::string::npos;
    if (plain) return std::string(characters);
    if (escaped(characters) != characters) {
        std::string quoted = "$'";
        for (const char letter : characters) {
            const bool as_is = letter >= ' ' && letter <= '~' && letter != '\'' && letter != '\\';
            quoted += as_is ? std::string(1, letter) : hex_escape(letter);
        }
        return quoted + "'";
    }
    const auto parts = split(characters, '\'');
    return "'" + join({parts.begin(), parts.end()}, "'\\''") + "'";
}

}  // namespace pixmill::apps
