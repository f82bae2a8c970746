// pixmill manual
#include "clips/clip_info.hpp"
#include "clips/y4m.hpp"
#include "commands/commands.hpp"
#include "flags/help.hpp"
#include "messages/print.hpp"

namespace pixmill::apps {
namespace {

// One line of roff text that prints these characters.
std::string roff(std::string_view characters) {
    std::string result = "\\&";
    for (const char letter : characters) {
        switch (letter) {
        case '\\': result += "\\e"; break;
        case '-': result += "\\-"; break;
        case '\'': result += "\\(aq"; break;
        case '`': result += "\\(ga"; break;
        case '\n': result += "\n.PP\n\\&"; break;
        default: result += letter;
        }
    }
    return result;
}

void print_command(const Command& command) {
    print(".SH PIXMILL {}\n\\fB{}\\fR\n.PP\n{}.\n.PP\n{}\n", command.name, roff(usage(command)), roff(command.summary),
          roff(command.description));
    for (const FlagGroup& group : command.groups) {
        print(".SS {}\n", roff(group.title));
        for (const Flag& flag : group.flags) print(".TP\n\\fB{}\\fR\n{}\n", roff(heading(flag)), roff(flag.help));
    }
    if (!command.examples.empty()) print(".SS Examples\n");
    for (const Example& example : command.examples) {
        print(".TP\n{}\n\\fB{}\\fR\n", roff(example.purpose), roff(example.line));
    }
}

int print_manual(const Commands& commands) {
    print(".TH PIXMILL 1 \"\" \"pixmill {}\" \"User Commands\"\n.nh\n.ad l\n", pixmill_version());
    print(".SH NAME\npixmill \\- {}\n.SH SYNOPSIS\n.nf\n", this_program.summary);
    for (const Command& command : commands) print("{}\n", roff(usage(command)));
    print(".fi\n.SH DESCRIPTION\n{}\n",
          roff("pixmill converts uncompressed frames from any pixel format to any other, with the same bytes on "
               "every back end. It reads and writes raw frames, Y4M, PNG, DPX, TIFF and EXR, in files and pipes. In "
               "the same pass it "
               "resizes, turns and letterboxes and, where asked, converts transfer function and primaries, tone-maps, "
               "applies a LUT and premultiplies alpha.\n"
               "Standard output gets only frames or a command's answer. Notes and progress go to standard error."));
    for (const Command& command : commands) print_command(command);
    print(
        ".SH EXIT STATUS\n.TP\n0\nSuccess, also where the reader of a pipe closed it early.\n"
        ".TP\n1\nA failure, or a difference found by compare or check.\n.TP\n2\nA wrong call.\n");
    print(".SH ENVIRONMENT\n.TP\nPIXMILL_THREADS\nThe most threads that convert or draw pixels at once.\n");
    print(
        ".SH LIMITS\nA frame has at most {} pixels a side and {} GiB, a Y4M line at most {} bytes, and a .cube file at "
        "most {} MiB.\n",
        PIXMILL_MAX_SIDE, kMostFrameBytes >> 30, y4m::kMostLineBytes, PIXMILL_MAX_CUBE_BYTES >> 20);
    print(".SH SEE ALSO\n.BR ffmpeg (1),\n.BR x264 (1),\n.BR x265 (1)\n");
    return 0;
}

}  // namespace

Command manual_command(Commands (*all_commands)()) {
    return {
        .name = "manual",
        .summary = "Print the manual page, for man",
        .description = "The page is roff text, made from the same descriptions as the help.",
        .groups = {},
        .examples = {{"Read it without installing it", "pixmill manual | man -l -"}},
        .run = [all_commands] { return print_manual(all_commands()); },
    };
}

}  // namespace pixmill::apps
