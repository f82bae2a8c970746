// pixmill probe: what a file is and, for raw frames, the likeliest ways to read them.
#include "clips/image_file.hpp"
#include "clips/signatures.hpp"
#include "clips/sink.hpp"
#include "commands/commands.hpp"
#include "flags/conversion_flags.hpp"
#include "messages/errors.hpp"
#include "messages/json.hpp"
#include "messages/print.hpp"
#include "probe/contact_sheet.hpp"
#include "probe/ranking.hpp"

namespace pixmill::apps {
namespace {

struct ProbeSettings {
    std::string path;
    Image image;
    int width = 0;
    Padding padding;
    std::optional<int64_t> offset;
    int64_t readings = 5;
    std::string sheet;
    bool raw = false;
    bool force = false;
    bool json = false;
};

std::string convert_line(const std::string& path, const std::string& flags) {
    const std::string input = shell_word(path != "-" && path.starts_with('-') ? "./" + path : path);
    const std::string_view output = path.ends_with("frame.png") ? "first.png" : "frame.png";
    return text("pixmill convert {} {} {}{}--frames 1", input, output, flags, flags.empty() ? "" : " ");
}

JsonObject layout_json(const std::string& kind, const Image& image, const Padding& padding) {
    const Layout planes = padded_layout(image, padding);
    std::vector<int64_t> rows(planes.planes);
    for (int plane = 0; plane < planes.planes; ++plane) {
        const int64_t end = plane + 1 < planes.planes ? planes.offsets[plane + 1] : planes.frame_bytes;
        rows[plane] = (end - planes.offsets[plane]) / planes.strides[plane];
    }
    return {{"kind", kind},
            {"format", image.format},
            {"width", int64_t{image.width}},
            {"height", int64_t{image.height}},
            {"strides", std::vector<int64_t>(planes.strides, planes.strides + planes.planes)},
            {"rows", rows},
            {"frame_bytes", planes.frame_bytes}};
}

void refuse_sheet(const ProbeSettings& settings, const std::string& name, const std::string& kind) {
    if (settings.sheet.empty()) return;
    throw Failure(text("{} is {}, and --sheet is for raw frames; --raw probes it as such", name, kind));
}

// Pixels can match a short signature, and then the header makes no sense.
ClipInfo read_header(Input& input, const std::string& path) {
    try {
        return input.open({})->clip();
    } catch (const Failure& failure) {
        const ImageFileType* type = image_file_type(input.container());
        if (failure.code() || type == nullptr || type->delimited || type == image_file_type_named(path)) throw;
        throw Failure(text("{}; if it is raw frames after all, add --raw", failure.what()));
    }
}

// False if the file has no signature.
bool report_known_file(const ProbeSettings& settings, probe::Dump& dump) {
    Input input(settings.path, false);
    if (input.container() != Container::raw) {
        const ImageFileType* type = image_file_type(input.container());
        const std::string_view name = type != nullptr ? type->name : "Y4M";
        const std::string kind = text("{} {} file", name.find_first_of("AEIOU") == 0 ? "an" : "a", name);
        refuse_sheet(settings, dump.name(), kind);
        const ClipInfo clip = read_header(input, settings.path);
        const std::string line = convert_line(settings.path, "");
        JsonObject object = layout_json(kind, clip.image, {});
        object.insert(object.end(), {{"sure", true}, {"command", line}});
        put(stdout, settings.json ? to_json({object})
                                  : text("{} is {} of {}, which needs no flags:\n  {}\n", dump.name(), kind,
                                         describe(clip.image), line));
        return true;
    }
    std::vector<uint8_t> start(std::min<int64_t>(kSignatureBytes, dump.size()));
    dump.read(0, start);
    const auto other = recognise_other_type(std::string(start.begin(), start.end()), settings.path);
    if (!other) return false;
    refuse_sheet(settings, dump.name(), other->kind);
    const JsonObject object{{"kind", other->kind}, {"format", nullptr}, {"width", nullptr},       {"height", nullptr},
                            {"strides", nullptr},  {"sure", true},      {"advice", other->advice}};
    put(stdout, settings.json ? to_json({object})
                              : text("{} is {}, not raw frames. {}\n", dump.name(), other->kind, other->advice));
    return true;
}

// Without --raw, convert would refuse a file that starts like another kind.
std::string flags_of(const ProbeSettings& settings, const probe::Reading& reading) {
    return probe::convert_flags(reading.image, reading.padding, reading.offset) + (settings.raw ? " --raw" : "");
}

void print_readings_json(const ProbeSettings& settings, const probe::Ranking& ranking) {
    std::vector<JsonObject> objects;
    for (const probe::Reading& reading : ranking.readings) {
        const bool first = objects.empty();
        JsonObject& object = objects.emplace_back(layout_json("raw frames", reading.image, reading.padding));
        object.insert(object.end(), {{"offset", reading.offset},
                                     {"frames", reading.frames},
                                     {"leftover_bytes", reading.leftover_bytes},
                                     {"alike", reading.alike},
                                     {"cost", reading.cost},
                                     {"sure", first && ranking.doubt.empty()},
                                     {"doubt", first && !ranking.doubt.empty() ? JsonValue(ranking.doubt) : nullptr},
                                     {"flags", flags_of(settings, reading)},
                                     {"command", convert_line(settings.path, flags_of(settings, reading))}});
    }
    put(stdout, to_json(objects));
}

void print_readings(const ProbeSettings& settings, const probe::Dump& dump, const probe::Ranking& ranking) {
    if (!ranking.doubt.empty()) print("Unsure: {}.\n", ranking.doubt);
    print("{} has {}. As raw frames, {}:\n\n", dump.name(), counted(dump.size(), "byte"),
          ranking.shows_picture ? "the likeliest first" : "these would fit its length");
    int rank = 0;
    for (const probe::Reading& reading : ranking.readings) {
        print("{:>2}  {}\n    {}{}, cost {:.2f}\n", ++rank, flags_of(settings, reading),
              counted(reading.frames, "frame"),
              reading.leftover_bytes == 0 ? "" : " and " + counted(reading.leftover_bytes, "byte"), reading.cost);
        if (!reading.alike.empty()) print("    the bytes could as well be {}\n", one_of(reading.alike));
    }
    print("\n{}\n", convert_line(settings.path, flags_of(settings, ranking.readings.front())));
}

void write_sheet(const ProbeSettings& settings, probe::Dump& dump, const std::vector<probe::Reading>& readings) {
    const probe::ContactSheet sheet = probe::draw_contact_sheet(dump, readings);
    Sink sink(settings.sheet, {.container = Container::png, .image = sheet.image, .frames = 1}, settings.force,
              {dump.id()});
    FrameBuffer frame;
    std::ranges::copy(sheet.pixels, frame.bytes(sink.frame_bytes()).begin());
    sink.write(frame);
    show(sink.finish());
}

Image known_image(const ProbeSettings& settings) {
    Image image = settings.image;
    if (image.width == 0) image.width = settings.width;
    if (settings.width == 0 || settings.width == image.width) return image;
    throw UsageError(text("--width {} contradicts --size {}x{}", settings.width, image.width, image.height));
}

int run_probe(const ProbeSettings& settings) {
    const Image known = known_image(settings);
    probe::Dump dump(settings.path);
    if (system::names_open_file(settings.sheet)) throw UsageError("--sheet needs a file, as the answer is printed");
    if (!settings.sheet.empty()) check_target(settings.sheet, {dump.id()}, settings.force);
    if (!settings.raw && settings.offset.value_or(0) == 0 && report_known_file(settings, dump)) return 0;

    probe::Ranking ranking = probe::rank_readings(dump, probe::hints_from(known, settings.padding, settings.offset));
    if (ranking.readings.empty()) {
        if (settings.json) put(stdout, to_json({}));
        throw Failure(text("found no way to read the {} of {} as frames: {}", counted(dump.size(), "byte"), dump.name(),
                           ranking.doubt));
    }
    ranking.readings.resize(std::min<int64_t>(std::ssize(ranking.readings), settings.readings));
    if (!settings.sheet.empty()) write_sheet(settings, dump, ranking.readings);
    settings.json ? print_readings_json(settings, ranking) : print_readings(settings, dump, ranking);
    return 0;
}

Flags hint_flags(ProbeSettings& settings) {
    return Flags{format_flag("--from", "The pixel format.", settings.image.format),
                 size_flag("The size: 1920x1080, or a name such as 720p.", settings.image),
                 {"--width", "N", "The width alone, in pixels.",
                  [&settings](const std::string& typed) {
                      settings.width = static_cast<int>(parse_integer(typed, 1, PIXMILL_MAX_SIDE));
                  }}} +
           padding_flags("in", settings.padding) +
           Flags{{"--offset", "BYTES", "The bytes before the first frame.",
                  [&settings](const std::string& typed) { settings.offset = parse_byte_count(typed, 0); }},
                 switch_flag("--raw", "Probe raw frames even if they start like some kind of file.", settings.raw)};
}

}  // namespace

Command probe_command() {
    const auto settings = std::make_shared<ProbeSettings>();
    return {
        .name = "probe",
        .summary = "Say what a file is, and guess a raw dump's format, size and padding",
        .description =
            "For raw frames it lists the likeliest readings, judged from the content, each as flags for convert. "
            "Formats that bytes cannot tell apart, such as rgb24 and bgr24, are listed together. It says when it is "
            "unsure.",
        .groups = {{"Arguments", {path_argument("FILE", "A regular file.", settings->path)}},
                   {"What is known", hint_flags(*settings)},
                   {"Answer",
                    {count_flag("--readings", "List at most this many. Default: 5.", 1, settings->readings),
                     {"--sheet",
                      "OUT.png",
                      "Draw the readings side by side.",
                      [&sheet = settings->sheet](const std::string& typed) { sheet = typed; },
                      {},
                      Suggest::files},
                     switch_flag("--force", "Replace the sheet if it exists.", settings->force),
                     json_flag(settings->json)}}},
        .examples = {{"What is this dump?", "pixmill probe dump.raw --sheet guesses.png"},
                     {"Only the width is known", "pixmill probe dump.raw --width 1366"}},
        .run = [settings] { return run_probe(*settings); },
    };
}

}  // namespace pixmill::apps
