#include "fractal/cuda_route.hpp"

#include "mandelbrot_ptx.h"

namespace pixmill::view {

CudaRoute::CudaRoute(const Gpu& gpu)
    : gpu_(gpu), sharing_(gpu), context_(cuda::primary_context(sharing_.cuda_device())) {
    constexpr std::string_view kDoing = "preparing the fractal's kernel";
    const cuda::Driver& calls = cuda::driver();
    cuda::Module module = nullptr;
    cuda::check(calls.module_load(&module, kMandelbrotPtx, 0, nullptr, nullptr), kDoing);
    cleanup_.on_exit([&calls, module] { calls.module_unload(module); });
    cuda::check(calls.module_function(&kernel_, module, "mandelbrot"), kDoing);
    for (cuda::Event* event : {&started_, &ended_}) {
        cuda::check(calls.event_create(event, 0), kDoing);
        cleanup_.on_exit([&calls, made = *event] { calls.event_destroy(made); });
    }
    cuda::check(calls.stream_create(&stream_, cuda::kStreamNonBlocking), kDoing);
    cleanup_.on_exit([&calls, stream = stream_] {
        calls.stream_synchronize(stream);
        calls.stream_destroy(stream);
    });
}

const Buffer& CudaRoute::draw(CommandBuffer& before, FractalSettings settings, CommandBuffer& after) {
    if (!shared_pixels_ || pixels_->size() < bytes_of(settings.size)) {
        shared_pixels_.reset();
        shared_pixels_ = sharing_.share(reserve(pixels_, gpu_, bytes_of(settings.size), Place::exported));
    }
    sharing_.release_to_cuda(before, *pixels_);
    before.submit();
    sharing_.run_on_cuda(stream_, [&] {
        constexpr std::string_view kDoing = "drawing the fractal";
        const cuda::LaunchConfig launch{
            .grid = {groups_for(settings.size.width, kGroupWidth), groups_for(settings.size.height, kGroupHeight), 1},
            .block = {kGroupWidth, kGroupHeight, 1},
            .stream = stream_};
        void* pixels = shared_pixels_->data();
        std::array<void*, 2> arguments{&pixels, &settings};
        cuda::check(cuda::driver().event_record(started_, stream_), kDoing);
        cuda::check(cuda::driver().launch(&launch, kernel_, arguments.data(), nullptr), kDoing);
        cuda::check(cuda::driver().event_record(ended_, stream_), kDoing);
    });
    sharing_.acquire_from_cuda(after, *pixels_);
    return *pixels_;
}

double CudaRoute::kernel_milliseconds() const {
    float elapsed = 0;
    cuda::check(cuda::driver().event_synchronize(ended_), "waiting for the fractal");
    cuda::check(cuda::driver().event_elapsed_ms(&elapsed, started_, ended_), "timing the fractal");
    return elapsed;
}

}  // namespace pixmill::view
