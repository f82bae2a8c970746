// pixmill completion
#include <memory>

#include "commands/commands.hpp"
#include "flags/conversion_flags.hpp"
#include "messages/print.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {
namespace {

std::string first_sentence(const std::string& help) {
    const std::string sentence = help.substr(0, help.find(". "));
    return sentence.ends_with('.') ? sentence.substr(0, sentence.size() - 1) : sentence;
}

// With spaces between. Each script keeps the formats in one variable.
std::string words_for(const Flag& flag) {
    return flag.suggest == Suggest::formats ? "$pixmill_formats" : join(flag.choices, " ");
}

std::string bash_cases(const Command& command) {
    std::string cases;
    std::string flags = "--help";
    int position = 0;
    for (const Flag* flag : command.flags()) {
        if (!flag->positional()) flags += " " + flag->name;
        if (!flag->takes_value()) continue;
        const std::string key = flag->positional() ? std::to_string(++position) : flag->name;
        cases += flag->suggest == Suggest::files
                     ? text("        {}:{}) compopt -o default 2>/dev/null ;;\n", command.name, key)
                     : text("        {}:{}) words=\"{}\" ;;\n", command.name, key, words_for(*flag));
    }
    return cases + text("        {}:flag) words=\"{}\" ;;\n", command.name, flags);
}

void print_bash(const Commands& commands) {
    std::vector<std::string> all;
    std::string switches = "--help";
    std::string cases;
    for (const Command& command : commands) {
        all.push_back(command.name);
        cases += bash_cases(command);
        for (const Flag* flag : command.flags()) {
            if (!flag->takes_value()) switches += "|" + flag->name;
        }
    }
    print(R"bash(_pixmill() {{
    local pixmill_formats="{}"
    local current=${{COMP_WORDS[COMP_CWORD]}} words= awaited= position=1 word
    for word in "${{COMP_WORDS[@]:2:COMP_CWORD>2?COMP_CWORD-2:0}}"; do
        case $word in
            =|{}) ;;
            --*) awaited=$word ;;
            *) if [[ $awaited ]]; then awaited=; else position=$((position + 1)); fi ;;
        esac
    done
    [[ $current == = ]] && current=
    [[ ! $awaited && $current == -* ]] && awaited=flag
    ((COMP_CWORD == 1)) && awaited=command
    case ${{COMP_WORDS[1]}}:${{awaited:-$position}} in
        *:command) words="{} --help --version" ;;
{}    esac
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -F _pixmill pixmill
)bash",
          join(format_names(), " "), switches, join(all, " "), cases);
}

std::string zsh_spec(const Flag& flag) {
    std::string help;
    for (const char letter : first_sentence(flag.help)) {
        if (letter == '[' || letter == ']' || letter == ':') help += '\\';
        help += letter;
    }
    if (!flag.takes_value()) return shell_word(text("{}[{}]", flag.name, help));
    const std::string start = flag.positional() ? text(":{}:", flag.name) : text("{}=[{}]:value:", flag.name, help);
    if (flag.suggest == Suggest::files) return shell_word(start + "_files");
    return shell_word(start) + (words_for(flag).empty() ? "' '" : text("\"({})\"", words_for(flag)));
}

void print_zsh(const Commands& commands) {
    print("#compdef pixmill\n_pixmill() {{\n    local pixmill_formats=\"{}\"\n    local -a subcommands=(\n",
          join(format_names(), " "));
    for (const Command& command : commands) print("        {}\n", shell_word(command.name + ":" + command.summary));
    print(
        "    )\n    if ((CURRENT == 2)); then\n        _describe command subcommands\n        return\n    fi\n"
        "    shift words\n    ((CURRENT--))\n    case $words[1] in\n");
    for (const Command& command : commands) {
        print("        {}) _arguments '--help[Show the help]'", command.name);
        for (const Flag* flag : command.flags()) print(" \\\n            {}", zsh_spec(*flag));
        print(" ;;\n");
    }
    print(
        "    esac\n}}\n"
        "if [[ $funcstack[1] == _pixmill ]]; then _pixmill \"$@\"; else compdef _pixmill pixmill; fi\n");
}

void print_fish(const Commands& commands) {
    print("set -l pixmill_formats \"{}\"\ncomplete -c pixmill -f\n", join(format_names(), " "));
    for (const Command& command : commands) {
        print("complete -c pixmill -n __fish_use_subcommand -a {} -d {}\n", command.name, shell_word(command.summary));
        for (const Flag* flag : command.flags()) {
            std::string line = text("complete -c pixmill -n '__fish_seen_subcommand_from {}'", command.name);
            if (!flag->positional()) {
                line += text(" -l {} -d {}{}", flag->name.substr(2), shell_word(first_sentence(flag->help)),
                             flag->takes_value() ? " -x" : "");
            }
            if (flag->suggest == Suggest::files) line += " -F";
            if (!words_for(*flag).empty()) line += text(" -a \"{}\"", words_for(*flag));
            print("{}\n", line);
        }
    }
}

}  // namespace

Command completion_command(Commands (*all_commands)()) {
    auto shell = std::make_shared<size_t>(0);
    const auto run = [shell, all_commands] {
        std::array{print_bash, print_zsh, print_fish}[*shell](all_commands());
        return 0;
    };
    return {
        .name = "completion",
        .summary = "Print a shell's completion script",
        .description = "The script completes commands, flags, their values and the formats' names.",
        .groups = {{"Arguments",
                    {required(choice_flag("SHELL", "bash, zsh or fish.", {"bash", "zsh", "fish"},
                                          [shell](size_t index) { *shell = index; }))}}},
        .examples = {{"Try it in this shell", "source <(pixmill completion bash)"}},
        .run = run,
    };
}

}  // namespace pixmill::apps
