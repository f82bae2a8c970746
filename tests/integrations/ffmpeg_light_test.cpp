#include "ffmpeg_frames.hpp"
#include "pixmill/options.hpp"

namespace pixmill {
namespace {

const Image hdr10{.format = "p010", .matrix = Matrix::bt2020, .transfer = TransferCurve::pq};
const Image sdr{.format = "nv12", .transfer = TransferCurve::bt709};

using SideData = std::vector<AVFrameSideDataType>;
const SideData light_data {
    AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_ICC_PROFILE,
        AV_FRAME_DATA_DYNAMIC_HDR_PLUS,
#if LIBAVUTIL_VERSION_MAJOR >= 57
        AV_FRAME_DATA_DOVI_RPU_BUFFER, AV_FRAME_DATA_DOVI_METADATA,
#endif
};

using Tags = std::pair<AVColorTransferCharacteristic, AVColorPrimaries>;
constexpr Tags kUntagged{AVCOL_TRC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED};
constexpr Tags kPq{AVCOL_TRC_SMPTE2084, AVCOL_PRI_BT2020};
constexpr Tags kBt709{AVCOL_TRC_BT709, AVCOL_PRI_BT709};
constexpr Tags kLog{AVCOL_TRC_LOG, AVCOL_PRI_FILM};

Tags tags_of(const AvFrame& frame) { return {frame->color_trc, frame->color_primaries}; }

AvFrame tagged(AVPixelFormat format, Tags tags) {
    AvFrame frame = make_frame(format);
    std::tie(frame->color_trc, frame->color_primaries) = tags;
    return frame;
}

// With all of light's side data, and captions.
AvFrame hdr_frame(unsigned max_cll = 0, int mastering_peak = 0) {
    AvFrame frame = tagged(AV_PIX_FMT_P010LE, kPq);
    frame->colorspace = AVCOL_SPC_BT2020_NCL;
    AVMasteringDisplayMetadata* display = av_mastering_display_metadata_create_side_data(frame.get());
    display->has_luminance = 1;
    display->max_luminance = {mastering_peak * 10000, 10000};
    av_content_light_metadata_create_side_data(frame.get())->MaxCLL = max_cll;
    av_frame_new_side_data(frame.get(), AV_FRAME_DATA_A53_CC, 3);
    for (const AVFrameSideDataType type : std::span(light_data).subspan(2))
        av_frame_new_side_data(frame.get(), type, 8);
    return frame;
}

AvFrame with_props_of(const AvFrame& source, AVPixelFormat format) {
    AvFrame frame = make_frame(format);
    av_frame_copy_props(frame.get(), source.get());
    return frame;
}

SideData side_data_of(const AvFrame& frame) {
    SideData types;
    for (const AVFrameSideData* data : std::span(frame->side_data, frame->nb_side_data)) types.push_back(data->type);
    std::ranges::sort(types);
    return types;
}

Image with_peak(Image image, float peak) {
    image.peak = peak;
    return image;
}

class FFmpegLight : public FFmpeg {
protected:
    FFmpegLight() { context.light = &light; }

    pixmill_av_light light{};
};

TEST_F(FFmpeg, UnaskedItReadsAndWritesNothingOfLight) {
    for (const Tags& from : {kUntagged, kPq, kLog}) {
        for (const Tags& to : {kUntagged, kBt709, kPq, kLog}) {
            const AvFrame source = hdr_frame(4000);
            source->colorspace = AVCOL_SPC_UNSPECIFIED;
            std::tie(source->color_trc, source->color_primaries) = from;
            const AvFrame destination = tagged(AV_PIX_FMT_RGB24, to);
            av_content_light_metadata_create_side_data(destination.get());
            EXPECT_EQ(converted(source, destination), directly(*source, {"p010"}, {"rgb24"}));
            EXPECT_EQ(tags_of(destination), to);
            EXPECT_EQ(side_data_of(destination), SideData{AV_FRAME_DATA_CONTENT_LIGHT_LEVEL});
            pixmill_av_view view;
            ASSERT_EQ(pixmill_av_describe(source.get(), &view), PIXMILL_OK);
            EXPECT_EQ(std::tuple(view.image.transfer, view.image.primaries, view.image.peak), std::tuple(0, 0, 0.0F));
        }
    }
}

TEST_F(FFmpegLight, HdrBecomesSdrByTheDestinationsTag) {
    const AvFrame source = hdr_frame();
    const AvFrame destination = tagged(AV_PIX_FMT_NV12, {AVCOL_TRC_BT709, AVCOL_PRI_UNSPECIFIED});
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(converted(source, destination), directly(*source, hdr10, sdr));
        EXPECT_EQ(tags_of(destination), kBt709);
        EXPECT_EQ(destination->colorspace, AVCOL_SPC_BT709);
    }
}

TEST_F(FFmpegLight, CopiedPropertiesGiveWayToATransferThatIsGiven) {
    light.out_transfer = PIXMILL_TRANSFER_BT709;
    const AvFrame source = hdr_frame();
    const AvFrame destination = with_props_of(source, AV_PIX_FMT_NV12);
    EXPECT_EQ(converted(source, destination), directly(*source, hdr10, sdr));
    EXPECT_EQ(tags_of(destination), kBt709);
    EXPECT_EQ(destination->colorspace, AVCOL_SPC_BT709);
    EXPECT_EQ(side_data_of(destination), SideData{AV_FRAME_DATA_A53_CC});
}

TEST_F(FFmpegLight, AMatrixStandsBesidePrimariesThatWereSet) {
    const AvFrame source = hdr_frame();
    const AvFrame destination = with_props_of(source, AV_PIX_FMT_P010LE);
    destination->color_primaries = AVCOL_PRI_SMPTE432;
    const Image p3{.format = "p010", .matrix = Matrix::bt2020, .primaries = ColourPrimaries::p3d65};
    EXPECT_EQ(converted(source, destination), directly(*source, hdr10, p3));
    EXPECT_EQ(destination->colorspace, AVCOL_SPC_BT2020_NCL);
}

TEST_F(FFmpegLight, ThePeakIsMaxCllElseTheMasteringDisplays) {
    light.out_transfer = PIXMILL_TRANSFER_BT709;
    for (const auto& [max_cll, mastering, peak] : std::vector<std::array<int, 3>>{
             {600, 4000, 600}, {0, 4000, 4000}, {0, 0, 1000}, {65535, 0, 10000}, {1, 0, 48}}) {
        const AvFrame source = hdr_frame(max_cll, mastering);
        EXPECT_EQ(converted(source, make_frame(AV_PIX_FMT_NV12)), directly(*source, with_peak(hdr10, peak), sdr))
            << peak;
    }
    const AvFrame source = hdr_frame(300);
    source->color_trc = AVCOL_TRC_ARIB_STD_B67;
    Image from{.format = "p010", .matrix = Matrix::bt2020, .transfer = TransferCurve::hlg};
    EXPECT_EQ(converted(source, make_frame(AV_PIX_FMT_NV12)), directly(*source, with_peak(from, 400), sdr));
    light.in_peak = 2000;
    EXPECT_EQ(converted(source, make_frame(AV_PIX_FMT_NV12)), directly(*source, with_peak(from, 2000), sdr));
}

TEST_F(FFmpegLight, MetadataThatIsLeftOnSdrDarkensNothing) {
    light.out_primaries = PIXMILL_PRIMARIES_BT709;
    const AvFrame source = hdr_frame(4000);
    source->color_trc = AVCOL_TRC_BT2020_10;
    EXPECT_EQ(converted(source, make_frame(AV_PIX_FMT_NV12)),
              directly(*source, {.format = "p010", .primaries = ColourPrimaries::bt2020},
                       {.format = "nv12", .primaries = ColourPrimaries::bt709}));
}

TEST_F(FFmpegLight, TagsAndSideDataPassWhereNoLightIsConverted) {
    const AvFrame destination = make_frame(AV_PIX_FMT_RGB48LE);
    SideData wanted = light_data;
    std::ranges::sort(wanted);
    for (const unsigned max_cll : {4000, 700}) {
        const AvFrame source = hdr_frame(max_cll);
        source->colorspace = AVCOL_SPC_UNSPECIFIED;  // The primaries do not choose it.
        EXPECT_EQ(converted(source, destination), directly(*source, {"p010"}, {"rgb48le"}));
        EXPECT_EQ(tags_of(destination), kPq);
        ASSERT_EQ(side_data_of(destination), wanted);
        const uint8_t* level = av_frame_get_side_data(destination.get(), AV_FRAME_DATA_CONTENT_LIGHT_LEVEL)->data;
        EXPECT_EQ(reinterpret_cast<const AVContentLightMetadata*>(level)->MaxCLL, max_cll);
    }
    converted(destination, destination);
    EXPECT_EQ(side_data_of(destination), wanted);
    converted(tagged(AV_PIX_FMT_P010LE, kPq), destination);
    EXPECT_EQ(side_data_of(destination), SideData{});
}

TEST_F(FFmpegLight, NoDefaultIsWritten) {
    const AvFrame source = make_frame(AV_PIX_FMT_NV12);
    AvFrame destination = make_frame(AV_PIX_FMT_RGB24);
    converted(source, destination);
    EXPECT_EQ(tags_of(destination), kUntagged);
    light.in_transfer = PIXMILL_TRANSFER_PQ;
    EXPECT_EQ(converted(source, destination), directly(*source, {"nv12", 0, 0, Matrix::bt2020}, {"rgb24"}));
    EXPECT_EQ(tags_of(destination), Tags(AVCOL_TRC_SMPTE2084, AVCOL_PRI_UNSPECIFIED));

    light.out_transfer = PIXMILL_TRANSFER_SCRGB;  // FFmpeg has no tag for it.
    destination = with_props_of(destination, AV_PIX_FMT_GBRPF32LE);
    converted(source, destination);
    EXPECT_EQ(tags_of(destination), Tags(AVCOL_TRC_UNSPECIFIED, AVCOL_PRI_BT709));
}

// FFmpeg's numbers are H.273's, which the library also reads as text.
TEST_F(FFmpegLight, EveryTagMeansWhatItsNumberMeansOrIsRefused) {
    light.out_transfer = PIXMILL_TRANSFER_GAMMA26;
    int accepted = 0;
    for (const bool is_transfer : {true, false}) {
        for (int number = 4; number <= 18; ++number) {
            const AvFrame source = make_frame(AV_PIX_FMT_RGB24);
            if (is_transfer) source->color_trc = static_cast<AVColorTransferCharacteristic>(number);
            if (!is_transfer) source->color_primaries = static_cast<AVColorPrimaries>(number);
            Image from{"rgb24"};
            try {
                set_option(from, is_transfer ? "in-transfer" : "in-primaries", std::to_string(number));
            } catch (const Error&) {
                expect_refusal(source, PIXMILL_ERROR_UNSUPPORTED, "source: pixmill cannot convert light");
                continue;
            }
            ++accepted;
            EXPECT_EQ(as_rgb(source), directly(*source, from, {.format = "rgb24", .transfer = TransferCurve::gamma26}));
        }
    }
    EXPECT_EQ(accepted, 16);
}

TEST_F(FFmpegLight, ATagThatPixmillLacksIsAnErrorOnlyWhereLightIsConverted) {
    const AvFrame source = tagged(AV_PIX_FMT_NV12, kLog);
    for (const Tags& to : {kUntagged, kLog, Tags{AVCOL_TRC_LOG, AVCOL_PRI_UNSPECIFIED}}) {
        const AvFrame destination = tagged(AV_PIX_FMT_RGB24, to);
        EXPECT_EQ(converted(source, destination), directly(*source, {"nv12"}, {"rgb24"}));
        EXPECT_EQ(tags_of(destination), kLog);
    }
    EXPECT_EQ(pixmill_av_convert(&context, hdr_frame().get(), source.get()), PIXMILL_ERROR_UNSUPPORTED);
    EXPECT_TRUE(std::string_view(context.error).starts_with("destination: ")) << context.error;

    light.out_transfer = PIXMILL_TRANSFER_SRGB;
    expect_refusal(source, PIXMILL_ERROR_UNSUPPORTED, "transfer log100");
    light.in_transfer = PIXMILL_TRANSFER_BT709;
    expect_refusal(source, PIXMILL_ERROR_UNSUPPORTED, "primaries film");
    light.in_primaries = PIXMILL_PRIMARIES_BT709;
    EXPECT_EQ(as_rgb(source), directly(*source, sdr, {.format = "rgb24", .transfer = TransferCurve::srgb}));
}

TEST_F(FFmpeg, ALutTakesAnyTags) {
    const ColourLut lut = parse_cube_lut("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
    auto options = PIXMILL_INIT(pixmill_options);
    options.lut = lut.get();
    context.options = &options;
    const AvFrame source = hdr_frame(600);
    source->color_trc = AVCOL_TRC_LOG;
    AvFrame destination = tagged(AV_PIX_FMT_NV12, kBt709);
    av_content_light_metadata_create_side_data(destination.get());
    EXPECT_EQ(converted(source, destination),
              directly(*source, {"p010", 0, 0, Matrix::bt2020}, {"nv12", 0, 0, Matrix::bt709}, {.lut = lut}));
    EXPECT_EQ(tags_of(destination), kBt709);
    EXPECT_EQ(side_data_of(destination), SideData{});

    destination = tagged(AV_PIX_FMT_NV12, {AVCOL_TRC_BT709, AVCOL_PRI_UNSPECIFIED});
    converted(source, destination);
    EXPECT_EQ(tags_of(destination), Tags(AVCOL_TRC_BT709, AVCOL_PRI_UNSPECIFIED));
    destination = make_frame(AV_PIX_FMT_NV12);
    converted(source, destination);
    EXPECT_EQ(tags_of(destination), tags_of(source));
    EXPECT_EQ(side_data_of(destination).size(), light_data.size());

    pixmill_av_close(&context);
    options.lut_transfer = PIXMILL_TRANSFER_BT709;
    expect_refusal(source, PIXMILL_ERROR_UNSUPPORTED, "transfer log100");
    source->color_trc = AVCOL_TRC_SMPTE2084;
    destination = with_props_of(source, AV_PIX_FMT_NV12);
    EXPECT_EQ(converted(source, destination),
              directly(*source, with_peak(hdr10, 600), {"nv12"}, {.lut_transfer = TransferCurve::bt709, .lut = lut}));
    EXPECT_EQ(tags_of(destination), kBt709);
}

TEST_F(FFmpeg, XyzIsConvertedUnaskedWhateverItsTagsSay) {
    const Tags cinema{AVCOL_TRC_SMPTE428, AVCOL_PRI_SMPTE428};
    const AvFrame source = hdr_frame(600);
    const AvFrame xyz = with_props_of(source, AV_PIX_FMT_XYZ12LE);
    EXPECT_EQ(converted(source, xyz), directly(*source, with_peak(hdr10, 600), {"xyz12le"}));
    EXPECT_EQ(tags_of(xyz), cinema);
    EXPECT_EQ(xyz->colorspace, AVCOL_SPC_RGB);
    EXPECT_EQ(side_data_of(xyz), SideData{AV_FRAME_DATA_A53_CC});

    for (const Tags& tags : {cinema, kUntagged, kLog}) {
        std::tie(xyz->color_trc, xyz->color_primaries) = tags;
        const AvFrame rgb = with_props_of(xyz, AV_PIX_FMT_RGB24);
        EXPECT_EQ(converted(xyz, rgb),
                  directly(*xyz, {"xyz12le"}, {.format = "rgb24", .transfer = TransferCurve::srgb}));
        EXPECT_EQ(tags_of(rgb), Tags(AVCOL_TRC_IEC61966_2_1, AVCOL_PRI_BT709));
    }
}

TEST_F(FFmpegLight, AWhiteBorderOnHdrIsSdrsWhite) {
    auto options = PIXMILL_INIT(pixmill_options);
    options.place = {2, 2, 8, 8};
    options.border = {PIXMILL_BORDER_COLOUR, {1, 1, 1, 1}};
    context.options = &options;
    const AvFrame destination = make_frame(AV_PIX_FMT_YUV444P10LE);
    converted(hdr_frame(), destination);
    EXPECT_EQ(destination->data[0][0] + 256 * destination->data[0][1], 573);
}

TEST_F(FFmpegLight, AlphaIsUnpremultiplied) {
    const AvFrame source = make_frame(AV_PIX_FMT_RGBA);
    const AvFrame destination = make_frame(AV_PIX_FMT_RGBA);
    std::ranges::copy(std::array{100, 50, 0, 128}, source->data[0]);
    light.out_alpha = PIXMILL_ALPHA_STRAIGHT;
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(60, 11, 100)
    source->alpha_mode = AVALPHA_MODE_PREMULTIPLIED;
    converted(source, destination);
    EXPECT_EQ(destination->alpha_mode, AVALPHA_MODE_STRAIGHT);
#else
    light.in_alpha = PIXMILL_ALPHA_PREMULTIPLIED;
    converted(source, destination);
#endif
    EXPECT_EQ(std::vector<int>(destination->data[0], destination->data[0] + 4), (std::vector{199, 100, 0, 128}));
}

}  // namespace
}  // namespace pixmill
