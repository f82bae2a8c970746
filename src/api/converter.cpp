#include "api/converter.hpp"

#include "api/arguments.hpp"
#include "api/guard.hpp"
#include "api/views.hpp"
#include "plan/planner.hpp"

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
            0,
            side.aspect,
            static_cast<pixmill_transfer>(side.light.transfer),
            static_cast<pixmill_primaries>(side.light.primaries),
            static_cast<pixmill_alpha>(side.light.alpha),
            side.peak};
}

template <class Planner>
pixmill_status create(Planner planner, const pixmill_image* source, const pixmill_image* destination,
                      const pixmill_options* options, pixmill_converter** converter) {
    return guarded([&] {
        required(converter, "place for the converter") = nullptr;
        const Image from = read_image(source, "source image");
        const Image to = read_image(destination, "destination image");
        const Options settings = read_options(options);
        *converter = new pixmill_converter(planner(from, to, settings), settings, destination->struct_size);
    });
}

}  // namespace

pixmill_converter::pixmill_converter(Plan plan, Options options, size_t image_size)
    : engine_(pixmill::engine::Engine::make(std::move(plan), std::move(options))),
      at_start_(engine_->choice()),
      source_(to_image(engine_->plan().whole_source), image_size),
      destination_(to_image(engine_->plan().whole_destination), image_size),
      plan_text_(describe(engine_->plan())) {
    const std::string how = engine_->first().converter().describe(engine_->options().device);
    if (!how.empty()) at_start_.reason += concat("; ", how);
}

const char* pixmill_converter::keep(std::string text) const {
    const std::lock_guard lock(*mutex_);
    return kept_texts_.insert(std::move(text)).first->c_str();
}

pixmill_converter_info pixmill_converter::info() const {
    pixmill_converter_info result{};
    result.source = plan().is_fill() ? nullptr : source_.get();
    result.destination = destination_.get();
    result.plan = plan_text_.c_str();
    result.backend_reason = at_start_.reason.c_str();
    result.backend = static_cast<pixmill_backend>(at_start_.backend);
    result.source_assumed = plan().source.assumed;
    result.destination_assumed = plan().destination.assumed;
    result.repack = plan().is_repack() ? 1 : 0;
    result.in_place = plan().why_not_in_place().empty() ? 1 : 0;
    result.converts_light = plan().converts_light ? 1 : 0;
    return result;
}

pixmill_stats pixmill_converter::stats() const {
    pixmill_stats result = engine_->monitor().totals();
    const pixmill::engine::BackendChoice choice = engine_->choice();
    result.backend = static_cast<pixmill_backend>(choice.backend);
    choice.reason.copy(result.reason, sizeof(result.reason) - 1);
    return result;
}

pixmill_status pixmill_converter_create(const pixmill_image* source, const pixmill_image* destination,
                                        const pixmill_options* options, pixmill_converter** converter) {
    return create(make_plan, source, destination, options, converter);
}

pixmill_status pixmill_converter_create_boxes(const pixmill_image* source, const pixmill_image* destination,
                                              const pixmill_options* options, pixmill_converter** converter) {
    return create(make_box_plan, source, destination, options, converter);
}

pixmill_status pixmill_converter_create_fill(const pixmill_image* destination, const float* rgba,
                                             const pixmill_options* options, pixmill_converter** converter) {
    return guarded([&] {
        required(converter, "place for the converter") = nullptr;
        const Image to = read_image(destination, "destination image");
        const Colour colour{required(rgba, "colour"), rgba[1], rgba[2], rgba[3]};
        const Options settings = read_options(options);
        *converter = new pixmill_converter(make_fill_plan(to, colour, settings), settings, destination->struct_size);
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

pixmill_status pixmill_converter_stats(const pixmill_converter* converter, pixmill_stats* stats) {
    return guarded([&] { write_struct(stats, required(converter, "converter").stats(), "stats struct"); });
}
