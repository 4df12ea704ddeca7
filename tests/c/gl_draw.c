/* Draws with OpenGL and no display, as the words on standard input say. Data comes in files of 32-bit floats.
 *   frame FORMAT W H FILE      the target, and what it starts with, unless the file is empty
 *   clear R G B                which an sRGB target encodes; depth is cleared too
 *   program VERTEX FRAGMENT
 *   use NUMBER                 an earlier program, counted from 1
 *   mesh FILE                  starts a mesh with these 32-bit indices; without one, vertices are taken in order
 *   attribute PLACE SIZE FILE
 *   uniform NAME COUNT ...     a matrix row by row
 *   texture UNIT TARGET LEVEL WRAP FORMAT W H FILE     it is then at UNIT + 1
 *   state CULL TEST WRITE SOURCE DESTINATION
 *   draw VERTICES
 *   time FRAMES                draws it all that many times more, and prints the milliseconds of each
 *   save FILE                  as it is stored, so an sRGB target is not decoded */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LONGEST_WORD = 255, LARGEST_FILE = 1 << 24, MOST_PROGRAMS = 1 << 12, MOST_STEPS = 1 << 18 };

static char data[LARGEST_FILE];
static GLuint programs[MOST_PROGRAMS], program;
static GLint program_count, width, height, has_indices;

/* What an application would ask of OpenGL in every frame is kept as steps. Compiling and uploading are done once. */
typedef struct Step {
    void (*run)(const struct Step *step);
    GLint numbers[5];
    float values[16];
} Step;

static Step steps[MOST_STEPS];
static int step_count;

static void need(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "gl_draw: %s\n", what);
    exit(1);
}

static void take(Step step) {
    need(step_count < MOST_STEPS, "there are too many steps");
    steps[step_count++] = step;
    step.run(&step);
}

static const char *word(void) {
    static char text[LONGEST_WORD + 1];
    return scanf("%255s", text) == 1 ? text : "";
}

static int integer(void) { return (int)strtol(word(), NULL, 0); }

/* Fills `data`, and gives its size. */
static GLint load(void) {
    FILE *file = fopen(word(), "rb");
    need(file != NULL, "a file is missing");
    GLint size = (GLint)fread(data, 1, sizeof data, file);
    fclose(file);
    return size;
}

static void start(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    need(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "EGL does not start");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    need(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "there is no OpenGL 3.3");
    GLuint vertices;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_FRAMEBUFFER_SRGB);
}

static void frame(void) {
    GLuint target, color, depth;
    GLint format = integer();
    width = integer();
    height = integer();
    const char *floats = load() ? data : NULL;
    glGenFramebuffers(1, &target);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glGenTextures(1, &color);
    glBindTexture(GL_TEXTURE_2D, color);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_FLOAT, floats);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0);
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT32F, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    glViewport(0, 0, width, height);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
}

static void use_program(const Step *step) { glUseProgram((GLuint)step->numbers[0]); }

static void use(void) {
    program = programs[integer() - 1];
    take((Step){use_program, {(GLint)program}});
}

static void build_program(void) {
    need(program_count < MOST_PROGRAMS, "there are too many programs");
    program = programs[program_count++] = glCreateProgram();
    for (int k = 0; k < 2; k++) {
        GLuint stage = glCreateShader(k ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GLint size = load();
        glShaderSource(stage, 1, (const char *[]){data}, &size);
        glCompileShader(stage);
        glAttachShader(program, stage);
        GLint compiled;
        glGetShaderiv(stage, GL_COMPILE_STATUS, &compiled);
        glGetShaderInfoLog(stage, sizeof data, NULL, data);
        need(compiled, data);
    }
    GLint linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof data, NULL, data);
    need(linked, data);
    take((Step){use_program, {(GLint)program}});
}

static void bind_mesh(const Step *step) { glBindVertexArray((GLuint)step->numbers[0]); }

static void mesh(void) {
    GLuint vertices, indices;
    glGenVertexArrays(1, &vertices);
    take((Step){bind_mesh, {(GLint)vertices}});
    glGenBuffers(1, &indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, load(), data, GL_STATIC_DRAW);
    has_indices = 1;
}

static void attribute(void) {
    GLuint buffer, place = (GLuint)integer();
    GLint size = integer(), bytes = load();
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, bytes, data, GL_STATIC_DRAW);
    glVertexAttribPointer(place, size, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(place);
}

static void set_uniform(const Step *step) {
    GLint place = step->numbers[0], count = step->numbers[1];
    const PFNGLUNIFORM1FVPROC vectors[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    if (count == 0) glUniform1i(place, step->numbers[2]);
    if (count >= 1 && count <= 4) vectors[count - 1](place, 1, step->values);
    if (count > 4) (count == 9 ? glUniformMatrix3fv : glUniformMatrix4fv)(place, 1, GL_TRUE, step->values);
}

/* A count of 0 stands for one integer. */
static void uniform(void) {
    GLint place = glGetUniformLocation(program, word()), count = integer();
    Step step = {set_uniform, {place, count, count == 0 ? integer() : 0}, {0}};
    for (int k = 0; k < count && k < 16; k++) step.values[k] = strtof(word(), NULL);
    if (place >= 0) take(step);
}

/* A flat one gets its mip levels from OpenGL. */
static void texture(void) {
    GLuint unit = (GLuint)integer(), face = (GLuint)integer(), name;
    GLenum target = face == GL_TEXTURE_2D ? face : GL_TEXTURE_CUBE_MAP;
    GLint level = integer(), wrap = integer(), format = integer(), across = integer(), up = integer();
    load();
    if (target == GL_TEXTURE_CUBE_MAP) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glActiveTexture(GL_TEXTURE1 + unit);
    if (level == 0 && face <= GL_TEXTURE_CUBE_MAP_POSITIVE_X) glGenTextures(1, &name), glBindTexture(target, name);
    glTexImage2D(face, level, format, across, up, 0, GL_RGBA, GL_FLOAT, data);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, wrap);
    target == GL_TEXTURE_2D ? glGenerateMipmap(target) : glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, level);
    glActiveTexture(GL_TEXTURE0);
}

static void set_state(const Step *step) {
    GLenum cull = (GLenum)step->numbers[0], source = (GLenum)step->numbers[3], destination = (GLenum)step->numbers[4];
    cull ? (glEnable(GL_CULL_FACE), glCullFace(cull)) : glDisable(GL_CULL_FACE);
    glDepthFunc((GLenum)step->numbers[1]);
    glDepthMask((GLboolean)step->numbers[2]);
    (source == GL_ONE && destination == GL_ZERO ? glDisable : glEnable)(GL_BLEND);
    glBlendFunc(source, destination);
}

static void state(void) {
    Step step = {.run = set_state};
    for (int k = 0; k < 5; k++) step.numbers[k] = integer();
    take(step);
}

static void clear_target(const Step *step) {
    glClearBufferfv(GL_COLOR, 0, step->values);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
}

static void clear(void) {
    Step step = {.run = clear_target, .values[3] = 1};
    for (int k = 0; k < 3; k++) step.values[k] = strtof(word(), NULL);
    take(step);
}

static void draw_in_order(const Step *step) { glDrawArrays(GL_TRIANGLES, 0, step->numbers[0]); }
static void draw_indexed(const Step *step) { glDrawElements(GL_TRIANGLES, step->numbers[0], GL_UNSIGNED_INT, NULL); }
static void draw(void) { take((Step){has_indices ? draw_indexed : draw_in_order, {integer()}}); }

static double milliseconds_when_finished(void) {
    struct timespec now;
    glFinish();
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static void time_frames(void) {
    for (int left = integer(); left > 0; left--) {
        double before = milliseconds_when_finished();
        for (const Step *step = steps; step < steps + step_count; step++) step->run(step);
        printf("%f\n", milliseconds_when_finished() - before);
    }
}

static void save(void) {
    FILE *file = fopen(word(), "wb");
    need(file != NULL, "a file cannot be written");
    glDisable(GL_FRAMEBUFFER_SRGB);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT, data);
    fwrite(data, 4 * sizeof(float), (size_t)width * (size_t)height, file);
    fclose(file);
}

int main(void) {
    static const struct {
        const char *name;
        void (*run)(void);
    } commands[] = {{"frame", frame},
                    {"clear", clear},
                    {"program", build_program},
                    {"use", use},
                    {"mesh", mesh},
                    {"attribute", attribute},
                    {"uniform", uniform},
                    {"texture", texture},
                    {"state", state},
                    {"draw", draw},
                    {"time", time_frames},
                    {"save", save},
                    {0}};
    start();
    for (const char *name = word(); *name; name = word()) {
        int k = 0;
        while (commands[k].name && strcmp(commands[k].name, name) != 0) k++;
        need(commands[k].name != NULL, name);
        commands[k].run();
        need(glGetError() == GL_NO_ERROR, commands[k].name);
    }
    return 0;
}
