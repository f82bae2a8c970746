/* An element's properties, made from the library's table of options. */
#pragma once

#include <gst/gst.h>

#include "pixmill/pixmill.h"

void install_properties(GObjectClass* object);

/* The options that the properties have before any is set. */
pixmill_options default_options(void);

/* `id` is the one that GObject passes to set_property and get_property. */
void write_property(pixmill_options* options, guint id, const GValue* value);
void read_property(const pixmill_options* options, guint id, GValue* value);
