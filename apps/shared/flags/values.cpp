#include "flags/values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/options.hpp"

namespace pixmill::apps {
namespace {

constexpr int kMostInt = std::numeric_limits<int>::max();

// Other programs' words for the choices of flags that are not in the library's table.
constexpr auto kSpellings =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"tff", "top"}, {"bff", "bottom"}});

[[noreturn]] void reject(std::string_view typed, std::string_view expected) {
    throw UsageError(text("'{}' is not {}", printable(typed), expected));
}

std::optional<double> read_decimal(std::string_view typed) {
    double value{};
    const char* end = typed.data() + typed.size();
    const auto [stop, error] = std::from_chars(typed.data(), end, value);
    if (error != std::errc{} || stop != end) return std::nullopt;
    return value;
}

std::string without_separators(std::string_view word) {
    std::string bare = lower_case(trimmed(word));
    std::erase_if(bare, [](char letter) { return std::string_view(".-_ ").find(letter) != std::string_view::npos; });
    return bare;
}

// A side that is left out is 0.
std::optional<Size> read_size(std::string_view typed) {
    const std::string lower = lower_case(trimmed(typed));
    for (const NamedSize& named : named_sizes()) {
        if (without_separators(lower) == named.name) return named.size;
    }
    const auto read_side = [&](std::string_view digits) -> std::optional<int> {
        if (digits.empty() || digits == "-1" || digits == "-2") return 0;
        const auto side = read_digits(digits);
        if (!side) return std::nullopt;
        if (*side < 1 || *side > PIXMILL_MAX_SIDE)
            reject(typed, text("a size with sides from 1 to {}", PIXMILL_MAX_SIDE));
        return static_cast<int>(*side);
    };
    for (const std::string_view cross : {"x", "\xc3\x97", "*", ":", ","}) {
        const size_t at = lower.find(cross);
        if (at == std::string::npos) continue;
        std::string_view rows = trimmed(std::string_view(lower).substr(at + cross.size()));
        if (rows.size() > 1 && (rows.ends_with('p') || rows.ends_with('i'))) rows.remove_suffix(1);
        const auto width = read_side(trimmed(std::string_view(lower).substr(0, at)));
        const auto height = read_side(rows);
        return width && height ? std::optional(Size{*width, *height}) : std::nullopt;
    }
    return std::nullopt;
}

// Two neighbours swapped, a letter doubled, one after the first left out, or a plural. A letter that is changed or
// added is no such slip: --flop and --hflip are not --flip.
bool is_slip_for(const std::string& typed, const std::string& word) {
    if (typed == word || typed == word + "s") return true;
    for (size_t at = 0; at < word.size(); ++at) {
        std::string swapped = word;
        if (at > 0) std::swap(swapped[at - 1], swapped[at]);
        const std::string doubled = std::string(word).insert(at, 1, word[at]);
        if (typed == swapped || typed == doubled || (at > 0 && typed == std::string(word).erase(at, 1))) return true;
    }
    return false;
}

}  // namespace

int64_t parse_integer(std::string_view typed, int64_t least, int64_t most) {
    const auto value = read_digits(trimmed(typed));
    if (value && *value >= least && *value <= most) return *value;
    const bool top_matters = most < kMostInt || value.value_or(0) > most;
    reject(typed, top_matters ? text("a whole number from {} to {}", least, most)
                              : text("a whole number of {} or more", least));
}

int64_t parse_byte_count(std::string_view typed, int64_t least) {
    const std::string number = lower_case(trimmed(typed));
    const bool hex = number.starts_with("0x");
    const char* last = number.data() + number.size();
    int64_t value = 0;
    const auto [end, error] = std::from_chars(number.data() + (hex ? 2 : 0), last, value, hex ? 16 : 10);
    if (error == std::errc{} && end == last && value >= least) return value;
    reject(typed, text("a count of {} or more bytes, such as 4096 or 0x1000", least));
}

Size parse_size(std::string_view typed) {
    const auto size = read_size(typed);
    if (!size || size->width == 0 || size->height == 0) reject(typed, "a size such as 1920x1080, 720p, 1080p or uhd");
    return *size;
}

Size parse_new_size(std::string_view typed) {
    const auto size = read_size(typed);
    if (!size || *size == Size{}) reject(typed, "a size such as 1280x720 or 720p, or 1280x or x720 to keep the shape");
    return *size;
}

bool is_interlaced_size(std::string_view typed) { return lower_case(trimmed(typed)).ends_with('i'); }

std::string with_plain_size(const std::string& rectangle) {
    const size_t start = rectangle.rfind(',') + 1;
    try {
        const Size size = parse_size(rectangle.substr(start));
        return start == 0 ? rectangle : text("{}{}x{}", rectangle.substr(0, start), size.width, size.height);
    } catch (const UsageError&) {
        return rectangle;
    }
}

Ratio parse_rate(std::string_view typed) {
    constexpr std::string_view kExpected = "a frame rate such as 25, 29.97 or 30000/1001";
    const auto parts = split(typed, typed.find(':') == std::string_view::npos ? '/' : ':');
    if (parts.size() == 2) {
        const int64_t top = read_digits(trimmed(parts[0])).value_or(0);
        const int64_t bottom = read_digits(trimmed(parts[1])).value_or(0);
        if (std::min(top, bottom) < 1 || std::max(top, bottom) > kMostInt) reject(typed, kExpected);
        return {static_cast<int>(top), static_cast<int>(bottom)};
    }
    const double rate = read_decimal(trimmed(typed)).value_or(0);
    if (std::isnan(rate) || rate < 0.001 || rate > 1e6) reject(typed, kExpected);
    for (const int nominal : {24, 30, 48, 60, 120}) {
        if (std::abs(rate - nominal / 1.001) < 0.005) return {nominal * 1000, 1001};
    }
    const auto thousandths = static_cast<int>(std::lround(rate * 1000));
    const int common = std::gcd(thousandths, 1000);
    return {thousandths / common, 1000 / common};
}

std::vector<int64_t> parse_strides(std::string_view typed) {
    const auto parts = split(typed, ',');
    if (parts.size() > PIXMILL_MAX_PLANES) reject(typed, "one to four byte counts, one per plane");
    std::vector<int64_t> strides;
    for (const std::string_view part : parts) {
        if (trimmed(part).starts_with('-')) reject(part, "a positive stride; --flip reads rows from the bottom up");
        strides.push_back(parse_integer(part, 0, kMostInt));
    }
    return strides;
}

std::vector<int64_t> parse_rows(std::string_view typed) {
    constexpr int64_t kMostRows = int64_t{2} * PIXMILL_MAX_SIDE;
    const auto parts = split(typed, ',');
    if (parts.size() > PIXMILL_MAX_PLANES) reject(typed, "one to four counts of rows, one per plane");
    std::vector<int64_t> rows;
    rows.reserve(parts.size());
    for (const std::string_view part : parts) rows.push_back(parse_integer(part, 0, kMostRows));
    return rows;
}

Colour parse_colour(std::string_view typed) {
    Options options;
    try {
        set_option(options, "border", std::string(typed));
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    if (!options.border) reject(typed, "a colour");
    return *options.border;
}

std::vector<std::string> colour_names() {
    std::vector<std::string> all;
    for (const char* const* name = option_info("border").choices; *name != nullptr; ++name) all.emplace_back(*name);
    std::erase(all, "none");
    return all;
}

size_t parse_choice(std::string_view typed, const std::vector<std::string>& choices) {
    std::string word = without_separators(typed);
    for (const auto& [spelling, meaning] : kSpellings) {
        if (word == spelling) word = meaning;
    }
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end()) reject(typed, one_of(choices));
    return static_cast<size_t>(found - choices.begin());
}

std::optional<std::string> intended_word(std::string_view typed, std::vector<std::string> choices) {
    const std::string bare = without_separators(typed);
    std::erase_if(choices, [&](const std::string& choice) { return !is_slip_for(bare, without_separators(choice)); });
    return choices.size() == 1 ? std::optional(choices[0]) : std::nullopt;
}

}  // namespace pixmill::apps
