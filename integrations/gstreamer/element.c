/* pixmillconvert: a stand-in for videoconvert. */
#include <gst/video/gstvideofilter.h>

#include "caps.h"
#include "image.h"

typedef struct {
    GstVideoFilter parent;
    pixmill_options options;          /* The properties, under the object's lock. */
    pixmill_converter* converters[2]; /* For progressive and interlaced frames, which a stream may mix. */
} GstPixmillConvert;

typedef struct {
    GstVideoFilterClass parent;
} GstPixmillConvertClass;

G_DEFINE_TYPE(GstPixmillConvert, gst_pixmill_convert, GST_TYPE_VIDEO_FILTER) /* NOLINT(performance-no-int-to-ptr) */

enum { PROPERTY_THREADS = 1, PROPERTY_DITHER, PROPERTY_CHROMA_UP };

static void drop_converters(GstPixmillConvert* self) {
    g_clear_pointer(&self->converters[0], pixmill_converter_destroy);
    g_clear_pointer(&self->converters[1], pixmill_converter_destroy);
}

static gboolean changes_nothing(const GstVideoInfo* in, const GstVideoInfo* out, const pixmill_converter* converter) {
    pixmill_converter_info info = PIXMILL_INIT(pixmill_converter_info);
    return in->finfo == out->finfo && pixmill_converter_describe(converter, &info) == PIXMILL_OK && info.repack;
}

/* Null, or the reason for a refusal. */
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
    return NULL;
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
    gst_base_transform_set_passthrough(GST_BASE_TRANSFORM(filter), passes);
    return TRUE;
}

static GstFlowReturn transform_frame(GstVideoFilter* filter, GstVideoFrame* in, GstVideoFrame* out) {
    GstPixmillConvert* self = (GstPixmillConvert*)filter;
    const pixmill_frame source = describe_frame(in);
    const pixmill_frame destination = describe_frame(out);
    const gboolean interlaced = self->converters[1] && GST_VIDEO_FRAME_IS_INTERLACED(in);
    if (pixmill_convert(self->converters[interlaced], &source, &destination) == PIXMILL_OK) return GST_FLOW_OK;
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

/* A buffer with a crop is larger than its caps say, so upstream has to crop for itself. */
static gboolean filter_meta(G_GNUC_UNUSED GstBaseTransform* base, G_GNUC_UNUSED GstQuery* query, GType api,
                            G_GNUC_UNUSED const GstStructure* parameters) {
    return api != GST_VIDEO_CROP_META_API_TYPE;
}

/* What depends only on the picture's geometry, such as regions of interest and captions, stays true. */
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
    pixmill_options* options = &((GstPixmillConvert*)object)->options;
    GST_OBJECT_LOCK(object);
    if (id == PROPERTY_THREADS) options->threads = (int32_t)g_value_get_uint(value);
    if (id == PROPERTY_DITHER) options->dither = g_value_get_enum(value);
    if (id == PROPERTY_CHROMA_UP) options->chroma_up = g_value_get_enum(value);
    GST_OBJECT_UNLOCK(object);
}

static void get_property(GObject* object, guint id, GValue* value, G_GNUC_UNUSED GParamSpec* spec) {
    const pixmill_options* options = &((GstPixmillConvert*)object)->options;
    GST_OBJECT_LOCK(object);
    if (id == PROPERTY_THREADS) g_value_set_uint(value, options->threads);
    if (id == PROPERTY_DITHER) g_value_set_enum(value, options->dither);
    if (id == PROPERTY_CHROMA_UP) g_value_set_enum(value, options->chroma_up);
    GST_OBJECT_UNLOCK(object);
}

static void install_properties(GObjectClass* object) {
    static const GEnumValue dithers[] = {{PIXMILL_DITHER_NONE, "Round to nearest", "none"},
                                         {PIXMILL_DITHER_ORDERED, "Ordered dither", "ordered"},
                                         {0, NULL, NULL}};
    static const GEnumValue upsamplers[] = {{PIXMILL_CHROMA_UP_LINEAR, "Interpolate", "linear"},
                                            {PIXMILL_CHROMA_UP_NEAREST, "Repeat samples", "nearest"},
                                            {0, NULL, NULL}};
    const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY;
    object->set_property = set_property;
    object->get_property = get_property;
    g_object_class_install_property(
        object, PROPERTY_THREADS,
        g_param_spec_uint("n-threads", "Threads", "The most threads to use; 0 is one per core", 0, G_MAXINT, 1, flags));
    g_object_class_install_property(
        object, PROPERTY_DITHER,
        g_param_spec_enum("dither", "Dither", "How results are rounded",
                          g_enum_register_static("GstPixmillDither", dithers), PIXMILL_DITHER_NONE, flags));
    g_object_class_install_property(
        object, PROPERTY_CHROMA_UP,
        g_param_spec_enum("chroma-up", "Chroma upsampling", "How subsampled chroma is enlarged",
                          g_enum_register_static("GstPixmillChromaUp", upsamplers), PIXMILL_CHROMA_UP_LINEAR, flags));
}

static void finalize(GObject* object) {
    drop_converters((GstPixmillConvert*)object);
    G_OBJECT_CLASS(gst_pixmill_convert_parent_class)->finalize(object);
}

static void gst_pixmill_convert_class_init(GstPixmillConvertClass* klass) {
    G_OBJECT_CLASS(klass)->finalize = finalize;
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
    transform->filter_meta = filter_meta;
    transform->transform_meta = transform_meta;
    GST_VIDEO_FILTER_CLASS(klass)->set_info = set_info;
    GST_VIDEO_FILTER_CLASS(klass)->transform_frame = transform_frame;
}

static void gst_pixmill_convert_init(GstPixmillConvert* self) {
    self->options = PIXMILL_INIT(pixmill_options);
    self->options.threads = 1; /* As in videoconvert: a pipeline has threads of its own. */
}

static gboolean register_element(GstPlugin* plugin) {
    return gst_element_register(plugin, "pixmillconvert", GST_RANK_NONE, gst_pixmill_convert_get_type());
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, pixmill, "Pixel format conversion by pixmill", register_element,
                  PIXMILL_VERSION_TEXT, "MIT/X11", "pixmill", "pixmill")
