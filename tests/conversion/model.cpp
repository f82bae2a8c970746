#include "conversion/model.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/text.hpp"
#include "conversion/model_geometry.hpp"
#include "format/names.hpp"
#include "support/half.hpp"

namespace pixmill::test {
namespace {

// Beyond the half code of rounding, or the whole code of dither.
constexpr double kCodeMargin = 1.0 / 32;
constexpr double kFloatMargin = 0x1p-18;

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

// What one source component adds to one destination component.
struct Term {
    int component;
    double coefficient;
    std::array<AxisTaps, 2> axes;     // Across and down the destination.
    std::vector<double> values{};     // Row by row in the source, like the next.
    std::vector<double> opacities{};  // Empty without alpha weighting.
    double most_opaque = 0;           // In the window.
};

struct Exact {
    double value = 0;
    double slack = 0;   // What large inputs add to the bound.
    double growth = 1;  // Of the margin, by alpha weighting.
    double taps = 0;    // Across plus down, or 0 where the narrower bounds of a conversion with no filter hold.
};

class Checker {
public:
    Checker(const Case& c, const TestFrame& source, const std::optional<SourceBox>& box)
        : case_(c),
          options_(c.options),
          source_(source),
          from_(source_end(c.source)),
          to_(destination_end(c.destination, from_)),
          geometry_(c, from_.siting, to_.siting, box) {}

    [[nodiscard]] std::string check(const TestFrame& destination) const {
        for (int component = 0; component < kComponents; ++component) {
            if (!to_.format.components[component].present()) continue;
            if (std::string fault = check(destination, component); !fault.empty()) return fault;
        }
        return {};
    }

    void provoke_overshoot(TestFrame& source, Random& random) const {
        const int component = random.below(kComponents);
        if (!to_.format.components[component].present()) return;
        const std::vector<Term> terms = terms_of(component);
        const Component& grid = to_.format.components[component];
        const int x = random.below(grid.columns(case_.destination.width));
        const int y = random.below(grid.rows(case_.destination.height));
        const double sign = random.pick({-1, 1});
        for (const Term& term : terms) {
            const double most = from_.format.is_float() ? 2 : from_.format.largest_code(term.component);
            const double least = from_.format.is_float() ? -1 : 0;
            for_each_tap(term.axes[0].taps[x], term.axes[1].taps[y], [&](int column, int row, double weight) {
                source.set_number(term.component, column, row, sign * term.coefficient * weight > 0 ? most : least);
            });
        }
    }

private:
    [[nodiscard]] std::string check(const TestFrame& destination, int component) const {
        const Component& grid = to_.format.components[component];
        const std::vector<Term> terms = terms_of(component);
        const bool may_move = keeps_floats(terms, component);
        const bool must_move = may_move && terms[0].axes[0].moves && terms[0].axes[1].moves;
        const std::array outline{geometry_.taps(0, {}, grid), geometry_.taps(1, {}, grid)};
        const TestFrame untouched(case_.destination);
        for (int y = grid.rows(case_.first_row); y < grid.rows(case_.first_row + case_.rows); ++y) {
            for (int x = 0; x < grid.columns(case_.destination.width); ++x) {
                const bool is_border = outline[0].taps[x].empty() || outline[1].taps[y].empty();
                const Exact exact = is_border ? border(component) : sum(terms, component, x, y);
                const double got = destination.number(component, x, y);
                const uint32_t bits = destination.bits(component, x, y);
                const bool fits = to_.format.is_float() ? float_fits(got, exact, terms, component)
                                                        : code_fits(got, exact, component, !is_border && !case_.fill);
                if (is_border && !options_.border) {
                    if (bits == untouched.bits(component, x, y)) continue;
                } else if (is_border ? fits
                                     : (may_move && bits == lone_sample(terms[0], x, y)) || (fits && !must_move)) {
                    continue;
                }
                const Coding code = coding(to_, component);
                return concat("component ", component, " at ", x, ",", y, " is ", got,
                              ", but before any clipping the model has ", code.gain * exact.value + code.offset,
                              is_border   ? ", in the border"
                              : must_move ? ", with the source's bits"
                                          : "");
            }
        }
        return {};
    }

    [[nodiscard]] double value_at(int component, int x, int y) const {
        const double stored = source_.number(component, x, y);
        if (from_.format.is_float()) return std::isnan(stored) ? 0 : std::clamp(stored, -kLargestHalf, kLargestHalf);
        const Coding code = coding(from_, component);
        return (std::min<double>(stored, from_.format.largest_code(component)) - code.offset) / code.gain;
    }

    // Visits the source's column and row, and the weight.
    template <class Visit>
    void for_each_tap(const Taps& across, const Taps& down, Visit visit) const {
        const bool transposes = geometry_.transposes();
        for (const Tap& row : transposes ? across : down) {
            for (const Tap& column : transposes ? down : across)
                visit(column.index, row.index, column.weight * row.weight);
        }
    }

    [[nodiscard]] bool weighs_by_alpha(int component) const {
        return component != kAlpha && geometry_.resizes() && !options_.no_alpha_weighting &&
               from_.format.components[kAlpha].present() && to_.format.components[kAlpha].present();
    }

    [[nodiscard]] double opacity_at(const Component& grid, int x, int y) const {
        if (geometry_.transposes()) std::swap(x, y);
        double opacity = 0x1p-16;
        for_each_tap(geometry_.alpha_taps(0, grid, x), geometry_.alpha_taps(1, grid, y),
                     [&](int column, int row, double weight) {
                         opacity += weight * std::clamp(value_at(kAlpha, column, row), 0.0, 1.0);
                     });
        return opacity;
    }

    [[nodiscard]] std::vector<Term> terms_of(int component) const {
        std::vector<Term> terms;
        for (int source = 0; source < kComponents; ++source) {
            const double weight = coefficient(from_, source, to_, component);
            if (weight == 0) continue;
            const Component& from = from_.format.components[source];
            const Component& to = to_.format.components[component];
            Term term{source, weight, {geometry_.taps(0, from, to), geometry_.taps(1, from, to)}};
            const auto reads = [](const AxisTaps& axis) { return !std::ranges::all_of(axis.taps, &Taps::empty); };
            const bool weighs = weighs_by_alpha(source) && std::ranges::all_of(term.axes, reads);
            for (int y = 0; y < from.rows(case_.source.height); ++y) {
                for (int x = 0; x < from.columns(case_.source.width); ++x) {
                    term.values.push_back(value_at(source, x, y));
                    if (!weighs) continue;
                    term.opacities.push_back(opacity_at(from, x, y));
                    if (geometry_.is_in_window(from, x, y))
                        term.most_opaque = std::max(term.most_opaque, term.opacities.back());
                }
            }
            terms.push_back(std::move(term));
        }
        return terms;
    }

    [[nodiscard]] Exact sum(const std::vector<Term>& terms, int component, int x, int y) const {
        Exact exact{component == kAlpha && terms.empty() ? 1.0 : 0.0};
        for (const Term& term : terms) {
            const auto& [across, down] = term.axes;
            const bool filtered = across.filtered || down.filtered;
            const int columns = from_.format.components[term.component].columns(case_.source.width);
            double total = 0;
            double large = 0;
            double divisor = 0;

            for_each_tap(across.taps[x], down.taps[y], [&](int column, int row, double weight) {
                const double value = term.values[row * columns + column];
                const double opacity = term.opacities.empty() ? 1 : term.opacities[row * columns + column];
                total += weight * opacity * value;
                divisor += weight * opacity;

                if (value < -1 || value > 2) large += std::abs((filtered ? 1 : weight) * opacity * value);
            });
            if (std::abs(divisor) < 0x1p-17) divisor = 0x1p-17;
            exact.value += term.coefficient * std::clamp(total / divisor, -kLargestHalf, kLargestHalf);
            exact.slack += std::abs(term.coefficient * large / divisor) * kLargeInputError;
            // A divisor near 0 can give a colour far out of range, and the divisor's own error grows with that.
            const double excess = std::max(1.0, std::abs(total / divisor) / 2);
            if (!term.opacities.empty())
                exact.growth = std::max(exact.growth, excess * term.most_opaque / std::abs(divisor));
            if (filtered) exact.taps = std::max<double>(exact.taps, across.taps[x].size() + down.taps[y].size());
        }
        return exact;
    }

    [[nodiscard]] Exact border(int component) const {
        const Colour colour = options_.border.value_or(Colour{});
        if (component == kAlpha) return {colour.alpha};
        const auto [red, green, blue] = from_rgb(to_)[component];
        return {red * colour.red + green * colour.green + blue * colour.blue};
    }

    // Whether a sample that is only moved keeps its bits.
    [[nodiscard]] bool keeps_floats(const std::vector<Term>& terms, int component) const {
        return to_.format.is_float() && to_.format.sample == from_.format.sample && !case_.fill && terms.size() == 1 &&
               terms[0].coefficient == 1 && options_.clip != Clip::nominal && options_.scale[component] == 1 &&
               options_.bias[component] == 0;
    }

    // The bits of the source sample that has all the weight, if one does.
    [[nodiscard]] std::optional<uint32_t> lone_sample(const Term& term, int x, int y) const {
        std::optional<uint32_t> bits;
        for_each_tap(term.axes[0].taps[x], term.axes[1].taps[y], [&](int column, int row, double weight) {
            if (std::abs(weight - 1) < 1e-9) bits = source_.bits(term.component, column, row);
        });
        return bits;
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

    [[nodiscard]] bool code_fits(double got, const Exact& exact, int component, bool may_dither) const {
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
        const bool is_whole = exact.slack == 0 && exact.taps == 0 && std::abs(wanted - std::round(wanted)) < 1e-9;
        const bool dithered = options_.dither == Dither::ordered && may_dither && !is_whole;
        const bool in_range = got >= std::floor(finish(-1e9)) && got <= std::ceil(finish(1e9));
        const double margin =
            exact.taps == 0 ? kCodeMargin : std::max(0.25, std::ldexp(exact.taps, depth - 25)) * exact.growth;
        return in_range && between(got, exact, exact.slack, (dithered ? 1 : 0.5) + margin, finish);
    }

    [[nodiscard]] double float_margin(const Exact& exact, const std::vector<Term>& terms) const {
        if (exact.taps == 0) return kFloatMargin;
        double margin = std::max(0x1p-17, 0x1p-24 * exact.taps);
        for (const Term& term : terms) {
            if (!from_.format.is_float()) margin = std::max(margin, 0.5 / coding(from_, term.component).gain);
        }
        return margin * exact.growth;
    }

    [[nodiscard]] bool float_fits(double got, const Exact& exact, const std::vector<Term>& terms, int component) const {
        const double scale = options_.scale[component];
        const double bias = options_.bias[component];
        const auto scaled = [&](double value) { return clip_nominal(value, component) * scale + bias; };
        // Scale and bias bring a few float32 roundings at their own size.
        const double rounding =
            scale == 1 && bias == 0 ? 0 : (std::abs(exact.value * scale) + std::abs(bias)) * 0x1p-22;
        const double margin = float_margin(exact, terms) + exact.slack;
        if (to_.format.sample == Sample::float32) return between(got, exact, margin, rounding, scaled);
        return between(got, exact, margin, 0, [&](double value) {
            const double outward = (value > exact.value) == (scale >= 0) ? rounding : -rounding;
            return half_value(nearest_half(scaled(value) + outward));
        });
    }

    const Case& case_;
    const Options& options_;
    const TestFrame& source_;
    End from_;
    End to_;
    GeometryModel geometry_;
};

}  // namespace

std::string departure_from_model(const Case& c, const TestFrame& source, const TestFrame& destination) {
    if (!c.fill) return Checker(c, source, {}).check(destination);
    // A fill is the conversion of a float RGBA frame of one colour.
    Case flat = c;
    flat.source = {"rgbaf32le", c.destination.width, c.destination.height};
    TestFrame colour(flat.source);
    const std::array levels{c.fill->red, c.fill->green, c.fill->blue, c.fill->alpha};
    for (int component = 0; component < kComponents; ++component) colour.set_numbers(component, {levels[component]});
    return Checker(flat, colour, {}).check(destination);
}

std::string departure_from_model(const BoxCase& c, const BoxFrames& frames) {
    for (size_t index = 0; index < c.boxes.size(); ++index) {
        const bool has_frame = c.boxes[index].frame >= 0 && c.boxes[index].frame < c.source_count;
        const SourceBox box = has_frame ? c.boxes[index] : SourceBox{};
        const TestFrame& source = frames.sources[box.frame];
        Case one = c.each;
        one.source = source.image();
        const std::string fault = Checker(one, source, box).check(frames.destination(index));
        if (!fault.empty()) return concat("box ", index, ": ", fault);
    }
    return {};
}

void provoke_overshoot(const Case& c, TestFrame& source, const std::optional<SourceBox>& box) {
    Random random(c.content_seed);
    const Checker checker(c, source, box);
    for (int round = 0; round < 8; ++round) checker.provoke_overshoot(source, random);
}

}  // namespace pixmill::test
