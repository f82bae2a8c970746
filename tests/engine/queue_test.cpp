// Queues, on the CPU and on the stand-in driver.
#include <cstring>
#include <deque>

#include "engine/allocations.hpp"
#include "engine/stand_in_test.hpp"
#include "support/light_cases.hpp"

namespace pixmill::test {
namespace {

using Queues = StandInTest;

std::deque<StoredCase> make_stored_cases(int count, Storage from = Storage::pageable, Storage to = Storage::pageable) {
    std::deque<StoredCase> stored_cases;
    for (Case c = usual_case(); std::ssize(stored_cases) < count; ++c.content_seed)
        stored_cases.emplace_back(c, from, to);
    return stored_cases;
}

Converter cuda_converter() { return converter_for(usual_case(), {.backend = Backend::cuda, .timings = true}); }

TEST_F(Queues, EveryBackEndGivesTheReferenceBytes) {
    for (const Backend backend : {Backend::automatic, Backend::reference, Backend::cpu, Backend::cuda}) {
        const auto stored_cases = make_stored_cases(7);
        const Converter converter = converter_for(usual_case(), {.backend = backend, .timings = true});
        Queue queue(converter);
        for (const StoredCase& stored : stored_cases) queue.submit(stored.source(), stored.destination());
        queue.finish();
        for (const StoredCase& stored : stored_cases) EXPECT_EQ(stored.difference(), "") << name(backend);
        EXPECT_EQ(converter.stats().frames, 7);
        EXPECT_GT(converter.stats().waiting_ms, 0);
    }
}

TEST_F(Queues, ConvertLightAndKeepTheirLut) {
    const std::vector jobs = light_job_cases(32, 16);
    for (const Backend backend : {Backend::cpu, Backend::cuda}) {
        for (Case c : {jobs[1], jobs.back()}) {
            std::deque<StoredCase> stored_cases;
            for (; c.content_seed < 4; ++c.content_seed)
                stored_cases.emplace_back(c, Storage::pageable, Storage::pageable);
            if (c.options.lut) c.options.lut = make_lut_rows(1).make();
            Queue queue(make_converter(c, {backend}));
            c.options.lut = nullptr;
            for (const StoredCase& stored : stored_cases) queue.submit(stored.source(), stored.destination());
            queue.finish();
            for (const StoredCase& stored : stored_cases) EXPECT_EQ(stored.difference(), "") << name(backend);
        }
    }
}

TEST_F(Queues, AHundredThousandNumberedFramesArriveInOrderAndAllocateNothing) {
    EXPECT_EQ(check_numbered_frames(Backend::automatic, {4, 12'500, false, Storage::pageable, allocations_so_far}), "");
    EXPECT_EQ(check_numbered_frames(Backend::cpu, {4, 12'500, true, Storage::pageable, allocations_so_far}), "");
}

TEST_F(Queues, NumberedFramesArriveInOrderThroughADevice) {
    const auto no_misuse = [] { return std::ssize(stand_in::counts().misuse); };
    EXPECT_EQ(check_numbered_frames(Backend::cuda, {3, 100, false, Storage::pageable, no_misuse}), "");
    EXPECT_EQ(check_numbered_frames(Backend::cuda, {3, 100, true, Storage::pinned, no_misuse}), "");
}

TEST_F(Queues, TheSourceIsReleasedBeforeTheResultIsReady) {
    for (int mix = 0; mix < 8; ++mix) {
        const StoredCase stored(usual_case(), kStorages.at(mix / 3), kStorages.at(mix % 3));
        const Work later = kStorages.at(mix / 3) == Storage::cuda ? Work::download : Work::kernel;
        Queue queue(cuda_converter());
        stand_in::hold(later);
        const QueuedJob job = queue.submit(stored.source(), stored.destination());
        job.wait_source_released();
        EXPECT_TRUE(job.source_released());
        EXPECT_FALSE(job.finished());
        if (later == Work::kernel) std::memset(stored.source().planes[0], 0, frame_bytes({"gray", 32, 16}));
        stand_in::resume(later);
        job.wait();
        EXPECT_EQ(stored.difference(), "") << mix;
    }
}

TEST_F(Queues, APinnedSourceIsHeldUntilItIsUploaded) {
    const StoredCase stored(usual_case(), Storage::pinned, Storage::pinned);
    Queue queue(cuda_converter());
    stand_in::hold(Work::upload);
    const QueuedJob job = queue.submit(stored.source(), stored.destination());
    spin_until([] { return stand_in::counts().pending > 8; });
    EXPECT_FALSE(job.source_released());
    stand_in::resume(Work::upload);
}

TEST_F(Queues, AFullQueueHoldsTheCallerBackWhileItsFramesOverlap) {
    const auto stored_cases = make_stored_cases(3);
    Queue queue(cuda_converter(), {.depth = 2});
    stand_in::hold(Work::download);
    std::jthread producer([&] {
        for (const StoredCase& stored : stored_cases) queue.submit(stored.source(), stored.destination());
    });
    spin_until([&] { return queue.info().source_released == 2; });
    EXPECT_EQ(queue.info().submitted, 2U);
    EXPECT_EQ(queue.info().finished, 0U);
    stand_in::resume(Work::download);
    producer.join();
    queue.finish();
    for (const StoredCase& stored : stored_cases) EXPECT_EQ(stored.difference(), "");
}

TEST_F(Queues, AQuickJobDoesNotOvertakeASlowOne) {
    const StoredCase slow(usual_case(), Storage::pinned, Storage::pinned);
    const StoredCase quick(usual_case(), Storage::cuda, Storage::cuda);
    const Converter converter = cuda_converter();
    Queue queue(converter);
    stand_in::hold(Work::download);
    queue.submit(slow.source(), slow.destination());
    const QueuedJob second = queue.submit(quick.source(), quick.destination());
    second.wait_source_released();
    EXPECT_EQ(converter.stats().frames, 1);
    EXPECT_FALSE(second.finished());
    stand_in::resume(Work::download);
}

TEST_F(Queues, ABusyQueueOutlivesItsConverterAndFinishesWhenDestroyed) {
    const auto stored_cases = make_stored_cases(3);
    pixmill_queue* queue = nullptr;
    ASSERT_EQ(pixmill_queue_create(cuda_converter().get(), nullptr, &queue), PIXMILL_OK);
    for (const StoredCase& stored : stored_cases) {
        const Frame source = stored.source();
        const Frame destination = stored.destination();
        EXPECT_EQ(pixmill_queue_submit(queue, &source, &destination, nullptr), PIXMILL_OK);
    }
    pixmill_queue_destroy(queue);
    for (const StoredCase& stored : stored_cases) EXPECT_EQ(stored.difference(), "");
}

TEST_F(Queues, AJobOutlivesItsQueue) {
    const StoredCase stored(usual_case(), Storage::pageable, Storage::pageable);
    const QueuedJob job = Queue(cuda_converter()).submit(stored.source(), stored.destination());
    EXPECT_TRUE(job.finished());
    job.wait();
    EXPECT_EQ(stored.difference(), "");
}

TEST_F(Queues, FramesGoToTheListedDevicesInTurn) {
    const auto stored_cases = make_stored_cases(6, Storage::pinned);
    const auto before = stand_in::counts().kernels;
    Queue queue(cuda_converter(), {.devices = {2, 1}});
    EXPECT_EQ(queue.info().depth, 6);
    for (const StoredCase& stored : stored_cases) queue.submit(stored.source(), stored.destination());
    queue.finish();
    const auto after = stand_in::counts().kernels;
    EXPECT_EQ(after[0], before[0]);
    EXPECT_GT(after[1], before[1]);
    EXPECT_EQ(after[1] - before[1], after[2] - before[2]);
    for (const StoredCase& stored : stored_cases) EXPECT_EQ(stored.difference(), "");
}

TEST_F(Queues, AWrongCallIsRefusedAndLeavesTheQueueWorking) {
    const Converter on_cpu = converter_for(usual_case(), {.backend = Backend::cpu});
    constexpr Status kWrong = Status::invalid_argument;
    EXPECT_TRUE(fails(kWrong, "depth is -1", [&] { return Queue(on_cpu, {.depth = -1}); }));
    EXPECT_TRUE(fails(kWrong, "names a GPU back end", [&] { return Queue(on_cpu, {.devices = {0}}); }));
    EXPECT_TRUE(fails(Status::unavailable, "no cuda device 3", [] {
        return Queue(cuda_converter(), {.devices = {0, 3}});
    }));

    const StoredCase stored(usual_case(), Storage::pageable, Storage::pageable);
    const StoredCase on_device(usual_case(), Storage::cuda, Storage::pageable);
    Queue queue(on_cpu);
    queue.finish();
    EXPECT_TRUE(fails(kWrong, "null pointer", [&] { queue.submit({}, stored.destination()); }));
    EXPECT_TRUE(fails(kWrong, "cannot reach CUDA", [&] { queue.submit(on_device.source(), stored.destination()); }));
    EXPECT_EQ(queue.submit(stored.source(), stored.destination()).number(), 1U);
    queue.finish();
    EXPECT_EQ(stored.difference(), "");

    pixmill_queue* empty = nullptr;
    ASSERT_EQ(pixmill_queue_create(on_cpu.get(), nullptr, &empty), PIXMILL_OK);
    EXPECT_EQ(pixmill_queue_wait(empty, 1), PIXMILL_ERROR_INVALID_ARGUMENT);
    pixmill_queue_destroy(empty);
}

}  // namespace
}  // namespace pixmill::test
