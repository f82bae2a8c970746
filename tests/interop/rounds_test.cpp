// Vulkan and CUDA take turns on one buffer, on a real GPU.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <deque>
#include <random>

#include "gpu/device_frame.hpp"
#include "vulkan/sharing.hpp"

namespace pixmill::test {
namespace {

using view::Buffer;
using view::CommandBuffer;
using view::Place;

// Which ends of the conversion lie in the shared buffer. The others are in CUDA's own memory.
enum Shared { kSource = 1, kDestination = 2 };

class CudaMemory {
public:
    explicit CudaMemory(size_t size) { must(cuda::driver().allocate(&start_, size)); }
    ~CudaMemory() { cuda::driver().free(start_); }
    CudaMemory(const CudaMemory&) = delete;
    CudaMemory& operator=(const CudaMemory&) = delete;

    [[nodiscard]] std::byte* data() const { return cuda::address_of(start_); }

private:
    cuda::DevicePointer start_ = 0;
};

void copy_and_wait(void* to, const void* from, size_t size) {
    must(cuda::driver().copy_async(cuda::device_pointer(to), cuda::device_pointer(from), size, nullptr));
    must(cuda::driver().stream_synchronize(nullptr));
}

// Every round has a picture of its own, and a place of its own for the result.
class Rounds {
public:
    explicit Rounds(size_t count) : count_(count) {
        std::mt19937_64 random(count);
        for (size_t offset = 0; offset < pictures_.size(); offset += sizeof(uint64_t)) {
            const uint64_t bits = random();
            std::memcpy(&pictures_.bytes()[offset], &bits, sizeof bits);
        }
        std::memset(results_.bytes().data(), 0, results_.size());
        copy_and_wait(cuda_pictures_.data(), pictures_.bytes().data(), pictures_.size());
        convert_.prepare();
        while (command_buffers_.size() < 2 * count) command_buffers_.emplace_back(gpu_);
    }

    // Nothing in here waits for the GPU.
    void enqueue(int shared) {
        for (size_t round = 0; round < count_; ++round) {
            CommandBuffer& before = command_buffers_[2 * round];
            before.begin();
            before.barrier();
            if ((shared & kSource) != 0) before.copy(pictures_, buffer_, in_, round * in_, 0);
            sharing_.release_to_cuda(before, buffer_);
            before.submit();

            const Frame source = (shared & kSource) != 0
                                     ? imported_.wrap(from_)
                                     : wrap(from_, cuda_pictures_.data() + round * in_, {}, Memory::cuda);
            const Frame destination = (shared & kDestination) != 0
                                          ? imported_.wrap(to_, static_cast<int64_t>(in_))
                                          : wrap(to_, cuda_results_.data() + round * out_, {}, Memory::cuda);
            sharing_.run_on_cuda(stream_.get(), [&] { convert_.enqueue(source, destination, stream_.get()); });

            CommandBuffer& after = command_buffers_[2 * round + 1];
            after.begin();
            sharing_.acquire_from_cuda(after, buffer_);
            if ((shared & kDestination) != 0) after.copy(buffer_, results_, out_, in_, round * out_);
            after.submit();
        }
    }

    size_t wrong_frames(int shared) {
        for (CommandBuffer& commands : command_buffers_) commands.wait();
        if ((shared & kDestination) == 0) copy_and_wait(results_.bytes().data(), cuda_results_.data(), results_.size());
        const Converter on_host(from_, to_, {.backend = Backend::cpu});
        std::vector<std::byte> expected(out_);
        size_t wrong = 0;
        for (size_t round = 0; round < count_; ++round) {
            on_host(pictures_.bytes().subspan(round * in_, in_), expected);
            if (std::memcmp(expected.data(), &results_.bytes()[round * out_], out_) != 0) ++wrong;
        }
        return wrong;
    }

    [[nodiscard]] cuda::Stream stream() const { return stream_.get(); }
    [[nodiscard]] const SharedBuffer& imported() const { return imported_; }
    SharedBuffer take_imported() { return std::move(imported_); }
    void use_semaphore() {
        sharing_.run_on_cuda(stream_.get(), [] {});
    }

private:
    size_t count_;
    Image from_{"nv12", 320, 180};
    Image to_{"bgra", 320, 180};
    size_t in_ = frame_bytes(from_);
    size_t out_ = frame_bytes(to_);
    view::Gpu gpu_;
    view::CudaSharing sharing_{gpu_};
    cuda::ContextScope scope_{cuda::primary_context(sharing_.cuda_device())};
    Converter convert_{from_, to_};
    TestStream stream_;
    Buffer pictures_{gpu_, count_* in_, Place::host};
    Buffer results_{gpu_, count_* out_, Place::host};
    CudaMemory cuda_pictures_{count_ * in_};
    CudaMemory cuda_results_{count_ * out_};
    Buffer buffer_{gpu_, in_ + out_, Place::exported};
    SharedBuffer imported_ = sharing_.share(buffer_);
    std::deque<CommandBuffer> command_buffers_;
};

size_t wrong_frames_in_a_thousand(int shared) {
    Rounds rounds(1000);
    rounds.enqueue(shared);
    return rounds.wrong_frames(shared);
}

using Interop = GpuTest;

TEST_F(Interop, VulkanSeesNoStaleFrame) { EXPECT_EQ(wrong_frames_in_a_thousand(kDestination), 0U); }
TEST_F(Interop, CudaSeesNoStaleFrame) { EXPECT_EQ(wrong_frames_in_a_thousand(kSource), 0U); }
TEST_F(Interop, NoFrameIsStaleThereAndBack) { EXPECT_EQ(wrong_frames_in_a_thousand(kSource | kDestination), 0U); }

// The stream is held shut until all rounds are enqueued, so a call that waited for it would never return.
TEST_F(Interop, TheHostNeverWaits) {
    Rounds rounds(4);
    std::atomic<bool> open = false;
    const auto gate = [](void* flag) {
        while (!*static_cast<std::atomic<bool>*>(flag)) continue;
    };
    must(cuda::driver().launch_host_function(rounds.stream(), gate, &open));
    rounds.enqueue(kSource | kDestination);
    open = true;
    EXPECT_EQ(rounds.wrong_frames(kSource | kDestination), 0U);
}

TEST_F(Interop, AForkedChildIsRefusedASemaphoreAndCanDestroyABuffer) {
    Rounds rounds(2);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        rounds.take_imported();
        try {
            rounds.use_semaphore();
        } catch (const Error& error) {
            _exit(error.status() == Status::unavailable ? 0 : 1);
        }
        _exit(1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    rounds.enqueue(kSource | kDestination);
    EXPECT_EQ(rounds.wrong_frames(kSource | kDestination), 0U);
}

TEST_F(Interop, AFrameMustFitTheBuffer) {
    const Rounds rounds(1);
    const Image whole{"gray", 320, 990};
    EXPECT_EQ(rounds.imported().wrap(whole).planes[0], rounds.imported().data());
    EXPECT_THROW((void)rounds.imported().wrap(whole, 1), Error);
    EXPECT_THROW((void)rounds.imported().wrap(whole, -1), Error);
    EXPECT_THROW((void)rounds.imported().wrap(whole, 0, {321}), Error);
}

}  // namespace
}  // namespace pixmill::test
