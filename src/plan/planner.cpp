#include "plan/planner.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/text.hpp"
#include "plan/arithmetic.hpp"
#include "plan/channels.hpp"
#include "plan/sides.hpp"
#include "plan/tabled.hpp"

namespace pixmill {
namespace {

void check_interlacing(const Format& format) {
    if (format.step_y() > 2) {
        fail(Status::unsupported, format.name(), " cannot be interlaced: 4:1:0 has no chroma positions for fields");
    }
}

// As make_filter takes it. A flip to the same chroma grid only reverses the planes, so that it loses nothing, and
// moves chroma by less than a sample. But it never gives one field the other's chroma.
int flipped_height(const Stage& stage, const Options& options) {
    const Format& from = *stage.source.format;
    const Format& to = *stage.destination.format;
    const bool same_grid =
        from.step_x() == to.step_x() && from.step_y() == to.step_y() && stage.source.siting == stage.destination.siting;
    const bool swaps = options.interlaced && flip_swaps_fields(from.step_y(), stage.source.height);
    return options.flip && (!same_grid || swaps) ? stage.source.height : 0;
}

int find_or_add_input(Stage& stage, int source_component, int destination_component, const Options& options) {
    const bool nearest = options.chroma_up == ChromaUp::nearest;
    const Component& from = stage.source.format->components[source_component];
    const Component& to = stage.destination.format->components[destination_component];
    const auto filter = [&](int axis, int flipped) {
        return make_filter(grid_of(stage.source, source_component, axis),
                           grid_of(stage.destination, destination_component, axis), nearest, flipped);
    };
    const int flipped = flipped_height(stage, options);
    Input input{.component = source_component,
                .across = filter(kAcross, 0),
                .down = options.interlaced ? make_field_filter(from.step_y, to.step_y, nearest, flipped)
                                           : filter(kDown, flipped)};
    // With black and neutral chroma at 0, greys stay exactly grey and float32 spends its bits on the signal.
    input.offset = static_cast<int>(std::ldexp(coding(stage.source, source_component).zero, input.weight_bits()));

    const auto same = [&](const Input& other) {
        return other.component == input.component && other.across == input.across && other.down == input.down;
    };
    const auto found = std::find_if(stage.inputs.begin(), stage.inputs.end(), same);
    const auto index = static_cast<int>(found - stage.inputs.begin());
    if (found == stage.inputs.end()) stage.inputs.push_back(std::move(input));
    return index;
}

// Keeps the mark only on the assumed tags that shaped the result.
void forget_idle_assumptions(Plan& plan, const Options& options) {
    Stage& stage = plan.stages.front();
    int mattered = 0;
    bool reads_source_chroma = false;
    for (int index = 0; index < kAlpha; ++index) {
        const Channel& channel = stage.channels[index];
        if (channel.terms.size() > 1) mattered |= PIXMILL_TAG_MATRIX;
        if (channel.arithmetic != Arithmetic::move && !channel.terms.empty()) mattered |= PIXMILL_TAG_RANGE;
        if (channel.shift != 0 || channel.clamps) mattered |= PIXMILL_TAG_RANGE;
    }
    const bool weighs = plan.resampling && plan.resampling->method != Method::move;
    for (const Input& input : stage.inputs) {
        if (input.weight_bits() == 0 && !weighs) continue;
        mattered |= PIXMILL_TAG_SITING;
        reads_source_chroma = reads_source_chroma || (input.component != 0 && plan.source.format->subsampled());
    }
    const int in_source = reads_source_chroma ? mattered : mattered & ~PIXMILL_TAG_SITING;
    if (plan.has_border()) {
        const Colour colour = options.border.value_or(Colour{});
        mattered |= PIXMILL_TAG_RANGE;
        if (colour.red != colour.green || colour.blue != colour.green) mattered |= PIXMILL_TAG_MATRIX;
    }
    for (Side* side : {&plan.whole_source, &plan.source, &stage.source}) side->assumed &= in_source;
    for (Side* side : {&plan.whole_destination, &plan.destination, &stage.destination}) side->assumed &= mattered;
}

Side cut_to(Side side, const Region& view) {
    side.width = view.right - view.left;
    side.height = view.bottom - view.top;
    return side;
}

// With the sides and nothing else.
Plan start_plan(const Image& source, const Image& destination, const Options& options) {
    Plan plan;
    std::tie(plan.whole_source, plan.whole_destination) = resolve_sides(source, destination);
    if (name(options.field).empty()) refuse(static_cast<int>(options.field), " is not a value of pixmill_field");
    if (options.interlaced || options.field != SourceField::both) check_interlacing(*plan.whole_source.format);
    if (keeps_fields(options)) check_interlacing(*plan.whole_destination.format);
    check_scale_and_bias(*plan.whole_destination.format, options);
    resolve_filter(options.filter, ResizeFilter::bicubic, "filter");
    resolve_filter(options.chroma_filter, ResizeFilter::area, "chroma filter");
    if (options.border) check_colour(*options.border, "border");
    if (options.chroma_filter.kind != ResizeFilter::unspecified && options.chroma_up == ChromaUp::nearest) {
        refuse("a chroma filter and nearest chroma cannot both be asked for");
    }
    plan.source = plan.whole_source;
    plan.source_view = {0, 0, plan.source.width, plan.source.height};
    plan.interlaced = keeps_fields(options);
    return plan;
}

void set_destination_view(Plan& plan, const Options& options) {
    const Side& whole = plan.whole_destination;
    plan.destination_view = options.border ? Region{0, 0, whole.width, whole.height} : plan.geometry.visible(whole);
    plan.destination = cut_to(whole, plan.destination_view);
}

// The plan with one periodic stage between views of the frames, if that can do the job.
std::optional<Plan> as_periodic(Plan plan, Options options) {
    if (needs_tables(plan, options)) return std::nullopt;
    const auto edge = [](int64_t units) { return static_cast<int>(units / kWindowUnit); };
    const auto [across, down] = plan.geometry.window;
    plan.source_view = {edge(across.start), edge(down.start), edge(across.end()), edge(down.end())};
    plan.source = cut_to(plan.whole_source, plan.source_view);
    plan.flips = options.flip = plan.geometry.turn.reverses[kDown];
    Stage& stage = plan.stages.emplace_back();
    stage.source = plan.source;
    stage.destination = plan.destination;
    stage.dither_origin = {plan.destination_view.left, plan.destination_view.top};
    const auto input_for = [&](int read, int made) { return find_or_add_input(stage, read, made, options); };
    choose_arithmetic(exact_channels(stage.source, stage, options, input_for), options.dither, stage);
    const bool is_area =
        resolve_filter(options.chroma_filter, ResizeFilter::area, "chroma filter") == ResizeFilter::area;
    if (!is_area && std::ranges::any_of(stage.inputs, &Input::resamples)) return std::nullopt;
    return plan;
}

void add_resampling(Plan& plan, Matrix given_matrix, const Options& options) {
    add_tabled_steps(plan, options);
    // From gray to gray, only the border needs a matrix, so the side has none.
    Side side = plan.destination;
    if (side.format->model == Model::gray && given_matrix != Matrix::identity && side.matrix == Matrix::unspecified)
        side.matrix = given_matrix;
    const Stage fill = fill_stage(side, options.border.value_or(Colour{}), options);
    std::ranges::transform(fill.channels, plan.resampling->border.begin(), &Channel::constant);
}

BoxRules box_rules(const Plan& plan, const Options& options) {
    BoxRules rules{{resolve_filter(options.filter, ResizeFilter::bicubic, "filter"), !options.no_antialias},
                   options.fit};
    const auto lacks = [](std::string_view what) {
        fail(Status::unsupported, "boxes cannot be converted with ", what);
    };
    if (rules.kernel.filter.kind == ResizeFilter::lanczos) lacks("lanczos; use bicubic");
    if (options.interlaced || options.field != SourceField::both) lacks("fields");
    if (!options.border) lacks("no border, since every box fills its own destination");

    const PixelAspect from = plan.source.aspect;
    const PixelAspect to = plan.destination.aspect;
    const bool transposes = plan.geometry.turn.transposes;
    const std::array shown{static_cast<double>(from.numerator) * (transposes ? to.numerator : to.denominator),
                           static_cast<double>(from.denominator) * (transposes ? to.denominator : to.numerator)};
    for (const int axis : {kAcross, kDown}) {
        const double factor = std::ldexp(shown[axis] / std::max(shown[0], shown[1]), BoxRules::kAspectBits);
        rules.aspect_factors[axis] = static_cast<int32_t>(std::ceil(factor));
    }
    const auto pieces = cubic_pieces(rules.kernel.filter);
    for (size_t at = 0; at < 8; ++at) rules.cubic[at / 4][at % 4] = static_cast<float>(pieces[at / 4][at % 4]);
    return rules;
}

}  // namespace

Plan make_plan(const Image& source, const Image& destination, const Options& options) {
    Plan plan = start_plan(source, destination, options);
    plan.geometry = make_geometry(plan.whole_source, plan.whole_destination, options);
    set_destination_view(plan, options);
    if (std::optional periodic = as_periodic(plan, options)) {
        plan = std::move(*periodic);
    } else {
        add_resampling(plan, destination.matrix, options);
    }
    forget_idle_assumptions(plan, options);
    return plan;
}

Plan make_box_plan(Image source, const Image& destination, const Options& options) {
    const bool has_source_size = source.width != 0 || source.height != 0;
    if (!has_source_size) source.width = source.height = 1;
    Plan plan = start_plan(source, destination, options);
    plan.geometry = make_box_geometry(plan.whole_destination, options);
    plan.destination = plan.whole_destination;
    plan.boxes = box_rules(plan, options);
    plan.boxes->has_source_size = has_source_size;
    set_destination_view(plan, options);
    add_resampling(plan, destination.matrix, options);
    forget_idle_assumptions(plan, options);
    return plan;
}

Plan make_fill_plan(const Image& destination, const Colour& colour, const Options& options) {
    Plan plan;
    plan.destination = resolve_fill_side(destination);
    plan.destination.assumed &= ~PIXMILL_TAG_SITING;
    check_scale_and_bias(*plan.destination.format, options);
    plan.whole_destination = plan.destination;
    plan.destination_view = {0, 0, plan.destination.width, plan.destination.height};
    check_colour(colour, "colour");
    plan.stages = {fill_stage(plan.destination, colour, options)};
    return plan;
}

}  // namespace pixmill
