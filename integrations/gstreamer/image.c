#include "image.h"

gboolean describe_format(GstVideoFormat format, pixmill_format_info* info) {
    if (format == GST_VIDEO_FORMAT_UNKNOWN) return FALSE;
    /* The prefix picks GStreamer's meaning of a name that has several, such as AYUV, v308 or r210. */
    char name[64];
    g_snprintf(name, sizeof name, "gst:%s", gst_video_format_to_string(format));
    *info = PIXMILL_INIT(pixmill_format_info);
    return pixmill_format_describe(name, info) == PIXMILL_OK;
}

gboolean has_whole_blocks(GstVideoFormat format, const pixmill_format_info* info, int width) {
    GstVideoInfo video;
    if (!gst_video_info_set_format(&video, format, width, 1)) return FALSE;
    for (int plane = 0; plane < info->planes; ++plane) {
        const int blocks = (width + info->block_pixels[plane] - 1) / info->block_pixels[plane];
        if (video.stride[plane] < blocks * info->block_bytes[plane]) return FALSE;
    }
    return TRUE;
}

static pixmill_matrix matrix_of(GstVideoColorMatrix matrix) {
    switch (matrix) {
    case GST_VIDEO_COLOR_MATRIX_FCC: return PIXMILL_MATRIX_FCC;
    case GST_VIDEO_COLOR_MATRIX_BT709: return PIXMILL_MATRIX_BT709;
    case GST_VIDEO_COLOR_MATRIX_BT601: return PIXMILL_MATRIX_BT601;
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M: return PIXMILL_MATRIX_SMPTE240M;
    case GST_VIDEO_COLOR_MATRIX_BT2020: return PIXMILL_MATRIX_BT2020;
    default: return PIXMILL_MATRIX_DEFAULT;
    }
}

static pixmill_range range_of(GstVideoColorRange range) {
    if (range == GST_VIDEO_COLOR_RANGE_0_255) return PIXMILL_RANGE_FULL;
    return range == GST_VIDEO_COLOR_RANGE_16_235 ? PIXMILL_RANGE_LIMITED : PIXMILL_RANGE_DEFAULT;
}

void read_chroma_site(const GstCaps* caps, GstVideoInfo* video) {
    const char* site = gst_structure_get_string(gst_caps_get_structure(caps, 0), "chroma-site");
    if (site) video->chroma_site = gst_video_chroma_site_from_string(site);
}

const char* describe_image(const GstVideoInfo* video, pixmill_image* image) {
    pixmill_format_info format;
    if (!describe_format(GST_VIDEO_INFO_FORMAT(video), &format)) return "pixmill does not have the format";
    if (video->interlace_mode == GST_VIDEO_INTERLACE_MODE_FIELDS) return "interlace-mode=fields is not supported";
    const gboolean cosited_across = (video->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0;
    const gboolean cosited_down = (video->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0;
    if (cosited_down && !cosited_across && format.subsampling_y > 1) return "chroma-site=v-cosited is not supported";

    *image = PIXMILL_INIT(pixmill_image);
    image->format = format.name;
    image->width = GST_VIDEO_INFO_WIDTH(video);
    image->height = GST_VIDEO_INFO_FIELD_HEIGHT(video);
    image->matrix = matrix_of(video->colorimetry.matrix);
    image->range = range_of(video->colorimetry.range);
    image->siting = !cosited_across ? PIXMILL_SITING_CENTER
                    : cosited_down  ? PIXMILL_SITING_TOPLEFT
                                    : PIXMILL_SITING_LEFT;
    return NULL;
}

pixmill_frame describe_frame(const GstVideoFrame* video) {
    pixmill_frame frame = PIXMILL_INIT(pixmill_frame);
    for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES(video); ++plane) {
        frame.planes[plane] = GST_VIDEO_FRAME_PLANE_DATA(video, plane);
        frame.strides[plane] = GST_VIDEO_FRAME_PLANE_STRIDE(video, plane);
    }
    return frame;
}
