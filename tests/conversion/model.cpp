#include "conversion/model.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/text.hpp"
#include "format/names.hpp"
#include "support/half.hpp"

namespace pixmill::test {
namespace {

constexpr double kCodeBound = 0.5 + 1.0 / 32;
constexpr double kDitheredCodeBound = 1 + 1.0 / 32;
constexpr double kFloatBound = 0x1p-18;

// The bounds are promised for inputs within -1..2. Larger ones may add this much of their size.
constexpr double kLargeInputError = 0x1p-20;

using Matrix3 = std::array<std::array<double, 3>, 3>;

// One end of a conversion, with its defaults filled in.
struct End {
    const Format& format;
    Matrix matrix;
    Range range;
    Siting siting;

    [[nodiscard]] bool is_chroma(int component) const {
        return format.model == Model::yuv && matrix != Matrix::identity && (component == 1 || component == 2);
    }
};

template <class Tag>
Tag first_given(Tag tag, Tag own, Tag otherwise) {
    return tag != Tag::unspecified ? tag : own != Tag::unspecified ? own : otherwise;
}

End source_end(const Image& image) {
    const NamedFormat named = find_format(image.format);
    return {*named.format, first_given(image.matrix, named.matrix, Matrix::bt709),
            first_given(image.range, named.range, named.format->model == Model::yuv ? Range::limited : Range::full),
            first_given(image.siting, Siting::unspecified, Siting::left)};
}

End destination_end(const Image& image, const End& source) {
    const NamedFormat named = find_format(image.format);
    const Format& format = *named.format;
    const bool from_yuv = source.format.model == Model::yuv;
    const bool to_yuv = format.model == Model::yuv;
    const bool inherits_matrix = from_yuv && (source.matrix != Matrix::identity || (to_yuv && !format.subsampled()));
    const Range yuv_range = from_yuv && !source.format.is_float() ? source.range : Range::limited;
    return {format, first_given(image.matrix, named.matrix, inherits_matrix ? source.matrix : Matrix::bt709),
            first_given(image.range, named.range, to_yuv ? yuv_range : Range::full),
            first_given(image.siting, Siting::unspecified, source.format.subsampled() ? source.siting : Siting::left)};
}

// code = gain * value + offset
struct Coding {
    double gain = 1;
    double offset = 0;
};

Coding coding(const End& end, int component) {
    if (end.format.is_float()) return {};
    if (end.format.sample == Sample::premiere_16u) return {32768, 0};
    const double codes = std::ldexp(1, end.format.components[component].depth);
    if (component == kAlpha || end.range == Range::full) return {codes - 1, end.is_chroma(component) ? codes / 2 : 0};
    return end.is_chroma(component) ? Coding{224 * codes / 256, codes / 2} : Coding{219 * codes / 256, codes / 16};
}

std::array<double, 3> luma_weights(Matrix matrix) {
    const auto weights = [](double red, double blue) { return std::array{red, 1 - red - blue, blue}; };
    switch (matrix) {
    case Matrix::bt601: return weights(0.299, 0.114);
    case Matrix::bt2020: return weights(0.2627, 0.0593);
    case Matrix::smpte240m: return weights(0.212, 0.087);
    case Matrix::fcc: return weights(0.30, 0.11);
    default: return weights(0.2126, 0.0722);
    }
}

constexpr Matrix3 kUnit{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Matrix3 to_rgb(const End& end) {
    if (end.format.model == Model::rgb) return kUnit;
    if (end.format.model == Model::gray) return {{{1, 0, 0}, {1, 0, 0}, {1, 0, 0}}};
    if (end.matrix == Matrix::identity) return {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}};
    const auto [kr, kg, kb] = luma_weights(end.matrix);
    return {{{1, 0, 2 - 2 * kr}, {1, -kb * (2 - 2 * kb) / kg, -kr * (2 - 2 * kr) / kg}, {1, 2 - 2 * kb, 0}}};
}

Matrix3 from_rgb(const End& end) {
    if (end.format.model == Model::rgb) return kUnit;
    if (end.matrix == Matrix::identity) return {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}};
    const auto [kr, kg, kb] = luma_weights(end.matrix);
    return {
        {{kr, kg, kb}, {-kr / (2 - 2 * kb), -kg / (2 - 2 * kb), 0.5}, {0.5, -kg / (2 - 2 * kr), -kb / (2 - 2 * kr)}}};
}

double coefficient(const End& from, int source, const End& to, int destination) {
    if (!from.format.components[source].present()) return 0;
    if (source == kAlpha || destination == kAlpha) return source == destination ? 1 : 0;
    double sum = 0;
    for (int rgb = 0; rgb < 3; ++rgb) sum += from_rgb(to)[destination][rgb] * to_rgb(from)[rgb][source];
    return std::abs(sum - std::round(sum)) < 1e-12 ? std::round(sum) : sum;
}

// Along one axis, sample i sits at i * step + shift.
struct Grid {
    int step;
    double shift;
};

Grid sited(int step, bool centred) { return {step, centred ? (step - 1) / 2.0 : 0}; }

struct Tap {
    int index;
    double weight;
};
using Taps = std::vector<Tap>;

// For a destination sample that covers `width` pixels around `centre`, of which `pixel` comes first.
Taps taps(Grid from, int count, int width, double centre, int pixel, ChromaUp chroma_up) {
    if (chroma_up == ChromaUp::nearest && from.step > width) return {{std::min(pixel / from.step, count - 1), 1}};
    width = std::max(from.step, width);
    const int near = pixel / from.step;
    Taps all;
    for (int at = near - 4; at <= near + 4; ++at) {
        const double position = at * from.step + from.shift;
        const double overlap = std::min(position + from.step / 2.0, centre + width / 2.0) -
                               std::max(position - from.step / 2.0, centre - width / 2.0);
        if (overlap > 0) all.push_back({std::clamp(at, 0, count - 1), overlap / width});
    }
    return all;
}

// Where a destination sample lies in the source. A flip mirrors it about the middle of `mirrored` rows, if not 0.
struct Site {
    int step;
    double centre;
    int pixel;
};

Site site(Grid grid, int index, int mirrored = 0) {
    const Site own{grid.step, index * grid.step + grid.shift, index * grid.step};
    return mirrored == 0 ? own : Site{grid.step, mirrored - 1 - own.centre, mirrored - 1 - own.pixel};
}

Taps taps(Grid from, int count, Site to, ChromaUp chroma_up) {
    return taps(from, count, to.step, to.centre, to.pixel, chroma_up);
}

// `to` counts the frame's rows, and `field` is the source's.
Taps field_taps(int from_step, int rows, Site to, int field, ChromaUp chroma_up) {
    const int field_rows = (rows + 1 - field) / 2;
    if (field_rows == 0) return {{0, 1}};
    const Grid from{from_step, from_step == 1 ? 0 : field == 0 ? 0.25 : 0.75};
    Taps all = taps(from, field_rows, to.step, (to.centre - field) / 2, to.pixel / 2, chroma_up);
    for (Tap& tap : all) tap.index = 2 * tap.index + field;
    return all;
}

// What one source component adds to one destination component.
struct Term {
    int component;
    double coefficient;
    int columns;
    std::vector<double> values{};
    std::vector<Taps> across{};
    std::vector<Taps> down{};
};

struct Exact {
    double value;
    double slack;  // What large inputs add to the bound.
};

class Checker {
public:
    Checker(const Case& c, const TestFrame& source, const TestFrame& destination)
        : case_(c),
          options_(c.options),
          source_(source),
          destination_(destination),
          from_(source_end(c.source)),
          to_(destination_end(c.destination, from_)) {}

    [[nodiscard]] std::string check(int component) const {
        const Component& grid = to_.format.components[component];
        std::vector<Term> terms;
        for (int source = 0; source < kComponents; ++source) {
            const double weight = coefficient(from_, source, to_, component);
            if (weight != 0) terms.push_back(make_term(source, weight, grid));
        }
        const bool moved = is_moved_float(terms, component);
        for (int y = grid.rows(case_.first_row); y < grid.rows(case_.first_row + case_.rows); ++y) {
            for (int x = 0; x < grid.columns(case_.destination.width); ++x) {
                const double got = destination_.number(component, x, y);
                const Exact exact = sum(terms, component, x, y);
                const bool right = moved ? destination_.bits(component, x, y) ==
                                               source_.bits(terms[0].component, x, terms[0].down[y][0].index)
                                   : to_.format.is_float() ? float_fits(got, exact, component)
                                                           : code_fits(got, exact, component);
                if (right) continue;
                const Coding code = coding(to_, component);
                return concat("component ", component, " at ", x, ",", y, " is ", got,
                              ", but before any clipping the model has ", code.gain * exact.value + code.offset,
                              moved ? ", with the source's bits" : "");
            }
        }
        return {};
    }

private:
    [[nodiscard]] double read(int component, int x, int y) const {
        const double stored = source_.number(component, x, y);
        if (from_.format.is_float()) return std::isnan(stored) ? 0 : std::clamp(stored, -kLargestHalf, kLargestHalf);
        return from_.format.sample == Sample::premiere_16u ? std::min(stored, 32768.0) : stored;
    }

    [[nodiscard]] bool only_reverses_planes() const {
        const bool mixes_fields = options_.interlaced && from_.format.step_y() == 2 && case_.source.height % 4 >= 2;
        return from_.format.step_x() == to_.format.step_x() && from_.format.step_y() == to_.format.step_y() &&
               (from_.siting == to_.siting || !from_.format.subsampled()) && !mixes_fields;
    }

    [[nodiscard]] Term make_term(int component, double weight, const Component& to) const {
        const Component& from = from_.format.components[component];
        const int rows = from.rows(case_.source.height);
        const Coding code = coding(from_, component);
        Term term{component, weight, from.columns(case_.source.width)};
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < term.columns; ++x)
                term.values.push_back((read(component, x, y) - code.offset) / code.gain);
        }
        for (int x = 0; x < to.columns(case_.destination.width); ++x) {
            term.across.push_back(taps(sited(from.step_x, from_.siting == Siting::center), term.columns,
                                       site(sited(to.step_x, to_.siting == Siting::center), x), options_.chroma_up));
        }
        for (int y = 0; y < to.rows(case_.destination.height); ++y) {
            const int mirrored = options_.flip && !only_reverses_planes() ? case_.source.height : 0;
            const Site place =
                site(sited(to.step_y, options_.interlaced || to_.siting != Siting::topleft), y, mirrored);
            const int field = (mirrored == 0 ? y : mirrored - 1 - y) % 2;
            Taps down = options_.interlaced ? field_taps(from.step_y, rows, place, field, options_.chroma_up)
                                            : taps(sited(from.step_y, from_.siting != Siting::topleft), rows, place,
                                                   options_.chroma_up);
            for (Tap& tap : down) tap.index = options_.flip && mirrored == 0 ? rows - 1 - tap.index : tap.index;
            term.down.push_back(down);
        }
        return term;
    }

    static Exact sum(const std::vector<Term>& terms, int component, int x, int y) {
        Exact exact{component == kAlpha && terms.empty() ? 1.0 : 0.0, 0};
        for (const Term& term : terms) {
            for (const Tap& row : term.down[y]) {
                for (const Tap& column : term.across[x]) {
                    const double value = term.values[row.index * term.columns + column.index];
                    const double part = term.coefficient * row.weight * column.weight * value;
                    exact.value += part;
                    if (value < -1 || value > 2) exact.slack += std::abs(part) * kLargeInputError;
                }
            }
        }
        return exact;
    }

    // Float formats are all 4:4:4, so a lone term of 1 is never resampled.
    [[nodiscard]] bool is_moved_float(const std::vector<Term>& terms, int component) const {
        return to_.format.is_float() && to_.format.sample == from_.format.sample && !case_.fill && terms.size() == 1 &&
               terms[0].coefficient == 1 && options_.clip != Clip::nominal && options_.scale[component] == 1 &&
               options_.bias[component] == 0;
    }

    // Whether the result lies between what the two ends of the exact value's margin become.
    template <class Finish>
    static bool between(double got, const Exact& exact, double margin, double bound, Finish finish) {
        const double one = finish(exact.value - margin);
        const double other = finish(exact.value + margin);
        return got >= std::min(one, other) - bound && got <= std::max(one, other) + bound;
    }

    [[nodiscard]] double clip_nominal(double value, int component) const {
        if (options_.clip != Clip::nominal) return value;
        return to_.is_chroma(component) ? std::clamp(value, -0.5, 0.5) : std::clamp(value, 0.0, 1.0);
    }

    [[nodiscard]] bool code_fits(double got, const Exact& exact, int component) const {
        const Coding code = coding(to_, component);
        const int depth = to_.format.components[component].depth;
        double least = 0;
        double most = to_.format.sample == Sample::premiere_16u ? 32768 : (1 << depth) - 1;
        if (options_.clip == Clip::sdi && component != kAlpha && depth >= 8) {
            least = 1 << (depth - 8);
            most = std::min(most, 255 * least - 1);
        }
        const auto finish = [&](double value) {
            return std::clamp(code.gain * clip_nominal(value, component) + code.offset, least, most);
        };
        const double wanted = finish(exact.value);
        const bool is_whole = exact.slack == 0 && std::abs(wanted - std::round(wanted)) < 1e-9;
        const bool dithered = options_.dither == Dither::ordered && !case_.fill && !is_whole;
        const bool in_range = got >= std::floor(finish(-1e9)) && got <= std::ceil(finish(1e9));
        return in_range && between(got, exact, exact.slack, dithered ? kDitheredCodeBound : kCodeBound, finish);
    }

    [[nodiscard]] bool float_fits(double got, const Exact& exact, int component) const {
        const double scale = options_.scale[component];
        const double bias = options_.bias[component];
        const auto scaled = [&](double value) { return clip_nominal(value, component) * scale + bias; };
        // Scale and bias bring a few float32 roundings at their own size.
        const double rounding =
            scale == 1 && bias == 0 ? 0 : (std::abs(exact.value * scale) + std::abs(bias)) * 0x1p-22;
        const double margin = kFloatBound + exact.slack;
        if (to_.format.sample == Sample::float32) return between(got, exact, margin, rounding, scaled);
        return between(got, exact, margin, 0, [&](double value) {
            const double outward = (value > exact.value) == (scale >= 0) ? rounding : -rounding;
            return half_value(nearest_half(scaled(value) + outward));
        });
    }

    const Case& case_;
    const Options& options_;
    const TestFrame& source_;
    const TestFrame& destination_;
    End from_;
    End to_;
};

std::string check_components(const Case& c, const TestFrame& source, const TestFrame& destination) {
    const Checker checker(c, source, destination);
    for (int component = 0; component < kComponents; ++component) {
        if (!destination.format().components[component].present()) continue;
        if (std::string fault = checker.check(component); !fault.empty()) return fault;
    }
    return {};
}

}  // namespace

std::string departure_from_model(const Case& c, const TestFrame& source, const TestFrame& destination) {
    if (!c.fill) return check_components(c, source, destination);
    // A fill is the conversion of a float RGBA frame of one colour.
    Case flat = c;
    flat.source = {"rgbaf32le", c.destination.width, c.destination.height};
    TestFrame colour(flat.source);
    const std::array levels{c.fill->red, c.fill->green, c.fill->blue, c.fill->alpha};
    for (int component = 0; component < kComponents; ++component) colour.set_numbers(component, {levels[component]});
    return check_components(flat, colour, destination);
}

}  // namespace pixmill::test
