#include "viewer/font.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include <fontconfig/fontconfig.h>
#include <limits.h>
#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>

typedef struct {
    bool tried;
    char *data; /* NULL if stb cannot use it */
    stbtt_fontinfo info;
} Face;

typedef struct {
    Box box;
    int advance;
    uint8_t mask[];
} Glyph;

struct Font {
    FcConfig *config;
    FcFontSet *candidates; /* the best first */
    Face *faces;
    Map glyphs;
    Arena arena;
};

static const stbtt_fontinfo *load_face(Font *font, int index) {
    Face *face = &font->faces[index];
    FcChar8 *path;
    int number = 0;
    if (!face->tried && FcPatternGetString(font->candidates->fonts[index], FC_FILE, 0, &path) == FcResultMatch) {
        FcPatternGetInteger(font->candidates->fonts[index], FC_INDEX, 0, &number);
        face->data = file_read((const char *)path, INT_MAX, &(size_t){0}, &(Error){0});
        int offset = face->data ? stbtt_GetFontOffsetForIndex((unsigned char *)face->data, number & UINT16_MAX) : -1;
        if (offset < 0 || !stbtt_InitFont(&face->info, (unsigned char *)face->data, offset)) {
            free(face->data);
            face->data = NULL;
        }
    }
    face->tried = true;
    return face->data ? &face->info : NULL;
}

static const stbtt_fontinfo *face_with(Font *font, uint32_t character) {
    for (int k = 0; k < font->candidates->nfont; k++) {
        FcCharSet *characters;
        if (FcPatternGetCharSet(font->candidates->fonts[k], FC_CHARSET, 0, &characters) == FcResultMatch &&
            FcCharSetHasChar(characters, character) && load_face(font, k))
            return load_face(font, k);
    }
    return NULL;
}

Font *font_open(Error *error) {
    Font *font = memory_zeroed(1, sizeof(Font));
    font->config = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcNameParse((const FcChar8 *)"monospace");
    FcConfigSubstitute(font->config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    font->candidates = FcFontSort(font->config, wanted, FcTrue, NULL, &(FcResult){FcResultMatch});
    FcPatternDestroy(wanted);
    if (font->candidates) font->faces = memory_zeroed((size_t)font->candidates->nfont, sizeof(Face));
    if (font->candidates && face_with(font, 'm')) return font;
    font_close(font);
    error_set(error, "found no font to write with; please install one, such as fonts-dejavu-core");
    return NULL;
}

void font_close(Font *font) {
    if (!font) return;
    for (int k = 0; font->candidates && k < font->candidates->nfont; k++) free(font->faces[k].data);
    if (font->candidates) FcFontSetDestroy(font->candidates);
    FcConfigDestroy(font->config);
    free(font->faces);
    map_release(&font->glyphs);
    arena_release(&font->arena);
    free(font);
}

static Glyph *make_glyph(Font *font, uint32_t character, int size) {
    const stbtt_fontinfo *face = face_with(font, character);
    if (!face) face = face_with(font, 'm'); /* which draws its sign for a missing character */
    float scale = stbtt_ScaleForMappingEmToPixels(face, (float)size);
    int left, top, right, bottom, advance;
    stbtt_GetCodepointBitmapBox(face, (int)character, scale, scale, &left, &top, &right, &bottom);
    stbtt_GetCodepointHMetrics(face, (int)character, &advance, NULL);
    Box box = {left, top, right - left, bottom - top};
    Glyph *glyph = arena_alloc(&font->arena, sizeof(Glyph) + (size_t)box.width * (size_t)box.height);
    *glyph = (Glyph){box, (int)lrintf((float)advance * scale)};
    stbtt_MakeCodepointBitmap(face, glyph->mask, box.width, box.height, box.width, scale, scale, (int)character);
    map_set(&font->glyphs, character, (uint64_t)size, glyph);
    return glyph;
}

int font_draw(Font *font, const Canvas *canvas, uint32_t character, int size, int x, int y, Ink ink) {
    const Glyph *glyph = map_get(&font->glyphs, character, (uint64_t)size);
    if (!glyph) glyph = make_glyph(font, character, size);
    if (canvas)
        canvas_stencil(canvas, (Box){x + glyph->box.x, y + glyph->box.y, glyph->box.width, glyph->box.height},
                       glyph->mask, ink);
    return glyph->advance;
}
