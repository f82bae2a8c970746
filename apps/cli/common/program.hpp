// Which program this is, for the messages and the help that pixmill and pixmill-view share.
#pragma once

#include <string_view>

namespace pixmill::cli {

struct Program {
    std::string_view name;
    std::string_view summary;
};

// Another program sets this first thing in main.
inline Program this_program{"pixmill", "convert raw video frames between pixel formats"};

}  // namespace pixmill::cli
