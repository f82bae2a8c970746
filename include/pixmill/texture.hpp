// The C++ layer over pixmill/texture.h, over the arrays of cuda.h and over the images of interop.h.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "pixmill/interop.hpp"
#include "pixmill/pixmill.hpp"
#include "pixmill/texture.h"

namespace pixmill::inline PIXMILL_CPP_VERSION {

// Copies share one texture. Many threads may use one at once. In a forked child it can only be destroyed.
class TextureFrame {
public:
    // Takes over the texture.
    explicit TextureFrame(pixmill_texture* created) : handle_(created, pixmill_texture_destroy) {
        detail::check(pixmill_texture_frame(created, &frame_));
    }

    [[nodiscard]] const Frame& frame() const noexcept { return frame_; }
    operator const Frame&() const noexcept { return frame_; }  // NOLINT(google-explicit-constructor): it is a frame

private:
    std::shared_ptr<pixmill_texture> handle_;
    Frame frame_;
};

// An array for each plane, or one planar array.
inline TextureFrame wrap_cuda_arrays(std::span<CUarray_st* const> arrays, CUctx_st* context = nullptr) {
    pixmill_texture* created = nullptr;
    detail::check(pixmill_cuda_texture_create(arrays.data(), arrays.size(), context, &created));
    return TextureFrame(created);
}

inline TextureFrame wrap_cuda_array(CUarray_st* array, CUctx_st* context = nullptr) {
    return wrap_cuda_arrays({&array, 1}, context);
}

struct ExportedImage {
    Handle handle{};
    Allocation allocation{};
    int width = 0;
    int height = 0;
    int channels = 0;
    int channel_bytes = 0;
    int levels = 1;
    bool color_attachment = false;
};

// An image for each plane.
inline TextureFrame import_images(std::span<const ExportedImage> images) {
    std::vector<std::pair<pixmill_handle, pixmill_allocation>> places(images.size());
    std::vector<pixmill_shared_image> all;
    for (const ExportedImage& each : images) {
        const auto& [handle, allocation] =
            places[all.size()] = {detail::to_c(each.handle), detail::to_c(each.allocation)};
        all.push_back({sizeof(pixmill_shared_image), &handle, &allocation, each.width, each.height, each.channels,
                       each.channel_bytes, each.levels, each.color_attachment ? 1 : 0});
    }
    pixmill_texture* imported = nullptr;
    detail::check(pixmill_shared_texture_import(all.data(), all.size(), &imported));
    return TextureFrame(imported);
}

}  // namespace pixmill::inline PIXMILL_CPP_VERSION
