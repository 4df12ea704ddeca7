/* Starts Lua, gives it the native functions, and hands over to scripts/main.lua. */
#include "api/api.h"
#include "viewer/viewer.h"
#include <limits.h>
#include <lualib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The nearest folder above the program that holds our scripts. */
static bool find_root(char root[PATH_MAX]) {
    if (!realpath("/proc/self/exe", root)) return false;
    for (char *slash; (slash = strrchr(root, '/'));) {
        char script[PATH_MAX + 32];
        *slash = '\0';
        snprintf(script, sizeof script, "%s/scripts/main.lua", root);
        if (access(script, R_OK) == 0) return true;
    }
    return false;
}

static int run(lua_State *L) {
    char root[PATH_MAX];
    if (!find_root(root)) return luaL_error(L, "cannot find scripts/main.lua in any folder above the program");
    luaL_openlibs(L);
    if (luaL_loadfile(L, lua_pushfstring(L, "%s/scripts/main.lua", root)) != LUA_OK) return lua_error(L);
    lua_pushcfunction(L, api_open);
    lua_call(L, 0, 1);
    viewer_open(L);
    lua_pushstring(L, root);
    lua_newtable(L);
    char **arguments = lua_touserdata(L, 1);
    for (int k = 0; arguments[k]; k++) lua_pushstring(L, arguments[k]), lua_rawseti(L, -2, k);
    lua_call(L, 3, 1);
    return 1;
}

int main(int count, char **arguments) {
    (void)count;
    signal(SIGPIPE, SIG_IGN); /* a closed pipe is an error to report, like any other failed write */
    Heap heap = {.limit = SIZE_MAX};
    lua_State *L = lua_newstate(heap_allocate, &heap);
    if (!L) return EXIT_FAILURE;
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, (void *)arguments);
    bool ran = lua_pcall(L, 1, 1, 0) == LUA_OK;
    int status = ran ? (int)lua_tointeger(L, -1) : EXIT_FAILURE;
    if (!ran) fprintf(stderr, "moonlit: %s\n", lua_tostring(L, -1));
    lua_close(L);
    return status;
}
