// The chunks of a PNG that libpng does not handle as we need.
#pragma once

#include <array>
#include <vector>

#include "clips/byte_reader.hpp"
#include "clips/cicp.hpp"

namespace pixmill::apps::png {

// What the ancillary chunks say. libpng hands them over undecoded, since only its latest releases know cICP.
struct Ancillary {
    bool animated = false;
    bool oblong_pixels = false;  // Their aspect is not kept: FFmpeg writes the inverse of what the standard defines.
    Cicp cicp;
    HdrMetadata hdr;
    Range range = Range::unspecified;
    std::array<uint8_t, 4> significant_bits{};  // As the file orders its channels; 0 if it does not say.

    void read(std::string_view name, std::span<const uint8_t> data);
};

struct Chunk {
    const char* name;
    std::vector<uint8_t> data;
};

// cICP, mDCV and cLLI, as far as there is something to say.
std::vector<Chunk> colour_chunks(Range range, const Cicp& cicp, const HdrMetadata& hdr);

// The bytes that libpng reads. It drops a tRNS chunk that comes before PLTE, where other readers honour it, so that
// chunk is held back until the pixels begin.
class ChunkStream {
public:
    explicit ChunkStream(ByteReader& bytes) : bytes_(bytes) {}

    void read(std::span<std::byte> wanted, bool at_chunk_start);

private:
    void look_at_next_chunk();
    void read_exactly(std::span<std::byte> wanted);

    ByteReader& bytes_;
    std::string held_;
    bool at_pixels_ = false;
};

}  // namespace pixmill::apps::png
