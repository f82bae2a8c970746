/* pixmillconvert: converts between pixel formats where videoconvert would. */
#include <gst/video/gstvideofilter.h>

#include "caps.h"
#include "image.h"
#include "last_line.h"
#include "properties.h"

typedef struct {
    GstVideoFilter parent;
    pixmill_options options;          /* The properties, under the object's lock. */
    pixmill_converter* converters[2]; /* For progressive and interlaced frames, which a stream may mix. */
    pixmill_converter* last_line;     /* Null unless interlaced output has an extra chroma row. */
} GstPixmillConvert;

typedef struct {
    GstVideoFilterClass parent;
} GstPixmillConvertClass;

G_DEFINE_TYPE(GstPixmillConvert, gst_pixmill_convert, GST_TYPE_VIDEO_FILTER) /* NOLINT(performance-no-int-to-ptr) */

static void drop_converters(GstPixmillConvert* self) {
    g_clear_pointer(&self->converters[0], pixmill_converter_destroy);
    g_clear_pointer(&self->converters[1], pixmill_converter_destroy);
    g_clear_pointer(&self->last_line, pixmill_converter_destroy);
}

static gboolean changes_nothing(const GstVideoInfo* in, const GstVideoInfo* out, const pixmill_converter* converter) {
    pixmill_converter_info info = PIXMILL_INIT(pixmill_converter_info);
    return in->finfo == out->finfo && pixmill_converter_describe(converter, &info) == PIXMILL_OK && info.repack;
}

/* Returns null, or the reason for a refusal. */
static const char* make_converters(GstPixmillConvert* self, const GstVideoInfo* in, const GstVideoInfo* out) {
    pixmill_image source;
    pixmill_image destination;
    const char* refusal = describe_image(in, &source);
    if (!refusal) refusal = describe_image(out, &destination);
    if (refusal) return refusal;

    GST_OBJECT_LOCK(self);
    pixmill_options options = self->options;
    GST_OBJECT_UNLOCK(self);
    const gboolean has_two_fields = in->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
                                    in->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED;
    for (options.interlaced = 0; options.interlaced <= has_two_fields; ++options.interlaced) {
        pixmill_converter** converter = &self->converters[options.interlaced];
        if (pixmill_converter_create(&source, &destination, &options, converter)) return pixmill_last_error();
    }
    if (!has_two_fields || !has_extra_chroma_row(out)) return NULL;
    source.height = destination.height = 1;
    options.interlaced = 0;
    return pixmill_converter_create(&source, &destination, &options, &self->last_line) ? pixmill_last_error() : NULL;
}

/* As videoconvert does by default, the element takes any transfer function that downstream insists on. */
static void warn_of_relabelled_hdr(GstPixmillConvert* self, const GstVideoColorimetry* in,
                                   const GstVideoColorimetry* out) {
    if (in->transfer == out->transfer || out->transfer == GST_VIDEO_TRANSFER_UNKNOWN ||
        in->transfer == GST_VIDEO_TRANSFER_UNKNOWN)
        return;
    if (!is_hdr(in) && !is_hdr(out)) return;
    char* from = gst_video_colorimetry_to_string(in);
    char* to = gst_video_colorimetry_to_string(out);
    GST_ELEMENT_WARNING(self, STREAM, FORMAT,
                        ("The colorimetry changes from %s to %s, but pixmillconvert converts no transfer function, "
                         "so the picture will look wrong",
                         from, to),
                        (NULL));
    g_free(from);
    g_free(to);
}

static gboolean set_info(GstVideoFilter* filter, GstCaps* in_caps, GstVideoInfo* in, GstCaps* out_caps,
                         GstVideoInfo* out) {
    GstPixmillConvert* self = (GstPixmillConvert*)filter;
    drop_converters(self);
    read_chroma_site(in_caps, in);
    read_chroma_site(out_caps, out);
    gboolean passes = gst_caps_is_equal(in_caps, out_caps) ||
                      (gst_video_info_is_equal(in, out) && in->chroma_site == out->chroma_site);
    if (!passes) {
        const char* refusal = make_converters(self, in, out);
        if (refusal) {
            GST_ELEMENT_WARNING(self, STREAM, FORMAT,
                                ("Cannot convert %s to %s: %s", in->finfo->name, out->finfo->name, refusal), (NULL));
            return FALSE;
        }
        passes = changes_nothing(in, out, self->converters[0]);
    }
    warn_of_relabelled_hdr(self, &in->colorimetry, &out->colorimetry);
    gst_base_transform_set_passthrough(GST_BASE_TRANSFORM(filter), passes);
    return TRUE;
}

static GstFlowReturn transform_frame(GstVideoFilter* filter, GstVideoFrame* in, GstVideoFrame* out) {
    GstPixmillConvert* self = (GstPixmillConvert*)filter;
    const gboolean interlaced = self->converters[1] && GST_VIDEO_FRAME_IS_INTERLACED(in);
    pixmill_frame source;
    pixmill_frame destination;
    pixmill_status status = PIXMILL_OK;
    /* This comes first, so that the line's luma ends up with the whole frame's dither. */
    if (interlaced && self->last_line && describe_last_lines(in, out, &source, &destination)) {
        status = pixmill_convert(self->last_line, &source, &destination);
    }
    source = describe_frame(in);
    destination = describe_frame(out);
    if (status == PIXMILL_OK) status = pixmill_convert(self->converters[interlaced], &source, &destination);
    if (status == PIXMILL_OK) return GST_FLOW_OK;
    GST_ELEMENT_ERROR(self, STREAM, FAILED, ("Cannot convert a frame: %s", pixmill_last_error()), (NULL));
    return GST_FLOW_ERROR;
}

static GstCaps* transform_caps(G_GNUC_UNUSED GstBaseTransform* base, G_GNUC_UNUSED GstPadDirection direction,
                               GstCaps* caps, GstCaps* filter) {
    GstCaps* possible = opposite_caps(caps);
    if (!filter) return possible;
    GstCaps* allowed = gst_caps_intersect_full(filter, possible, GST_CAPS_INTERSECT_FIRST);
    gst_caps_unref(possible);
    return allowed;
}

static GstCaps* fixate_caps(G_GNUC_UNUSED GstBaseTransform* base, G_GNUC_UNUSED GstPadDirection direction,
                            GstCaps* caps, GstCaps* offered) {
    GstCaps* chosen = nearest_caps(caps, offered);
    gst_caps_unref(offered);
    return chosen;
}

/* Asks for buffers that start on a cache line, and for padding where there is an extra chroma row: GStreamer reads it
 * in P010 and its like too, but leaves it out of their size. */
static gboolean decide_allocation(GstBaseTransform* base, GstQuery* query) {
    GstAllocator* allocator = NULL;
    GstAllocationParams parameters;
    gst_allocation_params_init(&parameters);
    if (gst_query_get_n_allocation_params(query) == 0) gst_query_add_allocation_param(query, NULL, &parameters);
    gst_query_parse_nth_allocation_param(query, 0, &allocator, &parameters);
    parameters.align |= 63;
    if (((GstPixmillConvert*)base)->last_line) {
        /* The pools of GStreamer 1.28 align each row too. */
        parameters.padding += GST_ROUND_UP_N(GST_VIDEO_FILTER(base)->out_info.stride[1], parameters.align + 1);
    }
    gst_query_set_nth_allocation_param(query, 0, allocator, &parameters);
    gst_clear_object(&allocator);
    return GST_BASE_TRANSFORM_CLASS(gst_pixmill_convert_parent_class)->decide_allocation(base, query);
}

/* A buffer with a crop is larger than its caps say, so upstream has to crop for itself. */
static gboolean filter_meta(G_GNUC_UNUSED GstBaseTransform* base, G_GNUC_UNUSED GstQuery* query, GType api,
                            G_GNUC_UNUSED const GstStructure* parameters) {
    return api != GST_VIDEO_CROP_META_API_TYPE;
}

/* Keeps metadata that depends only on the picture's geometry, such as regions of interest and captions. */
static gboolean transform_meta(G_GNUC_UNUSED GstBaseTransform* base, G_GNUC_UNUSED GstBuffer* out, GstMeta* meta,
                               G_GNUC_UNUSED GstBuffer* in) {
    static const char* const kept[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_ORIENTATION_STR,
                                       GST_META_TAG_VIDEO_SIZE_STR, NULL};
    for (const char* const* tag = gst_meta_api_type_get_tags(meta->info->api); tag && *tag; ++tag) {
        if (!g_strv_contains(kept, *tag)) return FALSE;
    }
    return TRUE;
}

static void set_property(GObject* object, guint id, const GValue* value, G_GNUC_UNUSED GParamSpec* spec) {
    GST_OBJECT_LOCK(object);
    write_property(&((GstPixmillConvert*)object)->options, id, value);
    GST_OBJECT_UNLOCK(object);
}

static void get_property(GObject* object, guint id, GValue* value, G_GNUC_UNUSED GParamSpec* spec) {
    GST_OBJECT_LOCK(object);
    read_property(&((GstPixmillConvert*)object)->options, id, value);
    GST_OBJECT_UNLOCK(object);
}

static void finalize(GObject* object) {
    drop_converters((GstPixmillConvert*)object);
    G_OBJECT_CLASS(gst_pixmill_convert_parent_class)->finalize(object);
}

static void gst_pixmill_convert_class_init(GstPixmillConvertClass* klass) {
    G_OBJECT_CLASS(klass)->finalize = finalize;
    G_OBJECT_CLASS(klass)->set_property = set_property;
    G_OBJECT_CLASS(klass)->get_property = get_property;
    install_properties(G_OBJECT_CLASS(klass));

    GstElementClass* element = GST_ELEMENT_CLASS(klass);
    gst_element_class_set_static_metadata(element, "pixmill converter", "Filter/Converter/Video/Colorspace",
                                          "Converts raw video from one pixel format to another", "pixmill");
    GstCaps* caps = template_caps();
    gst_element_class_add_pad_template(element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
    gst_element_class_add_pad_template(element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
    gst_caps_unref(caps);

    GstBaseTransformClass* transform = GST_BASE_TRANSFORM_CLASS(klass);
    transform->transform_caps = transform_caps;
    transform->fixate_caps = fixate_caps;
    transform->decide_allocation = decide_allocation;
    transform->filter_meta = filter_meta;
    transform->transform_meta = transform_meta;
    GST_VIDEO_FILTER_CLASS(klass)->set_info = set_info;
    GST_VIDEO_FILTER_CLASS(klass)->transform_frame = transform_frame;
}

static void gst_pixmill_convert_init(GstPixmillConvert* self) { self->options = default_options(); }

static gboolean register_element(GstPlugin* plugin) {
    return gst_element_register(plugin, "pixmillconvert", GST_RANK_NONE, gst_pixmill_convert_get_type());
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, pixmill, "Pixel format conversion by pixmill", register_element,
                  PIXMILL_VERSION_TEXT, "MIT/X11", "pixmill", "pixmill")
