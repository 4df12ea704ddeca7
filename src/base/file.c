#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

/* The length of a path up to and including its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

static char *read_open_file(FILE *file, const char *path, size_t limit, size_t *size, Error *error) {
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) {
        error_set(error, "%s: not a regular file", path);
        return NULL;
    }
    if ((size_t)status.st_size > limit) {
        error_set(error, "%s: the file is past the limit of %zu MiB", path, limit >> 20);
        return NULL;
    }
    char *data = malloc((size_t)status.st_size + 1);
    if (data) *size = fread(data, 1, (size_t)status.st_size, file);
    if (data && !ferror(file)) return data;
    error_set(error, "%s: %s", path, strerror(errno));
    free(data);
    return NULL;
}

char *file_read(const char *path, size_t limit, size_t *size, Error *error) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* opening a pipe must not wait */
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!file) {
        error_set(error, "%s: %s", path, strerror(errno));
        return NULL;
    }
    char *data = read_open_file(file, path, limit, size, error);
    fclose(file);
    return data;
}

/* Gives false, and leaves errno as it was. */
static bool abandon(const char *path) {
    int cause = errno;
    unlink(path);
    errno = cause;
    return false;
}

/* Only root may give a file away, so a failure to keep the owner is no error. */
static bool keep_access(FILE *file, const struct stat *old) {
    if (fchown(fileno(file), old->st_uid, old->st_gid) != 0 && errno != EPERM && errno != EINVAL) return false;
    return fchmod(fileno(file), old->st_mode & ALLPERMS) == 0;
}

static bool write_new(const char *path, FileFiller *fill, const void *content, const struct stat *old) {
    FILE *file = fopen(path, "wbxe");
    if (!file) return false;
    bool written = (!old || keep_access(file, old)) && fill(file, content) && !ferror(file);
    written &= fclose(file) == 0;
    return written || abandon(path);
}

static bool write_over(const char *path, FileFiller *fill, const void *content) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && (!(old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(path, W_OK) != 0)) {
        errno = EACCES; /* Renaming would succeed, and root passes `access` whatever the mode. */
        return false;
    }
    char aside[PATH_MAX + 32];
    snprintf(aside, sizeof aside, "%.*s.moonlit-%d.part", folder_length(path), path, (int)getpid());
    unlink(aside); /* A killed run with the same process id may have left one. */
    return write_new(aside, fill, content, exists ? &old : NULL) && (rename(aside, path) == 0 || abandon(aside));
}

bool file_write(const char *path, FileFiller *fill, const void *content, bool replace, Error *error) {
    sigset_t endings, before; /* Ctrl-C waits, so that it leaves no part of a file behind. */
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, &before);
    bool done = replace ? write_over(path, fill, content) : write_new(path, fill, content, NULL);
    if (!done) error_set(error, "%s: %s", path, errno == EACCES ? "it, or its folder, is read-only" : strerror(errno));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return done;
}

bool file_target(const char *path, char target[PATH_MAX], Error *error) {
    char link[PATH_MAX];
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (int followed = 0; followed < MAX_LINKS && length < PATH_MAX; followed++) {
        int size = (int)readlink(target, link, sizeof link);
        if (size <= 0) return true;
        int kept = link[0] == '/' ? 0 : folder_length(target);
        length = kept + snprintf(target + kept, (size_t)(PATH_MAX - kept), "%.*s", size, link);
    }
    return error_set(error, "%s: %s", path, strerror(length < PATH_MAX ? ELOOP : ENAMETOOLONG));
}
