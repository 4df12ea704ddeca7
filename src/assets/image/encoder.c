#include "assets/image/encoder.h"

#include "base/os.h"
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_DESCRIPTOR = 3 };

bool encoder_start(Encoder *encoder, char *const arguments[], Error *error) {
    int ends[2];
    if (!(encoder->output = tmpfile()) || !(encoder->complaints = tmpfile()) || !os_pipe(ends))
        return error_set(error, "%s", strerror(errno));
    encoder->input = fdopen(ends[1], "wb");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(encoder->complaints), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(encoder->complaints), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(encoder->output), OUTPUT_DESCRIPTOR);
    int cause = posix_spawnp(&encoder->process, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    if (cause) encoder->process = 0;
    if (cause == ENOENT) return error_set(error, "%s is not installed, or is not on the PATH", arguments[0]);
    return !cause || error_set(error, "cannot start %s: %s", arguments[0], strerror(cause));
}

/* Waits for the program, and gives whether it succeeded. Either way, `error` gets the first line that it printed. */
static bool await(Encoder *encoder, Error *error) {
    bool took_all = !ferror(encoder->input);
    took_all &= fclose(encoder->input) == 0;
    int status = -1;
    while (waitpid(encoder->process, &status, 0) < 0 && errno == EINTR) continue;
    encoder->input = NULL;
    encoder->process = 0;
    char complaint[256] = "";
    if (fseek(encoder->complaints, 0, SEEK_SET) != 0 || !fgets(complaint, sizeof complaint, encoder->complaints))
        snprintf(complaint, sizeof complaint,
                 WIFSIGNALED(status) ? "it was killed" : "it ended before the video was made");
    error_set(error, "ffmpeg failed: %.*s", (int)strcspn(complaint, "\r\n"), complaint);
    return took_all && status == 0;
}

bool encoder_write(Encoder *encoder, const void *data, size_t size, Error *error) {
    if (fwrite(data, 1, size, encoder->input) == size) return true;
    await(encoder, error);
    return false;
}

bool encoder_finish(Encoder *encoder, Error *error) {
    struct stat made;
    return await(encoder, error) && fstat(fileno(encoder->output), &made) == 0 && made.st_size > 0;
}

bool encoder_copy(FILE *stream, const void *finished) {
    FILE *made = ((const Encoder *)finished)->output;
    char block[1 << 16];
    if (fseek(made, 0, SEEK_SET) != 0) return false;
    for (size_t size; (size = fread(block, 1, sizeof block, made)) > 0;)
        if (fwrite(block, 1, size, stream) != size) return false;
    return !ferror(made);
}

void encoder_release(Encoder *encoder) {
    if (encoder->process) {
        kill(encoder->process, SIGKILL);
        await(encoder, &(Error){0});
    }
    FILE *streams[] = {encoder->input, encoder->output, encoder->complaints};
    for (size_t k = 0; k < sizeof streams / sizeof(FILE *); k++)
        if (streams[k]) fclose(streams[k]);
    *encoder = (Encoder){0};
}
