/* Starts threads that take no signals: those belong to the thread that runs Lua. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

bool thread_start(pthread_t *thread, void *(*work)(void *), void *context);
