// zimg has only planar formats, so it mostly does a nearby job: the same arithmetic, without the packing.
#include <zimg.h>

#include <map>

#include "entry.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::bench {
namespace {

// Empty where there is none.
std::string planar_twin(const std::string& format) {
    static const std::map<std::string, std::string> kTwins{
        {"ayuv64le", "yuva444p16le"}, {"bgra", "rgbp"},        {"nv12", "yuv420p"},
        {"p010le", "yuv420p10le"},    {"rgb24", "rgbp"},       {"rgb48le", "rgbp16le"},
        {"uyvy422", "yuv422p"},       {"v210", "yuv422p10le"}, {"vuya_4444_32f", "yuva444pf32le"},
    };
    if (format.starts_with("yuv") || format.starts_with("gbrp") || format.starts_with("rgbp")) return format;
    return kTwins.contains(format) ? kTwins.at(format) : "";
}

zimg_pixel_type_e pixel_type(const FormatInfo& info) {
    if (info.sample == PIXMILL_SAMPLE_FLOAT) return ZIMG_PIXEL_FLOAT;
    if (info.sample == PIXMILL_SAMPLE_HALF) return ZIMG_PIXEL_HALF;
    return info.depths[0] > 8 ? ZIMG_PIXEL_WORD : ZIMG_PIXEL_BYTE;
}

zimg_image_format zimg_format(const Image& image) {
    const FormatInfo info = format_info(image.format);
    const bool rgb = info.model == PIXMILL_MODEL_RGB;
    zimg_image_format format;
    zimg_image_format_default(&format, ZIMG_API_VERSION);
    format.width = image.width;
    format.height = image.height;
    format.pixel_type = pixel_type(info);
    format.depth = info.depths[0];
    format.subsample_w = info.subsampling_x / 2;
    format.subsample_h = info.subsampling_y / 2;
    format.color_family = rgb ? ZIMG_COLOR_RGB : ZIMG_COLOR_YUV;
    format.matrix_coefficients = rgb ? ZIMG_MATRIX_RGB : ZIMG_MATRIX_BT709;
    format.pixel_range = rgb ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;
    format.alpha = info.depths[3] > 0 ? ZIMG_ALPHA_STRAIGHT : ZIMG_ALPHA_NONE;
    return format;
}

// zimg's planes are R, G, B.
template <class Planes>
Planes zimg_planes(const Frame& frame, const Image& image) {
    const bool gbr = image.format.starts_with("gbr");
    Planes planes{ZIMG_API_VERSION, {}};
    for (int index = 0; index < PIXMILL_MAX_PLANES; ++index) {
        planes.plane[gbr && index < 3 ? (index + 1) % 3 : index] = {frame.planes[index], frame.strides[index],
                                                                    ZIMG_BUFFER_MAX};
    }
    return planes;
}

void check_zimg(bool succeeded) {
    if (succeeded) return;
    std::array<char, 256> words{};
    zimg_get_last_error(words.data(), words.size());
    throw std::runtime_error(std::string("zimg failed: ") + words.data());
}

Convert zimg_graph(const Case& job, zimg_cpu_type_e cpu, zimg_resample_filter_e chroma) {
    const zimg_image_format from = zimg_format(job.source);
    const zimg_image_format to = zimg_format(job.destination);
    zimg_graph_builder_params parameters;
    zimg_graph_builder_params_default(&parameters, ZIMG_API_VERSION);
    parameters.cpu_type = cpu;
    parameters.resample_filter_uv = chroma;
    const std::shared_ptr<zimg_filter_graph> graph(zimg_filter_graph_build(&from, &to, &parameters),
                                                   zimg_filter_graph_free);
    size_t scratch_bytes = 0;
    check_zimg(graph && zimg_filter_graph_get_tmp_size(graph.get(), &scratch_bytes) == ZIMG_ERROR_SUCCESS);

    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };
    const auto scratch = std::make_shared<std::vector<Line>>(scratch_bytes / sizeof(Line) + 1);
    return [=](const Frame& source, const Frame& destination) {
        const auto in = zimg_planes<zimg_image_buffer_const>(source, job.source);
        const auto out = zimg_planes<zimg_image_buffer>(destination, job.destination);
        check_zimg(zimg_filter_graph_process(graph.get(), &in, &out, scratch->data(), nullptr, nullptr, nullptr,
                                             nullptr) == ZIMG_ERROR_SUCCESS);
    };
}

std::string zimg_version() {
    unsigned major = 0;
    unsigned minor = 0;
    unsigned micro = 0;
    zimg_get_version_info(&major, &minor, &micro);
    return apps::text("{}.{}.{}", major, minor, micro);
}

}  // namespace

Entries zimg_entries(const Case& job) {
    Case planar = job;
    std::string& from = planar.source.format = planar_twin(job.source.format);
    const std::string& to = planar.destination.format = planar_twin(job.destination.format);
    if (from.empty() || to.empty() || from == to) return {};
    // zimg would blend an alpha that the destination lacks, where the case drops it.
    if (from.starts_with("yuva") && !to.starts_with("yuva")) from.replace(0, 4, "yuv");

    const auto entry = [&](const char* settings, zimg_cpu_type_e cpu, zimg_resample_filter_e chroma) {
        return Entry{"zimg", zimg_version(), settings, planar, zimg_graph(planar, cpu, chroma)};
    };
    return {
        entry("point", ZIMG_CPU_AUTO, ZIMG_RESIZE_POINT),
        entry("point, 64-byte vectors", ZIMG_CPU_AUTO_64B, ZIMG_RESIZE_POINT),
        entry("bilinear, 64-byte vectors", ZIMG_CPU_AUTO_64B, ZIMG_RESIZE_BILINEAR),
    };
}

}  // namespace pixmill::bench
