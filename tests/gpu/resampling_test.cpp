// The kernels of plans with a resampling, run by the interpreter, against the reference.
#include <gtest/gtest.h>

#include <set>

#include "api/boxes.hpp"
#include "gpu/gpu_cases.hpp"
#include "gpu/interpreted.hpp"
#include "kernel/resample/box_launches.hpp"
#include "kernel/resample/shape.hpp"
#include "kernel/resample/tables.hpp"
#include "support/long_mode.hpp"

namespace pixmill::test {
namespace {

// What docs/vulkan.md says that any boxes can do with.
constexpr int kBoxSharedBytes = 2 * kLeastSharedBytes;

TEST(Resampling, SeededCasesEqualTheReferenceWithEveryMethodAndOrder) {
    std::set<std::tuple<Method, bool, bool>> seen;
    for (int index = 0; index < quick_or_long(kCoveringCases / 2, 10000) && !HasFailure(); ++index) {
        const Case c = make_gpu_geometry_case(index);
        const kernel::Tile tile = expect_reference_bytes(c, index % 3 == 2 ? Passes::all : Passes::none);
        const Converter converter = make_converter(c, {.backend = Backend::reference});
        const Plan& plan = plan_of(converter);
        if (!plan.resampling) continue;
        seen.insert({plan.resampling->method, plan.resampling->transposes,
                     kernel::choose_shape(plan, tile, kernel::kUsualSharedBytes).chunked});
    }
    // Only a very sparse move takes chunks.
    EXPECT_GE(seen.size(), 10);
}

TEST(Resampling, AScaleOfZeroReadsNothing) {
    for (const int rotate : {0, 90})
        expect_reference_bytes(plain_case({"rgb24", 9, 7}, {"rgbf32le", 5, 4}, {.scale = {}, .rotate = rotate}));
}

TEST(Resampling, MainJobsAndExtremeRatiosEqualTheReference) {
    for (const Case& c : resizing_job_cases()) expect_reference_bytes(c);
    for (const Case& c : extreme_ratio_cases(quick_or_long(3000, 65535))) expect_reference_bytes(c);
}

TEST(Resampling, EachFrameOfABatchGetsItsOwnBytes) {
    for (int index = 0; index < quick_or_long(8, 200); ++index)
        expect_reference_bytes_in_batch(make_geometry_case(index));
}

TEST(Resampling, OneKernelServesSizesAndWindowsOfOneClass) {
    std::set<std::string> kernels;
    for (int step = 0; step < 12; ++step) {
        const PixelRect crop{.x = 3.0 * step, .y = 0.5 * step, .width = 580.0 + step, .height = 590.0 + 2 * step};
        kernels.insert(Converter({"nv12", 640 + 64 * step, 640 + 2 * step}, {"rgbpf16le", 224, 224},
                                 {.crop = crop, .filter = ResizeFilter::bilinear})
                           .ptx());
    }
    EXPECT_EQ(kernels.size(), 1);
}

TEST(Resampling, TheLeastSharedMemoryIsEnoughForTheLargestBlocks) {
    for (const char* from : {"rgba", "rgbaf32le", "r12l", "v210", "yuva420p16le"}) {
        for (const char* to : {"rgbaf32le", "r12l", "v210", "yuv410p", "yuva420p16le"}) {
            for (int kind = 0; kind < 6; ++kind) {
                const Options options{.backend = Backend::reference,
                                      .rotate = kind % 2 * 90,
                                      .filter = kind < 2 ? ResizeFilter::nearest : ResizeFilter::bicubic};
                const Image source{from, 999, 999};
                const Converter converter = kind < 4 ? Converter(source, {to, 9, 9}, options)
                                                     : Converter::for_boxes(source, {to, 9, 9}, options);
                const Plan& plan = plan_of(converter);
                EXPECT_NO_THROW(kernel::choose_shape(plan, kernel::choose_tile(plan, false),
                                                     plan.boxes ? kBoxSharedBytes : kLeastSharedBytes))
                    << from << " to " << to << ", kind " << kind;
            }
        }
    }
}

// Gives the number of launches. With all passes the kernel is also Vulkan's, for one frame at a time.
int expect_reference_boxes(const BoxCase& c, Memory box_memory, Passes passes = Passes::none) {
    SCOPED_TRACE(describe(c));
    const Converter converter = make_converter(c, {.backend = Backend::reference});
    const Plan& plan = plan_of(converter);
    BoxFrames frames(c);
    const BoxBatch boxes = frames.batch();
    const pixmill_box_batch batch = detail::to_c(boxes);
    const api::BoxBatchJob job(plan, &batch);
    const kernel::Tile tile = kernel::choose_tile(plan, kernel::fits(plan, kernel::choose_tile(plan, true), job));
    const kernel::Program program(plan, tile, passes == Passes::none,
                                  passes == Passes::all ? kBoxSharedBytes : kernel::kUsualSharedBytes,
                                  {.on_device = box_memory != Memory::host});

    std::vector<FrameRows> sources;
    std::vector<FrameRows> destinations;
    for (size_t index = 0; index < job.source_count; ++index) {
        const BoxSource source = job.source(index);
        sources.push_back({{plan.source.format, source.width, source.height}, source.view});
    }
    destinations.reserve(job.box_count);
    for (size_t box = 0; box < job.box_count; ++box) destinations.push_back({plan.destination, job.destination(box)});
    const kernel::Kernel kernel = after(passes, program);
    const std::vector tables = kernel::pack_tables(plan);
    std::vector<std::span<const std::byte>> extras;
    if (program.box_layout().has_list())
        extras.push_back(std::as_bytes(std::span(job.boxes, box_memory == Memory::host ? 0 : job.box_count)));
    extras.push_back(std::as_bytes(std::span(tables)));
    const GlobalMemory memory = checked_memory(plan, sources, destinations, extras, passes);
    kernel::Arguments arguments{};
    program.set_tables(arguments, tables.data());
    kernel::BoxLaunches launches(plan, program, job);
    int count = 0;
    for (; const auto grid = launches.next(arguments); ++count)
        EXPECT_NO_THROW(interpret(kernel, arguments.data(), {grid->x, grid->y, grid->z}, memory));
    EXPECT_EQ(frames.difference_from(run(c, {.backend = Backend::reference})), "");
    return count;
}

TEST(Resampling, AResizedMosaicIsMirroredAtEveryWidth) {
    for (int width = 2; width < 11; ++width) {
        const Case c = plain_case({width % 2 == 0 ? "bayer_grbg8" : "bayer_rggb10_mipi", width, 3}, {"rgb48le", 11, 4});
        expect_reference_bytes(c);
        expect_reference_boxes({.each = c, .boxes = {{0, 0, 1.0F * static_cast<float>(width), 3, 0, 0}}}, Memory::host);
    }
}

TEST(BoxKernels, SeededCasesEqualTheReference) {
    for (int index = 0; index < quick_or_long(60, 8000) && !HasFailure(); ++index) {
        expect_reference_boxes(make_gpu_box_case(index), index % 4 < 2 ? Memory::host : Memory::cuda,
                               index % 5 == 4 ? Passes::all : Passes::none);
    }
}

TEST(BoxKernels, SeededCasesWithLightEqualTheReference) {
    for (int index = 0; index < quick_or_long(24, 4000) && !HasFailure(); ++index) {
        expect_reference_boxes(with_light(make_gpu_box_case(index)), index % 4 < 2 ? Memory::host : Memory::cuda,
                               index % 5 == 4 ? Passes::all : Passes::none);
    }
}

TEST(BoxKernels, ABatchIsSplitOnlyWhereTheArgumentsRunOut) {
    EXPECT_EQ(expect_reference_boxes(many_boxes_case(64, 16), Memory::host), 1);
    EXPECT_EQ(expect_reference_boxes(many_boxes_case(100, 1), Memory::host), 2);
    EXPECT_EQ(expect_reference_boxes(many_boxes_case(70, 70), Memory::host), 2);
    BoxCase c = many_boxes_case(3, 200);
    c.boxes[1].frame = 199;
    c.boxes[2].frame = 200;
    EXPECT_EQ(expect_reference_boxes(c, Memory::cuda), 2);
}

}  // namespace
}  // namespace pixmill::test
