#include "clips/cube_file.hpp"

#include "clips/byte_reader.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/pixmill.hpp"

namespace pixmill::apps {

ColourLut read_cube_file(const std::string& path) {
    constexpr size_t kPieceBytes = 65536;
    ByteReader bytes(path);
    const auto check_length = [&](int64_t length) {
        if (length <= PIXMILL_MAX_CUBE_BYTES) return;
        throw Failure(
            text("{} is larger than the limit of {} MiB for a .cube file", bytes.name(), PIXMILL_MAX_CUBE_BYTES >> 20));
    };
    const int64_t stated = bytes.remaining().value_or(0);
    check_length(stated);
    std::string contents;
    contents.reserve(stated);
    for (std::string piece(kPieceBytes, '\0'); piece.size() == kPieceBytes; contents += piece) {
        piece.resize(bytes.read(std::as_writable_bytes(std::span(piece))));
        check_length(bytes.consumed());  // A pipe has no length beforehand.
    }
    try {
        return parse_cube_lut(contents);
    } catch (const Error& error) {
        throw Failure(text("{}: {}", bytes.name(), escaped(error.what())));
    }
}

}  // namespace pixmill::apps
