/* Meshes from lists of vectors, and the built-in shapes. */
#include "bind/native.h"

#include "assets/mesh/shapes.h"
#include <string.h>

typedef struct {
    const char *name;
    int plane, size;
    bool last_is_optional; /* and 1 if it is left out */
} Attribute;

static const Attribute attributes[] = {
    {"positions", VERTEX_POSITION, 3},
    {"normals", VERTEX_NORMAL, 3},
    {"tangents", VERTEX_TANGENT, 4, true},
    {"uvs", VERTEX_UV, 2},
    {"uvs2", VERTEX_UV2, 2},
    {"colors", VERTEX_COLOR, 4, true},
};

Mesh *mesh_push(lua_State *L) { return &((HeldMesh *)userdata_push(L, &mesh_kind, sizeof(HeldMesh), 1))->mesh; }

void mesh_weigh(lua_State *L, const Mesh *mesh) {
    userdata_weigh(L, sizeof(float) * ((size_t)mesh->vertex_count * VERTEX_INPUTS + (size_t)mesh->triangle_count * 3));
}

static int finished(lua_State *L, const Mesh *mesh) {
    mesh_weigh(L, mesh);
    return 1;
}

static int l_release(lua_State *L) {
    mesh_release(&((HeldMesh *)lua_touserdata(L, 1))->mesh);
    return 0;
}

static bool is_model_field(const char *name) {
    static const char *const names[] = {"parts", "name", "material", "material_name", "cameras", "lights"};
    for (int k = 0; k < COUNT_OF(names); k++)
        if (strcmp(name, names[k]) == 0) return true;
    return false;
}

/* A mesh that is no model is its own one part. */
static void push_only_part(lua_State *L) {
    lua_newtable(L);
    lua_pushvalue(L, 1);
    lua_rawseti(L, -2, 1);
}

static int l_index(lua_State *L) {
    const Mesh *mesh = mesh_test(L, 1);
    const char *name = luaL_tolstring(L, 2, NULL);
    if (strcmp(name, "triangle_count") == 0)
        lua_pushinteger(L, mesh->triangle_count);
    else if (strcmp(name, "vertex_count") == 0)
        lua_pushinteger(L, mesh->vertex_count);
    else if (strcmp(name, "min") == 0)
        vector_push(L, mesh->min, 3);
    else if (strcmp(name, "max") == 0)
        vector_push(L, mesh->max, 3);
    else if (!is_model_field(name))
        return luaL_error(L,
                          "a mesh has no field '%s', only triangle_count, vertex_count, min, max, parts, name, "
                          "material, material_name, cameras and lights",
                          name);
    else if (lua_getiuservalue(L, 1, 1) == LUA_TTABLE)
        lua_getfield(L, -1, name);
    else if (strcmp(name, "parts") == 0)
        push_only_part(L);
    return 1;
}

static const char *describe(lua_State *L, int index) {
    Operand operand;
    operand_read(L, index, false, &operand);
    return operand_name(&operand);
}

/* Of the list on top of the stack. */
static void read_attribute(lua_State *L, Mesh *mesh, const Attribute *attribute) {
    Error error;
    if (!lua_istable(L, -1))
        luaL_error(L, "'%s' is %s, but must be a list of vectors", attribute->name, describe(L, -1));
    if ((lua_Integer)lua_rawlen(L, -1) != mesh->vertex_count)
        luaL_error(L, "the mesh has %d positions but %I %s; the lists must be equally long", mesh->vertex_count,
                   (lua_Integer)lua_rawlen(L, -1), attribute->name);
    if (!mesh->plane[attribute->plane] && !mesh_add_attribute(mesh, attribute->plane, attribute->size, &error))
        luaL_error(L, "%s", error.message);
    for (int v = 0; v < mesh->vertex_count; v++, lua_pop(L, 1)) {
        float value[4] = {[3] = 1};
        lua_rawgeti(L, -1, v + 1);
        int size = vector_read(L, -1, false, value);
        if (size != attribute->size && !(attribute->last_is_optional && size == attribute->size - 1))
            luaL_error(L, "%s[%d] is %s, but must be a float%d", attribute->name, v + 1, describe(L, -1),
                       attribute->size);
        mesh_set(mesh, attribute->plane, attribute->size, (uint32_t)v, value);
    }
}

static void read_indices(lua_State *L, Mesh *mesh, int list) {
    for (int k = 0; k < 3 * mesh->triangle_count; k++) {
        lua_Integer index = k + 1;
        if (lua_istable(L, list)) {
            index = lua_rawgeti(L, list, k + 1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
            if (index < 1 || index > mesh->vertex_count)
                luaL_error(L, "indices[%d] is %s, but the positions count from 1 to %d", k + 1,
                           luaL_tolstring(L, -1, NULL), mesh->vertex_count);
            lua_pop(L, 1);
        }
        mesh->indices[k] = (uint32_t)index - 1;
    }
}

/* new_mesh { positions, indices, ... }. Without indices, each three positions make a triangle. */
static int l_new_mesh(lua_State *L) {
    lua_settop(L, 1);
    if (lua_getfield(L, 1, "positions") != LUA_TTABLE)
        return luaL_error(L, "a Mesh needs 'positions', a list of float3");
    bool indexed = lua_getfield(L, 1, "indices") != LUA_TNIL;
    if (indexed && !lua_istable(L, 3))
        return luaL_error(L, "'indices' is %s, but must be a flat list of numbers", describe(L, 3));
    lua_Integer corners = (lua_Integer)lua_rawlen(L, indexed ? 3 : 2);
    if (corners % 3)
        return luaL_error(L, "the mesh has %I %s, but each triangle takes three", corners,
                          indexed ? "indices" : "positions and no indices");
    Mesh *mesh = mesh_push(L);
    Error error;
    if (!mesh_create(mesh, (int64_t)lua_rawlen(L, 2), corners / 3, &error)) return luaL_error(L, "%s", error.message);
    for (int k = 0; k < COUNT_OF(attributes); k++, lua_pop(L, 1))
        if (lua_getfield(L, 1, attributes[k].name) != LUA_TNIL) read_attribute(L, mesh, &attributes[k]);
    read_indices(L, mesh, 3);
    return mesh_finish(mesh, &error) ? finished(L, mesh) : luaL_error(L, "%s", error.message);
}

/* new_shape(its place in `shapes`, segments or nil) */
static int l_new_shape(lua_State *L) {
    int index = (int)luaL_checkinteger(L, 1) - 1;
    luaL_argcheck(L, index >= 0 && shape_name_at(index), 1, "no such shape");
    lua_Integer segments = luaL_optinteger(L, 2, 0);
    Mesh *mesh = mesh_push(L);
    Error error;
    return shape_build(mesh, index, segments, &error) ? finished(L, mesh) : luaL_error(L, "%s", error.message);
}

/* describe_mesh(mesh, table) gives one with the same triangles and more fields, which has materials of its own. */
static int l_describe_mesh(lua_State *L) {
    userdata_check(L, 1, &mesh_kind);
    lua_settop(L, 2);
    ((HeldMesh *)userdata_push(L, &mesh_kind, sizeof(HeldMesh), 2))->shared = mesh_test(L, 1);
    lua_insert(L, 1);
    lua_setiuservalue(L, 1, 1);
    lua_setiuservalue(L, 1, 2);
    return 1;
}

static int l_number_corners(lua_State *L) {
    userdata_check(L, 1, &mesh_kind);
    Mesh *mesh = mesh_push(L);
    Error error;
    return mesh_number_corners(mesh, mesh_test(L, 1), &error) ? finished(L, mesh) : luaL_error(L, "%s", error.message);
}

void native_add_meshes(lua_State *L) {
    static const luaL_Reg functions[] = {{"new_mesh", l_new_mesh},
                                         {"new_shape", l_new_shape},
                                         {"describe_mesh", l_describe_mesh},
                                         {"number_corners", l_number_corners},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
    lua_newtable(L);
    for (int k = 0; shape_name_at(k); k++) {
        lua_pushstring(L, shape_name_at(k));
        lua_rawseti(L, -2, k + 1);
    }
    lua_setfield(L, -2, "shapes");
    userdata_define(L, &mesh_kind, (const luaL_Reg[]){{"__gc", l_release}, {"__index", l_index}, {0}}, 0);
    lua_pop(L, 1);
}
