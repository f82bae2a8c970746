#include "plan/weights.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "common/text.hpp"

namespace pixmill {
namespace {

// sin(pi x) for x of 0 or more, to 1e-11. It is exactly 0 at whole numbers.
double sin_pi(double x) {
    const auto whole = static_cast<int>(x + 0.5);  // NOLINT(bugprone-incorrect-roundings): x is small and not negative
    const double angle = (x - whole) * std::numbers::pi;
    constexpr std::array kTerms{-1 / 1307674368000.0, 1 / 6227020800.0, -1 / 39916800.0, 1 / 362880.0,
                                -1 / 5040.0,          1 / 120.0,        -1 / 6.0,        1.0};
    double sum = 0;
    for (const double term : kTerms) sum = sum * (angle * angle) + term;
    return whole % 2 == 0 ? sum * angle : -sum * angle;
}

// A kernel that is `width` source samples to a unit.
class WideKernel {
public:
    WideKernel(const ResizeFilter& filter, double width)
        : kind_(filter.kind), pieces_(cubic_pieces(filter)), width_(width) {}

    // Samples at this distance or further have no weight.
    [[nodiscard]] double radius() const {
        if (kind_ == ResizeFilter::area) return (width_ + 1) / 2;
        return width_ * (kind_ == ResizeFilter::lanczos ? 3 : kind_ == ResizeFilter::cubic ? 2 : 1);
    }

    double operator()(double distance) const {
        const double t = distance / width_;
        if (kind_ == ResizeFilter::area) return std::min(radius() - distance, 1.0);
        if (kind_ == ResizeFilter::lanczos)
            return t == 0 ? std::numbers::pi * std::numbers::pi / 3 : sin_pi(t) * sin_pi(t / 3) / (t * t);
        if (kind_ != ResizeFilter::cubic) return 1 - t;
        const auto& piece = pieces_[t < 1 ? 0 : 1];
        const double x = t < 1 ? t : 2 - t;
        return (piece[3] * x + piece[2]) * x * x + piece[0];
    }

private:
    ResizeFilter::Kind kind_;
    std::array<std::array<double, 4>, 2> pieces_;
    double width_;
};

// The source samples that one field of the destination reads. They are counted in the turned window.
struct SampleRun {
    int lowest = 0;  // In the source.
    int count = 0;
    int64_t origin = 0;  // The first one's site, from the turned window's start.
};

// The taps of one destination sample, in the turned window.
struct TapRange {
    const SampleRun* run;
    int centre;  // With `fraction`, its site.
    double fraction;
    int first;  // Like `last`, before the edges are applied.
    int last;
};

class TableMaker {
public:
    TableMaker(AxisTable& table, const Geometry& geometry, const AxisRequest& request)
        : table_(table),
          request_(request),
          window_(geometry.window[table.axis]),
          picture_(geometry.picture[geometry.turn.other(table.axis)]),
          reversed_(geometry.turn.reverses[table.axis]),
          pitch_(request.interlaced || request.field != SourceField::both ? 2 : 1),
          cell_(table.from.step * kWindowUnit),
          kernel_(request.kernel.filter, width()),
          runs_{run_of(0), run_of(1)} {}

    void fill(int first, int end) {
        std::vector<TapRange> ranges;
        ranges.reserve(end - first);
        for (int sample = first; sample < end; ++sample) {
            const TapRange& range = ranges.emplace_back(range_of(sample));
            table_.taps = std::max(table_.taps, inside(range, range.last) - inside(range, range.first) + 1);
        }
        table_.start = first;
        table_.pitch = pitch_;
        table_.last = std::max(highest(runs_[0]), highest(runs_[1]));

        // Away from the edges, weights repeat with this period.
        const int64_t samples = picture_.length * pitch_ * cell_;
        const int64_t period = std::lcm(samples / std::gcd(table_.to.step * window_.length, samples),
                                        int64_t{request_.interlaced ? 2 : 1});
        for (int entry = 0; entry < end - first; ++entry) {
            const TapRange& range = ranges[entry];
            const bool repeats = entry >= period && is_interior(range) && is_interior(ranges[entry - period]);
            table_.firsts.push_back(first_source(range));
            table_.phases.push_back(repeats ? table_.phases[entry - period] : add_phase(range));
        }
    }

private:
    [[nodiscard]] double width() const {
        const double ratio = static_cast<double>(window_.length) / static_cast<double>(picture_.length * kWindowUnit);
        const bool widens = request_.kernel.antialiases || request_.kernel.filter.kind == ResizeFilter::area;
        const int spacing = table_.from.step * (request_.field == SourceField::both ? 1 : 2);
        return std::max((widens ? ratio : std::min(ratio, 1.0)) * table_.to.step / spacing, 1.0);
    }

    // In half pixels from the start of a sample's cell.
    static int site_of(Grid grid) { return grid.centred ? grid.step : 1; }

    [[nodiscard]] int highest(const SampleRun& run) const { return run.lowest + (run.count - 1) * pitch_; }

    [[nodiscard]] SampleRun run_of(int field) const {
        const auto low = static_cast<int>(window_.start / cell_);
        const auto high = static_cast<int>(divide_up(window_.end(), cell_)) - 1;
        SampleRun run{.lowest = low};
        if (request_.interlaced) {
            run.lowest += field ^ (reversed_ ? static_cast<int>(window_.length / kWindowUnit - 1) & 1 : 0);
        } else if (pitch_ == 2) {
            run.lowest += (low ^ (request_.field == SourceField::bottom ? 1 : 0)) & 1;
        }
        run.lowest = std::min(run.lowest, high);  // An empty field borrows the other.
        run.count = (high - run.lowest) / pitch_ + 1;
        const int64_t site = site_of(table_.from) * kWindowUnit / 2;
        if (request_.keeps_sites) {
            run.origin = (reversed_ ? high - highest(run) : run.lowest - low) * cell_ + site;
        } else {
            run.origin =
                reversed_ ? window_.end() - (highest(run) * cell_ + site) : run.lowest * cell_ + site - window_.start;
        }
        return run;
    }

    // The sample whose cell holds a pixel of the turned window. In a field, a cell's rows are those of the field.
    [[nodiscard]] int holder_of(const SampleRun& run, int64_t pixel) const {
        const int64_t source =
            reversed_ ? window_.end() / kWindowUnit - 1 - pixel : window_.start / kWindowUnit + pixel;
        const int64_t cells = int64_t{table_.from.step} * pitch_;
        if (request_.keeps_sites) return static_cast<int>(divide_down(pixel, cells));
        const auto index = static_cast<int>(divide_down(source, cells)) - run.lowest / pitch_;
        return reversed_ ? run.count - 1 - index : index;
    }

    [[nodiscard]] TapRange range_of(int sample) const {
        const SampleRun& run = runs_[request_.interlaced ? sample & 1 : 0];
        const int64_t pixel = int64_t{sample} * table_.to.step - picture_.start;
        const int64_t top = (2 * pixel + site_of(table_.to)) * window_.length - 2 * picture_.length * run.origin;
        const int64_t bottom = 2 * picture_.length * pitch_ * cell_;
        if (request_.repeats || request_.kernel.filter.kind == ResizeFilter::nearest) {
            const int only =
                request_.repeats ? holder_of(run, pixel) : static_cast<int>(divide_down(top + bottom / 2, bottom));
            return {&run, only, 0, only, only};
        }
        const int64_t whole = divide_down(top, bottom);
        TapRange range{&run, static_cast<int>(whole),
                       static_cast<double>(top - whole * bottom) / static_cast<double>(bottom), 0, 0};
        if (request_.kernel.drops_edges()) {
            const double site = range.centre + range.fraction;
            if (site < -0.5 || site > run.count - 0.5) range = {&run, site < 0 ? -1 : run.count - 1, 0.5, 0, 0};
        }
        constexpr double kSlack = 1e-9;  // So that rounding adds no tap of no weight.
        range.first = range.centre + static_cast<int>(std::ceil(range.fraction - kernel_.radius() + kSlack));
        range.last = range.centre + static_cast<int>(std::floor(range.fraction + kernel_.radius() - kSlack));
        return range;
    }

    static int inside(const TapRange& range, int index) { return std::clamp(index, 0, range.run->count - 1); }

    [[nodiscard]] bool is_interior(const TapRange& range) const {
        return range.first >= table_.taps && range.last + table_.taps < range.run->count;
    }

    [[nodiscard]] int to_source(const TapRange& range, int index) const {
        return reversed_ ? highest(*range.run) - index * pitch_ : range.run->lowest + index * pitch_;
    }

    [[nodiscard]] int first_source(const TapRange& range) const {
        const int wanted = to_source(range, inside(range, reversed_ ? range.last : range.first));
        return std::max(std::min(wanted, highest(*range.run) - (table_.taps - 1) * pitch_), range.run->lowest);
    }

    int add_phase(const TapRange& range) {
        sums_.assign(table_.taps, 0);
        const int first = first_source(range);
        const bool drops = request_.kernel.drops_edges() && range.first != range.last;
        for (int index = range.first; index <= range.last; ++index) {
            if (drops && index != inside(range, index)) continue;
            const double weight =
                range.first == range.last ? 1 : kernel_(std::abs(index - range.centre - range.fraction));
            sums_[(to_source(range, inside(range, index)) - first) / pitch_] += weight;
        }
        const double total = std::accumulate(sums_.begin(), sums_.end(), 0.0);
        for (const double sum : sums_) {
            const double weight = sum / total;
            table_.weights.push_back(std::abs(weight) < 0x1p-40 ? 0.0F : static_cast<float>(weight));
        }
        return static_cast<int>(table_.weights.size() / table_.taps) - 1;
    }

    AxisTable& table_;
    const AxisRequest& request_;
    Interval window_;
    Interval picture_;
    bool reversed_;
    int pitch_;
    int64_t cell_;
    WideKernel kernel_;
    std::array<SampleRun, 2> runs_;
    std::vector<double> sums_;
};

// Where every site falls on a source sample, the other taps of an interpolating kernel have no weight.
void drop_idle_taps(AxisTable& table) {
    const auto phases = std::ssize(table.weights) / table.taps;
    if (std::ssize(table.weights) - std::ranges::count(table.weights, 0.0F) != phases) return;
    for (int entry = 0; entry < table.size(); ++entry) {
        const std::span run = std::span(table.weights).subspan(table.run_of(entry), table.taps);
        table.firsts[entry] += static_cast<int>(std::ranges::max_element(run) - run.begin()) * table.pitch;
        table.phases[entry] = 0;
    }
    table.taps = 1;
    table.weights = {1};
}

// To nearest, except for those that it costs least to round the other way so that the sum is right.
void round_run(std::span<const float> weights, int bits, std::span<int16_t> fixed,
               std::vector<std::pair<float, int>>& rests) {
    const auto one = static_cast<float>(1 << bits);
    int missing = 1 << bits;
    rests.clear();
    for (size_t tap = 0; tap < weights.size(); ++tap) {
        constexpr float kRounder = 0x1.8p23F;  // Adding it leaves no fraction.
        const float rounded = weights[tap] * one + kRounder - kRounder;
        fixed[tap] = static_cast<int16_t>(rounded);
        missing -= fixed[tap];
        rests.emplace_back(weights[tap] * one - rounded, static_cast<int>(tap));
    }
    if (missing == 0) return;
    const int direction = missing > 0 ? 1 : -1;
    const auto count = std::min<ptrdiff_t>(std::abs(missing), std::ssize(rests));
    const auto is_cheaper = [&](const auto& a, const auto& b) { return direction > 0 ? a > b : a < b; };
    std::nth_element(rests.begin(), rests.begin() + count - 1, rests.end(), is_cheaper);
    for (int at = 0; at < std::abs(missing); ++at) {
        int16_t& weight = fixed[rests[at % count].second];
        weight = static_cast<int16_t>(weight + direction);
    }
}

}  // namespace

ResizeFilter resolve_filter(ResizeFilter given, ResizeFilter::Kind usual, std::string_view role) {
    if (name(given.kind).empty()) refuse(static_cast<int>(given.kind), " is not a value of pixmill_filter_kind");
    if (given.kind == ResizeFilter::cubic && !(given.b >= 0 && given.b <= 1 && given.c >= 0 && given.c <= 1)) {
        refuse("the ", role, "'s B and C are ", given.b, " and ", given.c, ", but each must be from 0 to 1");
    }
    if (given.kind == ResizeFilter::cubic) return given;
    const ResizeFilter::Kind kind = given.kind == ResizeFilter::unspecified ? usual : given.kind;
    return kind == ResizeFilter::bicubic ? ResizeFilter(0, 0.5F) : ResizeFilter(kind);
}

std::array<std::array<double, 4>, 2> cubic_pieces(const ResizeFilter& filter) {
    const double b = filter.b;
    const double c = filter.c;
    return {{{1 - b / 3, 0, 2 * b + c - 3, 2 - 1.5 * b - c}, {0, 0, -c, b / 6 + c}}};
}

void fill_table(AxisTable& table, const Geometry& geometry, const AxisRequest& request, int first, int end) {
    TableMaker(table, geometry, request).fill(first, end);
    drop_idle_taps(table);
}

Quantized quantize(AxisTable& table, double largest_input) {
    const std::span<const float> weights = table.weights;
    const size_t taps = table.taps;
    double largest = 0;
    double gain = 0;
    for (size_t run = 0; run < weights.size(); run += taps) {
        double sum = 0;
        for (const float weight : weights.subspan(run, taps)) {
            largest = std::max<double>(largest, std::abs(weight));
            sum += std::abs(weight);
        }
        gain = std::max(gain, sum);
    }
    // Rounding can add 1 to each weight, and a sixteenth of the sum's range is left for the half that rounds it.
    const auto fits = [&](int bits) {
        return std::ldexp(largest, bits) < INT16_MAX - 1 &&
               (std::ldexp(gain, bits) + static_cast<double>(taps)) * largest_input < 0x1.Ep30;
    };
    table.bits = 24;
    while (table.bits > 1 && !fits(table.bits)) --table.bits;

    table.fixed.resize(weights.size());
    const double unit = std::ldexp(1, -table.bits);
    Quantized worst;
    unsigned all_bits = 0;
    std::vector<std::pair<float, int>> rests;
    for (size_t run = 0; run < weights.size(); run += taps) {
        round_run(weights.subspan(run, taps), table.bits, std::span(table.fixed).subspan(run, taps), rests);
        Quantized own{.gain = 0};
        for (size_t tap = run; tap < run + taps; ++tap) {
            own.error += std::abs(table.fixed[tap] * unit - weights[tap]);
            own.gain += std::abs(table.fixed[tap] * unit);
            all_bits |= static_cast<unsigned>(table.fixed[tap]);
        }
        worst = {std::max(worst.error, own.error), std::max(worst.gain, own.gain)};
    }
    worst.exact_bits = table.bits - std::countr_zero(all_bits);
    return worst;
}

}  // namespace pixmill
