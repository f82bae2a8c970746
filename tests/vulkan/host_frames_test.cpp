// Host frames through pixmill's own Vulkan device: in slices, in a queue, and under auto.
#include <gtest/gtest.h>

#include <deque>

#include "engine/background.hpp"
#include "gpu/gpu_cases.hpp"
#include "vulkan/vulkan_test.hpp"

namespace pixmill::test {
namespace {

using HostFrames = VulkanTest;

TEST_F(HostFrames, AFrameOfManySlicesEqualsTheCpus) {
    Case c = plain_case({"p010le", 1922, 1081}, {"bgra_4444_32f", 1922, 1081}, {.interlaced = true});
    c.source_placement = {.padding = 6, .negative_planes = 2};
    c.destination_placement = {.padding = 3};
    EXPECT_EQ(
        run(c, {.backend = Backend::vulkan}).destination.difference_from(run(c, {.backend = Backend::cpu}).destination),
        "");
}

TEST_F(HostFrames, AResizedFrameOfManySlicesEqualsTheReference) {
    const Case c =
        plain_case({"gray16le", 1024, 1200}, {"gray", 64, 400}, {.rotate = 180, .filter = ResizeFilter::nearest});
    EXPECT_EQ(run(c, {.backend = Backend::vulkan})
                  .destination.difference_from(run(c, {.backend = Backend::reference}).destination),
              "");
}

TEST_F(HostFrames, BoxesAreRefusedWithTheCause) {
    const BoxCase c = many_boxes_case(1, 1);
    const Converter converter = make_converter(c, {.backend = Backend::vulkan});
    BoxFrames frames(c);
    EXPECT_EQ(refusal(Status::unsupported, [&] { converter.convert_boxes(frames.batch()); }),
              "this back end converts boxes only in its own memory; for host frames, ask for auto or cpu");
    const TestFrame destination(c.each.destination);
    EXPECT_EQ(refusal(Status::invalid_argument,
                      [&] { Queue(converter).submit(frames.sources[0].frame(), destination.frame()); }),
              "the converter was made for boxes, and runs only batches of them");
}

TEST_F(HostFrames, AQueueGivesEachFrameItsOwnBytes) {
    Case c = plain_case({"uyvy422", 64, 8}, {"nv12", 64, 8});
    Queue queue(make_converter(c, {.backend = Backend::vulkan}), {.depth = 3});
    std::deque<CaseFrames> frames;
    std::vector<QueuedJob> jobs;
    for (c.content_seed = 0; c.content_seed < 50; ++c.content_seed) {
        frames.emplace_back(c);
        jobs.push_back(queue.submit(frames.back().source.frame(), frames.back().destination.frame()));
    }
    for (c.content_seed = 0; c.content_seed < 50; ++c.content_seed) {
        jobs[c.content_seed].wait();
        EXPECT_EQ(
            frames[c.content_seed].destination.difference_from(run(c, {.backend = Backend::reference}).destination),
            "");
    }
}

TEST_F(HostFrames, WithoutCudaAutoTakesAVulkanGpuButNoSoftwareDriver) {
    int32_t count = 0;
    if (pixmill_device_count(PIXMILL_BACKEND_CUDA, &count) == PIXMILL_OK)
        GTEST_SKIP() << "auto prefers this machine's CUDA";
    const Converter converter({"uyvy422", 256, 128}, {"nv12"});
    const backends::Accesses pageable{backends::Access::staged, backends::Access::staged};
    for (int frame = 0; frame < engine::RouteHistory::kFewestFrames; ++frame) {
        converter.get()->engine()->router()->record(pageable, engine::Route::cpu, 1e6);
    }
    engine::background::wait();
    const Stats stats = converter.stats();
    EXPECT_EQ(stats.backend, vulkan::is_software(0) ? PIXMILL_BACKEND_CPU : PIXMILL_BACKEND_VULKAN) << stats.reason;
    EXPECT_EQ(std::string(stats.reason).find("only a software driver") != std::string::npos, vulkan::is_software(0))
        << stats.reason;
}

}  // namespace
}  // namespace pixmill::test
