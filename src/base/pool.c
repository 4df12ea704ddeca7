#include "base/pool.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/thread.h"
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Waking a sleeping thread costs as much as a small stage of a frame, so a wait begins by spinning. */
static const double SPIN_SECONDS = 300e-6;

typedef struct {
    atomic_int next; /* of its own share of the jobs */
    int end;
    char apart[2 * CACHE_LINE]; /* from the next worker's */
    Pool *pool;
    int index;
    pthread_t thread;
    sem_t start;
} Worker;

struct Pool {
    Worker workers[MAX_THREADS];
    int started; /* workers 1 to started have a thread */
    sem_t finished;
    PoolJob *job; /* NULL tells a woken worker to end */
    void *context;
    int working;
};

static void await(sem_t *semaphore) {
    for (double start = clock_seconds(); clock_seconds() - start < SPIN_SECONDS; sched_yield())
        if (sem_trywait(semaphore) == 0) return;
    while (sem_wait(semaphore) != 0) continue; /* a signal came */
}

/* A worker starts on the same share every time, so what it touched last frame is still in its own cache. */
static void work(Pool *pool, int worker) {
    for (int k = 0; k < pool->working; k++) {
        Worker *owner = &pool->workers[(worker + k) % pool->working];
        for (int job; (job = atomic_fetch_add(&owner->next, 1)) < owner->end;) pool->job(pool->context, job, worker);
    }
}

static void *serve(void *argument) {
    Worker *worker = argument;
    for (await(&worker->start); worker->pool->job; await(&worker->start)) {
        work(worker->pool, worker->index);
        sem_post(&worker->pool->finished);
    }
    return NULL;
}

static void start_workers(Pool *pool, int helpers) {
    while (pool->started < helpers) {
        Worker *worker = &pool->workers[pool->started + 1];
        *worker = (Worker){.pool = pool, .index = pool->started + 1};
        sem_init(&worker->start, 0, 0);
        if (!thread_start(&worker->thread, serve, worker)) break;
        pool->started++;
    }
}

Pool *pool_create(void) {
    Pool *pool = memory_zeroed(1, sizeof(Pool));
    sem_init(&pool->finished, 0, 0);
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool) return;
    pool->job = NULL;
    for (int k = 1; k <= pool->started; k++) sem_post(&pool->workers[k].start);
    for (int k = 1; k <= pool->started; k++) pthread_join(pool->workers[k].thread, NULL);
    free(pool);
}

void pool_run(Pool *pool, int threads, int count, PoolJob *job, void *context) {
    int helpers = MIN(MIN(threads, count), MAX_THREADS) - 1;
    for (int k = 0; k < count && helpers < 1; k++) job(context, k, 0);
    if (helpers < 1) return;
    if (helpers > pool->started) start_workers(pool, helpers);
    helpers = MIN(helpers, pool->started);
    pool->job = job;
    pool->context = context;
    pool->working = helpers + 1;
    for (int k = 0; k <= helpers; k++) {
        atomic_store(&pool->workers[k].next, (int)((long long)count * k / pool->working));
        pool->workers[k].end = (int)((long long)count * (k + 1) / pool->working);
    }
    for (int k = 1; k <= helpers; k++) sem_post(&pool->workers[k].start);
    work(pool, 0);
    for (int k = 1; k <= helpers; k++) await(&pool->finished);
}
