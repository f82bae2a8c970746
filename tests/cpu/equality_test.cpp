// Every target writes the reference's bytes, by every way of storing them and on any number of threads.
#include <gtest/gtest.h>

#include <atomic>
#include <limits>

#include "api/views.hpp"
#include "backends/cpu/converter.hpp"
#include "common/thread_pool.hpp"
#include "plan/planner.hpp"
#include "support/cases.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

struct Way {
    const char* name;
    int threads;
    cpu::Thresholds thresholds;
};

constexpr auto kWays = std::to_array<Way>({
    {"through the cache", 1, {kNever, kNever, kNever}},
    {"streamed", 1, {0, kNever, kNever}},
    {"streamed on 3 threads", 3, {0, 0, 1}},
    {"through the cache on 8 threads", 8, {kNever, 0, 1}},
});

Plan plan_of(const Case& c) {
    return c.fill ? make_fill_plan(c.destination, *c.fill, c.options) : make_plan(c.source, c.destination, c.options);
}

testing::AssertionResult equals_reference(const Case& c) {
    const CaseFrames expected = run(c, {.backend = Backend::reference});
    const Plan plan = plan_of(c);
    for (const Device& target : cpu::targets()) {
        for (const Way& way : kWays) {
            const cpu::Converter converter(plan, way.threads, target.name, way.thresholds);
            const CaseFrames frames(c);
            const Frame source = frames.input().frame();
            const Frame destination = frames.destination.frame();
            const Job job = api::make_job(plan, &source, &destination);
            converter.run(job.source, job.destination, {c.first_row, c.first_row + c.rows});
            const std::string difference = frames.destination.difference_from(expected.destination);
            if (difference.empty()) continue;
            return testing::AssertionFailure() << describe(c) << "\n"
                                               << converter.describe() << ", " << way.name << "\n"
                                               << difference;
        }
    }
    return testing::AssertionSuccess();
}

// On all cores, up to the first failure.
template <class MakeCase>
void check_cases(int count, MakeCase make) {
    std::atomic<bool> failed{false};
    parallel_for(count, available_cores(), [&](int index) {
        if (failed) return;
        const auto result = equals_reference(make(index));
        EXPECT_TRUE(result);
        if (!result) failed = true;
    });
}

Case beside_guards(Case c, Guard guard) {
    c.source_placement = c.destination_placement = {.guard = guard};
    return c;
}

TEST(CpuEquality, SmallFrames) {
    check_cases(quick_or_long(2 * kCoveringCases, 30000), [](int index) { return make_case(index, {.seed = 11}); });
}

TEST(CpuEquality, FramesOfManyTiles) {
    check_cases(quick_or_long(kCoveringCases, 8000),
                [](int index) { return make_case(index, {.max_width = 4500, .max_height = 6, .seed = 12}); });
}

TEST(CpuEquality, RowsBesideGuardPages) {
    check_cases(quick_or_long(kCoveringCases, 5000), [](int index) {
        const Case c = make_case(index, {.max_width = index % 4 == 0 ? 1500 : 200, .max_height = 5, .seed = 13});
        return beside_guards(c, index % 3 == 0 ? Guard::row_start : Guard::row_end);
    });
}

TEST(CpuEquality, PairsOfFormats) {
    const std::vector<std::string> names = format_names();
    const auto count = static_cast<int>(names.size());
    const int skip = quick_or_long(67, 1);
    check_cases(count * count / skip, [&](int index) {
        const int pair = index * skip;
        Case c = plain_case({names[pair / count], 130 + pair % 71, 3}, {names[pair % count]});
        c.content = Content::special;
        return c;
    });
}

// A conversion, and a step that it is meant to reach on every target that has it.
struct Directed {
    const char* step;
    const char* from;
    const char* to;
    Options options{};
    Siting siting = Siting::unspecified;

    [[nodiscard]] Case at(int width, int height) const {
        Case c = plain_case({.format = from, .width = width, .height = height, .siting = siting},
                            {.format = to, .siting = siting}, options);
        c.content = Content::special;
        return c;
    }
};

std::vector<Directed> directed_cases() {
    const Options nearest{.chroma_up = ChromaUp::nearest};
    const Options dithered{.dither = Dither::ordered};
    const Options interlaced{.interlaced = true};
    const Options sdi{.clip = Clip::sdi};
    std::vector<Directed> all{
        {"repack", "uyvy422", "yuyv422"},
        {"repack", "r12l", "rgb12msble"},
        {"repack", "v210", "yuv422p10be"},
        {"repack", "yuv422p10le", "v210"},
        {"repack", "v210", "y210le"},
        {"split", "rgbaf32le", "rgbpf32le"},
        {"squeeze", "rgb12msble", "r12l"},
        {"squeeze", "rgb12msble", "r12b"},
        {"squeeze", "yuv420p", "r12aja"},
        {"split", "r210", "yuv444p12le"},
        {"split", "vuya_4444_32f", "yuv420p10le"},
        {"merge", "gbrap12le", "rgba64be"},
        {"merge", "nv12", "rgbf32le"},
        {"average", "uyvy422", "nv12"},
        {"rescale", "p010le", "nv12", sdi},
        {"filter", "v210", "p010le", interlaced},
        {"filter", "r12l", "yuv410p", {}, Siting::topleft},
        {"filter", "rgbaf16le", "yuv410p", {}, Siting::center},
        {"stretch", "v210", "rgb48le", {}, Siting::center},
        {"stretch", "p016le", "rgbpf16le", interlaced},
        {"widen", "rgbaf16le", "rgbaf32le"},
        {"fixed", "yuv420p", "gbrp"},
        {"fixed", "gbrp", "yuv420p"},
        {"real", "vuya_4444_32f", "ayuv64le"},
        {"real", "vuyx_4444_32f", "yuv24", sdi},
        {"real", "bgra_4444_16u", "yuv420p", dithered},
        {"real", "gbrpf32le", "rgb565le", dithered},
        {"YUV to pixels", "p010le", "argb"},
        {"YUV to pixels", "yuva420p", "rgba", interlaced},
        {"YUV to pixels", "vuya", "bgr24"},
    };
    for (const char* pixels : {"bgra", "rgb24"}) {
        all.push_back({"YUV to pixels", "nv12", pixels, nearest});
        all.push_back({"pixels to YUV", pixels, "yuv444p", sdi});
        for (const Siting siting : {Siting::left, Siting::center}) {
            for (const char* yuv : {"nv21", "uyvy422"}) {
                all.push_back({"YUV to pixels", yuv, pixels, {}, siting});
                all.push_back({"pixels to YUV", pixels, yuv, {}, siting});
            }
        }
    }
    return all;
}

TEST(CpuEquality, DirectedCasesReachTheirKernels) {
    for (const Directed& directed : directed_cases()) {
        const Plan plan = plan_of(directed.at(64, 4));
        const std::string description = cpu::Converter(plan, 1, cpu::targets().back().name).describe();
        EXPECT_NE(description.find(directed.step), std::string::npos)
            << directed.from << " to " << directed.to << ": " << description;
    }
}

TEST(CpuEquality, DirectedCasesAroundTheEndsOfTiles) {
    std::vector<Case> cases;
    for (const Directed& directed : directed_cases()) {
        const Plan plan = plan_of(directed.at(PIXMILL_MAX_SIDE, 1));
        const int tile = cpu::make_program(plan.stages.front(), cpu::find_target("")).tile_pixels;
        for (const int width : {1, tile, 2 * tile + 1}) {
            cases.push_back(beside_guards(directed.at(width, 3), width == tile ? Guard::row_start : Guard::row_end));
        }
    }
    check_cases(static_cast<int>(cases.size()), [&](int index) { return cases[index]; });
}

TEST(CpuEquality, TheWidestAndTheTallestFrame) {
    EXPECT_TRUE(equals_reference(plain_case({"v210", PIXMILL_MAX_SIDE, 2}, {"rgbaf32le"})));
    EXPECT_TRUE(equals_reference(plain_case({"bgra", 1, PIXMILL_MAX_SIDE}, {"nv12"})));
}

// Processors flush denormals for speed, which so large a scale would bring to light.
TEST(CpuEquality, DenormalsUnderAHugeScale) {
    const Case c = plain_case({"vuyaf32le", 64, 1}, {"rgbf32le"}, {.scale = {1e12F, 1e12F, 1e12F, 1}});
    CaseFrames expected(c);
    CaseFrames frames(c);
    for (int x = 0; x < 64; ++x) {
        frames.source.set_number(0, x, 0, 1.1e-38);
        frames.source.set_number(1, x, 0, 0);
        frames.source.set_number(2, x, 0, 6e-31 + x * 1e-33);
    }
    make_converter(c, {.backend = Backend::reference})(frames.source.frame(), expected.destination.frame());
    make_converter(c, {.backend = Backend::cpu})(frames.source.frame(), frames.destination.frame());
    EXPECT_EQ(frames.destination.difference_from(expected.destination), "");
}

}  // namespace
}  // namespace pixmill::test
