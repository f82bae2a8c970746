#include "clip_job.hpp"

#include <algorithm>
#include <cstring>

#include "clips/colour_tags.hpp"
#include "clips/geometry_notices.hpp"
#include "clips/image_file.hpp"
#include "clips/light_notices.hpp"
#include "clips/output_plan.hpp"
#include "clips/sequence.hpp"
#include "messages/text.hpp"
#include "pixmill/options.hpp"

namespace pixmill::python {

using namespace apps;

namespace {

void add_tags(Texts& tags, const Image& image, pixmill_option_owner owner) {
    const pixmill_image fields = detail::to_c(image);
    for (const OptionInfo& option : all_options()) {
        if (option.owner != owner) continue;
        if (option.kind == PIXMILL_OPTION_ASPECT && image.aspect.numerator != 0) {
            tags[option.name] = text("{}:{}", image.aspect.numerator, image.aspect.denominator);
        } else if (option.kind == PIXMILL_OPTION_NUMBER && image.peak != 0) {
            tags[option.name] = text("{}", image.peak);
        } else if (option.kind == PIXMILL_OPTION_CHOICE) {
            int32_t value = 0;
            std::memcpy(&value, reinterpret_cast<const char*>(&fields) + option.offset, sizeof(value));
            if (value != 0) tags[option.name] = option.choices[value - static_cast<int32_t>(option.least)];
        }
    }
}

}  // namespace

Job::Job(const std::string& source, const std::string& destination, const Request& request) {
    InputSettings reading{};
    OutputSettings writing{.path = destination, .image = {request.to_format, request.to_size[0], request.to_size[1]}};
    Options options{.lut = request.lut};
    reading.image = {request.from_format, request.size[0], request.size[1]};
    for (const auto& [name, value] : request.options) {
        set_option(reading.image, writing.image, options, name, value);
    }
    reading.start = request.start;
    reading.offset = request.offset;
    reading.frame_bytes = request.frame_bytes;
    reading.start_number = request.start_number;
    writing.start_number = request.out_start_number;
    if (!writing.start_number && Sequence::parse(destination)) writing.start_number = request.start_number;
    reading.target_depth = target_depth(writing);
    if (request.rate) writing.rate = Ratio{(*request.rate)[0], (*request.rate)[1]};
    if (request.top_first) writing.field_order = *request.top_first ? Scan::top_first : Scan::bottom_first;
    input = index_clip(source, reading, request.frames.value_or(kAllFrames));

    const ClipInfo& stored = input.clip;
    if (!request.options.contains("interlaced")) options.interlaced = stored.metadata.scan != Scan::progressive;
    interlaced = options.interlaced;
    output = plan_output(writing, stored, options);
    options.backend = Backend::reference;  // This machine need not have the workers' devices.
    options.cpu_target.clear();
    options.budget_ms = 0;
    to_format = output.image.format;
    const Image from = converter_source(stored, output.image, options);
    add_tags(tags, from, PIXMILL_OWNER_SOURCE);
    add_tags(tags, output.image, PIXMILL_OWNER_DESTINATION);
    const Converter converter(from, output.image, options);
    complete_output(output, stored, converter);
    targets = output_paths(destination, output);
    file_per_frame = image_file_type(output.container) != nullptr || Sequence::parse(destination, output.container);
    std::ranges::copy(geometry_notices(stored, writing.image, output, options, converter),
                      std::back_inserter(input.notices));
    std::ranges::copy(light_notices(stored, writing.image, output, options, converter),
                      std::back_inserter(input.notices));
    std::ranges::copy(output_notices(writing, stored, output), std::back_inserter(input.notices));
}

std::string as_keyword(std::string_view name, std::string_view value) {
    if (name == "raw" || name == "container" || name.ends_with("-stride") || name.ends_with("-rows")) {
        return text("the pixmill program's --{}{}{}", name, value.empty() ? "" : " ", value);
    }
    if (name == "force" || name == "interlaced") return text("{}=True", name);
    std::string keyword = name == "from" || name == "to" ? text("{}_format", name) : std::string(name);
    if (name == "resize") keyword = "to_size";
    std::ranges::replace(keyword, '-', '_');
    if (value.empty() || value == "FORMAT" || value == "WxH") return keyword;
    if (const auto sides = split(value, 'x'); keyword.ends_with("size") && sides.size() == 2) {
        const auto side = [&](size_t index) { return sides[index].empty() ? "None" : std::string(sides[index]); };
        return text("{}=({}, {})", keyword, side(0), side(1));
    }
    return read_digits(value) ? text("{}={}", keyword, value) : text("{}='{}'", keyword, value);
}

}  // namespace pixmill::python
