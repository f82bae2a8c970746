#include "clips/light_notices.hpp"

#include "clips/colour_tags.hpp"
#include "clips/image_file.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

void add_png_notices(const ClipInfo& output, Notices& notices) {
    const Image image = described_image(output);
    const auto looks = [&](const std::string& what, std::string_view how, const std::string& remedy) {
        notices.push_back({Notice::note, text("the PNG holds {}, which looks {} in most programs; {} gives an ordinary "
                                              "picture",
                                              what, how, remedy)});
    };
    if (is_hdr(image.transfer)) {
        const bool linear = image.transfer == TransferCurve::linear || image.transfer == TransferCurve::scrgb;
        looks(text("{} light ({})", linear ? "linear" : "HDR", name(image.transfer)), linear ? "dark" : "washed out",
              setting("out-transfer", "srgb"));
    } else if (image.primaries == ColourPrimaries::bt2020) {
        looks("wide-gamut colour (bt2020)", "pale", setting("out-primaries", "bt709"));
    }
}

void add_alpha_warning(const ImageFileType& type, AlphaMode alpha, Notices& notices) {
    if (type.alpha == AlphaMode::unspecified || alpha == AlphaMode::unspecified || alpha == type.alpha) return;
    const std::string_view harm = alpha == AlphaMode::premultiplied ? "darken these premultiplied colours again"
                                                                    : "show these straight colours too bright";
    notices.push_back(
        {Notice::warning, text("{}'s alpha is {}, so readers will {}", type.name, name(type.alpha), harm)});
}

// Floats that were taken from an EXR have lost the tag that says so.
std::string assumed_straight(const ClipInfo& input, const ClipInfo& output) {
    const ImageFileType* type = image_file_type(output.container);
    if (type == nullptr || type->alpha != AlphaMode::premultiplied || output.image.alpha != type->alpha) return {};
    const PixelKind kind = kind_of(input.image.format);
    if (input.container != Container::raw || !kind.floating || !kind.alpha) return {};
    if (described_image(input).alpha != AlphaMode::unspecified) return {};
    return text("the colours are multiplied by alpha for {}; {} says that they already are", type->name,
                setting("in-alpha", "premultiplied"));
}

// FFmpeg's Y4M and raw frames carry no tags, so this is how HDR most often stays washed out.
std::string untagged_input(const ClipInfo& input, const Image& asked) {
    const Image read = described_image(input);
    if (read.transfer != TransferCurve{} || read.primaries != ColourPrimaries{}) return {};
    if (asked.transfer == TransferCurve{} && asked.primaries == ColourPrimaries{}) return {};
    return text(
        "no light is converted, since the input is taken to be {} already; HDR needs {} or hlg, and wide-gamut SDR {}",
        asked.transfer != TransferCurve{} ? name(asked.transfer) : name(asked.primaries), setting("in-transfer", "pq"),
        setting("in-primaries"));
}

// A PNG has a note of its own.
std::string remaining_hdr(const Image& asked, const ClipInfo& output) {
    const TransferCurve transfer = described_image(output).transfer;
    if (transfer != TransferCurve::pq && transfer != TransferCurve::hlg) return {};
    if (output.container == Container::png || asked.transfer != TransferCurve{}) return {};
    const bool suggests_sdr = format_info(output.image.format).depths[0] <= 8 ||
                              asked.primaries == ColourPrimaries::bt709 || asked.matrix == Matrix::bt709;
    if (!suggests_sdr) return {};
    return text("the output is still HDR ({}); {} makes it SDR", name(transfer), setting("out-transfer", "bt709"));
}

std::string idle_background(const ClipInfo& input, const Options& options) {
    if (!options.background || format_info(input.image.format).depths[3] != 0) return {};
    return text("the input has no alpha for {} to show through; {} colours what surrounds the picture",
                setting("background"), setting("border"));
}

}  // namespace

Notices light_notices(const ClipInfo& input, const Image& asked, const ClipInfo& output, const Options& options,
                      const Converter& converter) {
    const bool keeps_light = converter.info().converts_light == 0 && !options.lut;
    Notices notices;
    for (const std::string& line : {keeps_light ? untagged_input(input, asked) : "", remaining_hdr(asked, output),
                                    idle_background(input, options), assumed_straight(input, output)}) {
        if (!line.empty()) notices.push_back({Notice::note, line});
    }
    return notices;
}

Notices tag_notices(const ClipInfo& output) {
    Notices notices;
    if (output.container == Container::raw) return notices;
    const ImageFileType* type = image_file_type(output.container);
    const Cicp& cicp = output.metadata.cicp;
    const Cicp kept = type != nullptr ? type->kept_tags(cicp) : standard_codes(cicp);
    const auto check = [&](std::string_view kind, int Cicp::*field, auto tag) {
        if (cicp.*field == Cicp::kUnspecified || kept.*field != Cicp::kUnspecified) return;
        const std::string lost =
            is_set(tag) ? text("{}, so reading it back needs {}", name(tag), setting(text("in-{}", kind), name(tag)))
                        : text("the input's {}", kind);
        notices.push_back({Notice::warning, "the output's tags have no code for " + lost});
    };
    check("transfer", &Cicp::transfer, transfer_of_code(cicp.transfer));
    check("primaries", &Cicp::primaries, primaries_of_code(cicp.primaries));
    if (output.container == Container::png) add_png_notices(output, notices);
    if (type != nullptr) add_alpha_warning(*type, described_image(output).alpha, notices);
    return notices;
}

}  // namespace pixmill::apps
