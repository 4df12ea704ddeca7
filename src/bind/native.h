/* The table that moonlit's scripts know as `native`; users' scripts never see it. A binding checks its arguments, calls
 * the core and pushes the result. scripts/types/native.lua gives the type and the contract of each. */
#pragma once

#include "assets/image/encoder.h"
#include "render/runtime.h"

/* The functions that need the Runtime have it as their first upvalue. */
static inline Runtime *runtime_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

typedef struct {
    size_t used, limit;
    bool met_limit; /* The last block to be refused was refused for that, and not by the system. */
} Heap;

/* A lua_Alloc whose context is a Heap. */
void *heap_allocate(void *context, void *block, size_t old_size, size_t size);

/* Leaves the table on the stack. */
int native_open(lua_State *L);

/* Each adds its functions to the table on top of the stack. */
void native_add_services(lua_State *L, Runtime *runtime);
void native_add_heap(lua_State *L);
void native_add_files(lua_State *L);
void native_add_processes(lua_State *L);
void native_add_json(lua_State *L);
void native_add_images(lua_State *L);
void native_add_targets(lua_State *L, Runtime *runtime);
void native_add_videos(lua_State *L);
void native_add_meshes(lua_State *L);
void native_add_models(lua_State *L, Runtime *runtime);
void native_add_gltf(lua_State *L);
void native_add_baking(lua_State *L);
void native_add_import(lua_State *L);
void native_add_listings(lua_State *L);
void native_add_compiler(lua_State *L);
void native_add_enums(lua_State *L);
void native_add_drawing(lua_State *L, Runtime *runtime);

Picture *picture_push(lua_State *L);

/* Pushes a picture whose pixels are not cleared, or raises. */
Image *picture_push_new(lua_State *L, lua_Integer width, lua_Integer height, PixelFormat format);

/* Gives the picture at `index` as it is shown and saved: itself, or a copy that is left on the stack. */
const Image *picture_as_bytes(lua_State *L, int index);
/* Does the same, but keeps sixteen bits. */
const Image *picture_as_integers(lua_State *L, int index);

/* Gives NULL unless the value is a video that has been started. */
const Encoder *video_test(lua_State *L, int index);

Mesh *mesh_push(lua_State *L);
void mesh_weigh(lua_State *L, const Mesh *mesh);

/* Returns a failure in the way that Lua's own library does. */
static inline int push_failure(lua_State *L, const char *message) {
    lua_pushnil(L);
    lua_pushstring(L, message);
    return 2;
}
