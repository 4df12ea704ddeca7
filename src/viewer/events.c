#include "viewer/events.h"

#include "value/userdata.h"

static int push(lua_State *L, const char *name, const char *text, int modifiers) {
    lua_newtable(L);
    set_string(L, "name", name);
    set_string(L, "text", text);
    set_boolean(L, "shift", modifiers & KMOD_SHIFT);
    set_boolean(L, "control", modifiers & KMOD_CTRL);
    return 1;
}

static int push_pointer(lua_State *L, int modifiers, const char *name, int x, int y, const char *detail, int value) {
    push(L, name, NULL, modifiers);
    set_integer(L, "x", x);
    set_integer(L, "y", y);
    set_integer(L, detail, value);
    return 1;
}

/* A key whose letter is not Latin, or a digit that needs Shift, goes by the name that its place has on a US keyboard.
 */
static const char *key_name(SDL_Keysym key) {
    bool is_letter = key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
    bool is_digit = key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0;
    bool is_latin = key.sym > 0 && key.sym <= SDLK_DELETE;
    return is_digit || (is_letter && !is_latin) ? SDL_GetScancodeName(key.scancode) : SDL_GetKeyName(key.sym);
}

int event_push(lua_State *L, const SDL_Event *event, int *modifiers) {
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) *modifiers = event->key.keysym.mod;
    switch (event->type) {
    case SDL_QUIT: return push(L, "quit", NULL, 0);
    case SDL_MOUSEMOTION:
        return push_pointer(L, *modifiers, "move", event->motion.x, event->motion.y, "held", (int)event->motion.state);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return push_pointer(L, *modifiers, event->button.state ? "press" : "release", event->button.x, event->button.y,
                            "button", event->button.button);
    case SDL_MOUSEWHEEL:
        push(L, "wheel", NULL, 0);
        set_integer(L, "notches", event->wheel.y);
        return 1;
    case SDL_KEYDOWN: return push(L, "key", key_name(event->key.keysym), event->key.keysym.mod);
    case SDL_KEYUP: return push(L, "key_up", key_name(event->key.keysym), event->key.keysym.mod);
    case SDL_TEXTINPUT: return push(L, "text", event->text.text, 0);
    case SDL_DROPFILE:
        push(L, "drop", event->drop.file, 0);
        SDL_free(event->drop.file);
        return 1;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_EXPOSED || event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED)
            return push(L, "expose", NULL, 0);
        return 0;
    default: return 0;
    }
}
