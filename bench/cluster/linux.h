/* The adapter for Linux's namespaces. Elsewhere each of these fails, and says why. */
#pragma once

#include "base/error.h"

/* Moves this process into new mount, network, IPC and host name namespaces, as their root,
 * and its future children into a new process namespace. */
bool sandbox_enter(Error *error);

/* For the first child, which is process 1 there: when it ends the kernel ends all the others, and
 * it ends when its parent does. */
bool sandbox_become_init(Error *error);

/* Moves into a new network namespace, and returns a descriptor that keeps it alive, or -1. */
int namespace_create(Error *error);
bool namespace_join(int descriptor, Error *error);

/* Gives this process a host name and a /sys of its own, which shows its namespace's devices. */
bool namespace_become_host(const char *name, Error *error);

/* A descriptor of a file that exists only in memory, or -1. */
int memory_file_create(Error *error);

/* Writes a short text to a file in /proc. */
bool kernel_set(const char *path, const char *text, Error *error);
