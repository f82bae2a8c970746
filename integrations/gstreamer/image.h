/* GStreamer's video formats and colour tags in pixmill's terms. */
#pragma once

#include <gst/video/video.h>

#include "pixmill/pixmill.h"

/* False if pixmill lacks the format. */
gboolean describe_format(GstVideoFormat format, pixmill_format_info* info);

/* Whether GStreamer's own strides hold pixmill's rows, which are whole blocks. NV12_10LE32's may end in half of one. */
gboolean has_whole_blocks(GstVideoFormat format, const pixmill_format_info* info, int width);

/* gst_video_info_from_caps ignores chroma-site in caps that have no colorimetry. */
void read_chroma_site(const GstCaps* caps, GstVideoInfo* video);

/* Null, or why pixmill cannot take such video. */
const char* describe_image(const GstVideoInfo* video, pixmill_image* image);

pixmill_frame describe_frame(const GstVideoFrame* video);
