/* GStreamer's video formats and colour tags in pixmill's terms. */
#pragma once

#include <gst/video/video.h>

#include "pixmill/pixmill.h"

/* False if pixmill lacks the format. */
gboolean describe_format(GstVideoFormat format, pixmill_format_info* info);

/* gst_video_info_from_caps ignores chroma-site in caps that have no colorimetry. */
void read_chroma_site(const GstCaps* caps, GstVideoInfo* video);

/* Null, or why pixmill cannot take such video. */
const char* describe_image(const GstVideoInfo* video, pixmill_image* image);

pixmill_frame describe_frame(const GstVideoFrame* video);
