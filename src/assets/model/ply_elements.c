#include "assets/model/ply_elements.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_LINE = 4096 };

typedef struct {
    const char *at, *end;
    bool is_text, is_big_endian;
    char newline; /* It is a carriage return only where no line feed follows the first. */
    int line;
} Cursor;

static bool is_among(const char *word, const char *names) {
    char spaced[PLY_WORD + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(names, spaced);
}

static bool read_type(const char *word, ScalarType *type) {
    static const char *const names[] = {" char int8 ", " uchar uint8 ", " short int16 ",   " ushort uint16 ",
                                        " int int32 ", " uint uint32 ", " float float32 ", " double float64 "};
    for (*type = SCALAR_INT8; *type <= SCALAR_DOUBLE; ++*type)
        if (is_among(word, names[*type - SCALAR_INT8])) return true;
    return false;
}

static bool read_property(PlyElement *element, const char *line) {
    PlyColumn column = {0};
    char type[PLY_WORD], count_type[PLY_WORD];
    column.is_list = sscanf(line, " property list %63s %63s %63s", count_type, type, column.name) == 3;
    if (column.is_list ? !read_type(count_type, &column.count_type)
                       : sscanf(line, " property %63s %63s", type, column.name) != 2)
        return false;
    if (!read_type(type, &column.type)) return false;
    PUSH(element->columns, column);
    return true;
}

static bool read_header_line(Ply *ply, Cursor *cursor, const char *keyword, const char *line) {
    char word[PLY_WORD];
    PlyElement element = {0};
    int rest = 0;
    if (strcmp(keyword, "property") == 0)
        return ply->elements.count && read_property(&ply->elements.at[ply->elements.count - 1], line);
    if (sscanf(line, " format %63s", word) == 1) {
        cursor->is_text = strcmp(word, "ascii") == 0;
        cursor->is_big_endian = strcmp(word, "binary_big_endian") == 0;
        return cursor->is_text || cursor->is_big_endian || strcmp(word, "binary_little_endian") == 0;
    }
    if (sscanf(line, " element %63s %n", element.name, &rest) == 1) {
        element.count = strtoul(line + rest, NULL, 10);
        PUSH(ply->elements, element);
    } else if (sscanf(line, " comment %63s %n", word, &rest) == 1 && strcasecmp(word, "TextureFile") == 0) {
        size_t length = strcspn(line + rest, "\r");
        PUSH(ply->pictures, memcpy(memory_zeroed(length + 1, 1), line + rest, length));
    }
    return true;
}

static bool read_header(Ply *ply, Cursor *cursor, Error *error) {
    if (strncasecmp(cursor->at, "ply", strlen("ply")) != 0)
        return error_set(error, "it does not start as a PLY file does");
    for (const char *end; (end = memchr(cursor->at, cursor->newline, (size_t)(cursor->end - cursor->at)));) {
        char line[LONGEST_LINE], keyword[PLY_WORD] = "";
        snprintf(line, sizeof line, "%.*s", (int)MIN(end - cursor->at, LONGEST_LINE), cursor->at);
        cursor->at = end + 1;
        cursor->line++;
        if (sscanf(line, "%63s", keyword) == 1 && strcmp(keyword, "end_header") == 0) return true;
        if (!read_header_line(ply, cursor, keyword, line))
            return error_set(error, "line %d of its header cannot be read", cursor->line);
    }
    return error_set(error, "the model is damaged or cut short");
}

static bool read_number(Cursor *cursor, ScalarType type, double *value) {
    const char *start = cursor->at;
    if (cursor->is_text) {
        *value = strtod(start, (char **)&cursor->at);
        return cursor->at > start;
    }
    size_t size = scalar_size(type);
    if ((size_t)(cursor->end - start) < size) return false;
    char swapped[sizeof(double)] = {0};
    for (size_t k = 0; cursor->is_big_endian && k < size; k++) swapped[k] = start[size - 1 - k];
    *value = scalar_read(type, cursor->is_big_endian ? swapped : start);
    cursor->at += size;
    return true;
}

static bool read_row(Cursor *cursor, PlyElement *element) {
    EACH (column, element->columns) {
        double count = 1, value;
        if (column->is_list && !read_number(cursor, column->count_type, &count)) return false;
        if (!(count >= 0 && count <= (double)(cursor->end - cursor->at))) return false;
        for (int k = 0; k < (int)count; k++) {
            if (!read_number(cursor, column->type, &value)) return false;
            PUSH(column->values, value);
        }
        if (column->is_list) PUSH(column->ends, column->values.count);
    }
    if (cursor->is_text) cursor->at += strcspn(cursor->at, "\r\n");
    return true;
}

bool ply_parse(Ply *ply, const char *data, size_t size, Error *error) {
    const char *first_end = data + strcspn(data, "\r\n");
    Cursor cursor = {data, data + size, .newline = first_end[0] == '\r' && first_end[1] != '\n' ? '\r' : '\n'};
    if (!read_header(ply, &cursor, error)) return false;
    EACH (element, ply->elements)
        for (size_t row = 0; element->columns.count && row < element->count; row++)
            if (!read_row(&cursor, element))
                return error_set(error, "the model is damaged or cut short, at its %s %zu", element->name, row);
    return true;
}

void ply_release(Ply *ply) {
    EACH (element, ply->elements) {
        EACH (column, element->columns) {
            free(column->values.at);
            free(column->ends.at);
        }
        free(element->columns.at);
    }
    EACH (picture, ply->pictures) free(*picture);
    free(ply->elements.at);
    free((void *)ply->pictures.at);
}

const PlyColumn *ply_column(const Ply *ply, const char *element, const char *names, bool is_list) {
    EACH (found, ply->elements) {
        if (strcmp(found->name, element) != 0) continue;
        EACH (column, found->columns)
            if (column->is_list == is_list && is_among(column->name, names)) return column;
        break; /* All the columns that are found for one element must be equally long. */
    }
    return NULL;
}
