#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *read_open_file(FILE *file, const char *path, size_t limit, size_t *size, Error *error) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) {
        fail(error, "%s: not a regular file", path);
        return NULL;
    }
    if ((size_t)status.st_size > limit) {
        fail(error, "%s: the file is past the limit of %zu MiB", path, limit >> 20);
        return NULL;
    }
    char *data = malloc((size_t)status.st_size + 1);
    if (data) *size = fread(data, 1, (size_t)status.st_size, file);
    if (data && !ferror(file)) return data;
    fail(error, "%s: %s", path, strerror(errno));
    free(data);
    return NULL;
}

char *file_read(const char *path, size_t limit, size_t *size, Error *error) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* opening a pipe must not wait */
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!file) {
        fail(error, "%s: %s", path, strerror(errno));
        return NULL;
    }
    char *data = read_open_file(file, path, limit, size, error);
    fclose(file);
    return data;
}

static bool write_new(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wbx");
    if (!file) return false;
    bool written = fwrite(data, 1, size, file) == size;
    if (fclose(file) == 0 && written) return true;
    int cause = errno;
    unlink(path);
    errno = cause;
    return false;
}

static bool write_over(const char *path, const void *data, size_t size) {
    char aside[PATH_MAX + 32];
    const char *slash = strrchr(path, '/');
    snprintf(aside, sizeof aside, "%.*s.moonlit-%d.part", slash ? (int)(slash + 1 - path) : 0, path, (int)getpid());
    unlink(aside); /* a killed run with the same process id may have left one */
    if (!write_new(aside, data, size)) return false;
    if (rename(aside, path) == 0) return true;
    int cause = errno;
    unlink(aside);
    errno = cause;
    return false;
}

bool file_write(const char *path, const void *data, size_t size, bool replace, Error *error) {
    sigset_t endings, before; /* Ctrl-C waits, so that it leaves no part of a file behind */
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, &before);
    bool done = (replace ? write_over : write_new)(path, data, size) || fail(error, "%s: %s", path, strerror(errno));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return done;
}
