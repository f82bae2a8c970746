#include "clips/signatures.hpp"

#include <algorithm>
#include <array>

#include "messages/text.hpp"
#include "system/files.hpp"

namespace pixmill::apps {
namespace {

using namespace std::string_view_literals;

enum class Remedy { decode_video, decode_picture, decode_floats, unpack, none };

struct Signature {
    size_t offset;
    std::string_view bytes;
    std::string_view kind;
    Remedy remedy;
    std::string_view detail{};  // The unpacking program, or why nothing helps.
};

constexpr std::string_view kSavedAsText = "Its frames are damaged; write it again without PowerShell's > or an editor.";

constexpr auto kSignatures = std::to_array<Signature>({
    {4, "ftypqt", "a MOV file", Remedy::decode_video},
    {4, "ftyp", "an MP4 file", Remedy::decode_video},
    {4, "moov", "a MOV file", Remedy::decode_video},
    {4, "mdat", "a MOV file", Remedy::decode_video},
    {4, "wide", "a MOV file", Remedy::decode_video},
    {0, "\x1a\x45\xdf\xa3", "an MKV or WebM file", Remedy::decode_video},
    {8, "AVI ", "an AVI file", Remedy::decode_video},
    {0, "\x06\x0e\x2b\x34\x02\x05", "an MXF file", Remedy::decode_video},
    {0, "\xff\xd8\xff", "a JPEG file", Remedy::decode_picture},
    {0, "GIF8", "a GIF file", Remedy::decode_picture},
    {8, "WEBP", "a WebP file", Remedy::decode_picture},
    // For a build without libtiff or OpenEXR.
    {0, "II*\0"sv, "a TIFF file", Remedy::decode_picture},
    {0, "MM\0*"sv, "a TIFF file", Remedy::decode_picture},
    {0, "\x76\x2f\x31\x01", "an OpenEXR file", Remedy::decode_floats},
    {0, "\x1f\x8b\x08", "a gzip file", Remedy::unpack, "gzip"},
    {0, "\xfd\x37zXZ", "an xz file", Remedy::unpack, "xz"},
    {0, "\x28\xb5\x2f\xfd", "a Zstandard file", Remedy::unpack, "zstd"},
    {0, "\xff\xfeY\0U\0V\0"sv, "a Y4M file that was saved as text", Remedy::none, kSavedAsText},
    {0, "\xef\xbb\xbfYUV4", "a Y4M file that was saved as text", Remedy::none, kSavedAsText},
});

// Other programs would take a leading dash for a flag, and ffmpeg a colon for the end of a protocol's name.
std::string path_argument(const std::string& path) {
    const bool unclear = path != "-" && (path.starts_with('-') || path.find(':') < path.find('/'));
    const bool has_drive = system::name_start(path.substr(0, 2)) == 2;
    return shell_word(unclear && !has_drive ? "./" + path : path);
}

std::string advice(const Signature& signature, const std::string& path) {
    const std::string input = path_argument(path);
    // In a picture's name, ffmpeg would take %d for a frame's number.
    const std::string picture =
        (path.find('%') == std::string::npos ? "-i " : "-f image2 -pattern_type none -i ") + input;
    constexpr std::string_view kOnward = "| pixmill convert - OUT --to FORMAT";
    switch (signature.remedy) {
    case Remedy::decode_video:
        return text("ffmpeg decodes it:\n  ffmpeg -i {} -strict -1 -f yuv4mpegpipe - {}", input, kOnward);
    case Remedy::decode_picture:
        return text("ffmpeg decodes it:\n  ffmpeg {} -c:v png -f image2pipe - {}", picture, kOnward);
    case Remedy::decode_floats:  // Any change of format within ffmpeg would clip the values to 0..1.
        return text(
            "ffmpeg decodes it, and pixmill leaves its linear light as it is:\n"
            "  ffmpeg {0} -f rawvideo - {1} --from $({2}pix_fmt {0}) --size $({2}width,height {0})",
            picture, kOnward, "ffprobe -v error -of csv=p=0 -show_entries stream=");
    case Remedy::unpack: return text("{0} unpacks it:\n  {0} -dc {1} {2}", signature.detail, input, kOnward);
    default: return std::string(signature.detail);
    }
}

}  // namespace

std::optional<OtherFileType> recognise_other_type(std::string_view start, const std::string& path) {
    for (const Signature& signature : kSignatures) {
        if (start.substr(std::min(signature.offset, start.size())).starts_with(signature.bytes)) {
            return OtherFileType{std::string(signature.kind), advice(signature, path)};
        }
    }
    return std::nullopt;
}

bool is_other_types_extension(std::string_view extension) {
    constexpr std::string_view kExtensions =
        "264 265 3gp asf av1 avi flv h264 h265 hevc ivf m2ts m2v m4v mjpeg mjpg mkv mov mp4 mpeg mpg mts mxf nut obu "
        "ogg ogv ts vob webm wmv "
        "apng avif bmp dds dng gif hdr heic heif ico j2k jp2 jpeg jpg jxl pam pbm pdf pfm pgm pnm ppm psd qoi "
        "tga webp";
    const auto all = split(kExtensions, ' ');
    return std::ranges::find(all, extension) != all.end();
}

}  // namespace pixmill::apps
