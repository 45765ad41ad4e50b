// Preloaded, it logs all that is written to any file, even one that is deleted again, and each use of the network.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void record(const char *log, const void *data, size_t size) {
    int error = errno, file = open(getenv(log), O_WRONLY | O_APPEND | O_CLOEXEC);
    syscall(SYS_write, file, data, size);
    close(file);
    errno = error;
}

static void written(int file, const void *data, size_t size) {
    struct stat status;
    if (!fstat(file, &status) && S_ISREG(status.st_mode)) record("SPY_WRITES", data, size);
}

// The C library's own writes cannot be intercepted, so the files are named, to be searched afterwards.
static void opened(const char *path, const char *mode) {
    if (path && strpbrk(mode, "wa+")) record("SPY_FILES", path, strlen(path) + 1);
}

#define SPY(type, function, parameters, arguments, note) \
    type function parameters { \
        static type (*real) parameters; \
        if (!real) real = dlsym(RTLD_NEXT, #function); \
        note; \
        return real arguments; \
    }
#define NETWORK(type, function, parameters, arguments) \
    SPY(type, function, parameters, arguments, record("SPY_NETWORK", #function " ", sizeof #function))

SPY(ssize_t, write, (int f, const void *data, size_t size), (f, data, size), written(f, data, size))
SPY(ssize_t, pwrite64, (int f, const void *data, size_t size, off64_t at), (f, data, size, at), written(f, data, size))
SPY(ssize_t, writev, (int f, const struct iovec *parts, int count), (f, parts, count),
    for (int i = 0; i < count; i++) written(f, parts[i].iov_base, parts[i].iov_len))
SPY(void *, fopen, (const char *path, const char *mode), (path, mode), opened(path, mode))
SPY(void *, fopen64, (const char *path, const char *mode), (path, mode), opened(path, mode))
NETWORK(int, connect, (int f, void *address, unsigned size), (f, address, size))
NETWORK(ssize_t, sendto, (int f, void *data, size_t size, int flags, void *to, unsigned n), (f, data, size, flags, to, n))
NETWORK(int, getaddrinfo, (char *name, char *service, void *hints, void *found), (name, service, hints, found))
NETWORK(void *, gethostbyname, (char *name), (name))
NETWORK(int, gethostbyname_r, (char *name, void *a, void *b, size_t size, void *c, int *d), (name, a, b, size, c, d))
