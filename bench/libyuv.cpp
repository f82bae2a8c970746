// libyuv names a packed format by its little-endian word, so its ARGB is bgra.
#include <libyuv.h>

#include "entry.hpp"

namespace pixmill::bench {
namespace {

using In = const Frame&;

// Returns 0 for success.
using LibyuvCall = int (*)(In from, In to, int width, int height);

int uyvy_to_yuyv(In from, In to, int width, int height) {
    alignas(16) static constexpr std::array<uint8_t, 16> kSwap{1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14};
    return libyuv::ARGBShuffle(plane(from, 0), stride(from, 0), plane(to, 0), stride(to, 0), kSwap.data(), width / 2,
                               height);
}

int uyvy_to_nv12(In from, In to, int width, int height) {
    return libyuv::UYVYToNV12(plane(from, 0), stride(from, 0), plane(to, 0), stride(to, 0), plane(to, 1), stride(to, 1),
                              width, height);
}

// Reads every `kChromaRowStep`th chroma row. Strides of 16-bit planes count words.
template <int kChromaRowStep>
int planar_to_p010(In from, In to, int width, int height) {
    const int chroma_stride = kChromaRowStep * stride(from, 1) / 2;
    return libyuv::I010ToP010(plane<uint16_t>(from, 0), stride(from, 0) / 2, plane<uint16_t>(from, 1), chroma_stride,
                              plane<uint16_t>(from, 2), chroma_stride, plane<uint16_t>(to, 0), stride(to, 0) / 2,
                              plane<uint16_t>(to, 1), stride(to, 1) / 2, width, height);
}

int nv12_to_bgra(In from, In to, int width, int height) {
    return libyuv::NV12ToARGBMatrix(plane(from, 0), stride(from, 0), plane(from, 1), stride(from, 1), plane(to, 0),
                                    stride(to, 0), &libyuv::kYuvH709Constants, width, height);
}

// Its RGB24 is bgr24. Swapping Cb and Cr, in the data and in the matrix, swaps red and blue.
int nv12_to_rgb24(In from, In to, int width, int height) {
    return libyuv::NV21ToRGB24Matrix(plane(from, 0), stride(from, 0), plane(from, 1), stride(from, 1), plane(to, 0),
                                     stride(to, 0), &libyuv::kYvuH709Constants, width, height);
}

int bgra_to_nv12(In from, In to, int width, int height) {
    return libyuv::ARGBToNV12(plane(from, 0), stride(from, 0), plane(to, 0), stride(to, 0), plane(to, 1), stride(to, 1),
                              width, height);
}

int p010_to_x2rgb10(In from, In to, int width, int height) {
    return libyuv::P010ToAR30Matrix(plane<uint16_t>(from, 0), stride(from, 0) / 2, plane<uint16_t>(from, 1),
                                    stride(from, 1) / 2, plane(to, 0), stride(to, 0), &libyuv::kYuvH709Constants, width,
                                    height);
}

Entries libyuv_entry(const Case& job, const char* settings, LibyuvCall call) {
    const auto convert = [call, width = job.source.width, height = job.source.height](In from, In to) {
        if (call(from, to, width, height) != 0) throw std::runtime_error("libyuv refused a frame");
    };
    return {{"libyuv", std::to_string(LIBYUV_VERSION), settings, job, convert}};
}

}  // namespace

Entries libyuv_entries(const Case& job) {
    constexpr const char* kRepeats = "repeats chroma";
    if (is_pair(job, "uyvy422", "yuyv422")) return libyuv_entry(job, "", uyvy_to_yuyv);
    if (is_pair(job, "uyvy422", "nv12")) return libyuv_entry(job, "", uyvy_to_nv12);
    if (is_pair(job, "yuv420p10le", "p010le")) return libyuv_entry(job, "", planar_to_p010<1>);
    if (is_pair(job, "yuv422p10le", "p010le")) return libyuv_entry(job, "drops chroma rows", planar_to_p010<2>);
    if (is_pair(job, "nv12", "bgra")) return libyuv_entry(job, kRepeats, nv12_to_bgra);
    if (is_pair(job, "nv12", "rgb24")) return libyuv_entry(job, kRepeats, nv12_to_rgb24);

    Case nearby = job;
    if (is_pair(job, "bgra", "nv12")) {
        nearby.destination.matrix = Matrix::bt601;
        return libyuv_entry(nearby, "", bgra_to_nv12);
    }
    if (is_pair(job, "p010le", "rgb48le")) {
        nearby.destination.format = "x2rgb10le";
        return libyuv_entry(nearby, kRepeats, p010_to_x2rgb10);
    }
    return {};
}

}  // namespace pixmill::bench
