#include "resizing.hpp"

#include "flags/values.hpp"
#include "jobs.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::bench {
namespace {

using apps::Size;

// Every row of every plane is whole cache lines, which zimg demands.
constexpr Size kUhd{3840, 2160};
constexpr Size k1440p{2560, 1440};
constexpr Size k1080p{1920, 1080};
constexpr Size k720p{1280, 720};
constexpr Size k360p{640, 360};
constexpr Size kModelInput{224, 224};

Case resizing_job(const char* from, Size from_size, const char* to, Size to_size, Options options) {
    options.no_alpha_weighting = true;  // No peer has it.
    Case job{.source = {from, from_size.width, from_size.height},
             .destination = {to, to_size.width, to_size.height},
             .options = options};
    for (Image* image : {&job.source, &job.destination}) {
        if (is_rgb(*image)) continue;
        image->matrix = Matrix::bt709;
        image->range = Range::limited;
    }
    return job;
}

}  // namespace

std::vector<Case> resizing_jobs() {
    const Options bilinear{.filter = ResizeFilter::bilinear};
    const Options bicubic{.filter = ResizeFilter::bicubic};
    const Options lanczos{.filter = ResizeFilter::lanczos};
    const Options two_taps{.filter = ResizeFilter::bilinear, .no_antialias = true};
    const Options nearest{.filter = ResizeFilter::nearest};
    const Options area{.filter = ResizeFilter::area};
    std::vector<Case> jobs{
        resizing_job("yuv420p", kUhd, "yuv420p", k1080p, bicubic),
        resizing_job("yuv420p", k1080p, "yuv420p", k720p, bilinear),
        resizing_job("yuv420p", k1080p, "yuv420p", k720p, lanczos),
        resizing_job("yuv420p", k720p, "yuv420p", k1080p, bicubic),
        resizing_job("yuv420p", k1080p, "yuv420p", kUhd, bicubic),
        resizing_job("yuv420p10le", kUhd, "yuv420p10le", k1080p, bicubic),
        resizing_job("p010le", kUhd, "nv12", k720p, bicubic),
        resizing_job("nv12", k1080p, "rgb24", k360p, bilinear),
        resizing_job("nv12", k1080p, "rgbpf32le", kModelInput, bilinear),
        resizing_job("nv12", k1080p, "rgbpf32le", kModelInput, two_taps),
        resizing_job("rgb24", k1080p, "rgb24", {256, 256}, bilinear),
        resizing_job("bgra", k1440p, "nv12", k1080p, bilinear),
        resizing_job("uyvy422", k1080p, "yuv420p", k720p, bicubic),
        resizing_job("v210", k1080p, "yuv420p", k360p, bicubic),
        resizing_job("yuv444p16le", k1080p, "yuv444p16le", k720p, bicubic),
        resizing_job("gbrpf32le", k1080p, "gbrpf32le", k720p, bicubic),
        resizing_job("nv12", k1080p, "nv12", {1080, 1920}, {.rotate = 90}),
        resizing_job("bgra", k1080p, "bgra", {1080, 1920}, {.rotate = 270}),
        resizing_job("yuv420p", k1080p, "yuv420p", k1080p, {.mirror = true}),
        resizing_job("bgra", k1080p, "bgra", k720p, two_taps),
        resizing_job("bgr24", k1080p, "bgr24", k360p, area),
        resizing_job("bgr24", k720p, "bgr24", {512, 512}, two_taps),
        resizing_job("yuv420p", kUhd, "yuv420p", k1080p, area),
        resizing_job("nv12", kUhd, "nv12", k1080p, two_taps),
        resizing_job("nv12", k1440p, "nv12", k720p, bilinear),
    };
    for (const Size size : {Size{128, 72}, Size{384, 216}, Size{896, 504}, Size{1664, 936}, k1440p}) {
        for (const Options& options : {bilinear, bicubic, lanczos, two_taps, nearest})
            jobs.push_back(resizing_job("yuv420p", k1080p, "yuv420p", size, options));
    }
    return jobs;
}

bool has_geometry(const Case& job) {
    return job.options.filter.kind != ResizeFilter::unspecified || job.options.rotate != 0 || job.options.mirror;
}

bool antialiases(const Case& job) {
    const bool shrinks = job.destination.width < job.source.width || job.destination.height < job.source.height;
    return shrinks && !job.options.no_antialias;
}

std::string geometry_name(const Case& job) {
    const Options& options = job.options;
    const std::string how = options.rotate != 0 ? apps::text("turned {}", options.rotate)
                            : options.mirror    ? "mirrored"
                                                : std::string(name(options.filter.kind));
    return apps::text("from {}x{}, {}{}", job.source.width, job.source.height, how,
                      options.no_antialias ? ", not antialiased" : "");
}

std::vector<PlaneShape> plane_shapes(const Image& image) {
    const FormatInfo format = format_info(image.format);
    if (format.depths[0] != 8 || (format.planes == 1 && format.block_pixels[0] != 1)) return {};
    std::vector<PlaneShape> shapes;
    shapes.reserve(format.planes);
    for (int index = 0; index < format.planes; ++index)
        shapes.push_back(
            {image.width / format.block_pixels[index], layout(image).rows[index], format.block_bytes[index]});
    return shapes;
}

Implementation then_convert(const Case& job, const Implementation& resizer) {
    const Image& between = resizer.job.destination;
    const auto memory = std::make_shared<std::vector<std::byte>>(frame_bytes(between) + kOverrunBytes);
    const Converter converter(between, job.destination,
                              {.backend = Backend::cpu, .threads = 1, .cpu_target = job.options.cpu_target});
    const auto convert = [resize = resizer.convert, converter, memory, middle = wrap(between, memory->data())](
                             const Frame& source, const Frame& destination) {
        resize(source, middle);
        converter(middle, destination);
    };
    return {resizer.program, resizer.version, "then pixmill", job, convert, false, resizer.tolerance};
}

}  // namespace pixmill::bench
