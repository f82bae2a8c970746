// Puts a scene and its overlay together in a buffer of the window's size, with or without a real window.
#pragma once

#include "display/scene.hpp"
#include "vulkan/shader.hpp"

namespace pixmill::view {

// A notch of the wheel zooms this much, and a key by its square.
constexpr double kZoomStep = 1.189207115002721;

class Compositor {
public:
    Compositor(const Gpu& gpu, Scene& scene, bool show_status);

    // Offers the key to the scene, and then to what all scenes share. False if it asks to quit.
    bool press(Key key, Size window);

    // No earlier batch that it recorded into may be pending.
    const Buffer& record(const Batch& batch, Size window, bool blue_first);

private:
    const Gpu& gpu_;
    Scene& scene_;
    Shader shader_;
    std::unique_ptr<Buffer> marks_;
    std::unique_ptr<Buffer> pixels_;
    bool show_status_;
    bool show_help_ = false;
};

}  // namespace pixmill::view
