// The kernels, run by the interpreter, against the reference.
#include <gtest/gtest.h>

#include <set>

#include "drivers/cuda/driver.hpp"
#include "gpu/gpu_cases.hpp"
#include "gpu/interpreter.hpp"
#include "gpu/small_kernels.hpp"
#include "kernel/lower/program.hpp"
#include "kernel/passes/passes.hpp"
#include "plan/planner.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

// `margin` is how far an access may reach past either end of the row that it touches.
bool is_in_a_row(const Side& side, const FrameView& view, int index, const GlobalAccess& access, int margin) {
    const Plane& plane = side.format->planes[index];
    const int rows = plane.rows(side.height);
    const int64_t pitch = std::abs(view[index].stride);
    const auto lowest = reinterpret_cast<uintptr_t>(view[index].row(view[index].stride < 0 ? rows - 1 : 0));
    const auto fits_row = [&](uint64_t first, int bytes) {
        return std::cmp_less((first - lowest) / pitch, rows) &&
               std::cmp_less_equal((first - lowest) % pitch + bytes, plane.row_bytes(side.width));
    };
    for (int before = 0; before <= margin; ++before) {
        if (fits_row(access.pointer + before, access.bytes - margin)) return true;
    }
    return false;
}

// What a kernel goes through before it is interpreted.
enum class Passes { none, all };

kernel::Kernel after_all_passes(const kernel::Program& program) {
    const kernel::Kernel inlined =
        kernel::inline_arguments(program.kernel(), sizeof(kernel::RowArguments), program.constants());
    kernel::Kernel rewritten = with_every_pass(inlined);
    rewritten.scalar_bytes = kernel::kScalarBytes;  // The bindings stay where the program puts them.
    return rewritten;
}

// Returns the tile that the jobs took.
kernel::Tile interpret_jobs(const Plan& plan, const std::vector<Job>& jobs, Passes passes = Passes::none) {
    // Vulkan, which needs the passes, also keeps its tiles within the frame's width.
    const int most_pixels = passes == Passes::all ? plan.destination.width : PIXMILL_MAX_SIDE;
    const auto fits = [&](const Job& job) {
        return kernel::fits(kernel::choose_tile(plan, true, most_pixels), job.source, job.destination);
    };
    const kernel::Tile tile = kernel::choose_tile(plan, std::all_of(jobs.begin(), jobs.end(), fits), most_pixels);
    const kernel::Program program(plan, tile, jobs.size() > 1);
    kernel::Arguments arguments{};
    int frames = 0;
    for (const Job& job : jobs) program.set_frame(arguments, frames++, job.source, job.destination);
    const kernel::GridSize grid = program.set_rows(arguments, jobs[0].rows);
    const auto memory = [&](const GlobalAccess& access) {
        const int plane = access.binding - (access.writes ? kernel::source_planes(plan) : 0);
        // A load that was widened to a word reads the bytes beside the one that it wants.
        const int margin = passes == Passes::all && !access.writes && access.bytes == 4 ? 3 : 0;
        const Side& side = access.writes ? plan.destination : plan.source;
        if (plane < 0 || plane >= side.format->plane_count) throw std::runtime_error("an access to the wrong frame");
        for (const Job& job : jobs) {
            if (is_in_a_row(side, access.writes ? job.destination : job.source, plane, access, margin)) {
                return cuda::address_of(access.pointer);
            }
        }
        throw std::runtime_error(access.writes ? "a write outside the rows" : "a read outside the rows");
    };
    interpret(passes == Passes::all ? after_all_passes(program) : program.kernel(), arguments.data(),
              {grid.x, grid.y, frames}, memory);
    return tile;
}

kernel::Tile expect_reference_bytes(const Case& c, Passes passes = Passes::none) {
    SCOPED_TRACE(describe(c));
    const Converter converter = make_converter(c, {.backend = Backend::reference});
    const CaseFrames frames(c);
    kernel::Tile tile;
    EXPECT_NO_THROW(tile = interpret_jobs(plan_of(converter), {job_of(c, plan_of(converter), frames)}, passes));
    EXPECT_EQ(frames.destination.difference_from(run(c, {.backend = Backend::reference}).destination), "");
    return tile;
}

TEST(Lowering, SeededCasesEqualTheReferenceOnEveryRoute) {
    std::set<kernel::Route> read;
    std::set<kernel::Route> written;
    for (int index = 0; index < quick_or_long(2 * kCoveringCases, 20000) && !HasFailure(); ++index) {
        const kernel::Tile tile = expect_reference_bytes(make_gpu_case(index));
        read.insert(tile.source[0].route);
        written.insert(tile.destination[0].route);
    }
    EXPECT_EQ(read.size(), 3);
    EXPECT_EQ(written.size(), 3);
}

TEST(Lowering, SeededCasesEqualTheReferenceAfterEveryPass) {
    for (int index = 0; index < quick_or_long(kCoveringCases, 10000) && !HasFailure(); ++index) {
        expect_reference_bytes(make_gpu_case(index, 3), Passes::all);
    }
}

TEST(Lowering, MainJobPairsEqualTheReference) {
    for (const Case& c : main_job_cases()) expect_reference_bytes(c);
}

TEST(Lowering, EveryRaggedEndEqualsTheReference) {
    for (const auto& [from, to] :
         {std::pair{"v210", "r12l"}, {"r12b", "v210"}, {"rgb24", "yuv410p"}, {"yuv411p", "yuyv422"}}) {
        for (int width = 1; width <= 50; ++width) {
            for (const Siting siting : {Siting::left, Siting::center}) {
                expect_reference_bytes(plain_case({.format = from, .width = width, .height = 3, .siting = siting},
                                                  {.format = to, .width = width, .height = 3}));
            }
        }
    }
}

TEST(Chains, SeededCasesEqualTheReference) {
    for (const Case& c : seeded_chain_cases(quick_or_long(kCoveringCases, 10000))) expect_reference_bytes(c);
}

TEST(Chains, RepeatTheEdgesOfTheFrameBetweenTheStages) {
    for (int size = 1; size <= 13; ++size) {
        expect_reference_bytes(edge_chain_case("p010le", "nv12", size, size, false));
        expect_reference_bytes(edge_chain_case("p010le", "nv12", 14 - size, size, true));
        expect_reference_bytes(edge_chain_case("yuv420p", "yuv410p", size, 14 - size, false));
        expect_reference_bytes(edge_chain_case("yuv410p", "v210", size + 8, size, false));
    }
}

TEST(Chains, MayHaveMoreStagesAndConstantsThanTheArgumentsHold) {
    const auto tagged = [](const char* format, Matrix matrix) {
        return Image{.format = format, .width = 37, .height = 5, .matrix = matrix};
    };
    const std::array steps{tagged("p010le", Matrix::bt2020),     Image{"gbrpf32le", 37, 5},
                           tagged("yuv444p16le", Matrix::bt601), Image{"gbrp12le", 37, 5},
                           tagged("yuv444p12le", Matrix::bt709), Image{"gbrp16le", 37, 5},
                           tagged("nv12", Matrix::bt2020)};
    Plan plan = make_plan(steps.front(), steps.back(), {});
    plan.stages.clear();
    for (size_t index = 1; index < steps.size(); ++index) {
        plan.stages.push_back(make_plan(steps[index - 1], steps[index], {}).stages.front());
    }
    ASSERT_EQ(kernel::Program(plan, kernel::choose_tile(plan, false), false).constants().size(),
              kernel::kMostConstants);

    const Case c = plain_case(steps.front(), steps.back());
    const CaseFrames actual(c);
    const CaseFrames expected(c);
    interpret_jobs(plan, {job_of(c, plan, actual)});
    converter_of(plan, {.backend = Backend::reference})(expected.source.frame(), expected.destination.frame());
    EXPECT_EQ(actual.destination.difference_from(expected.destination), "");
}

TEST(Chains, ThatCannotBeFusedAreRefusedWithTheCause) {
    const auto refusal = [](const Plan& plan) -> std::string {
        try {
            const kernel::Program program(plan, kernel::choose_tile(plan, true), false);
        } catch (const Error& error) {
            EXPECT_EQ(error.status(), Status::unsupported);
            return error.what();
        }
        return "nothing was refused";
    };
    Case c = plain_case({"bgra", 8, 4}, {"rgb24"});
    c.between = "yuv420p";
    EXPECT_EQ(
        refusal(make_chain_plan(c)),
        "a GPU kernel cannot fuse the plan's stages: a frame between them is yuv420p, whose chroma is subsampled");
    c.between = "gbrp";
    Plan plan = make_chain_plan(c);
    plan.stages[0].destination.width = plan.stages[1].source.width = 16;
    EXPECT_EQ(refusal(plan),
              "a GPU kernel cannot fuse the plan's stages: a frame between them is 16x4, and the destination 8x4");
}

TEST(Lowering, EachFrameOfABatchGetsItsOwnBytes) {
    for (int index = 0; index < 40; ++index) {
        std::vector<Case> cases(3, make_gpu_case(index));
        const Converter converter = make_converter(cases[0], {.backend = Backend::reference});
        std::vector<CaseFrames> frames;
        std::vector<Job> jobs;
        for (Case& c : cases) {
            c.content_seed += frames.size();
            jobs.push_back(job_of(c, plan_of(converter), frames.emplace_back(c)));
        }
        interpret_jobs(plan_of(converter), jobs);
        for (size_t frame = 0; frame < cases.size(); ++frame) {
            EXPECT_EQ(frames[frame].destination.difference_from(
                          run(cases[frame], {.backend = Backend::reference}).destination),
                      "")
                << describe(cases[frame]);
        }
    }
}

}  // namespace
}  // namespace pixmill::test
