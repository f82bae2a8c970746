/* Caps negotiation. Each function returns new caps. */
#pragma once

#include <gst/gst.h>

/* What pixmill converts, then any raw video, which can only pass through. */
GstCaps* template_caps(void);

/* What one pad can take when the other has `caps`: first the same, then every conversion. */
GstCaps* opposite_caps(GstCaps* caps);

/* The choice among `offered` that loses the least of the fixed caps `given`. */
GstCaps* nearest_caps(GstCaps* given, GstCaps* offered);
