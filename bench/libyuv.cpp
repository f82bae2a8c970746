// Every conversion that libyuv has between pixmill's formats.
// libyuv names a packed format by its little-endian word: its ARGB is bgra, its RGB24 is bgr24 and its RAW is rgb24.
#include <algorithm>

#include "jobs.hpp"
#include "libyuv_call.hpp"
#include "resizing.hpp"

namespace pixmill::bench {
namespace {

using namespace libyuv;  // NOLINT(google-build-using-namespace): the table names some 150 of its functions.

enum Trait : unsigned {
    kBt601 = 1,  // A function that takes a matrix runs with any, and is listed with this one. Default: bt709.
    kFull = 2,
    kLinear = 4,
    kSwapsCbCr = 8,     // Swapping Cb and Cr, in the data and in the matrix, swaps red and blue.
    kOtherFilter = 16,  // Its chroma filter is not quite pixmill's.
    kJpeg = kBt601 | kFull,
};

struct Row {
    std::string_view from;
    std::string_view to;
    LibyuvCall call;
    unsigned traits = 0;
    int number = 0;  // The parameter after the height: a depth, or 0 for alpha that is not premultiplied.

    [[nodiscard]] bool has(Trait trait) const { return (traits & trait) != 0; }

    [[nodiscard]] Tags tags() const {
        return {has(kBt601) ? Matrix::bt601 : Matrix::bt709, has(kFull) ? Range::full : Range::limited,
                has(kLinear) ? ChromaUp::linear : ChromaUp::nearest};
    }
};

// These have a parameter out of the usual order.

template <int kScale>
void narrow_plane(const uint16_t* from, int from_stride, uint8_t* to, int to_stride, int width, int height) {
    Convert16To8Plane(from, from_stride, to, to_stride, kScale, width, height);
}

void widen_plane_to_10(const uint8_t* from, int from_stride, uint16_t* to, int to_stride, int width, int height) {
    Convert8To16Plane(from, from_stride, to, to_stride, 1024, width, height);
}

int bytes_to_floats(const uint8_t* from, int /*from_stride*/, float* to, int /*to_stride*/, int width, int height) {
    return ByteToFloat(from, to, 1.0F / 255, width * height);
}

int swap_byte_pairs(const uint8_t* from, int from_stride, uint8_t* to, int to_stride, int width, int height) {
    alignas(16) static constexpr std::array<uint8_t, 16> kOrder{1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14};
    return ARGBShuffle(from, from_stride, to, to_stride, kOrder.data(), width / 2, height);
}

// clang-format off
const std::vector<Row> kRows{
    // 8-bit YUV to YUV and gray
    {"yuv420p", "yuv420p", I420Copy},              {"yuv420p", "nv12", I420ToNV12},
    {"yuv420p", "nv21", I420ToNV21},               {"yuv420p", "yuyv422", I420ToYUY2},
    {"yuv420p", "uyvy422", I420ToUYVY},            {"yuv420p", "yuv422p", I420ToI422, kLinear | kOtherFilter},
    {"yuv420p", "yuv444p", I420ToI444, kLinear},   {"yuv420p", "gray", I420ToI400},
    {"yuv420p", "yuv420p10le", I420ToI010},        {"yuv420p", "yuv420p12le", I420ToI012},
    {"yuv422p", "yuv422p", I422Copy},              {"yuv422p", "yuv420p", I422ToI420},
    {"yuv422p", "yuv444p", I422ToI444, kLinear},   {"yuv422p", "nv21", I422ToNV21},
    {"yuv422p", "yuyv422", I422ToYUY2},            {"yuv422p", "uyvy422", I422ToUYVY},
    {"yuv422p", "yuv422p10le", I422ToI210},        {"yuv444p", "yuv444p", I444Copy},
    {"yuv444p", "yuv420p", I444ToI420},            {"yuv444p", "nv12", I444ToNV12},
    {"yuv444p", "nv21", I444ToNV21},               {"nv12", "nv12", NV12Copy},
    {"nv12", "nv21", NV21ToNV12},                  {"nv12", "yuv420p", NV12ToI420},
    {"nv16", "nv24", NV16ToNV24, kLinear},         {"nv12", "nv24", NV12ToNV24, kLinear | kOtherFilter},
    {"nv21", "nv21", NV21Copy},                    {"nv21", "nv12", NV21ToNV12},
    {"nv21", "yuv420p", NV21ToI420},               {"yuyv422", "yuv420p", YUY2ToI420},
    {"yuyv422", "yuv422p", YUY2ToI422},            {"yuyv422", "nv12", YUY2ToNV12},
    {"yuyv422", "gray", YUY2ToY},                  {"uyvy422", "yuv420p", UYVYToI420},
    {"uyvy422", "yuv422p", UYVYToI422},            {"uyvy422", "nv12", UYVYToNV12},
    {"uyvy422", "gray", UYVYToY},                  {"uyvy422", "yuyv422", swap_byte_pairs},
    {"vuya", "nv12", AYUVToNV12},                  {"vuya", "nv21", AYUVToNV21},

    // Deeper YUV to YUV
    {"yuv420p10le", "yuv420p10le", I010Copy},            {"yuv420p10le", "yuv420p", I010ToI420},
    {"yuv420p10le", "yuv444p10le", I010ToI410, kLinear}, {"yuv420p10le", "p010le", I010ToP010},
    {"yuv422p10le", "yuv422p10le", I210Copy},            {"yuv422p10le", "yuv420p", I210ToI420},
    {"yuv422p10le", "yuv422p", I210ToI422},              {"yuv422p10le", "yuv420p10le", I210ToI010},
    {"yuv422p10le", "yuv444p10le", I210ToI410, kLinear}, {"yuv422p10le", "p210le", I210ToP210},
    {"yuv444p10le", "yuv444p10le", I410Copy},            {"yuv444p10le", "yuv420p", I410ToI420},
    {"yuv444p10le", "yuv444p", I410ToI444},              {"yuv444p10le", "yuv420p10le", I410ToI010},
    {"yuv420p12le", "yuv420p", I012ToI420},              {"yuv420p12le", "yuv444p12le", I012ToI412, kLinear},
    {"yuv420p12le", "p012le", I012ToP012},               {"yuv422p12le", "yuv422p", I212ToI422},
    {"yuv422p12le", "yuv420p12le", I212ToI012},          {"yuv422p12le", "yuv444p12le", I212ToI412, kLinear},
    {"yuv422p12le", "p212le", I212ToP212},               {"yuv444p12le", "yuv444p", I412ToI444},
    {"yuv444p12le", "yuv420p12le", I412ToI012},          {"p010le", "yuv420p10le", P010ToI010},
    {"p012le", "yuv420p12le", P012ToI012},
    {"p210le", "p410le", P210ToP410, kLinear},           {"p010le", "p410le", P010ToP410, kLinear | kOtherFilter},
    {"p212le", "p412le", P212ToP412, kLinear},           {"p012le", "p412le", P012ToP412, kLinear | kOtherFilter},
    {"p216le", "p416le", P216ToP416, kLinear},           {"p016le", "p416le", P016ToP416, kLinear | kOtherFilter},

    // 8-bit YUV to RGB
    {"yuv420p", "bgra", I420ToARGBMatrix},         {"yuv420p", "rgba", I420ToARGBMatrix, kSwapsCbCr},
    {"yuv420p", "abgr", I420ToRGBAMatrix},         {"yuv420p", "argb", I420ToRGBAMatrix, kSwapsCbCr},
    {"yuv420p", "bgr24", I420ToRGB24Matrix},       {"yuv420p", "rgb24", I420ToRGB24Matrix, kSwapsCbCr},
    {"yuv420p", "x2rgb10le", I420ToAR30Matrix},    {"yuv420p", "x2bgr10le", I420ToAR30Matrix, kSwapsCbCr},
    {"yuv420p", "rgb565le", I420ToRGB565Matrix},
    {"yuv420p", "bgra", J420ToARGB, kJpeg},        {"yuv420p", "rgb24", J420ToRAW, kJpeg},
    {"yuv422p", "bgra", I422ToARGBMatrix},         {"yuv422p", "rgba", I422ToARGBMatrix, kSwapsCbCr},
    {"yuv422p", "abgr", I422ToRGBAMatrix},         {"yuv422p", "argb", I422ToRGBAMatrix, kSwapsCbCr},
    {"yuv422p", "bgr24", I422ToRGB24Matrix},       {"yuv422p", "rgb24", I422ToRGB24Matrix, kSwapsCbCr},
    {"yuv422p", "rgb565le", I422ToRGB565Matrix},
    {"yuv444p", "bgra", I444ToARGBMatrix},         {"yuv444p", "rgba", I444ToARGBMatrix, kSwapsCbCr},
    {"yuv444p", "bgr24", I444ToRGB24Matrix},       {"yuv444p", "rgb24", I444ToRGB24Matrix, kSwapsCbCr},
    {"yuva420p", "bgra", I420AlphaToARGBMatrix},   {"yuva420p", "rgba", I420AlphaToARGBMatrix, kSwapsCbCr},
    {"yuva422p", "bgra", I422AlphaToARGBMatrix},   {"yuva422p", "rgba", I422AlphaToARGBMatrix, kSwapsCbCr},
    {"yuva444p", "bgra", I444AlphaToARGBMatrix},   {"yuva444p", "rgba", I444AlphaToARGBMatrix, kSwapsCbCr},
    {"nv12", "bgra", NV12ToARGBMatrix},            {"nv12", "rgba", NV21ToARGBMatrix, kSwapsCbCr},
    {"nv12", "bgr24", NV12ToRGB24Matrix},          {"nv12", "rgb24", NV21ToRGB24Matrix, kSwapsCbCr},
    {"nv12", "rgb565le", NV12ToRGB565Matrix},
    {"nv21", "bgra", NV21ToARGBMatrix},            {"nv21", "rgba", NV12ToARGBMatrix, kSwapsCbCr},
    {"nv21", "bgr24", NV21ToRGB24Matrix},          {"nv21", "rgb24", NV12ToRGB24Matrix, kSwapsCbCr},
    {"yuyv422", "bgra", YUY2ToARGB, kBt601},       {"uyvy422", "bgra", UYVYToARGB, kBt601},

    // Deeper YUV to RGB
    {"yuv420p10le", "bgra", I010ToARGBMatrix},       {"yuv420p10le", "rgba", I010ToARGBMatrix, kSwapsCbCr},
    {"yuv420p10le", "x2rgb10le", I010ToAR30Matrix},  {"yuv420p10le", "x2bgr10le", I010ToAR30Matrix, kSwapsCbCr},
    {"yuv422p10le", "bgra", I210ToARGBMatrix},       {"yuv422p10le", "rgba", I210ToARGBMatrix, kSwapsCbCr},
    {"yuv422p10le", "x2rgb10le", I210ToAR30Matrix},  {"yuv422p10le", "x2bgr10le", I210ToAR30Matrix, kSwapsCbCr},
    {"yuv444p10le", "bgra", I410ToARGBMatrix},       {"yuv444p10le", "rgba", I410ToARGBMatrix, kSwapsCbCr},
    {"yuv444p10le", "x2rgb10le", I410ToAR30Matrix},  {"yuv444p10le", "x2bgr10le", I410ToAR30Matrix, kSwapsCbCr},
    {"yuv420p12le", "bgra", I012ToARGBMatrix},       {"yuv420p12le", "rgba", I012ToARGBMatrix, kSwapsCbCr},
    {"yuv420p12le", "x2rgb10le", I012ToAR30Matrix},  {"yuv420p12le", "x2bgr10le", I012ToAR30Matrix, kSwapsCbCr},
    {"yuva420p10le", "bgra", I010AlphaToARGBMatrix}, {"yuva420p10le", "rgba", I010AlphaToARGBMatrix, kSwapsCbCr},
    {"yuva422p10le", "bgra", I210AlphaToARGBMatrix}, {"yuva422p10le", "rgba", I210AlphaToARGBMatrix, kSwapsCbCr},
    {"yuva444p10le", "bgra", I410AlphaToARGBMatrix}, {"yuva444p10le", "rgba", I410AlphaToARGBMatrix, kSwapsCbCr},
    {"p010le", "bgra", P010ToARGBMatrix},            {"p010le", "x2rgb10le", P010ToAR30Matrix},
    {"p012le", "bgra", P012ToARGBMatrix},            {"p012le", "x2rgb10le", P012ToAR30Matrix},
    {"p016le", "bgra", P016ToARGBMatrix},            {"p016le", "x2rgb10le", P016ToAR30Matrix},
    {"p210le", "bgra", P210ToARGBMatrix},            {"p210le", "x2rgb10le", P210ToAR30Matrix},
    {"p212le", "bgra", P212ToARGBMatrix},            {"p212le", "x2rgb10le", P212ToAR30Matrix},
    {"p216le", "bgra", P216ToARGBMatrix},            {"p216le", "x2rgb10le", P216ToAR30Matrix},

    // YUV to RGB with linear chroma
    {"yuv420p", "bgra", I420ToARGBMatrixFilter, kLinear},
    {"yuv420p", "bgr24", I420ToRGB24MatrixFilter, kLinear},
    {"yuv422p", "bgra", I422ToARGBMatrixFilter, kLinear},
    {"yuv422p", "bgr24", I422ToRGB24MatrixFilter, kLinear},
    {"yuva420p", "bgra", I420AlphaToARGBMatrixFilter, kLinear},
    {"yuva422p", "bgra", I422AlphaToARGBMatrixFilter, kLinear},
    {"yuv420p10le", "bgra", I010ToARGBMatrixFilter, kLinear},
    {"yuv420p10le", "x2rgb10le", I010ToAR30MatrixFilter, kLinear},
    {"yuv422p10le", "bgra", I210ToARGBMatrixFilter, kLinear},
    {"yuv422p10le", "x2rgb10le", I210ToAR30MatrixFilter, kLinear},
    {"yuva420p10le", "bgra", I010AlphaToARGBMatrixFilter, kLinear},
    {"yuva422p10le", "bgra", I210AlphaToARGBMatrixFilter, kLinear},
    {"p010le", "bgra", P010ToARGBMatrixFilter, kLinear},
    {"p010le", "x2rgb10le", P010ToAR30MatrixFilter, kLinear},
    {"p210le", "bgra", P210ToARGBMatrixFilter, kLinear},
    {"p210le", "x2rgb10le", P210ToAR30MatrixFilter, kLinear},

    // RGB to YUV and gray
    {"bgra", "yuv420p", ARGBToI420, kBt601},       {"bgra", "yuv420p", ARGBToJ420, kJpeg},
    {"bgra", "yuv422p", ARGBToI422, kBt601},       {"bgra", "yuv422p", ARGBToJ422, kJpeg},
    {"bgra", "gray", ARGBToI400, kBt601},          {"bgra", "gray", ARGBToJ400, kJpeg},
    {"bgra", "yuv444p", ARGBToI444, kBt601},       {"bgra", "nv12", ARGBToNV12, kBt601},
    {"bgra", "nv21", ARGBToNV21, kBt601},          {"bgra", "yuyv422", ARGBToYUY2, kBt601},
    {"bgra", "uyvy422", ARGBToUYVY, kBt601},       {"rgba", "yuv420p", ABGRToI420, kBt601},
    {"rgba", "yuv420p", ABGRToJ420, kJpeg},        {"rgba", "yuv422p", ABGRToJ422, kJpeg},
    {"rgba", "nv12", ABGRToNV12, kBt601},          {"rgba", "nv21", ABGRToNV21, kBt601},
    {"rgba", "gray", ABGRToJ400, kJpeg},           {"argb", "yuv420p", BGRAToI420, kBt601},
    {"abgr", "yuv420p", RGBAToI420, kBt601},       {"abgr", "gray", RGBAToJ400, kJpeg},
    {"bgr24", "yuv420p", RGB24ToI420, kBt601},     {"bgr24", "yuv420p", RGB24ToJ420, kJpeg},
    {"bgr24", "gray", RGB24ToJ400, kJpeg},         {"rgb24", "yuv420p", RAWToI420, kBt601},
    {"rgb24", "yuv420p", RAWToJ420, kJpeg},        {"rgb24", "nv21", RAWToJNV21, kJpeg},
    {"rgb24", "gray", RAWToJ400, kJpeg},           {"rgb565le", "yuv420p", RGB565ToI420, kBt601},

    // RGB to RGB
    {"bgra", "bgra", ARGBCopy},                    {"bgra", "rgba", ARGBToABGR},
    {"bgra", "argb", ARGBToBGRA},                  {"bgra", "abgr", ARGBToRGBA},
    {"bgra", "bgr24", ARGBToRGB24},                {"bgra", "rgb24", ARGBToRAW},
    {"bgra", "rgb565le", ARGBToRGB565},            {"bgra", "x2rgb10le", ARGBToAR30},
    {"bgra", "x2bgr10le", ARGBToAB30},             {"bgra", "bgra64le", ARGBToAR64},
    {"bgra", "rgba64le", ARGBToAB64},              {"bgra", "gbrap", SplitARGBPlane},
    {"rgba", "bgra", ABGRToARGB},                  {"rgba", "bgr24", ABGRToRGB24},
    {"rgba", "rgb24", ABGRToRAW},                  {"rgba", "x2rgb10le", ABGRToAR30},
    {"rgba", "x2bgr10le", ABGRToAB30},             {"rgba", "bgra64le", ABGRToAR64},
    {"rgba", "rgba64le", ABGRToAB64},              {"argb", "bgra", BGRAToARGB},
    {"abgr", "bgra", RGBAToARGB},                  {"bgr24", "bgra", RGB24ToARGB},
    {"bgr24", "rgb24", RGB24ToRAW},                {"rgb24", "bgra", RAWToARGB},
    {"rgb24", "abgr", RAWToRGBA},                  {"rgb24", "bgr24", RAWToRGB24},
    {"rgb24", "rgbp", SplitRGBPlane},              {"rgb565le", "bgra", RGB565ToARGB},
    {"x2rgb10le", "bgr0", AR30ToARGB},             {"x2rgb10le", "rgb0", AR30ToABGR},
    {"x2rgb10le", "x2bgr10le", AR30ToAB30},        {"x2bgr10le", "bgr0", AB30ToARGB},
    {"x2bgr10le", "rgb0", AB30ToABGR},             {"x2bgr10le", "x2rgb10le", AB30ToAR30},
    {"bgra64le", "bgra", AR64ToARGB},              {"bgra64le", "rgba", AR64ToABGR},
    {"bgra64le", "rgba64le", AR64ToAB64},          {"rgba64le", "bgra", AB64ToARGB},
    {"rgba64le", "rgba", AB64ToABGR},              {"rgba64le", "bgra64le", AB64ToAR64},
    {"rgbp", "rgb24", MergeRGBPlane},              {"gbrp", "rgb24", MergeRGBPlane},
    {"gbrap", "bgra", MergeARGBPlane},             {"gbrp10le", "x2rgb10le", MergeXR30Plane, 0, 10},
    {"gbrp12le", "x2rgb10le", MergeXR30Plane, 0, 12},
    {"gbrap10le", "bgra64le", MergeAR64Plane, 0, 10},  {"gbrap10le", "bgra", MergeARGB16To8Plane, 0, 10},
    {"gbrap12le", "bgra64le", MergeAR64Plane, 0, 12},  {"gbrap12le", "bgra", MergeARGB16To8Plane, 0, 12},
    {"gbrap16le", "bgra64le", MergeAR64Plane, 0, 16},  {"gbrap16le", "bgra", MergeARGB16To8Plane, 0, 16},

    // From gray
    {"gray", "gray", I400Copy},                    {"gray", "yuv420p", I400ToI420},
    {"gray", "nv21", I400ToNV21},                  {"gray", "bgra", I400ToARGB},
    {"gray", "bgra", J400ToARGB, kFull},           {"gray", "gray10le", widen_plane_to_10, kFull},
    {"gray", "grayf32le", bytes_to_floats, kFull}, {"gray10le", "gray", narrow_plane<16384>},
    {"gray16le", "gray", narrow_plane<256>},       {"gray10le", "gray16le", ConvertToMSBPlane_16, 0, 10},
    {"gray16le", "gray10le", ConvertToLSBPlane_16, 0, 10},
};
// clang-format on

const YuvConstants* constants(const Tags& tags, bool swapped) {
    if (tags.matrix == Matrix::bt601 && tags.range == Range::full)
        return swapped ? &kYvuJPEGConstants : &kYuvJPEGConstants;
    if (tags.matrix == Matrix::bt601) return swapped ? &kYvuI601Constants : &kYuvI601Constants;
    if (tags.range == Range::full) return swapped ? &kYvuF709Constants : &kYuvF709Constants;
    return swapped ? &kYvuH709Constants : &kYuvH709Constants;
}

// libyuv takes planes in the order Y, Cb, Cr or R, G, B.
std::array<int, PIXMILL_MAX_PLANES> plane_order(const std::string& format, bool swaps_cb_cr) {
    if (format.starts_with("gbr")) return {2, 0, 1, 3};
    const bool swapped = (format == "yv12") != (swaps_cb_cr && !format.starts_with("nv"));
    if (swapped) return {0, 2, 1, 3};
    return {0, 1, 2, 3};
}

Frame reordered(const Frame& frame, const std::array<int, PIXMILL_MAX_PLANES>& order) {
    Frame result;
    for (size_t index = 0; index < order.size(); ++index) {
        result.planes[index] = frame.planes[order[index]];
        result.strides[index] = frame.strides[order[index]];
    }
    return result;
}

Implementation implementation(const Row& row, const Case& job) {
    const auto convert = [&row, matrix = constants(tags_of(job), row.has(kSwapsCbCr)),
                          source_order = plane_order(job.source.format, row.has(kSwapsCbCr)),
                          destination_order = plane_order(job.destination.format, false),
                          numbers = std::array{job.source.width, job.source.height, row.number}](
                             const Frame& source, const Frame& destination) {
        row.call({reordered(source, source_order), reordered(destination, destination_order), matrix, numbers});
    };
    Implementation result{"libyuv", std::to_string(LIBYUV_VERSION), "", job, convert, !row.has(kOtherFilter)};
    // Its bt709 has 2 in place of 2.11 for Cb's share of blue.
    if (row.call.takes_matrix() && tags_of(job).matrix == Matrix::bt709) result.tolerance = 0.06;
    return result;
}

int cpu_flags(InstructionSet limit) {
    constexpr int kSse4 =
        kCpuInitialized | kCpuHasX86 | kCpuHasSSE2 | kCpuHasSSSE3 | kCpuHasSSE41 | kCpuHasSSE42 | kCpuHasERMS;
    switch (limit) {
    case InstructionSet::portable: return kCpuInitialized;
    case InstructionSet::sse4: return kSse4;
    case InstructionSet::avx2: return kSse4 | kCpuHasAVX | kCpuHasAVX2 | kCpuHasFMA3 | kCpuHasF16C;
    default: return -1;
    }
}

Implementations libyuv_implementations(const Case& job, InstructionSet limit) {
    MaskCpuFlags(cpu_flags(limit));
    const auto listed_as = [](const std::string& format) { return format == "yv12" ? "yuv420p" : format; };
    Implementations nearby;
    for (const Row& row : kRows) {
        if (row.from != listed_as(job.source.format) || row.to != listed_as(job.destination.format)) continue;
        Tags tags = row.tags();
        if (row.call.takes_matrix()) tags = {tags_of(job).matrix, tags_of(job).range, tags.chroma_up};
        const Case done = with_size(tagged_case(job.source.format, job.destination.format, tags), job.source.width,
                                    job.source.height);
        if (is_same_job(done, job)) return {implementation(row, done)};
        if (nearby.empty()) nearby.push_back(implementation(row, done));
    }
    return nearby;
}

std::vector<Case> libyuv_pairs() {
    std::vector<Case> cases;
    cases.reserve(kRows.size());
    for (const Row& row : kRows) cases.push_back(tagged_case(row.from, row.to, row.tags()));
    return cases;
}

void resize_plane(const Options& options, FilterMode mode, const PlaneShape& from, const uint8_t* source,
                  const PlaneShape& to, uint8_t* destination) {
    const int in = from.width * from.channels;
    const int out = to.width * to.channels;
    const auto turn = static_cast<RotationMode>(options.rotate);
    if (options.mirror) {
        MirrorPlane(source, in, destination, out, from.width, from.height);
    } else if (options.rotate != 0) {
        (from.channels == 4 ? ARGBRotate : RotatePlane)(source, in, destination, out, from.width, from.height, turn);
    } else if (from.channels == 1) {
        ScalePlane(source, in, from.width, from.height, destination, out, to.width, to.height, mode);
    } else {
        (from.channels == 4 ? ARGBScale : UVScale)(source, in, from.width, from.height, destination, out, to.width,
                                                   to.height, mode);
    }
}

Implementations libyuv_resizers(const Case& job, InstructionSet limit) {
    MaskCpuFlags(cpu_flags(limit));
    const ResizeFilter::Kind kind = job.options.filter.kind;
    const bool has_filter = kind == ResizeFilter::bilinear
                                ? !antialiases(job)
                                : kind != ResizeFilter::bicubic && kind != ResizeFilter::lanczos;
    const std::vector<PlaneShape> from = plane_shapes(job.source);
    if (from.empty() || job.source.format != job.destination.format || !has_filter) return {};
    const int channels = from.back().channels;
    if (channels == 3 || (channels == 2 && job.options.rotate != 0) || (channels != 1 && job.options.mirror)) return {};
    const FilterMode mode = kind == ResizeFilter::nearest ? kFilterNone
                            : kind == ResizeFilter::area  ? kFilterBox
                                                          : kFilterBilinear;
    const auto convert = [from, to = plane_shapes(job.destination), mode, options = job.options](
                             const Frame& source, const Frame& destination) {
        for (int index = 0; index < std::ssize(from); ++index)
            resize_plane(options, mode, from[index], plane(source, index), to[index], plane(destination, index));
    };
    // Its weights for pairs of chroma add up to 127/128.
    return {{"libyuv", std::to_string(LIBYUV_VERSION), "", job, convert, false, channels == 2 ? 0.04 : 0.02}};
}

}  // namespace

Library libyuv_library() { return {"libyuv", libyuv_implementations, libyuv_pairs, libyuv_resizers}; }

}  // namespace pixmill::bench
