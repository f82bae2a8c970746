#include "messages/print.hpp"

namespace pixmill::apps {

// A failure stays in the stream's error flag, which main checks.
void put(std::FILE* stream, std::string_view characters) {
    static_cast<void>(std::fwrite(characters.data(), 1, characters.size(), stream));
}

void note(std::string_view message) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(message, '\n')) lines.push_back(escaped(line));
    put(stderr, text("{}: {}\n", this_program.name, join(lines, "\n")));
}

void show(const Notices& notices, bool quiet) {
    for (const Notice& notice : notices) {
        if (notice.level == Notice::warning) note("warning: " + notice.text);
        if (notice.level == Notice::note && !quiet) note(notice.text);
    }
}

}  // namespace pixmill::apps
