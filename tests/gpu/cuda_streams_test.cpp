// Streams, contexts and graphs, on a real GPU.
#include <atomic>
#include <chrono>
#include <thread>

#include "backends/cuda/tables.hpp"
#include "gpu/device_frame.hpp"

namespace pixmill::test {
namespace {

using CudaStreams = GpuTest;
using cuda::driver;

template <class... Parameters>
void call(const char* symbol, Parameters... parameters) {
    must(reinterpret_cast<cuda::Result (*)(Parameters...)>(cuda::driver_symbol(symbol))(parameters...));
}

cuda::Context current_context() {
    cuda::Context context = nullptr;
    must(driver().context_current(&context));
    return context;
}

// A source and a destination in the current context, and the bytes that the destination should get.
struct Pair {
    Pair(const Image& from, const Image& to)
        : picture(random_frame(from)), result(to), expected(to), source(picture), destination(result) {
        Converter(from, to, {.backend = Backend::reference})(picture.frame(), expected.frame());
    }

    static TestFrame random_frame(const Image& image) {
        TestFrame frame(image);
        frame.randomise(7);
        return frame;
    }

    [[nodiscard]] std::string difference() const { return destination.download().difference_from(expected); }

    TestFrame picture;
    TestFrame result;
    TestFrame expected;
    DeviceFrame source;
    DeviceFrame destination;
};

const Image kFrom{"r12l", 64, 8};
const Image kTo{"rgb12msble", 64, 8};

TEST_F(CudaStreams, WorkFollowsTheStreamAndTheCallDoesNotWait) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const Pair pair(kFrom, kTo);
    const Converter converter(kFrom, kTo);
    converter.prepare();
    const TestStream stream;
    const Frame source = pair.source.frame();
    // The stream stands still until the call has returned; a call that waited would hang here.
    std::atomic<bool> open = false;
    must(driver().launch_host_function(
        stream.get(),
        [](void* gate) {
            static_cast<std::atomic<bool>*>(gate)->wait(false);
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        },
        &open));
    must(driver().set_bytes_async(cuda::device_pointer(source.planes[0]), 255, frame_bytes(kFrom), stream.get()));
    converter.enqueue(source, pair.destination.frame(), stream.get());
    open = true;
    open.notify_one();
    stream.wait();
    const TestFrame& result = pair.destination.download();
    for (int x = 0; x < kTo.width; ++x) EXPECT_EQ(result.bits(x % 3, x, x % 8), 4095);
}

// Kernels that start early must still see all that the one before wrote, and not overwrite what it reads.
TEST_F(CudaStreams, EachConversionOfAChainSeesTheLast) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const Image first{"rgba", 1024, 512};
    const Image second{"argb", 1024, 512};
    const Pair pair(first, first);
    const TestFrame blank(second);
    const DeviceFrame between(blank);
    const Converter there(first, second, {.flip = true});
    const Converter back(second, first, {.flip = true});
    const Converter wipe_between = Converter::filler(second, {});
    const Converter wipe_result = Converter::filler(first, {});
    const TestStream stream;
    Converter(first, first).enqueue(pair.source.frame(), pair.destination.frame(), stream.get());
    must(driver().launch_host_function(
        stream.get(), [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }, nullptr));
    for (int round = 0; round < 200; ++round) {
        there.enqueue(pair.destination.frame(), between.frame(), stream.get());
        wipe_result.enqueue(Frame{}, pair.destination.frame(), stream.get());
        back.enqueue(between.frame(), pair.destination.frame(), stream.get());
        wipe_between.enqueue(Frame{}, between.frame(), stream.get());
    }
    stream.wait();
    EXPECT_EQ(pair.difference(), "");
}

TEST_F(CudaStreams, ThreadsKeepTheirOwnContext) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const Converter converter(kFrom, kTo);
    const Pair first(kFrom, kTo);
    const Pair second(kFrom, kTo);
    std::thread([&] {
        converter(first.source.frame(), first.destination.frame());
        EXPECT_EQ(current_context(), nullptr);
        // Twice, since the second context may well get the first one's address.
        for (int round = 0; round < 2; ++round) {
            cuda::Context own = nullptr;
            must(driver().context_create(&own, 0, 0));
            converter(second.source.frame(), second.destination.frame());
            EXPECT_EQ(current_context(), own);
            {
                const Pair inside(kFrom, kTo);
                converter(inside.source.frame(), inside.destination.frame());
                EXPECT_EQ(inside.difference(), "");
            }
            must(driver().context_destroy(own));
        }
    }).join();
    EXPECT_EQ(first.difference(), "");
    EXPECT_EQ(second.difference(), "");
}

TEST_F(CudaStreams, ConvertersWithDifferentMatricesShareNoState) {
    const auto convert_often = [](Matrix matrix, const std::vector<uint8_t>& rgb) {
        const cuda::ContextScope scope(cuda::primary_context(0));
        TestFrame picture({.format = "nv12", .width = 1, .height = 1, .matrix = matrix});
        picture.set_bytes(std::vector<uint8_t>{51, 109, 212});
        const TestFrame result({"rgb24", 1, 1});
        const DeviceFrame source(picture);
        const DeviceFrame destination(result);
        const Converter converter(picture.image(), result.image());
        for (int round = 0; round < 1000; ++round) {
            converter(source.frame(), destination.frame());
            ASSERT_EQ(destination.download().bytes(), rgb);
        }
    };
    const std::jthread first(convert_often, Matrix::bt709, std::vector<uint8_t>{191, 0, 1});
    const std::jthread second(convert_often, Matrix::bt601, std::vector<uint8_t>{175, 0, 2});
}

TEST_F(CudaStreams, APreparedCallCanBeCapturedInAGraph) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const std::array<Pair, 3> pairs{Pair(kFrom, kTo), Pair(kFrom, kTo), Pair(kFrom, kTo)};
    const Converter converter(kFrom, kTo);
    converter.prepare();
    const TestStream stream;
    void* graph = nullptr;
    void* runnable = nullptr;
    call("cuStreamBeginCapture_v2", stream.get(), 0);
    converter.enqueue(pairs[0].source.frame(), pairs[0].destination.frame(), stream.get());
    converter.enqueue(std::array{pairs[1].source.frame(), pairs[2].source.frame()},
                      std::array{pairs[1].destination.frame(), pairs[2].destination.frame()}, stream.get());
    call("cuStreamEndCapture", stream.get(), &graph);
    EXPECT_NE(pairs[0].difference(), "");
    call("cuGraphInstantiateWithFlags", &runnable, graph, uint64_t{0});
    call("cuGraphLaunch", runnable, stream.get());
    stream.wait();
    for (const Pair& pair : pairs) EXPECT_EQ(pair.difference(), "");
    call("cuGraphExecDestroy", runnable);
    call("cuGraphDestroy", graph);
}

// The second converter uploads its tables during the capture.
TEST_F(CudaStreams, AResizeCanBeCapturedPreparedOrNot) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const std::array<Image, 2> sizes{Image{"nv12", 40, 6}, Image{"nv12", 42, 6}};
    const std::array<Pair, 2> pairs{Pair(kFrom, sizes[0]), Pair(kFrom, sizes[1])};
    const std::array converters{Converter(kFrom, sizes[0]), Converter(kFrom, sizes[1])};
    converters[0].prepare();
    const TestStream stream;
    void* graph = nullptr;
    void* runnable = nullptr;
    call("cuStreamBeginCapture_v2", stream.get(), 0);
    for (const int which : {0, 1})
        converters[which].enqueue(pairs[which].source.frame(), pairs[which].destination.frame(), stream.get());
    call("cuStreamEndCapture", stream.get(), &graph);
    EXPECT_NE(pairs[0].difference(), "");
    call("cuGraphInstantiateWithFlags", &runnable, graph, uint64_t{0});
    call("cuGraphLaunch", runnable, stream.get());
    stream.wait();
    for (const Pair& pair : pairs) EXPECT_EQ(pair.difference(), "");
    call("cuGraphExecDestroy", runnable);
    call("cuGraphDestroy", graph);
}

// The stream stands still while the converter is destroyed and enough others come and go to have its tables freed.
TEST_F(CudaStreams, AResizeOutlivesItsConverter) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const Image to{"nv12", 44, 6};
    const Pair pair(kFrom, to);
    const TestStream stream;
    cuda::ContextId context = 0;
    must(driver().context_id(nullptr, &context));
    {
        const Converter converter(kFrom, to);
        converter.prepare();
        must(driver().launch_host_function(
            stream.get(), [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(500)); }, nullptr));
        converter.enqueue(pair.source.frame(), pair.destination.frame(), stream.get());
    }
    for (uint32_t word = 0; word < 600; ++word) cuda::upload_tables(context, std::vector(512, word));
    stream.wait();
    EXPECT_EQ(pair.difference(), "");
}

TEST_F(CudaStreams, TakesMemoryFromAPoolWhichHasNoContext) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const Pair pair(kFrom, kTo);
    cuda::DevicePointer memory = 0;
    call("cuMemAllocAsync", &memory, frame_bytes(kTo), cuda::Stream{});
    const Frame pooled = wrap(kTo, cuda::address_of(memory), {}, Memory::cuda);
    Converter(kFrom, kTo)(pair.source.frame(), pooled);
    std::thread([&] { Converter(kTo, kTo)(pooled, pooled); }).join();
    Converter(kTo, kTo)(pooled, pair.destination.frame());
    EXPECT_EQ(pair.difference(), "");
    must(driver().free(memory));
}

TEST_F(CudaStreams, RefusesHostMemoryThatIsMarkedAsDeviceMemory) {
    const cuda::ContextScope scope(cuda::primary_context(0));
    const Pair pair(kFrom, kTo);
    Frame mislabelled = pair.picture.frame();
    mislabelled.memory = PIXMILL_MEMORY_CUDA;
    const Frame destination = pair.destination.frame();
    const Converter converter(kFrom, kTo);
    EXPECT_EQ(pixmill_cuda_enqueue(converter.get(), &mislabelled, &destination, 1, nullptr),
              PIXMILL_ERROR_INVALID_ARGUMENT);
    EXPECT_NE(std::string(pixmill_last_error()).find("plane 0 of the source"), std::string::npos)
        << pixmill_last_error();
    EXPECT_EQ(pair.destination.download().difference_from(TestFrame(kTo)), "");
}

}  // namespace
}  // namespace pixmill::test
