// zimg has only planar formats, so for others it does a nearby job: the same arithmetic, without the packing.
#include <zimg.h>

#include <map>

#include "implementation.hpp"
#include "jobs.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"
#include "resizing.hpp"

namespace pixmill::bench {
namespace {

// Empty where there is none.
std::string planar_twin(const std::string& format) {
    static const std::map<std::string, std::string> kTwins{
        {"ayuv64le", "yuva444p16le"}, {"bgra", "rgbp"},        {"nv12", "yuv420p"},
        {"p010le", "yuv420p10le"},    {"rgb24", "rgbp"},       {"rgb48le", "rgbp16le"},
        {"uyvy422", "yuv422p"},       {"v210", "yuv422p10le"}, {"vuya_4444_32f", "yuva444pf32le"},
    };
    if (format.starts_with("yuv4") || format.starts_with("yuva") || format.starts_with("gray") ||
        format.starts_with("gbr") || format.starts_with("rgbp"))
        return format;
    return kTwins.contains(format) ? kTwins.at(format) : "";
}

zimg_pixel_type_e pixel_type(const FormatInfo& info) {
    if (info.sample == PIXMILL_SAMPLE_FLOAT) return ZIMG_PIXEL_FLOAT;
    if (info.sample == PIXMILL_SAMPLE_HALF) return ZIMG_PIXEL_HALF;
    return info.depths[0] > 8 ? ZIMG_PIXEL_WORD : ZIMG_PIXEL_BYTE;
}

// For the cases of light, whose other tags are the transfer's own. zimg's linear light has 1 at kLinearWhite.
constexpr double kLinearWhite = 80;

void set_light(const Image& image, zimg_image_format& format) {
    if (image.transfer == TransferCurve::unspecified) return;
    const bool is_linear = image.transfer == TransferCurve::scrgb;
    format.color_primaries = is_linear ? ZIMG_PRIMARIES_BT709 : ZIMG_PRIMARIES_BT2020;
    format.transfer_characteristics = is_linear                             ? ZIMG_TRANSFER_LINEAR
                                      : image.transfer == TransferCurve::pq ? ZIMG_TRANSFER_ST2084
                                                                            : ZIMG_TRANSFER_ARIB_B67;
    if (!is_linear) format.matrix_coefficients = ZIMG_MATRIX_BT2020_NCL;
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
    format.color_family = rgb ? ZIMG_COLOR_RGB : info.model == PIXMILL_MODEL_GRAY ? ZIMG_COLOR_GREY : ZIMG_COLOR_YUV;
    format.matrix_coefficients = rgb                             ? ZIMG_MATRIX_RGB
                                 : image.matrix == Matrix::bt601 ? ZIMG_MATRIX_BT470_BG
                                                                 : ZIMG_MATRIX_BT709;
    format.pixel_range = rgb || image.range == Range::full ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;
    format.chroma_location = image.siting == Siting::center ? ZIMG_CHROMA_CENTER : ZIMG_CHROMA_LEFT;
    format.alpha = info.depths[3] > 0 ? ZIMG_ALPHA_STRAIGHT : ZIMG_ALPHA_NONE;
    set_light(image, format);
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

Convert zimg_graph(const Case& job, zimg_cpu_type_e cpu, zimg_resample_filter_e filter) {
    const zimg_image_format from = zimg_format(job.source);
    const zimg_image_format to = zimg_format(job.destination);
    zimg_graph_builder_params parameters;
    zimg_graph_builder_params_default(&parameters, ZIMG_API_VERSION);
    parameters.cpu_type = cpu;
    parameters.nominal_peak_luminance = kLinearWhite;
    parameters.allow_approximate_gamma = 1;
    parameters.resample_filter = parameters.resample_filter_uv = filter;
    if (filter == ZIMG_RESIZE_BICUBIC) {
        parameters.filter_param_a = parameters.filter_param_a_uv = 0;
        parameters.filter_param_b = parameters.filter_param_b_uv = 0.5;
    }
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

zimg_cpu_type_e cpu_type(InstructionSet limit) {
#ifdef __x86_64__
    if (limit == InstructionSet::sse4) return ZIMG_CPU_X86_SSE42;
    if (limit == InstructionSet::avx2) return ZIMG_CPU_X86_AVX2;
#endif
    return limit == InstructionSet::portable ? ZIMG_CPU_NONE : ZIMG_CPU_AUTO_64B;
}

Implementations zimg_implementations(const Case& job, InstructionSet limit) {
    constexpr int kWidthMultiple = 128;  // It demands rows of whole 64-byte vectors, in chroma planes too.
    Case planar = job;
    std::string& from = planar.source.format = planar_twin(job.source.format);
    const std::string& to = planar.destination.format = planar_twin(job.destination.format);
    if (from.empty() || to.empty() || from == to || job.source.width % kWidthMultiple != 0) return {};
    // zimg would blend an alpha that the destination lacks, where the case drops it.
    if (format_info(from).depths[3] > 0 && format_info(to).depths[3] == 0) from.erase(3, 1);

    Implementations all;
    const auto add = [&](const char* settings, zimg_resample_filter_e chroma) {
        all.push_back({"zimg", zimg_version(), settings, planar, zimg_graph(planar, cpu_type(limit), chroma)});
    };
    if (tags_of(job).chroma_up == ChromaUp::nearest) add("point", ZIMG_RESIZE_POINT);
    add("bilinear", ZIMG_RESIZE_BILINEAR);
    return all;
}

Implementations zimg_resizers(const Case& job, InstructionSet limit) {
    static const std::map<ResizeFilter::Kind, zimg_resample_filter_e> kFilters{
        {ResizeFilter::nearest, ZIMG_RESIZE_POINT},
        {ResizeFilter::bilinear, ZIMG_RESIZE_BILINEAR},
        {ResizeFilter::bicubic, ZIMG_RESIZE_BICUBIC},
        {ResizeFilter::lanczos, ZIMG_RESIZE_LANCZOS}};
    Case planar = job;
    planar.source.format = planar_twin(job.source.format);
    planar.destination.format = planar_twin(job.destination.format);
    const auto filter = kFilters.find(job.options.filter.kind);
    if (planar.source.format.empty() || planar.destination.format.empty() || filter == kFilters.end() ||
        job.options.no_antialias)
        return {};
    return {{"zimg", zimg_version(), "", planar, zimg_graph(planar, cpu_type(limit), filter->second)}};
}

// Its approximate HLG applies the system gamma to each colour apart.
constexpr double kLightTolerance = 0.07;

Implementations zimg_light_converters(const Case& job, InstructionSet limit) {
    if (job.destination.transfer != TransferCurve::pq) return {};
    Case planar = job;
    if (is_rgb(job.source)) planar.source.format = "rgbpf32le";
    planar.destination.format = planar_twin(job.destination.format);
    return {{"zimg", zimg_version(), "approximate", planar, zimg_graph(planar, cpu_type(limit), ZIMG_RESIZE_BILINEAR),
             false, kLightTolerance}};
}

}  // namespace

Library zimg_library() { return {"zimg", zimg_implementations, nullptr, zimg_resizers, zimg_light_converters}; }

}  // namespace pixmill::bench
