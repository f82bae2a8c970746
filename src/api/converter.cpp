#include "api/converter.hpp"

#include "api/arguments.hpp"
#include "api/devices.hpp"
#include "api/guard.hpp"
#include "api/views.hpp"
#include "common/float_mode.hpp"
#include "plan/planner.hpp"
#include "reference/reference.hpp"

using namespace pixmill;
using namespace pixmill::api;

namespace {

pixmill_image to_image(const Side& side) {
    return {sizeof(pixmill_image),
            side.format == nullptr ? nullptr : side.format->name_text.data(),
            side.width,
            side.height,
            static_cast<pixmill_matrix>(side.matrix),
            static_cast<pixmill_range>(side.range),
            static_cast<pixmill_siting>(side.siting),
            0};
}

}  // namespace

pixmill_converter::pixmill_converter(Plan plan, Options options)
    : plan_(std::move(plan)),
      options_(std::move(options)),
      host_backend_(options_.backend == Backend::automatic ? Backend::cpu : options_.backend),
      cuda_(plan_, options_.device),
      source_(to_image(plan_.source)),
      destination_(to_image(plan_.destination)),
      plan_text_(describe(plan_)) {
    backend_reason_ = options_.backend == Backend::automatic
                          ? "host frames stay on the CPU, which needs no copy over the bus; device frames go to CUDA"
                          : "asked for by name";
    if (host_backend_ == Backend::cpu) {
        cpu_.emplace(plan_, options_.threads, options_.cpu_target);
        backend_reason_ += concat("; ", cpu_->describe());
    } else if (host_backend_ != Backend::reference) {
        backend_reason_ += concat("; ", device_at(host_backend_, options_.device).name);
    }
}

const cuda::Converter& pixmill_converter::cuda() const {
    if (options_.backend != Backend::automatic && options_.backend != Backend::cuda) {
        refuse("the ", options_.backend, " back end cannot reach CUDA memory; ask for auto or cuda");
    }
    return cuda_;
}

void pixmill_converter::run(const Job& job) const {
    if (job.rows.first == job.rows.end) return;
    if (job.source_memory == Memory::cuda || job.destination_memory == Memory::cuda || host_backend_ == Backend::cuda) {
        cuda().run(job);
    } else if (cpu_) {
        cpu_->run(job.source, job.destination, job.rows);
    } else {
        const StandardFloatMode mode;
        reference::convert(plan_, job.source, job.destination, job.rows);
    }
}

pixmill_converter_info pixmill_converter::info() const {
    pixmill_converter_info result{};
    result.source = plan_.is_fill() ? nullptr : &source_;
    result.destination = &destination_;
    result.plan = plan_text_.c_str();
    result.backend_reason = backend_reason_.c_str();
    result.backend = static_cast<pixmill_backend>(host_backend_);
    result.source_assumed = plan_.source.assumed;
    result.destination_assumed = plan_.destination.assumed;
    result.repack = plan_.is_repack() ? 1 : 0;
    result.in_place = plan_.why_not_in_place().empty() ? 1 : 0;
    return result;
}

pixmill_status pixmill_converter_create(const pixmill_image* source, const pixmill_image* destination,
                                        const pixmill_options* options, pixmill_converter** converter) {
    return guarded([&] {
        required(converter, "place for the converter") = nullptr;
        const StandardFloatMode mode;
        const Image from = read_image(source, "source image");
        const Image to = read_image(destination, "destination image");
        const Options settings = read_options(options);
        *converter = new pixmill_converter(make_plan(from, to, settings), settings);
    });
}

pixmill_status pixmill_converter_create_fill(const pixmill_image* destination, const float* rgba,
                                             const pixmill_options* options, pixmill_converter** converter) {
    return guarded([&] {
        required(converter, "place for the converter") = nullptr;
        const StandardFloatMode mode;
        const Image to = read_image(destination, "destination image");
        const Colour colour{required(rgba, "colour"), rgba[1], rgba[2], rgba[3]};
        const Options settings = read_options(options);
        *converter = new pixmill_converter(make_fill_plan(to, colour, settings), settings);
    });
}

void pixmill_converter_destroy(pixmill_converter* converter) { delete converter; }

pixmill_status pixmill_convert(const pixmill_converter* converter, const pixmill_frame* source,
                               const pixmill_frame* destination) {
    return guarded([&] { required(converter, "converter").run(make_job(converter->plan(), source, destination)); });
}

pixmill_status pixmill_convert_rows(const pixmill_converter* converter, const pixmill_frame* source,
                                    const pixmill_frame* destination, int32_t first_row, int32_t rows) {
    return guarded([&] {
        Job job = make_job(required(converter, "converter").plan(), source, destination);
        job.rows = checked_rows(converter->plan(), first_row, rows);
        converter->run(job);
    });
}

pixmill_status pixmill_converter_describe(const pixmill_converter* converter, pixmill_converter_info* info) {
    return guarded([&] { write_struct(info, required(converter, "converter").info(), "converter info"); });
}
