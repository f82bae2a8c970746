#include "api/option_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "common/text.hpp"

namespace pixmill::api {
namespace {

template <class... Parts>
[[noreturn]] void reject(std::string_view text, const Parts&... expected) {
    refuse("'", printable(text), "' is not ", expected...);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n";
    const size_t first = text.find_first_not_of(kSpace);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

// In lower case and without punctuation, so that BT.709 is bt709. A leading sign or dot stays: -1 is not 1.
std::string folded(std::string_view text) {
    std::string word;
    for (const char letter : trimmed(text)) {
        if (!word.empty() && std::string_view(".-_ ").find(letter) != std::string_view::npos) continue;
        word += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return word;
}

template <class Number>
std::optional<Number> read_all(std::string_view text) {
    text = trimmed(text);
    Number value{};
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// NaN if the text is neither a number nor a quotient of two.
double read_real(std::string_view text) {
    constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
    const size_t slash = text.find('/');
    const double top = read_all<double>(text.substr(0, slash)).value_or(kNone);
    const double bottom = slash == std::string_view::npos ? 1 : read_all<double>(text.substr(slash + 1)).value_or(0);
    return bottom == 0 ? kNone : top / bottom;
}

}  // namespace

int32_t parse_switch(std::string_view text) {
    const std::string word = folded(text);
    if (word == "1" || word == "true" || word == "on" || word == "yes") return 1;
    if (word == "0" || word == "false" || word == "off" || word == "no") return 0;
    reject(text, "true or false");
}

int32_t parse_choice(std::string_view text, const ValueType& type) {
    std::string word = folded(text);
    if (word == "default") return 0;
    for (const Spelling& spelling : type.spellings) {
        if (word == spelling.word) word = folded(spelling.choice);
    }
    const size_t count = type.choices.size() - 1;
    std::string expected;
    for (size_t index = 0; index < count; ++index) {
        if (word == folded(type.choices[index])) return static_cast<int32_t>(type.least) + static_cast<int32_t>(index);
        expected += concat(index == 0 ? "" : index + 1 == count ? " or " : ", ", type.choices[index]);
    }
    reject(text, expected);
}

int32_t parse_integer(std::string_view text, const ValueType& type) {
    const auto value = read_all<int32_t>(text);
    if (value && *value >= type.least && *value <= type.most) return *value;
    reject(text, "a whole number from ", static_cast<int32_t>(type.least), " to ", static_cast<int32_t>(type.most));
}

float parse_number(std::string_view text, const ValueType& type) {
    const double value = read_real(text);
    if (value >= type.least && value <= type.most) return static_cast<float>(value);
    if (std::isinf(type.most)) reject(text, "a number of ", type.least, " or more");
    reject(text, "a number from ", type.least, " to ", type.most);
}

std::array<float, 4> parse_channels(std::string_view text, const ValueType& type) {
    constexpr std::string_view kExpected = "one number, or three or four with commas between";
    std::vector<float> values;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(',', start), text.size());
        const double value = read_real(text.substr(start, end - start));
        if (!(std::abs(value) <= std::numeric_limits<float>::max())) reject(text, kExpected);
        values.push_back(static_cast<float>(value));
        start = end + 1;
    }
    if (values.size() == 1) return {values[0], values[0], values[0], type.alpha};
    if (values.size() != 3 && values.size() != 4) reject(text, kExpected);
    return {values[0], values[1], values[2], values.size() == 4 ? values[3] : type.alpha};
}

}  // namespace pixmill::api
