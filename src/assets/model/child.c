/* The child leaves its answer in a temporary file. */
#include "assets/model/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAST_SECONDS = 2, BYTES_PER_SECOND = 250000, WAIT_MICROSECONDS = 2000 };

typedef struct {
    Model counts; /* The parent uses only its counts, as its pointers are the child's. */
    bool is_read;
    Error error;
} Answer;

static void write_part(FILE *out, const Mesh *part) {
    fwrite(part, sizeof *part, 1, out);
    for (int k = 0; k < VERTEX_INPUTS; k++)
        if (part->plane[k]) fwrite(part->plane[k], sizeof(float), (size_t)part->vertex_count, out);
    fwrite(part->indices, 3 * sizeof(uint32_t), (size_t)part->triangle_count, out);
}

static bool write_answer(FILE *out, const Answer *answer) {
    const Model *model = &answer->counts;
    fwrite(answer, sizeof *answer, 1, out);
    EACH (fact, model->facts) fwrite(fact, sizeof *fact, 1, out);
    if (model->text.count) fwrite(model->text.at, 1, (size_t)model->text.count, out);
    EACH (part, model->parts)
        if (answer->is_read) write_part(out, part);
    return fflush(out) == 0 && !ferror(out);
}

static bool take(FILE *in, void *into, size_t size, int count, Error *error) {
    return count == 0 || fread(into, size, (size_t)count, in) == (size_t)count ||
           error_set(error, "%s", strerror(errno));
}

static bool read_part(FILE *in, Mesh *part, Error *error) {
    Mesh sent;
    if (!take(in, &sent, sizeof sent, 1, error) || !mesh_create(part, sent.vertex_count, sent.triangle_count, error))
        return false;
    for (int k = 0; k < VERTEX_INPUTS; k++) {
        if (!sent.plane[k]) continue;
        if (!part->plane[k] && !mesh_add_attribute(part, k, 1, error)) return false;
        if (!take(in, part->plane[k], sizeof(float), part->vertex_count, error)) return false;
    }
    return take(in, part->indices, 3 * sizeof(uint32_t), part->triangle_count, error) && mesh_finish(part, error);
}

static bool read_answer(Model *model, FILE *in, Error *error) {
    Answer answer;
    if (fseek(in, 0, SEEK_SET) != 0 || !take(in, &answer, sizeof answer, 1, error))
        return error_set(error, "%s", strerror(errno));
    RESERVE(model->facts, answer.counts.facts.count);
    RESERVE(model->text, answer.counts.text.count);
    if (!take(in, model->facts.at, sizeof(Fact), answer.counts.facts.count, error) ||
        !take(in, model->text.at, 1, answer.counts.text.count, error))
        return false;
    model->facts.count = answer.counts.facts.count;
    model->text.count = answer.counts.text.count;
    if (!answer.is_read) return error_set(error, "%s", answer.error.message);
    for (int k = 0; k < answer.counts.parts.count; k++) {
        PUSH(model->parts, (Mesh){0});
        if (!read_part(in, &model->parts.at[k], error)) return false;
    }
    return true;
}

static pid_t start_child(FILE *out, ModelReader *reader, const void *input, size_t size) {
    pid_t child = fork();
    if (child != 0) return child;
    rlim_t seconds = LEAST_SECONDS + size / BYTES_PER_SECOND;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    close(STDERR_FILENO);
    Answer answer = {0};
    answer.is_read = reader(&answer.counts, input, &answer.error);
    _exit(!write_answer(out, &answer));
}

static bool await_child(pid_t child, Patience patience, Error *error) {
    if (child < 0) return error_set(error, "%s", strerror(errno));
    int status = -1;
    bool stopped = false;
    while (waitpid(child, &status, WNOHANG) == 0) {
        usleep(WAIT_MICROSECONDS);
        if (!stopped && patience.asks_to_stop(patience.context)) stopped = kill(child, SIGKILL) == 0;
    }
    return status == 0 || error_set(error, "%s", stopped ? "loading was stopped" : "the model is damaged or cut short");
}

bool model_read_in_child(Model *model, ModelReader *reader, const void *input, size_t size, Patience patience,
                         Error *error) {
    FILE *answer = tmpfile();
    if (!answer) return error_set(error, "%s", strerror(errno));
    bool is_read =
        await_child(start_child(answer, reader, input, size), patience, error) && read_answer(model, answer, error);
    fclose(answer);
    return is_read;
}
