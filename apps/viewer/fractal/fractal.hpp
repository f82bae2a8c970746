// The Mandelbrot set in a Vulkan buffer, drawn by a compute shader or by CUDA.
#pragma once

#include "display/scene.hpp"
#include "vulkan/shader.hpp"

namespace pixmill::view {

// Mesa's software driver ends any loop after 65535 iterations.
constexpr int kMostIterations = 32768;

struct Region {
    Point centre{-0.65, 0};
    double height = 2.5;
};

enum class Route { shader, cuda };

// As mandelbrot.hlsl and mandelbrot.ptx declare them.
struct FractalSettings {
    float left;
    float top;
    float step;
    Size size;
    int iterations;
};

struct Timing {
    double kernel_ms = 0;
    double hand_over_ms = 0;  // From Vulkan's releasing the buffer to having it back, less the kernel.
};

class CudaRoute;

class Fractal {
public:
    explicit Fractal(const Gpu& gpu);
    ~Fractal();

    // Empty if the CUDA route works.
    [[nodiscard]] const std::string& why_no_cuda() const { return why_no_cuda_; }

    // Does not wait: whatever is submitted to the queue afterwards sees the picture.
    const Buffer& draw(Route route, const Region& region, Size size, int iterations);

    // Waits for the latest picture, and returns its times.
    Timing timing();

private:
    const Gpu& gpu_;
    Shader shader_;
    Timer timer_;
    std::unique_ptr<Buffer> own_pixels_;
    std::unique_ptr<CudaRoute> cuda_;
    std::string why_no_cuda_;
    Route latest_ = Route::shader;
    CommandBuffer before_;
    CommandBuffer after_;
};

}  // namespace pixmill::view
