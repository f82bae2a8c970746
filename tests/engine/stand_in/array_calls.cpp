// The stand-in's arrays and surfaces.
#include <algorithm>

#include "engine/stand_in/calls.hpp"

namespace pixmill::cuda {

using namespace stand_in;

namespace {

Array add_array(const ArrayShape& shape) {
    const size_t channel_bytes = shape.format == ArrayShape::Format::uint32   ? 4
                                 : shape.format == ArrayShape::Format::uint16 ? 2
                                                                              : 1;
    const size_t pitch = shape.width * shape.channels * channel_bytes;
    return &machine().arrays.emplace_back(
        CUarray_st{&current_context(), false, shape, pitch, std::vector<std::byte>(pitch * shape.height)});
}

void add_planes(CUarray_st& array) {
    using enum ArrayShape::Format;
    const auto& [width, height, depth, format, channels, flags] = array.shape;
    if (format != nv12 && format != p010) return;
    const ArrayShape::Format sample = format == nv12 ? uint8 : uint16;
    array.planes = {add_array({width, height, depth, sample, 1, flags}),
                    add_array({width / 2, height / 2, depth, sample, 2, flags})};
}

CUarray_st& checked_array(Array array) {
    if (array->destroyed || array->context != &current_context())
        misuse("an array is used outside its context or its life");
    return *array;
}

}  // namespace

Result cuArray3DCreate_v2(Array* array, const ArrayShape* shape) {
    return fallible(__func__, [&](auto&) {
        *array = add_array(*shape);
        add_planes(**array);
        ++current_context().handles;
    });
}

Result cuArrayDestroy(Array array) {
    return call([&](auto& lock) {
        machine().wait_until_idle(lock, current_context());
        checked_array(array).destroyed = true;
        array->texels = {};
        for (Array plane : array->planes) plane->destroyed = true;
        --current_context().handles;
    });
}

Result cuArray3DGetDescriptor_v2(ArrayShape* shape, Array array) {
    return call([&](auto&) { *shape = checked_array(array).shape; });
}

Result cuArrayGetPlane(Array* plane, Array array, unsigned index) {
    return call([&](auto&) {
        if (index >= checked_array(array).planes.size()) throw Refusal{kInvalidValue};
        *plane = array->planes[index];
    });
}

Result cuSurfObjectCreate(Surface* surface, const ArrayResource* resource) {
    return fallible(__func__, [&](auto&) {
        const CUarray_st& array = checked_array(resource->array);
        if ((array.shape.flags & ArrayShape::kSurface) == 0) throw Refusal{kInvalidValue};
        machine().surfaces[*surface = ++machine().last_number] = resource->array;
        ++current_context().handles;
    });
}

Result cuSurfObjectDestroy(Surface surface) {
    return call([&](auto&) {
        if (machine().surfaces.erase(surface) == 0) misuse("a surface is destroyed twice");
        --current_context().handles;
    });
}

}  // namespace pixmill::cuda
