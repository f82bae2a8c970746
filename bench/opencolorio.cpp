// OpenColorIO's tetrahedral LUT, on planes of 10 bits.
#include <OpenColorIO/OpenColorIO.h>

#include "bench/picture.hpp"
#include "implementation.hpp"

namespace pixmill::bench {
namespace {

namespace ocio = OCIO_NAMESPACE;

ocio::ConstCPUProcessorRcPtr camera_processor() {
    const auto lut = ocio::Lut3DTransform::Create(kCameraLutSize);
    lut->setInterpolation(ocio::INTERP_TETRAHEDRAL);
    const std::vector<float>& rows = camera_lut_rows();
    for (size_t point = 0; point < rows.size() / 3; ++point) {
        lut->setValue(point % kCameraLutSize, point / kCameraLutSize % kCameraLutSize,
                      point / kCameraLutSize / kCameraLutSize, rows[3 * point], rows[3 * point + 1],
                      rows[3 * point + 2]);
    }
    return ocio::Config::CreateRaw()->getProcessor(lut)->getOptimizedCPUProcessor(
        ocio::BIT_DEPTH_UINT10, ocio::BIT_DEPTH_UINT10, ocio::OPTIMIZATION_DEFAULT);
}

// It cannot be limited to an instruction set.
Implementations opencolorio_light_converters(const Case& job, InstructionSet /*limit*/) {
    if (!job.options.lut) return {};
    const auto convert = [processor = camera_processor(), image = job.source](const Frame& from, const Frame& to) {
        const auto planes = [&](const Frame& frame) {
            return ocio::PlanarImageDesc(frame.planes[2], frame.planes[0], frame.planes[1], nullptr, image.width,
                                         image.height, ocio::BIT_DEPTH_UINT10, sizeof(uint16_t), frame.strides[0]);
        };
        ocio::PlanarImageDesc written = planes(to);
        processor->apply(planes(from), written);
    };
    return {{"opencolorio", ocio::GetVersion(), "", job, convert}};
}

}  // namespace

Library opencolorio_library() { return {.name = "opencolorio", .light_converters = opencolorio_light_converters}; }

}  // namespace pixmill::bench
