// Holds the reference to the float64 model of light. Each test prints its worst excess for each kind of destination.
#include <cmath>
#include <iostream>
#include <map>

#include "common/text.hpp"
#include "conversion/engines.hpp"
#include "conversion/light_pixels.hpp"
#include "conversion/model_span.hpp"
#include "format/names.hpp"

namespace pixmill::test {
namespace {

constexpr int kTransfers = static_cast<int>(names(TransferCurve{}).size()) - 1;
constexpr int kPrimaries = static_cast<int>(names(ColourPrimaries{}).size()) - 1;

// One of each kind, and both sides of the depth at which the span narrows.
constexpr std::array kDestinations{"rgb24", "gbrp10le", "gbrp12le", "rgb48le", "rgbf16le", "rgbf32le"};

std::string kind_of(const Image& destination) {
    const Format& format = *find_format(destination.format).format;
    if (format.is_float()) return concat(format.sample);
    const int depth = format.components[0].depth;
    return depth <= 8 ? "to 8 bits" : depth <= 10 ? "to 10 bits" : depth <= 12 ? "to 12 bits" : "to 16 bits";
}

TestFrame random_pixels(const Case& c) { return CaseFrames(c).source; }

class LightAccuracy : public testing::Test {
protected:
    void check(const Case& c, const TestFrame& source, const LutRows& lut = {}) {
        const TestFrame destination(c.destination, c.destination_placement);
        run(c, make_converter(c, kReference), source.frame(), destination.frame());
        report(departure_from_span(c, lut, source, destination, worst_of(c)), describe(c));
    }

    WorstExcess& worst_of(const Case& c) { return worst_[kind_of(c.destination)]; }

    void report(const std::string& departure, const std::string& description) {
        if (departure.empty()) return;
        if (++failures_ <= 8) ADD_FAILURE() << departure << "\n" << description;
    }

    void TearDown() override {
        EXPECT_EQ(failures_, 0);
        for (const auto& [kind, worst] : worst_) {
            std::cout << "  " << kind << ": " << worst.share << " of the margin\n";
            if (std::getenv("PIXMILL_SHOW_WORST") != nullptr) std::cout << "      " << worst.where << "\n";
        }
    }

private:
    std::map<std::string, WorstExcess> worst_;
    int failures_ = 0;
};

Case numbered(int index, const Image& source, const Image& destination, const Options& options = {}) {
    Case c = plain_case(source, destination, options);
    c.index = index;
    c.content_seed = Random(index).bits();
    return c;
}

Image tagged(const char* format, TransferCurve transfer, int width = 0, int height = 0) {
    return {.format = format, .width = width, .height = height, .transfer = transfer};
}

// Walks through every pair of transfers, and then takes the next destination.
Case transfers_case(int index, const char* source, int width, int height) {
    return numbered(index, tagged(source, static_cast<TransferCurve>(1 + index % kTransfers), width, height),
                    tagged(kDestinations[index / (kTransfers * kTransfers) % kDestinations.size()],
                           static_cast<TransferCurve>(1 + index / kTransfers % kTransfers)));
}

constexpr int kTransfersCases = kTransfers * kTransfers * static_cast<int>(kDestinations.size());

TEST(LightModel, NoticesAWrongCodeAndAWrongFloat) {
    for (const char* format : {"yuv420p10le", "rgbf32le"}) {
        const Case c = numbered(0, tagged("p010le", TransferCurve::pq, 4, 4), tagged(format, TransferCurve::bt709));
        const TestFrame source = frame_of(c.source, {{500}, {490}, {530}});
        TestFrame destination = convert_on(kReference, source, c.destination);
        WorstExcess worst;
        ASSERT_EQ(departure_from_span(c, {}, source, destination, worst), "");
        destination.set_number(1, 1, 1, destination.number(1, 1, 1) + (destination.format().is_float() ? 0x1p-16 : 2));
        EXPECT_NE(departure_from_span(c, {}, source, destination, worst), "");
        EXPECT_GT(worst.share, 1);
    }
}

TEST_F(LightAccuracy, RampsBetweenAllTransfers) {
    for (int index = 0; index < kTransfersCases; ++index) {
        Case c = transfers_case(index, "rgbf32le", 4096, quick_or_long(1, 16));
        c.source.primaries = c.destination.primaries = ColourPrimaries::bt2020;
        check(c, ramps(c));
    }
}

TEST_F(LightAccuracy, HostilePixelsBetweenAllTransfers) {
    for (int index = 0; index < kTransfersCases * quick_or_long(2, 40); ++index) {
        const char* source =
            Random(index).pick({"rgbf32le", "rgbf32le", "rgbf16le", "rgb48le", "rgb24", "yuv444p10le", "yuv444p16le"});
        const Case c = transfers_case(index, source, 256, 4);
        check(c, hostile_pixels(c));
    }
}

TEST_F(LightAccuracy, AllPrimaries) {
    for (int index = 0; index < kPrimaries * kPrimaries * quick_or_long(6, 200); ++index) {
        Case c = transfers_case(Random(index).below(kTransfersCases), index % 2 == 0 ? "rgbf32le" : "gbrp12le", 256, 4);
        c.source.primaries = static_cast<ColourPrimaries>(1 + index % kPrimaries);
        c.destination.primaries = static_cast<ColourPrimaries>(1 + index / kPrimaries % kPrimaries);
        check(c, hostile_pixels(c));
    }
}

TEST_F(LightAccuracy, PeaksWhitesAndToneMaps) {
    for (int index = 0; index < kTransfersCases * quick_or_long(1, 40); ++index) {
        Case c = transfers_case(index, "rgbf32le", 1024, 2);
        Random random(c.content_seed);
        const auto nits = [&](TransferCurve transfer) {
            const auto [least, most] =
                transfer == TransferCurve::hlg ? std::pair{400.0, 4000.0} : std::pair{48.0, 10000.0};
            return static_cast<float>(random.pick(
                {least, most, least * std::pow(most / least, random.real(0, 1)), random.real(least, most)}));
        };
        c.source.peak = nits(c.source.transfer);
        if (!random.one_in(3)) c.destination.peak = nits(c.destination.transfer);
        if (random.one_in(2)) c.options.white = nits({});
        if (random.one_in(6)) c.options.tone_map = ToneMapping::none;
        check(c, random.one_in(2) ? ramps(c) : hostile_pixels(c));
    }
}

// Where the peaks are close, the whole knee is narrower than a curve's usual piece.
TEST_F(LightAccuracy, ShortKnees) {
    for (int index = 0; index < quick_or_long(90, 3000); ++index) {
        Random random(index);
        const TransferCurve transfer = random.pick({TransferCurve::bt709, TransferCurve::pq, TransferCurve::linear});
        Case c = numbered(index, tagged("rgbf32le", TransferCurve::linear, 1024, 1),
                          tagged(kDestinations[index % kDestinations.size()], transfer));
        c.destination.primaries = ColourPrimaries::bt709;
        c.destination.peak = static_cast<float>(random.real(48, 1000));
        const double width = std::exp2(random.real(-14, -2));
        c.source.peak = static_cast<float>(c.destination.peak * (1 + width));
        std::vector<double> greys(c.source.width);
        for (double& grey : greys) grey = c.destination.peak / 203 * (1 + width * random.real(-2, 2));
        check(c, frame_of(c.source, {greys, greys, greys}));
    }
}

// Linear output keeps negative light, so the tone map's gain shows even where the largest colour is 0 or less.
TEST_F(LightAccuracy, NegativeLightUnderAKneeAtBlack) {
    for (const float peak : {48.0F, 60.0F, 80.0F, 100.0F}) {
        Case c =
            numbered(0, tagged("rgbf32le", TransferCurve::linear, 256, 1), tagged("rgbf32le", TransferCurve::scrgb));
        c.source.peak = 10000;
        c.destination.peak = peak;
        std::vector<double> reds{-1, 0};
        while (reds.size() < 256) reds.push_back(std::exp2(-static_cast<double>(reds.size()) / 1.7));
        check(c, frame_of(c.source, {reds, {-0.25}, {-0.5}}));
    }
}

TEST_F(LightAccuracy, Luts) {
    for (int index = 0; index < quick_or_long(300, 10000); ++index) {
        Random random(index);
        Case c =
            transfers_case(random.below(kTransfersCases), random.pick({"rgbf32le", "rgb48le", "yuv444p10le"}), 256, 4);
        const LutRows lut = make_lut_rows(index);
        c.options.lut = lut.make();
        if (random.one_in(2)) c.options.lut_transfer = static_cast<TransferCurve>(random.between(1, kTransfers));
        if (random.one_in(4)) c.options.lut_primaries = static_cast<ColourPrimaries>(random.between(1, kPrimaries));
        check(c, hostile_pixels(c), lut);
    }
}

TEST_F(LightAccuracy, TheLargestLuts) {
    LutRows lut{.size_1d = PIXMILL_MAX_LUT_1D, .size_3d = PIXMILL_MAX_LUT_3D};
    for (int at = 0; at < 3 * lut.size_1d; ++at)
        lut.rows_1d.push_back(std::sqrt(static_cast<float>(at) / 3 / PIXMILL_MAX_LUT_1D));
    const int size = lut.size_3d;
    lut.rows_3d.resize(3 * size * size * size);
    for (int at = 0; at < size * size * size; ++at) {
        const int places[]{at / size % size, at / size / size, at % size};
        for (int colour = 0; colour < 3; ++colour)
            lut.rows_3d[3 * at + colour] = static_cast<float>(places[colour] * places[colour]) / 16384;
    }
    const Options options{.lut = lut.make()};
    for (const char* format : {"rgb48le", "rgbf32le"}) {
        const Case c = numbered(0, {"rgbf32le", 256, 16}, {format}, options);
        check(c, hostile_pixels(c), lut);
    }
}

TEST_F(LightAccuracy, AlphaModesAndBackgrounds) {
    for (int index = 0; index < quick_or_long(600, 20000); ++index) {
        Random random(index);
        const auto pick_format = [&] {
            return random.pick({"rgba", "yuva444p10le", "gbrap12le", "rgba64le", "rgbaf16le", "rgbaf32le"});
        };
        Case c = transfers_case(random.below(kTransfersCases), pick_format(), 256, 2);
        if (!random.one_in(4)) c.destination.format = pick_format();
        if (random.one_in(2)) c.destination.transfer = {};
        c.source.alpha = random.pick({AlphaMode::straight, AlphaMode::premultiplied, AlphaMode::premultiplied});
        c.destination.alpha = static_cast<AlphaMode>(random.below(3));
        const auto level = [&] { return static_cast<float>(random.one_in(3) ? random.below(2) : random.real(0, 1)); };
        if (random.one_in(3)) c.options.background = Colour{level(), level(), level()};
        check(c, hostile_pixels(c));
    }
}

TEST_F(LightAccuracy, ScaledValuesAreLimitedToTheLargestHalf) {
    const Case c =
        numbered(0, {"rgbaf32le", 256, 4}, {"rgbaf32le"}, {.in_scale = {2, -3, 1, 2}, .in_bias = {0, 0, 0.5, 0.5}});
    check(c, hostile_pixels(c));
    check(c, frame_of(c.source, {{65504}, {65504}, {65504}, {65504, -65504}}));
}

TEST_F(LightAccuracy, TheTimedJobs) {
    for (Case c : light_job_cases(256, quick_or_long(48, 1024))) {
        c.content_seed = 1;
        check(c, hostile_pixels(c), make_lut_rows(1));
        check(c, random_pixels(c), make_lut_rows(1));
    }
}

TEST_F(LightAccuracy, AllFormatsAndOptions) {
    for (int index = 0; index < quick_or_long(1500, 100000); ++index) {
        Case c = with_light(make_case(index, {40, 8, 81}));
        c.in_place = false;
        check(c, index % 2 == 0 ? hostile_pixels(c) : random_pixels(c), make_lut_rows(c.content_seed));
    }
}

TEST_F(LightAccuracy, AllGeometries) {
    for (int index = 0; index < quick_or_long(1500, 100000); ++index) {
        const Case c =
            with_light(make_geometry_case(index, index % 16 == 5 ? CaseLimits{90, 60, 82} : CaseLimits{18, 12, 83}));
        check(c, index % 2 == 0 ? hostile_pixels(c) : random_pixels(c), make_lut_rows(c.content_seed));
    }
}

TEST_F(LightAccuracy, Boxes) {
    for (int index = 0; index < quick_or_long(400, 30000); ++index) {
        const BoxCase c = with_light(make_box_case(index, {18, 12, 84}));
        const BoxFrames frames = run(c, kReference);
        const LutRows lut = make_lut_rows(c.each.content_seed);
        for (size_t at = 0; at < c.boxes.size(); ++at) {
            const bool has_frame = c.boxes[at].frame >= 0 && c.boxes[at].frame < c.source_count;
            const SourceBox box = has_frame ? c.boxes[at] : SourceBox{};
            Case one = c.each;
            one.source = frames.sources[box.frame].image();
            report(departure_from_span(one, lut, frames.sources[box.frame], frames.destination(at), worst_of(one), box),
                   concat("box ", at, " of ", describe(c)));
        }
    }
}

}  // namespace
}  // namespace pixmill::test
