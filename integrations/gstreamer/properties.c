#include "properties.h"

#include <string.h>

#include "pixmill/options.h"

/* Each is a choice or an integer of pixmill_options. A property's id is its index plus 1. */
static const struct {
    const char* name;
    const char* option;
    int32_t initial;
} properties[] = {
    {"n-threads", "threads", 1}, /* Named and set as in videoconvert: a pipeline has threads of its own. */
    {"dither", "dither", 0},
    {"chroma-up", "chroma-up", 0},
};

static pixmill_option_info option_of(guint id) {
    pixmill_option_info option = PIXMILL_INIT(pixmill_option_info);
    if (pixmill_option_describe(properties[id - 1].option, &option)) g_error("%s", pixmill_last_error());
    return option;
}

/* The choices of chroma-up become the type GstPixmillChromaUp. */
static GType register_choices(const pixmill_option_info* option) {
    GArray* values = g_array_new(TRUE, TRUE, sizeof(GEnumValue));
    for (int index = 0; option->choices[index]; ++index) {
        const GEnumValue value = {(int)option->least + index, option->choices[index], option->choices[index]};
        g_array_append_val(values, value);
    }
    GString* name = g_string_new("GstPixmill");
    for (const char* letter = option->name; *letter; ++letter) {
        const gboolean starts_word = letter == option->name || letter[-1] == '-';
        if (*letter != '-') g_string_append_c(name, starts_word ? g_ascii_toupper(*letter) : *letter);
    }
    const GType type = g_enum_register_static(name->str, (const GEnumValue*)(void*)g_array_free(values, FALSE));
    g_string_free(name, TRUE);
    return type;
}

void install_properties(GObjectClass* object) {
    const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY;
    for (guint id = 1; id <= G_N_ELEMENTS(properties); ++id) {
        const pixmill_option_info option = option_of(id);
        const char* name = properties[id - 1].name;
        const int32_t initial = properties[id - 1].initial;
        GParamSpec* spec =
            option.kind == PIXMILL_OPTION_CHOICE
                ? g_param_spec_enum(name, name, option.help, register_choices(&option), initial, flags)
                : g_param_spec_uint(name, name, option.help, (guint)option.least, (guint)option.most, initial, flags);
        g_object_class_install_property(object, id, spec);
    }
}

static void store(pixmill_options* options, guint id, int32_t number) {
    memcpy((char*)options + option_of(id).offset, &number, sizeof number);
}

pixmill_options default_options(void) {
    pixmill_options options = PIXMILL_INIT(pixmill_options);
    for (guint id = 1; id <= G_N_ELEMENTS(properties); ++id) store(&options, id, properties[id - 1].initial);
    return options;
}

void write_property(pixmill_options* options, guint id, const GValue* value) {
    store(options, id, G_VALUE_HOLDS_ENUM(value) ? g_value_get_enum(value) : (int32_t)g_value_get_uint(value));
}

void read_property(const pixmill_options* options, guint id, GValue* value) {
    int32_t number = 0;
    memcpy(&number, (const char*)options + option_of(id).offset, sizeof number);
    if (G_VALUE_HOLDS_ENUM(value)) {
        g_value_set_enum(value, number);
    } else {
        g_value_set_uint(value, number);
    }
}
