#include "clips/png_chunks.hpp"

#include <png.h>

#include <algorithm>

#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps::png {
namespace {

constexpr size_t kDisplayBytes = 24;
constexpr size_t kLevelsBytes = 8;

}  // namespace

void Ancillary::read(std::string_view name, std::span<const uint8_t> data) {
    if (name == "acTL") animated = true;
    if (name == "pHYs" && data.size() == 9) {
        const uint32_t across = png_get_uint_32(data.data());
        const uint32_t down = png_get_uint_32(&data[4]);
        oblong_pixels = across != 0 && down != 0 && across != down;
    }
    if (name == "cICP" && data.size() == 4) {
        cicp = {.primaries = data[0], .transfer = data[1]};
        range = data[3] == 0 ? Range::limited : Range::full;
    }
    // Drafts of the third edition ended these two names with a small letter.
    if ((name == "mDCV" || name == "mDCv") && data.size() == kDisplayBytes) {
        for (size_t at = 0; at < hdr.chromaticities.size(); ++at)
            hdr.chromaticities[at] = png_get_uint_16(&data[2 * at]);
        hdr.max_luminance = png_get_uint_32(&data[16]);
        hdr.min_luminance = png_get_uint_32(&data[20]);
    }
    if ((name == "cLLI" || name == "cLLi") && data.size() == kLevelsBytes) {
        hdr.max_cll = png_get_uint_32(data.data());
        hdr.max_fall = png_get_uint_32(&data[4]);
    }
    if (name == "sBIT" && data.size() <= significant_bits.size()) std::ranges::copy(data, significant_bits.begin());
}

std::vector<Chunk> colour_chunks(Range range, const Cicp& cicp, const HdrMetadata& hdr) {
    std::vector<Chunk> chunks;
    const bool limited = range == Range::limited;
    // The standard allows mDCV only along with cICP.
    if (limited || cicp.primaries != Cicp::kUnspecified || cicp.transfer != Cicp::kUnspecified || hdr.has_display()) {
        chunks.push_back({"cICP",
                          {static_cast<uint8_t>(cicp.primaries), static_cast<uint8_t>(cicp.transfer), 0,
                           static_cast<uint8_t>(limited ? 0 : 1)}});
    }
    if (hdr.has_display()) {
        std::vector<uint8_t> data(kDisplayBytes);
        for (size_t at = 0; at < hdr.chromaticities.size(); ++at)
            png_save_uint_16(&data[2 * at], hdr.chromaticities[at]);
        png_save_uint_32(&data[16], hdr.max_luminance);
        png_save_uint_32(&data[20], hdr.min_luminance);
        chunks.push_back({"mDCV", data});
    }
    if (hdr.has_levels()) {
        std::vector<uint8_t> data(kLevelsBytes);
        png_save_uint_32(data.data(), hdr.max_cll);
        png_save_uint_32(&data[4], hdr.max_fall);
        chunks.push_back({"cLLI", data});
    }
    return chunks;
}

void ChunkStream::read(std::span<std::byte> wanted, bool at_chunk_start) {
    if (at_chunk_start && !at_pixels_) look_at_next_chunk();
    if (!at_pixels_ || held_.empty()) return read_exactly(wanted);
    held_.erase(0, held_.copy(reinterpret_cast<char*>(wanted.data()), wanted.size()));
}

void ChunkStream::look_at_next_chunk() {
    constexpr size_t kHeaderBytes = 8;  // The length, then the name.
    constexpr size_t kCrcBytes = 4;
    std::string_view header = bytes_.peek(kHeaderBytes);
    if (header.size() == kHeaderBytes && header.ends_with("tRNS") && held_.empty()) {
        const uint32_t length = png_get_uint_32(reinterpret_cast<png_const_bytep>(header.data()));
        if (length > PNG_MAX_PALETTE_LENGTH) return;
        held_.resize(kHeaderBytes + length + kCrcBytes);
        read_exactly(std::as_writable_bytes(std::span(held_)));
        header = bytes_.peek(kHeaderBytes);
    }
    at_pixels_ = header.ends_with("IDAT");
}

void ChunkStream::read_exactly(std::span<std::byte> wanted) {
    if (wanted.empty() || bytes_.read(wanted) == wanted.size()) return;
    throw Failure(text("{} ends in the middle of a PNG picture, after {} bytes", bytes_.name(), bytes_.consumed()));
}

}  // namespace pixmill::apps::png
