#include "lift/dump.h"

#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

/* A line is stored as a step from the one before, or else whole behind a mark (savelineinfo in lcode.c). */
enum { ABSOLUTE_LINE = -128, MAX_STEP = 127, MAX_STEPS_IN_A_ROW = 120 };

enum { VARIANT_BIT = 16 }; /* It is set in the tag of true, of a float and of a long string. */

/* The version, the format, bytes that show damage, and the sizes of an instruction, an integer and a float. A sample
 * integer, a sample float and a count of upvalues follow. */
static const char SIGNATURE[] = LUA_SIGNATURE "\x54\0\x19\x93\r\n\x1a\n\4\10\10";
enum { HEADER_SIZE = sizeof SIGNATURE - 1 + sizeof(lua_Integer) + sizeof(lua_Number) + 1 };

typedef struct {
    const uint8_t *at;
    Arena *arena;
} Reader;

/* A size has seven bits to a byte, from the highest. Its last byte has the top bit set. */
static int read_size(Reader *reader) {
    int size = 0;
    do size = size << 7 | (*reader->at & 127);
    while (!(*reader->at++ & 128));
    return size;
}

static const uint8_t *skip(Reader *reader, size_t size) {
    reader->at += size;
    return reader->at - size;
}

static const char *read_string(Reader *reader, int64_t *length) {
    int size = read_size(reader);
    if (!size) return NULL;
    if (length) *length = size - 1;
    return memcpy(arena_alloc(reader->arena, (size_t)size), skip(reader, (size_t)size - 1), (size_t)size - 1);
}

static Constant read_constant(Reader *reader) {
    int tag = *reader->at++;
    Constant constant = {tag % VARIANT_BIT, tag == LUA_TNUMBER, tag >= VARIANT_BIT};
    if (constant.type == LUA_TSTRING) constant.text = read_string(reader, &constant.integer);
    if (constant.type == LUA_TNUMBER)
        memcpy(constant.is_integer ? (void *)&constant.integer : &constant.number, skip(reader, sizeof(int64_t)),
               sizeof(int64_t));
    return constant;
}

static void read_body(Reader *reader, Proto *proto) {
    proto->body.at = reader->at;
    proto->parameters = *reader->at++;
    proto->is_vararg = *reader->at++;
    proto->registers = *reader->at++;
    proto->size = read_size(reader);
    proto->words = skip(reader, (size_t)proto->size * sizeof(uint32_t));
    proto->constant_count = read_size(reader);
    proto->constants = NEW(reader->arena, Constant, proto->constant_count);
    for (int k = 0; k < proto->constant_count; k++) proto->constants[k] = read_constant(reader);
    proto->capture_count = read_size(reader);
    proto->captures = NEW(reader->arena, Capture, proto->capture_count);
    for (int k = 0; k < proto->capture_count; k++) {
        const uint8_t *capture = skip(reader, 3);
        proto->captures[k] = (Capture){capture[0], capture[1]};
    }
    proto->body.size = (size_t)(reader->at - proto->body.at);
}

static void read_lines(Reader *reader, Proto *proto) {
    int count = read_size(reader), line = proto->line;
    const int8_t *steps = (const int8_t *)skip(reader, (size_t)count);
    proto->lines = NEW(reader->arena, int, proto->size);
    read_size(reader); /* There is one absolute line for each mark among the steps. */
    for (int pc = 0; pc < count; pc++) {
        if (steps[pc] == ABSOLUTE_LINE) read_size(reader);
        proto->lines[pc] = line = steps[pc] == ABSOLUTE_LINE ? read_size(reader) : line + steps[pc];
    }
}

static void read_names(Reader *reader, Proto *proto) {
    proto->local_count = read_size(reader);
    proto->locals = NEW(reader->arena, Local, proto->local_count);
    int open[MAX_REGISTERS], depth = 0;
    for (int k = 0; k < proto->local_count; k++) {
        Local *local = &proto->locals[k];
        local->name = read_string(reader, NULL);
        local->first = read_size(reader);
        local->end = read_size(reader);
        /* One that ends its block has no instruction in its scope, and those of that block end where it starts. */
        int ended = local->first - (local->first == local->end && depth < proto->registers);
        while (depth && proto->locals[open[depth - 1]].end <= ended) depth--;
        local->reg = depth;
        open[depth++] = k;
    }
    for (int k = 0, count = read_size(reader); k < count; k++) proto->captures[k].name = read_string(reader, NULL);
}

static Proto *read_function(Reader *reader, const char *outer_source) {
    Proto *proto = NEW(reader->arena, Proto, 1);
    proto->source = read_string(reader, NULL);
    if (!proto->source) proto->source = outer_source;
    proto->line = read_size(reader);
    proto->last_line = read_size(reader);
    read_body(reader, proto);
    proto->child_count = read_size(reader);
    proto->children = NEW(reader->arena, Proto *, proto->child_count);
    for (int k = 0; k < proto->child_count; k++) proto->children[k] = read_function(reader, proto->source);
    read_lines(reader, proto);
    read_names(reader, proto);
    return proto;
}

typedef ARRAY(uint8_t) Collected;

static int collect(lua_State *L, const void *data, size_t size, void *context) {
    (void)L;
    Collected *bytes = context;
    RESERVE(*bytes, bytes->count + (int)size);
    memcpy(bytes->at + bytes->count, data, size);
    bytes->count += (int)size;
    return 0;
}

bool dump_read(lua_State *L, int index, Arena *arena, Dump *dump, Error *error) {
    Collected bytes = {0};
    lua_pushvalue(L, index);
    lua_dump(L, collect, &bytes, false);
    lua_pop(L, 1);
    bool is_known = bytes.count > HEADER_SIZE && memcmp(bytes.at, SIGNATURE, sizeof SIGNATURE - 1) == 0;
    dump->header = (Bytes){is_known ? arena_copy(arena, bytes.at, (size_t)bytes.count) : NULL, HEADER_SIZE};
    free(bytes.at);
    if (!is_known) return error_set(error, "its bytecode is not Lua 5.4's");
    dump->main = read_function(&(Reader){dump->header.at + HEADER_SIZE, arena}, "=?");
    /* Only the list of locals tells which registers are captured. */
    return strcmp(dump->main->source, "=?") != 0 || error_set(error, "its debug information was stripped");
}

static void write_size(luaL_Buffer *out, size_t size) {
    int shift = 0;
    while (size >> shift >= 128) shift += 7;
    for (; shift >= 0; shift -= 7) luaL_addchar(out, (char)((size >> shift & 127) | (shift ? 0 : 128)));
}

static void write_string(luaL_Buffer *out, const char *text) {
    write_size(out, strlen(text) + 1);
    luaL_addstring(out, text);
}

static int line_step(const Proto *proto, int pc) {
    int step = proto->lines[pc] - (pc ? proto->lines[pc - 1] : proto->line);
    return abs(step) > MAX_STEP || pc % MAX_STEPS_IN_A_ROW == MAX_STEPS_IN_A_ROW - 1 ? ABSOLUTE_LINE : step;
}

static void write_lines(luaL_Buffer *out, const Proto *proto) {
    size_t marks = 0;
    write_size(out, (size_t)proto->size);
    for (int pc = 0; pc < proto->size; pc++) {
        luaL_addchar(out, (char)line_step(proto, pc));
        marks += line_step(proto, pc) == ABSOLUTE_LINE;
    }
    write_size(out, marks);
    for (int pc = 0; pc < proto->size; pc++) {
        if (line_step(proto, pc) != ABSOLUTE_LINE) continue;
        write_size(out, (size_t)pc);
        write_size(out, (size_t)proto->lines[pc]);
    }
}

static void write_names(luaL_Buffer *out, const Proto *proto) {
    write_size(out, (size_t)proto->local_count);
    for (const Local *local = proto->locals; local < proto->locals + proto->local_count; local++) {
        write_string(out, local->name);
        write_size(out, (size_t)local->first);
        write_size(out, (size_t)local->end);
    }
    write_size(out, (size_t)proto->capture_count);
    for (int k = 0; k < proto->capture_count; k++) write_string(out, proto->captures[k].name);
}

static void write_function(luaL_Buffer *out, const Proto *proto) {
    write_string(out, proto->source);
    write_size(out, (size_t)proto->line);
    write_size(out, (size_t)proto->last_line);
    luaL_addlstring(out, (const char *)proto->body.at, proto->body.size);
    write_size(out, (size_t)proto->child_count);
    for (int k = 0; k < proto->child_count; k++) write_function(out, proto->children[k]);
    write_lines(out, proto);
    write_names(out, proto);
}

void dump_push(lua_State *L, const Dump *dump) {
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    luaL_addlstring(&out, (const char *)dump->header.at, dump->header.size);
    write_function(&out, dump->main);
    luaL_pushresult(&out);
}
