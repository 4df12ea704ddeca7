/* The program: starts Lua, and hands the command line to the scripts. */
#include "api/api.h"
#include "api/start.h"
#include "viewer/viewer.h"
#include <lualib.h>
#include <signal.h>
#include <stdlib.h>

static int run(lua_State *L) {
    luaL_openlibs(L);
    lua_pushcfunction(L, api_open);
    lua_call(L, 0, 1);
    viewer_open(L);
    start_scripts(L, "/proc/self/exe", "commands.main");
    lua_newtable(L);
    char **arguments = lua_touserdata(L, 1);
    for (int k = 0; arguments[k]; k++) lua_pushstring(L, arguments[k]), lua_rawseti(L, -2, k);
    lua_call(L, 1, 1);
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
