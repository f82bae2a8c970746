#include "bench/flags.hpp"

#include <cstdlib>

#include "flags/values.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::bench {
namespace {

constexpr double kMostSeconds = 3600;
constexpr int kMostMebibytes = 1 << 20;
constexpr int kMostSlices = 1 << 16;

double parse_seconds(const std::string& typed) {
    char* end = nullptr;
    const double seconds = std::strtod(typed.c_str(), &end);
    if (*end == '\0' && seconds > 0 && seconds <= kMostSeconds) return seconds;
    throw apps::UsageError(
        apps::text("expected seconds above 0 and up to {}, not '{}'", kMostSeconds, apps::printable(typed)));
}

Slice parse_slice(const std::string& typed) {
    const auto numbers = apps::split(typed, '/');
    if (numbers.size() != 2)
        throw apps::UsageError(apps::text("expected I/N, such as 1/4, not '{}'", apps::printable(typed)));
    const int64_t parts = apps::parse_integer(numbers[1], 1, kMostSlices);
    return {static_cast<int>(apps::parse_integer(numbers[0], 1, parts)), static_cast<int>(parts)};
}

}  // namespace

apps::Flags timing_flags(Settings& settings, std::string_view default_seconds) {
    return {
        {"--seconds", "S", apps::text("How long each case is timed. Default: {}.", default_seconds),
         [&settings](const std::string& typed) { settings.seconds = parse_seconds(typed); }},
        {"--rotate", "MIB",
         "The memory that frames rotate through at each end. Default: twice the caches, at least 256.",
         [&settings](const std::string& typed) {
             settings.rotation = static_cast<size_t>(apps::parse_integer(typed, 1, kMostMebibytes)) << 20;
         }},
    };
}

apps::Flag slice_flag(Slice& slice) {
    return {"--slice", "I/N", "Run only every Nth case, starting at the Ith, to share a run among processes.",
            [&slice](const std::string& typed) { slice = parse_slice(typed); }};
}

}  // namespace pixmill::bench
