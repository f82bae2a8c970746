// Test cases in CUDA arrays, for the stand-in driver and for a real GPU.
#pragma once

#include "drivers/cuda/array.hpp"
#include "gpu/device_frame.hpp"
#include "pixmill/texture.hpp"
#include "support/texture_cases.hpp"

namespace pixmill::test {

inline cuda::ArrayShape video_shape(size_t width, size_t height, cuda::ArrayShape::Format planar) {
    return {width, height, 0, planar, 3, cuda::ArrayShape::kSurface | cuda::ArrayShape::kVideo};
}

// Copies of host textures in the current context.
class DeviceTextures {
public:
    explicit DeviceTextures(HostTextures& host, unsigned more_flags = 0) : host_(host) {
        for (const HostTexture& texture : host) {
            cuda::ArrayShape shape = cuda::array_shape(texture.width, texture.height, texture.texel_bytes);
            shape.flags |= more_flags;
            planes_.push_back(owned_.emplace_back(cuda::make_array(shape)).get());
        }
        copy(true);
        if (!host.empty()) texture_ = wrap_cuda_arrays(planes_);
    }

    // As the planes of one array.
    DeviceTextures(HostTextures& host, cuda::ArrayShape::Format planar) : host_(host), planes_(host.size()) {
        cuda::Array whole =
            owned_.emplace_back(cuda::make_array(video_shape(host[0].width, host[0].height, planar))).get();
        for (unsigned index = 0; index < planes_.size(); ++index)
            must(cuda::driver().array_plane(&planes_[index], whole, index));
        copy(true);
        texture_ = wrap_cuda_array(whole);
    }

    [[nodiscard]] Frame frame_or(const Frame& other) const { return texture_ ? texture_->frame() : other; }
    void download() const { copy(false); }

private:
    void copy(bool upload) const {
        for (size_t plane = 0; plane < host_.size(); ++plane) {
            const HostTexture& texture = host_[plane];
            cuda::copy_array(planes_[plane], upload, {.memory = cuda::MemoryType::host, .host = texture.bytes.data()},
                             texture.pitch(), texture.height, nullptr);
        }
        must(cuda::driver().stream_synchronize(nullptr));
    }

    HostTextures& host_;
    std::vector<cuda::OwnedArray> owned_;
    std::vector<cuda::Array> planes_;
    std::optional<TextureFrame> texture_;
};

// An end that is no texture lies on the device, or on the host in every other turn of three.
inline std::string difference_in_arrays(const Case& c, int turn) {
    TextureCase tried(c, turn, untyped_formats());
    const DeviceTextures source(tried.source);
    const DeviceTextures destination(tried.destination);
    const DeviceFrame linear_source(tried.frames.source);
    const DeviceFrame linear_destination(tried.frames.destination);
    const Converter converter = make_converter(c, {});
    if (turn / 3 % 2 == 1) {
        run(c, converter, source.frame_or(tried.frames.source.frame()),
            destination.frame_or(tried.frames.destination.frame()));
    } else {
        const TestStream stream;
        converter.enqueue_rows(source.frame_or(linear_source.frame()), destination.frame_or(linear_destination.frame()),
                               c.first_row, c.rows, stream.get());
        stream.wait();
        linear_destination.download();
    }
    destination.download();
    return tried.difference();
}

// From one planar array to another. Each is nv12 or p010le.
inline std::string difference_in_planar_arrays(int width, int height, std::string_view from, std::string_view to) {
    const auto planar = [](std::string_view name) {
        return name == "nv12" ? cuda::ArrayShape::Format::nv12 : cuda::ArrayShape::Format::p010;
    };
    TextureCase tried(plain_case({std::string(from), width, height}, {std::string(to)}), 2, untyped_formats());
    tried.source = tight_textures(tried.frames.source);
    tried.destination = tight_textures(tried.frames.destination);
    const DeviceTextures source(tried.source, planar(from));
    const DeviceTextures destination(tried.destination, planar(to));
    run(tried.c, make_converter(tried.c, {}), source.frame_or({}), destination.frame_or({}));
    destination.download();
    return tried.difference();
}

}  // namespace pixmill::test
