/* Caps negotiation. All caps that are returned are new. */
#pragma once

#include <gst/video/video.h>

/* What pixmill converts, then any raw video, which can only pass through. */
GstCaps* template_caps(void);

/* What one pad can take when the other has `caps`: first the same, then every conversion. */
GstCaps* opposite_caps(GstCaps* caps);

/* Whether the transfer function is PQ or HLG. */
gboolean is_hdr(const GstVideoColorimetry* colorimetry);

/* The choice among `offered` that loses the least of the fixed caps `given`. */
GstCaps* nearest_caps(GstCaps* given, GstCaps* offered);
