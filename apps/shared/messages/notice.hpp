// Something to tell the user that is no failure. Whoever called decides how to show it.
#pragma once

#include <string>
#include <vector>

namespace pixmill::apps {

struct Notice {
    enum Level { note, warning };  // --quiet hides notes.

    Level level = note;
    std::string text;
};

using Notices = std::vector<Notice>;

}  // namespace pixmill::apps
