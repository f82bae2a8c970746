// The fields of a DPX header that pixmill uses.
#pragma once

#include "clips/image_file.hpp"

namespace pixmill::apps::dpx {

constexpr size_t kGenericHeaderBytes = 1664;
constexpr size_t kHeaderBytes = 2048;  // With the film and television headers, which may be missing.

// Filled words hold whole samples, with the spare bits below them (method A) or above them (method B).
enum class Packing { packed, filled_a, filled_b };

struct Descriptor {
    int code;
    Model model;
    std::string_view planes;  // Of the planar format, for each sample of a pixel, or of a pair in 4:2:2.
    int pixels = 1;
};

struct Header {
    bool big_endian = true;
    const Descriptor* descriptor = nullptr;
    int bits = 0;
    Packing packing = Packing::packed;
    bool right_to_left = false;
    bool bottom_to_top = false;
    int64_t data_offset = 0;
    int64_t line_padding = 0;
    int64_t file_bytes = 0;  // Often wrong.
    ImageHeader picture{};
};

inline bool has_signature(std::string_view bytes) { return bytes.starts_with("SDPX") || bytes.starts_with("XPDS"); }

// `bytes` is the first kHeaderBytes of the file, or all of a shorter one. Throws Failure.
Header parse_header(std::string_view bytes, const std::string& name);

// All but the file's length, which depends on the rows.
Header header_for(const ClipInfo& clip);

// Up to the data's offset.
std::string header_bytes(const Header& header);

// An unsigned number of `Bytes` bytes.
template <int Bytes>
uint32_t load(const void* from, bool big_endian) {
    const auto* at = static_cast<const uint8_t*>(from);
    if constexpr (Bytes == 1) {
        return *at;
    } else {
        const uint32_t first = load<Bytes / 2>(at, big_endian);
        const uint32_t second = load<Bytes / 2>(at + Bytes / 2, big_endian);
        return big_endian ? first << 4 * Bytes | second : second << 4 * Bytes | first;
    }
}

template <int Bytes>
void store(void* to, bool big_endian, uint32_t value) {
    auto* at = static_cast<uint8_t*>(to);
    if constexpr (Bytes == 1) {
        *at = static_cast<uint8_t>(value);
    } else {
        store<Bytes / 2>(at, big_endian, big_endian ? value >> 4 * Bytes : value);
        store<Bytes / 2>(at + Bytes / 2, big_endian, big_endian ? value : value >> 4 * Bytes);
    }
}

}  // namespace pixmill::apps::dpx
