#include "flags/help.hpp"

#include "messages/print.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {
namespace {

constexpr size_t kLineWidth = 80;
constexpr size_t kHelpColumn = 26;

std::string entry(const std::string& name, std::string_view help, size_t column) {
    std::string line = "\n  " + name;
    line += line.size() < column ? std::string(column + 1 - line.size(), ' ') : "\n" + std::string(column, ' ');
    return line + wrapped(help, column);
}

std::string example_lines(const Example& example) { return text("\n  # {}\n  {}", example.purpose, example.line); }

}  // namespace

std::string wrapped(std::string_view paragraphs, size_t indent) {
    const std::string new_line = "\n" + std::string(indent, ' ');
    std::vector<std::string> blocks;
    for (const std::string_view paragraph : split(paragraphs, '\n')) {
        std::vector<std::string> lines(1);
        for (const std::string_view word : split(paragraph, ' ')) {
            if (!lines.back().empty() && indent + lines.back().size() + 1 + word.size() > kLineWidth) {
                lines.emplace_back();
            }
            lines.back() += text("{}{}", lines.back().empty() ? "" : " ", word);
        }
        blocks.push_back(join(lines, new_line));
    }
    return join(blocks, indent == 0 ? "\n\n" : new_line);
}

std::string heading(const Flag& flag) {
    return flag.positional() || flag.value.empty() ? flag.name : flag.name + " " + flag.value;
}

std::string usage(const Command& command) {
    std::string line = text("{} {}", this_program.name, command.name);
    bool more = false;
    for (const Flag* flag : command.flags()) {
        if (flag->required) line += " " + heading(*flag);
        if (!flag->required && flag->positional()) line += " [" + flag->name + "]";
        more = more || !(flag->required || flag->positional());
    }
    return more ? line + " [FLAGS]" : line;
}

std::string program_help(const Commands& commands) {
    constexpr size_t kSummaryColumn = 14;
    constexpr size_t kCommandsWithExamples = 3;
    std::string help =
        text("{0}: {1}\n\nUsage: {0} COMMAND [ARGUMENTS]\n\nCommands:", this_program.name, this_program.summary);
    for (const Command& command : commands) help += entry(command.name, command.summary, kSummaryColumn);
    help += "\n\nExamples:";
    for (size_t index = 0; index < std::min(commands.size(), kCommandsWithExamples); ++index) {
        if (!commands[index].examples.empty()) help += example_lines(commands[index].examples.front());
    }
    return help + text("\n\n`{0} COMMAND --help` lists a command's flags; `{0} --version` prints the version.",
                       this_program.name);
}

std::string command_help(const Command& command) {
    std::string help = text("{}\n\nUsage: {}", command.summary, usage(command));
    if (!command.description.empty()) help += "\n\n" + wrapped(command.description, 0);
    for (const FlagGroup& group : command.groups) {
        help += text("\n\n{}:", group.title);
        for (const Flag& flag : group.flags) help += entry(heading(flag), flag.help, kHelpColumn);
    }
    if (!command.examples.empty()) help += "\n\nExamples:";
    for (const Example& example : command.examples) help += example_lines(example);
    return help;
}

}  // namespace pixmill::apps
