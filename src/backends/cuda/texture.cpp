#include "backends/cuda/texture.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace pixmill::cuda {
namespace {

// 0 for a format whose texels are not plain numbers, such as a compressed one.
int texel_bytes(const ArrayShape& shape) {
    struct Known {
        int format;
        int bytes;
    };
    constexpr auto kChannels =
        std::to_array<Known>({{0x01, 1}, {0x02, 2}, {0x03, 4}, {0x08, 1}, {0x09, 2}, {0x0A, 4}, {0x10, 2}, {0x20, 4}});
    // The normalized ones, and 10-10-10-2.
    constexpr auto kTexels = std::to_array<Known>({{0xC0, 1},
                                                   {0xC1, 2},
                                                   {0xC2, 4},
                                                   {0xC3, 2},
                                                   {0xC4, 4},
                                                   {0xC5, 8},
                                                   {0xC6, 1},
                                                   {0xC7, 2},
                                                   {0xC8, 4},
                                                   {0xC9, 2},
                                                   {0xCA, 4},
                                                   {0xCB, 8},
                                                   {0x50, 4}});
    const auto format = static_cast<int>(shape.format);
    if (const auto* found = std::ranges::find(kChannels, format, &Known::format); found != kChannels.end())
        return found->bytes * static_cast<int>(shape.channels);
    const auto* const found = std::ranges::find(kTexels, format, &Known::format);
    return found == kTexels.end() ? 0 : found->bytes;
}

ArrayShape shape_of(Array array) {
    ArrayShape shape;
    check(driver().array_shape(&shape, array), "describing an array");
    return shape;
}

void check_array(const ArrayShape& shape, size_t index) {
    if (shape.depth != 0 || shape.height == 0) {
        fail(Status::unsupported, "array ", index, shape.depth != 0 ? " has depth or layers" : " has one dimension",
             ", and a frame needs a 2D array");
    }
    if (texel_bytes(shape) == 0) {
        fail(Status::unsupported, "array ", index, " has the CUarray_format ", static_cast<int>(shape.format),
             ", which has neither plain texels nor planes; copy it to a plain array or a buffer");
    }
    // With driver 580, a surface of so low an array does not find the texels where copies put them.
    constexpr size_t kFewestVideoRows = 17;
    if ((shape.flags & ArrayShape::kVideo) != 0 && shape.height < kFewestVideoRows) {
        fail(Status::unsupported, "array ", index, " is for video coding and has a plane of ", shape.height,
             " rows, but kernels reach only those of ", kFewestVideoRows, " or more; make it higher");
    }
}

// The array itself, unless it is planar. The driver tells how many planes there are only by refusing the next.
std::vector<Array> planes_of(Array array) {
    if (texel_bytes(shape_of(array)) != 0) return {array};
    std::vector<Array> planes;
    for (;;) {
        Array plane = nullptr;
        const Result result = driver().array_plane(&plane, array, planes.size());
        if (result == kInvalidValue) return planes.empty() ? std::vector{array} : planes;
        check(result, "asking for an array's plane");
        planes.push_back(plane);
    }
}

}  // namespace

Texture::Texture(std::span<const Array> arrays, Context context, std::shared_ptr<void> kept)
    : context_(context), kept_(std::move(kept)) {
    if (const auto null = std::ranges::find(arrays, nullptr); null != arrays.end())
        refuse("array ", null - arrays.begin(), " is a null pointer");
    if (context_ == nullptr) check(driver().context_current(&context_), "asking for the current context");
    if (context_ == nullptr) refuse("the arrays' context was not given, and the thread has no current one");
    memory = Memory::cuda;
    const ContextScope scope(context_);
    check(driver().context_device(&device_), "asking for the context's device");
    for (size_t index = 0; index < arrays.size(); ++index) {
        for (Array plane : planes_of(arrays[index])) add_plane(plane, index);
    }
}

void Texture::add_plane(Array array, size_t index) {
    const ArrayShape shape = shape_of(array);
    check_array(shape, index);
    const ArrayResource resource{.array = array};
    Surface surface = 0;
    // Only the driver knows whether a graphics API's texture needs the flag.
    const Result made = driver().surface_create(&surface, &resource);
    if (made != kSuccess && made != kOutOfMemory && (shape.flags & ArrayShape::kSurface) == 0) {
        fail(Status::unsupported, "array ", index,
             " lacks CUDA_ARRAY3D_SURFACE_LDST; make it with that flag, or register its texture with "
             "CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST");
    }
    check(made, "making a surface of an array");
    surfaces_.emplace_back(nullptr, [context = context_, surface](void* /*none*/) {
        clean_up_in(context, [&] { driver().surface_destroy(surface); });
    });
    const TextureView bytes{{.kind = TexelFormat::Kind::untyped}};
    planes.push_back({static_cast<int>(shape.width),
                      static_cast<int>(shape.height),
                      texel_bytes(shape),
                      {reinterpret_cast<uintptr_t>(array), 0},
                      bytes,
                      bytes,
                      surface});
}

}  // namespace pixmill::cuda
