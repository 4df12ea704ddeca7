/* The program: starts Lua, and hands the command line to the scripts. */
#include "base/os.h"
#include "bind/native.h"
#include "bind/start.h"
#include "viewer/viewer.h"
#include <fcntl.h>
#include <lualib.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int run(lua_State *L) {
    luaL_openlibs(L);
    lua_pushcfunction(L, native_open);
    lua_call(L, 0, 1);
    viewer_open(L);
    start_scripts(L, os_program_path(), "commands.main");
    lua_newtable(L);
    char **arguments = lua_touserdata(L, 1);
    for (int k = 0; arguments[k]; k++) {
        lua_pushstring(L, arguments[k]);
        lua_rawseti(L, -2, k);
    }
    lua_call(L, 1, 1);
    return 1;
}

/* A closed standard stream would give its number to the next file that is opened, which would then get what is printed.
 * One that is open only for reading refuses writes just as a closed one does. */
static void hold_standard_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
}

/* Lua's print reports no failure, so this looks at the end, however that comes. */
static void check_standard_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return;
    fputs("moonlit: cannot write to standard output\n", stderr);
    _Exit(EXIT_FAILURE);
}

int main(int count, char **arguments) {
    (void)count;
    hold_standard_streams();
    atexit(check_standard_output);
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
