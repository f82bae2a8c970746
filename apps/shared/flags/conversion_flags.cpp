#include "flags/conversion_flags.hpp"

#include <limits>

#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {
namespace {

constexpr int kMostThreads = 1024;
constexpr int kMostDevices = 1024;

// A tag's first value means "not given", and is no choice.
template <class Enum>
Flag enum_flag(std::string name, std::string help, Enum& target) {
    const auto all = names(target);
    const size_t first = all[0] == "default" ? 1 : 0;
    return choice_flag(std::move(name), std::move(help), {all.begin() + first, all.end()},
                       [&target, first](size_t index) { target = static_cast<Enum>(first + index); });
}

Flag channels_flag(std::string name, std::string help, std::array<float, 4>& target) {
    return {std::move(name), "R,G,B[,A]", std::move(help), [&target](const std::string& typed) {
                if (lower_case(typed).find_first_of("x:p") != std::string::npos) {
                    throw UsageError("this takes numbers for float output's values; pixmill does not resize");
                }
                target = parse_channels(typed, target[3]);
            }};
}

}  // namespace

Flag switch_flag(std::string name, std::string help, bool& target) {
    return {std::move(name), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Flag path_argument(std::string name, std::string help, std::string& target) {
    const auto set = [name, &target](const std::string& typed) {
        if (typed.empty()) throw UsageError(text("{} is empty; name a file, or - for a pipe", name));
        target = typed;
    };
    return {std::move(name), "", std::move(help), set, {}, Suggest::files, true};
}

Flag count_flag(std::string name, std::string help, int64_t least, int64_t& target) {
    return {std::move(name), "N", std::move(help), [&target, least](const std::string& typed) {
                target = parse_integer(typed, least, std::numeric_limits<int64_t>::max());
            }};
}

Flag choice_flag(std::string name, std::string help, std::vector<std::string> choices,
                 std::function<void(size_t)> choose) {
    auto set = [choices, choose = std::move(choose)](const std::string& typed) {
        choose(parse_choice(typed, choices));
    };
    std::string value = join(choices, "|");
    return {std::move(name), std::move(value), std::move(help), std::move(set), std::move(choices)};
}

Flag format_flag(std::string name, std::string help, std::string& target) {
    const auto set = [&target](const std::string& typed) {
        target = trimmed(typed);
        format_info(target);
    };
    return {std::move(name), "FORMAT", std::move(help), set, {}, Suggest::formats};
}

Flag size_flag(std::string help, Image& image, bool* interlaced) {
    const auto set = [&image, interlaced](const std::string& typed) {
        const Size size = parse_size(typed);
        if (interlaced != nullptr && lower_case(trimmed(typed)).ends_with('i')) *interlaced = true;
        image.width = size.width;
        image.height = size.height;
    };
    return {"--size", "WxH", std::move(help), set, {"720p", "1080p", "2160p", "2k", "4k", "uhd", "pal", "ntsc"}};
}

Flags padding_flags(const std::string& side, Padding& padding) {
    return {
        {"--" + side + "-stride", "BYTES[,BYTES...]",
         text("Bytes from one row of a raw {}put to the next, per plane. Planes left out follow in proportion; 0 is no "
              "padding.",
              side),
         [&padding](const std::string& typed) { padding.strides = parse_strides(typed); }},
        {"--" + side + "-rows", "N[,N...]",
         text("Stored rows of a raw {}put's planes, where unused ones follow the picture's. Likewise.", side),
         [&padding](const std::string& typed) { padding.rows = parse_rows(typed); }},
    };
}

Flag json_flag(bool& target) { return switch_flag("--json", "Print a JSON list of objects.", target); }

Flags tag_flags(const std::string& side, Image& image) {
    const bool input = side == "in";
    return {
        enum_flag("--" + side + "-matrix",
                  input ? "The input's matrix. Default: the format's own, else bt709."
                        : "The output's matrix. Default: the format's own, else a YUV input's, else bt709.",
                  image.matrix),
        enum_flag("--" + side + "-range",
                  input ? "The input's range. Default: a Y4M header's, else limited for YUV and full for RGB and gray."
                        : "The output's range. Default: for YUV a YUV input's, else the format's own.",
                  image.range),
        enum_flag("--" + side + "-siting",
                  input ? "Where the input's chroma samples lie. Default: a Y4M header's, else left."
                        : "Where the output's chroma samples lie. Default: a subsampled input's, else left.",
                  image.siting),
    };
}

Flags option_flags(Options& options) {
    return Flags{
               switch_flag("--flip", "Turn the picture upside down.", options.flip),
               switch_flag("--interlaced", "Treat even and odd rows as two pictures.", options.interlaced),
               enum_flag("--chroma-up", "How chroma is upsampled. Default: linear.", options.chroma_up),
               channels_flag("--scale", "Factors for float output; one number serves R, G and B.", options.scale),
               channels_flag("--bias", "Values added to float output after the scale.", options.bias),
           } +
           rounding_flags(options);
}

Flags rounding_flags(Options& options) {
    return {
        enum_flag("--dither", "How values are rounded to fewer bits. Default: none.", options.dither),
        enum_flag("--clip", "Keep out SDI's reserved codes, or all beyond black and white. Default: none.",
                  options.clip),
    };
}

Flags backend_flags(Options& options) {
    return {
        enum_flag("--backend", "What does the work. One that is named and missing is a failure.", options.backend),
        {"--threads", "N", "The most CPU threads that convert. Default: one per core.",
         [&options](const std::string& typed) {
             options.threads = static_cast<int>(parse_integer(typed, 0, kMostThreads));
         }},
        {"--device", "N", "The GPU, as `pixmill devices` counts them. Default: 0.",
         [&options](const std::string& typed) {
             options.device = static_cast<int>(parse_integer(typed, 0, kMostDevices));
         }},
        {"--cpu-target", "NAME", "The instruction set, as `pixmill devices` names it. Default: the best.",
         [&options](const std::string& typed) { options.cpu_target = typed; }},
    };
}

Flag required(Flag flag) {
    flag.required = true;
    return flag;
}

Flags operator+(Flags first, const Flags& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace pixmill::apps
