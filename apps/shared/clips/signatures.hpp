// Files that people take for frames, and that another program must unpack first.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pixmill::apps {

constexpr size_t kSignatureBytes = 12;

struct OtherFileType {
    std::string kind;    // "an MP4 or MOV file"
    std::string advice;  // Ends with a command, where one helps.
};

// `start` is the first kSignatureBytes of the file at `path`, or all of a shorter one.
std::optional<OtherFileType> recognise_other_type(std::string_view start, const std::string& path);

// Whether a file with this extension is expected to hold something that pixmill does not write.
bool is_other_types_extension(std::string_view extension);

}  // namespace pixmill::apps
