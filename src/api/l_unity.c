/* Unity's shaders, translated into Lua. */
#include "api/api.h"

void open_unity(lua_State *L) { (void)L; }
