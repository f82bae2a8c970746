#include "api/arguments.hpp"

#include "api/guard.hpp"

namespace pixmill::api {

Image read_image(const pixmill_image* image, std::string_view what) {
    const pixmill_image given = read_struct(image, what);
    if (given.format == nullptr) refuse("the ", what, " names no format");
    return {.format = given.format,
            .width = given.width,
            .height = given.height,
            .matrix = read_enum<Matrix>(given.matrix, "pixmill_matrix"),
            .range = read_enum<Range>(given.range, "pixmill_range"),
            .siting = read_enum<Siting>(given.siting, "pixmill_siting")};
}

Options read_options(const pixmill_options* options) {
    if (options == nullptr) return {};
    const pixmill_options given = read_struct(options, "options struct");
    if (given.device < 0) refuse("the device index ", given.device, " is negative");
    if (given.threads < 0) refuse("the thread count ", given.threads, " is negative");
    if (!(given.budget_ms >= 0)) refuse("the budget of ", given.budget_ms, " ms is not a time");
    if (given.budget_ms > 0 && given.log == nullptr) refuse("a budget needs a log callback to report to");
    Options result{.backend = read_enum<Backend>(given.backend, "pixmill_backend"),
                   .device = given.device,
                   .threads = given.threads,
                   .flip = given.flip != 0,
                   .interlaced = given.interlaced != 0,
                   .chroma_up = read_enum<ChromaUp>(given.chroma_up, "pixmill_chroma_up"),
                   .dither = read_enum<Dither>(given.dither, "pixmill_dither"),
                   .clip = read_enum<Clip>(given.clip, "pixmill_clip"),
                   .timings = given.timings != 0,
                   .budget_ms = given.budget_ms,
                   .log = given.log,
                   .log_context = given.log_context};
    if (given.scale != nullptr) std::copy_n(given.scale, result.scale.size(), result.scale.begin());
    if (given.bias != nullptr) std::copy_n(given.bias, result.bias.size(), result.bias.begin());
    if (given.cpu_target != nullptr) result.cpu_target = given.cpu_target;
    return result;
}

}  // namespace pixmill::api
