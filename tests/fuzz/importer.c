/* For libFuzzer: any bytes are a shader, and also every file that it includes or uses a pass of. Those that name a
 * SubShader are Unity's, and the rest are GLSL. */
#include "import/toy/toy.h"
#include "import/unity/unity.h"

#include "base/file.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    ImportHost host;
    ImportSource input;
} Host;

/* What follows the last form feed, so that an included file can differ from the shader. */
static bool find(const ImportHost *host, const char *name, const char *from, ImportSource *found, Error *error) {
    ImportSource input = ((const Host *)host)->input;
    const char *start = memrchr(input.text, '\f', input.size);
    if (!*name) return error_set(error, "%s names no file", from);
    *found = start ? (ImportSource){name, start, (size_t)(input.text + input.size - start)} : input;
    return true;
}

/* Reads the file at the source's path, unless it has done so before. */
static ImportSource loaded(ImportSource *source) {
    Error error;
    if (!source->text) source->text = file_read(source->path, SIZE_MAX, &source->size, &error);
    if (source->text) return *source;
    fprintf(stderr, "%s; run this from the project's root\n", error.message);
    exit(EXIT_FAILURE);
}

static bool as_unity(Host *host, ImportSource shader, ImportResult *material, Error *error) {
    static ImportSource builtins = {"scripts/moonlit/unity/builtins.cginc"};
    host->host.builtins = loaded(&builtins);
    return unity_translate(&host->host, find, shader, material, error);
}

/* With a form feed it is a Shadertoy, whose Common is what follows that, and whose buffer is its image over again. */
static bool as_glsl(Host *host, ImportSource shader, ImportResult *material, Error *error) {
    static ImportSource builtins = {"scripts/moonlit/glsl/builtins.glsl"};
    host->host.builtins = loaded(&builtins);
    ImportSource common = {"common", shader.text + shader.size, host->input.size - shader.size};
    ToyPass passes[] = {{NULL, "", common, shader}, {NULL, "uniform sampler3D iChannel1;", common, shader}};
    ToyKind kind = memmem(shader.text, shader.size, "BRDF", 4) ? TOY_BRDF : common.size ? TOY_SHADERTOY : TOY_FRAGMENT;
    if (kind == TOY_SHADERTOY) passes[0].name = "Buffer A";
    return toy_translate(&host->host, &(Toy){kind, shader.path, "", {passes, passes[0].name ? 2 : 1}}, material, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Host host = {{.find_include = find}, {"fuzzed", (const char *)data, size}};
    ImportSource shader = host.input;
    const char *end = memrchr(shader.text, '\f', size);
    if (end) shader.size = (size_t)(end - shader.text);
    ImportResult material = {0};
    Error error = {0};
    bool translated = (memmem(data, size, "SubShader", 9) ? as_unity : as_glsl)(&host, shader, &material, &error);
    if (translated ? !strstr(material.lua, "return Material") : !strchr(error.message, ':')) abort();
    arena_release(&material.arena);
    return 0;
}
