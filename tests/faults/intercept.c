// Preloaded, it lets Python see and fail each call that changes a file under `root`, LanceDB's calls included.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

char root[PATH_MAX];
int (*hook)(const char *call, const char *path, const void *data, size_t size);  // returns an errno, or 0 to go on
static __thread int in_hook;

static int refused(const char *call, int descriptor, const char *name, const void *data, size_t size) {
    char path[2 * PATH_MAX] = "", link[32];
    if (!hook || in_hook) return 0;
    if (descriptor != AT_FDCWD && !(name && *name == '/')) {
        snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
        if (readlink(link, path, PATH_MAX - 1) < 0) return 0;
        if (name) strcat(path, "/");
    }
    if (name) strncat(path, name, PATH_MAX - 1);
    if (strncmp(path, root, strlen(root))) return 0;
    in_hook = 1;
    int error = hook(call, path, data, size);
    in_hook = 0;
    if (error) errno = error;
    return error;
}

#define INTERCEPT(type, function, parameters, arguments, ...) \
    type function parameters { \
        static type (*real) parameters; \
        if (!real) real = dlsym(RTLD_NEXT, #function); \
        return refused(__VA_ARGS__) ? -1 : real arguments; \
    }

INTERCEPT(ssize_t, write, (int file, const void *data, size_t size), (file, data, size), "write", file, 0, data, size)
INTERCEPT(int, ftruncate64, (int file, off64_t size), (file, size), "truncate", file, 0, 0, 0)
INTERCEPT(int, fsync, (int file), (file), "sync", file, 0, 0, 0)
INTERCEPT(int, rename, (const char *from, const char *to), (from, to), "rename", AT_FDCWD, to, 0, 0)
INTERCEPT(int, linkat, (int in, const char *from, int at, const char *to, int flags), (in, from, at, to, flags),
          "rename", at, to, 0, 0)
INTERCEPT(int, mkdir, (const char *path, mode_t mode), (path, mode), "mkdir", AT_FDCWD, path, 0, 0)
INTERCEPT(int, rmdir, (const char *path), (path), "delete", AT_FDCWD, path, 0, 0)
INTERCEPT(int, unlink, (const char *path), (path), "delete", AT_FDCWD, path, 0, 0)
INTERCEPT(int, unlinkat, (int at, const char *path, int flags), (at, path, flags), "delete", at, path, 0, 0)
