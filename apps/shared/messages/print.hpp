// Output to the terminal. Nothing in clips/ or system/ uses it.
#pragma once

#include <cstdio>

#include "messages/notice.hpp"
#include "messages/text.hpp"

namespace pixmill::apps {

struct Program {
    std::string_view name;
    std::string_view summary;
};

// Another program sets this first thing in main.
inline Program this_program{"pixmill", "convert raw video frames between pixel formats"};

void put(std::FILE* stream, std::string_view characters);

// To standard output.
template <class... Arguments>
void print(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    put(stdout, format_erased(pattern, fmt::make_format_args(arguments...)));
}

// To standard error, under the program's name. Control characters other than line feeds are escaped.
void note(std::string_view message);

void show(const Notices& notices, bool quiet = false);

}  // namespace pixmill::apps
