// A command as plain data. The parser, the help, the manual page and the shell completion are all made from it.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pixmill::apps {

// What the shell offers for a value, besides a flag's choices.
enum class Suggest { nothing, files, formats };

struct Flag {
    std::string name;   // "--size", or "IN" for a positional argument.
    std::string value;  // The value's name in the help, such as "WxH"; empty for a switch or a positional argument.
    std::string help;
    std::function<void(const std::string&)> set;  // Throws UsageError on a bad value; the parser adds the flag's name.
    std::vector<std::string> choices{};           // For the help and the shell; `set` does the checking.
    Suggest suggest = Suggest::nothing;
    bool required = false;

    [[nodiscard]] bool positional() const { return !name.starts_with("--"); }
    [[nodiscard]] bool takes_value() const { return positional() || !value.empty(); }
};

using Flags = std::vector<Flag>;

struct FlagGroup {
    std::string title;
    Flags flags;
};

struct Example {
    std::string purpose;
    std::string line;
};

// The flags' setters and `run` share their settings through a shared_ptr that `run` owns.
struct Command {
    std::string name;
    std::string summary;      // One line with no full stop.
    std::string description;  // Paragraphs, each on one line.
    std::vector<FlagGroup> groups;
    std::vector<Example> examples;
    std::function<int()> run;  // Returns the exit status.

    [[nodiscard]] std::vector<const Flag*> flags() const {
        std::vector<const Flag*> all;
        for (const FlagGroup& group : groups) {
            for (const Flag& flag : group.flags) all.push_back(&flag);
        }
        return all;
    }
};

using Commands = std::vector<Command>;

}  // namespace pixmill::apps
