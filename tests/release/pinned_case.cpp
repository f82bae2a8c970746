#include "release/pinned_case.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <iomanip>
#include <iterator>
#include <map>
#include <sstream>

#include "pixmill/options.hpp"
#include "support/box_cases.hpp"

namespace pixmill::test {
namespace {

constexpr std::string_view kBoxWord = " box=";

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

// The numbers in text such as 1,2,3x4 or 4:3.
std::vector<double> numbers_in(std::string text) {
    std::ranges::replace_if(
        text, [](char letter) { return letter == ',' || letter == 'x' || letter == ':'; }, ' ');
    std::istringstream words(text);
    return {std::istream_iterator<double>(words), {}};
}

Setter rectangle(PixelRect& field) {
    return [&field](const std::string& text) {
        const std::vector all = numbers_in(text);
        field = {all.at(0), all.at(1), all.at(2), all.at(3)};
    };
}

Setter two_integers(int& first, int& second) {
    return [&](const std::string& text) {
        first = static_cast<int>(numbers_in(text).at(0));
        second = static_cast<int>(numbers_in(text).at(1));
    };
}

// A name, or a cubic's B,C.
Setter filter(ResizeFilter& field) {
    return [&field](const std::string& text) {
        const std::vector all = numbers_in(text);
        if (all.empty()) return named(field.kind)(text);
        field = {static_cast<float>(all.at(0)), static_cast<float>(all.at(1))};
    };
}

// The sizes of the 1D and the 3D table, whose entries are noise.
ColourLut noise_lut(const std::string& text, uint64_t seed) {
    const auto size_1d = static_cast<int>(numbers_in(text).at(0));
    const auto size_3d = static_cast<int>(numbers_in(text).at(1));
    Random random(seed);
    std::vector<float> rows(size_t{3} * (size_1d + size_3d * size_3d * size_3d));
    for (float& value : rows) value = static_cast<float>(random.between(-100, 1100)) / 1024;
    return make_colour_lut({0, rows.data(), rows.data() + 3 * size_1d, size_1d, size_3d, {}, {}});
}

TestFrame box_output(const Case& c, const std::string& line, const Engine& engine) {
    const std::vector all = numbers_in(line.substr(line.find(kBoxWord) + kBoxWord.size()));
    const auto edge = [&](int at) { return static_cast<float>(all.at(at)); };
    return run(BoxCase{.each = c, .boxes = {{edge(0), edge(1), edge(2), edge(3), 0, 0}}}, engine).destination(0);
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
        {"resize", two_integers(c.destination.width, c.destination.height)},
        {"in-aspect", two_integers(c.source.aspect.numerator, c.source.aspect.denominator)},
        {"out-aspect", two_integers(c.destination.aspect.numerator, c.destination.aspect.denominator)},
        {"field", named(c.options.field)},
        {"crop", rectangle(c.options.crop)},
        {"mirror", [&](const auto&) { c.options.mirror = true; }},
        {"rotate", [&](const auto& text) { c.options.rotate = std::stoi(text); }},
        {"filter", filter(c.options.filter)},
        {"chroma-filter", filter(c.options.chroma_filter)},
        {"no-antialias", [&](const auto&) { c.options.no_antialias = true; }},
        {"no-alpha-weighting", [&](const auto&) { c.options.no_alpha_weighting = true; }},
        {"fit", named(c.options.fit)},
        {"place", rectangle(c.options.place)},
        {"no-border", [&](const auto&) { c.options.border.reset(); }},
        {"border", [&](const auto& text) { c.options.border = std::bit_cast<Colour>(four_floats(text)); }},
        {"lut", [&](const auto& text) { c.options.lut = noise_lut(text, c.content_seed); }},
        {"colour", [&](const auto& text) { c.fill = std::bit_cast<Colour>(four_floats(text)); }}};
    for (std::string word; words >> word;) {
        const size_t equals = word.find('=');
        const std::string option = word.substr(0, equals);
        const std::string text = word.substr(equals + 1);
        if (setters.contains(option)) {
            setters.at(option)(text);
        } else {
            set_option(c.source, c.destination, c.options, option, text);
        }
    }
    c.rows = c.destination.height;
    return c;
}

std::string output_digest(const std::string& line, const Engine& engine) {
    const Case c = parse_case(line.substr(0, line.find(kBoxWord)));
    uint64_t hash = 0xCBF29CE484222325;
    for (const uint8_t byte :
         (line.find(kBoxWord) == std::string::npos ? run(c, engine).destination : box_output(c, line, engine)).bytes())
        hash = (hash ^ byte) * 0x100000001B3;
    std::ostringstream text;
    text << std::hex << std::setw(16) << std::setfill('0') << hash;
    return text.str();
}

}  // namespace pixmill::test
