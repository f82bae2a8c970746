/* The options and tags by name, for programs that offer them to their own users as flags, keywords or properties.
 * pixmill.h gives the conventions. */
#ifndef PIXMILL_OPTIONS_H
#define PIXMILL_OPTIONS_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include "pixmill/pixmill.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The field's type, and the text that sets it. Later releases add kinds. */
typedef int32_t pixmill_option_kind;
enum {
    PIXMILL_OPTION_SWITCH = 1,    /* int32_t: 1, true, on or yes; 0, false, off or no. */
    PIXMILL_OPTION_CHOICE = 2,    /* int32_t: one of the choices, or another program's word for it, in any case. */
    PIXMILL_OPTION_INTEGER = 3,   /* int32_t */
    PIXMILL_OPTION_NUMBER = 4,    /* float: a decimal number, or a quotient such as 1/255. */
    PIXMILL_OPTION_CHANNELS = 5,  /* const float*: R,G,B[,A], or one number for R, G and B. */
    PIXMILL_OPTION_TEXT = 6,      /* const char* */
    PIXMILL_OPTION_FILTER = 7,    /* pixmill_filter: one of the choices, or bicubic:B,C. */
    PIXMILL_OPTION_RECT = 8,      /* pixmill_rect: X,Y,WxH or WxH+X+Y. */
    PIXMILL_OPTION_ASPECT = 9,    /* pixmill_aspect: N:D, N/D or a decimal number. */
    PIXMILL_OPTION_BORDER = 10,   /* pixmill_border: one of the choices, #RRGGBB[AA], or R,G,B[,A] with 1 for white. */
    PIXMILL_OPTION_ROTATION = 11, /* int32_t: a multiple of 90, cw or ccw. */
    PIXMILL_OPTION_COLOUR = 12    /* const float*: as a border, and null for none. */
};

/* The struct that holds the field. */
typedef int32_t pixmill_option_owner;
enum {
    PIXMILL_OWNER_SOURCE = 1,      /* The source's pixmill_image. */
    PIXMILL_OWNER_DESTINATION = 2, /* The destination's. */
    PIXMILL_OWNER_OPTIONS = 3      /* pixmill_options */
};

/* What an option is about, so that a program can offer only those that apply. */
typedef int32_t pixmill_option_group;
enum {
    PIXMILL_GROUP_TAGS = 1,       /* What a frame's bytes mean. */
    PIXMILL_GROUP_PICTURE = 2,    /* What is done to the picture. */
    PIXMILL_GROUP_ROUNDING = 3,   /* How values become codes. */
    PIXMILL_GROUP_BACKEND = 4,    /* What does the work; these change no byte. */
    PIXMILL_GROUP_MONITORING = 5, /* Timings and warnings. */
    PIXMILL_GROUP_GEOMETRY = 6,   /* Which part of the picture goes where, and how it is resampled. */
    PIXMILL_GROUP_LIGHT = 7 /* Transfers, primaries and alpha. The LUT itself has no text, so it is no option here. */
};

typedef struct pixmill_option_info {
    size_t struct_size;
    const char* name;           /* Such as "chroma-up" or "in-matrix". */
    const char* value;          /* The value's form for a help text, such as "N" or "none|ordered"; "" for a switch. */
    const char* help;           /* Whole sentences. */
    const char* default_text;   /* What a field of zero means, in a few words. */
    const char* const* choices; /* Its words, then a null pointer. Those of a choice count from `least`. */
    double least;               /* The bounds of a choice, an integer or a number. Zero is always allowed too. */
    double most;
    size_t offset; /* Of the field. It lies past the caller's struct if the option is newer than its headers. */
    pixmill_option_kind kind;
    pixmill_option_owner owner;
    pixmill_option_group group;
    int32_t reserved;
} pixmill_option_info;

PIXMILL_API size_t pixmill_option_count(void);

/* Null if the index is past the end. The order suits a help text, and may change between releases. */
PIXMILL_API const char* pixmill_option_name(size_t index);

/* In a name, '_' counts as '-'. "out-scale" and "out-bias" are plainer names for "scale" and "bias". */
PIXMILL_API pixmill_status pixmill_option_describe(const char* name, pixmill_option_info* info);

/* Sets one field from text. Only the struct that owns it is needed; the other two may be null.
 * A field that is a pointer is left pointing at `text` itself or, for channels and colours, at `storage`, which may
 * otherwise be null. A refusal changes nothing. Its message quotes the text, and leaves the caller to name the option.
 */
PIXMILL_API pixmill_status pixmill_option_set(const char* name, const char* text, pixmill_image* source,
                                              pixmill_image* destination, pixmill_options* options, float storage[4]);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
