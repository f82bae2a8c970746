#include "release/pinned_case.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <iomanip>
#include <map>
#include <sstream>

namespace pixmill::test {
namespace {

using Setter = std::function<void(const std::string&)>;

template <class Enum>
Setter named(Enum& field) {
    return [&field](const std::string& text) {
        const auto all = names(field);
        const auto index = static_cast<size_t>(std::ranges::find(all, text) - all.begin());
        if (index == all.size()) throw std::runtime_error("unknown name " + text);
        field = static_cast<Enum>(index);
    };
}

std::array<float, 4> four_floats(const std::string& text) {
    std::array<float, 4> values{};
    char comma = 0;
    std::istringstream(text) >> values[0] >> comma >> values[1] >> comma >> values[2] >> comma >> values[3];
    return values;
}

}  // namespace

Case parse_case(const std::string& line) {
    std::istringstream words(line);
    Image source;
    Image destination;
    char times = 0;
    words >> source.format >> destination.format >> source.width >> times >> source.height;
    if (source.format == "fill") source.format = destination.format;
    Case c = plain_case(source, destination);
    const std::map<std::string, Setter> setters{
        {"seed", [&](const auto& text) { c.content_seed = std::stoull(text); }},
        {"special-floats", [&](const auto&) { c.content = Content::special; }},
        {"in-matrix", named(c.source.matrix)},
        {"in-range", named(c.source.range)},
        {"in-siting", named(c.source.siting)},
        {"out-matrix", named(c.destination.matrix)},
        {"out-range", named(c.destination.range)},
        {"out-siting", named(c.destination.siting)},
        {"flip", [&](const auto&) { c.options.flip = true; }},
        {"interlaced", [&](const auto&) { c.options.interlaced = true; }},
        {"chroma-up", named(c.options.chroma_up)},
        {"dither", named(c.options.dither)},
        {"clip", named(c.options.clip)},
        {"scale", [&](const auto& text) { c.options.scale = four_floats(text); }},
        {"bias", [&](const auto& text) { c.options.bias = four_floats(text); }},
        {"colour", [&](const auto& text) { c.fill = std::bit_cast<Colour>(four_floats(text)); }}};
    for (std::string word; words >> word;) {
        const size_t equals = word.find('=');
        setters.at(word.substr(0, equals))(word.substr(equals + 1));
    }
    return c;
}

std::string output_digest(const Case& c, const Engine& engine) {
    uint64_t hash = 0xCBF29CE484222325;
    for (const uint8_t byte : run(c, engine).destination.bytes()) hash = (hash ^ byte) * 0x100000001B3;
    std::ostringstream text;
    text << std::hex << std::setw(16) << std::setfill('0') << hash;
    return text.str();
}

}  // namespace pixmill::test
