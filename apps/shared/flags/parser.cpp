// The one file that includes CLI11, which is slow to compile.
#include "flags/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "flags/help.hpp"
#include "flags/values.hpp"
#include "messages/errors.hpp"
#include "messages/print.hpp"

namespace pixmill::apps {
namespace {

// A flag that people bring from ffmpeg, x264 or x265, and ours for the same purpose.
struct OtherFlag {
    std::string_view name;
    std::string_view ours;
    std::string_view caveat{};
};

constexpr std::string_view kNoResize = " That states the frames' size; --resize changes it.";

constexpr auto kOtherFlags = std::to_array<OtherFlag>({
    {"-y", "--force"},
    {"--overwrite", "--force"},
    {"-s", "--size", kNoResize},
    {"-video_size", "--size"},
    {"--input-res", "--size"},
    {"--width", "--size", kNoResize},
    {"--height", "--size", kNoResize},
    {"-r", "--fps", " That labels the frames, and neither drops nor repeats any."},
    {"-q", "--quiet"},
    {"-n", "--frames"},
    {"--seek", "--start"},
    {"--vflip", "--flip"},
    {"--hflip", "--mirror"},
    {"--flop", "--mirror"},
    {"--rescale", "--resize"},
    {"--to-size", "--resize"},
    {"--out-size", "--resize"},
    {"--output-size", "--resize"},
    {"--interpolation", "--filter"},
    {"--letterbox", "--fit", " --fit contain adds the border."},
    {"--pad", "--fit", " --fit contain adds a border, and --place sets where the picture goes."},
    {"--deinterlace", "--bob or --field", " They make a picture of a field, with no regard to motion."},
    {"--sar", "--in-aspect or --out-aspect"},
    {"--aspect", "--in-aspect or --out-aspect", " They give the shape of a pixel, not of the picture."},
    {"-pix_fmt", "--from or --to"},
    {"--format", "--from or --to"},
    {"--matrix", "--in-matrix or --out-matrix"},
    {"--range", "--in-range or --out-range"},
    {"--siting", "--in-siting or --out-siting"},
    {"--transfer", "--in-transfer or --out-transfer"},
    {"-color_trc", "--in-transfer or --out-transfer"},
    {"--primaries", "--in-primaries or --out-primaries"},
    {"--colorprim", "--in-primaries or --out-primaries"},
    {"-color_primaries", "--in-primaries or --out-primaries"},
    {"--peak", "--in-peak or --out-peak"},
    {"--max-cll", "--in-peak"},
    {"--alpha", "--in-alpha or --out-alpha"},
    {"--premultiply", "--out-alpha"},
    {"--unpremultiply", "--in-alpha and --out-alpha"},
    {"--flatten", "--background"},
    {"--sdr", "--out-transfer", " --out-transfer bt709 makes SDR video, and srgb an ordinary picture."},
    {"--hdr", "--in-transfer or --out-transfer", " HDR10's is pq."},
    {"--lut3d", "--lut"},
    {"--cube", "--lut"},
    {"--stride", "--in-stride or --out-stride"},
    {"--rows", "--in-rows or --out-rows"},
});

bool asks_for_help(const std::string& argument) { return argument == "--help" || argument == "-h"; }
bool looks_like_flag(const std::string& argument) { return argument.size() > 1 && argument.starts_with('-'); }

std::string did_you_mean(const std::optional<std::string>& word) {
    return word ? text("; did you mean {}?", *word) : "";
}

const Command& find_command(const Commands& commands, const std::string& name) {
    std::vector<std::string> all;
    for (const Command& command : commands) {
        if (command.name == name) return command;
        all.push_back(command.name);
    }
    throw UsageError(text("'{}' is not a command{}\nThe commands are {}; see `{} --help`.", printable(name),
                          did_you_mean(intended_word(name, all)), join(all, ", "), this_program.name));
}

std::string unknown_flag(const Command& command, const std::string& argument) {
    const std::string name = argument.substr(0, argument.find('='));
    if (name == "-i" || name == "-o") return text("{} has no flag {}; files are named without one", command.name, name);
    std::vector<std::string> all;
    for (const Flag* flag : command.flags()) {
        if (!flag->positional()) all.push_back(flag->name);
    }
    std::string hint = did_you_mean(intended_word(name, all));
    for (const OtherFlag& other : kOtherFlags) {
        const auto is_ours = [&](const std::string& flag) { return other.ours.ends_with(flag); };
        if (name == other.name && std::ranges::any_of(all, is_ours)) {
            hint = did_you_mean(std::string(other.ours)).append(other.caveat);
        }
    }
    return text("{} has no flag {}{}", command.name, printable(name), hint);
}

CLI::Option* declare(CLI::App& app, const Flag& flag) {
    CLI::Option* option = flag.takes_value() ? app.add_option(flag.name, CLI::callback_t{}) : app.add_flag(flag.name);
    return option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void set_flag(const Flag& flag, const std::string& typed) {
    // CLI11 would hand a switch any value, and a flag without its value the next flag.
    if (!flag.takes_value() && typed != "true") throw UsageError(text("{} takes no value", flag.name));
    if (!flag.positional() && typed.starts_with("--")) throw UsageError(text("{} needs {}", flag.name, flag.value));
    try {
        flag.set(typed);
    } catch (const Failure& error) {  // The call is right, and the file that it names is not.
        throw Failure(text("{}: {}", flag.name, error.what()), error.code());
    } catch (const std::runtime_error& error) {
        throw UsageError(flag.positional() ? error.what() : text("{}: {}", flag.name, escaped(error.what())));
    }
}

void set_flags(const Command& command, std::span<const std::string> arguments) {
    const auto wrong_call = [&](const std::string& cause) {
        return UsageError(
            text("{}\nUsage: {}\nSee `{} {} --help`.", cause, usage(command), this_program.name, command.name));
    };
    CLI::App app;
    app.set_help_flag();
    app.allow_extras()->allow_windows_style_options(false);
    std::vector<std::pair<const Flag*, const CLI::Option*>> declared;
    for (const Flag* flag : command.flags()) declared.emplace_back(flag, declare(app, *flag));
    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::ArgumentMismatch&) {
        throw wrong_call(text("{} needs a value", printable(arguments.back())));
    } catch (const CLI::ParseError& error) {
        throw wrong_call(escaped(error.what()));
    }

    auto extras = app.remaining();
    std::erase(extras, "--");
    if (const auto flag = std::ranges::find_if(extras, looks_like_flag); flag != extras.end()) {
        throw wrong_call(unknown_flag(command, *flag));
    }
    // A flag that is given twice takes its last value, so that a script can override an earlier one.
    for (const auto& [flag, option] : declared) {
        if (option->count() > 0 && !flag->positional()) set_flag(*flag, option->results().back());
    }
    if (!extras.empty()) throw wrong_call(text("'{}' is one argument too many", printable(extras.front())));
    for (const auto& [flag, option] : declared) {
        if (option->count() > 0 && flag->positional()) set_flag(*flag, option->results().back());
        if (option->count() == 0 && flag->required) throw wrong_call(text("{} needs {}", command.name, flag->name));
    }
}

}  // namespace

const Command* parse_arguments(const Commands& commands, std::span<const std::string> arguments) {
    if (arguments.empty()) throw UsageError("name a command\n\n" + program_help(commands));
    const auto rest = arguments.subspan(1);
    if (arguments[0] == "--version" || arguments[0] == "-V") {
        print("{} {}\n", this_program.name, pixmill_version());
        return nullptr;
    }
    if (arguments[0] == "help" || asks_for_help(arguments[0])) {
        print("{}\n", rest.empty() ? program_help(commands) : command_help(find_command(commands, rest[0])));
        return nullptr;
    }
    const Command& command = find_command(commands, arguments[0]);
    if (std::any_of(rest.begin(), std::ranges::find(rest, "--"), asks_for_help)) {
        print("{}\n", command_help(command));
        return nullptr;
    }
    set_flags(command, rest);
    return &command;
}

}  // namespace pixmill::apps
