/* Threads that share out numbered jobs. The calling thread works too, as worker 0. */
#pragma once

enum { MAX_THREADS = 256 };

typedef struct Pool Pool;
typedef void PoolJob(void *context, int job, int worker);

Pool *pool_create(void);
void pool_destroy(Pool *pool);

/* Runs jobs 0 to count - 1 on at most `threads` workers, and returns when all are done. One needs no pool. */
void pool_run(Pool *pool, int threads, int count, PoolJob *job, void *context);
