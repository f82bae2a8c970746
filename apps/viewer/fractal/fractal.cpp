#include "fractal/fractal.hpp"

#include "fractal/cuda_route.hpp"
#include "mandelbrot_spirv.h"

namespace pixmill::view {

Fractal::Fractal(const Gpu& gpu)
    : gpu_(gpu), shader_(gpu, kMandelbrotSpirv, 1, sizeof(FractalSettings)), timer_(gpu), before_(gpu), after_(gpu) {
    try {
        cuda_ = std::make_unique<CudaRoute>(gpu);
    } catch (const std::runtime_error& error) {
        why_no_cuda_ = error.what();
    }
}

Fractal::~Fractal() = default;

const Buffer& Fractal::draw(Route route, const Region& region, Size size, int iterations) {
    const double step = region.height / size.height;
    const FractalSettings settings{static_cast<float>(region.centre.x - (size.width - 1) * step / 2),
                                   static_cast<float>(region.centre.y + (size.height - 1) * step / 2),
                                   static_cast<float>(step), size, iterations};
    latest_ = route;
    after_.wait();
    before_.begin();
    timer_.start(before_);
    if (route == Route::shader) {
        const Buffer& pixels = reserve(own_pixels_, gpu_, bytes_of(size), Place::device);
        shader_.run(before_, {&pixels}, &settings, size.width, size.height);
        timer_.stop(before_);
        before_.submit();
        return pixels;
    }
    after_.begin();
    const Buffer& pixels = cuda_->draw(before_, settings, after_);
    timer_.stop(after_);
    after_.submit();
    return pixels;
}

Timing Fractal::timing() {
    before_.wait();
    after_.wait();
    const double whole = timer_.milliseconds();
    if (latest_ == Route::shader) return {whole, 0};
    const double kernel = cuda_->kernel_milliseconds();
    return {kernel, whole - kernel};
}

}  // namespace pixmill::view
