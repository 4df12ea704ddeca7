/* Translates a Unity shader, ShaderLab with its Cg or HLSL, into the source of a Lua material. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    const char *path, *text;
    size_t size;
} UnitySource;

/* The translator reads no file itself. What a host gives must last until unity_translate returns. */
typedef struct UnityHost {
    UnitySource builtins; /* declares what scripts/moonlit/unity defines */
    /* Finds the file of an #include in the file at `from`. */
    bool (*include)(const struct UnityHost *host, const char *name, const char *from, UnitySource *found, Error *error);
    /* Finds the shader that calls itself `name`, for UsePass. */
    bool (*shader)(const struct UnityHost *host, const char *name, const char *from, UnitySource *found, Error *error);
} UnityHost;

/* Where a line of the Lua comes from. */
typedef struct {
    const char *file; /* NULL for what the author did not write */
    int line;
    const char *aliases; /* on a function's first line, "lua=shown" for each local that the author knows otherwise */
} UnityLine;

typedef struct {
    Arena arena; /* holds the rest, and is the caller's to release even after a failure */
    const char *lua;
    ARRAY(UnityLine) lines;
    ARRAY(const char *) notices; /* of what is drawn otherwise than in Unity */
} UnityMaterial;

/* `material` starts as all zeros. Errors and notices start with "file:line: ". */
bool unity_translate(const UnityHost *host, UnitySource shader, UnityMaterial *material, Error *error);
