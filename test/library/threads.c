/* For ThreadSanitizer: many threads make the program's first calls at once, each beginning with another function. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <stdio.h>

#include "families.h"

enum { THREADS = 16, LEN = 700 };

typedef struct {
    pthread_t thread;
    size_t first;
    uint8_t c[BOXES][LEN], tag[BOXES][16];
} worker;

static pthread_barrier_t start;

static void *work(void *argument)
{
    static const uint8_t key[32] = {1}, nonce[24] = {2}, m[LEN] = {3};
    worker *self = argument;
    pthread_barrier_wait(&start);
    for (size_t turn = 0; turn < BOXES; turn++) {
        size_t i = (self->first + turn) % BOXES;
        boxes[i].seal(self->c[i], self->tag[i], m, LEN, m, 9, nonce, key);
    }
    return (void *)qk_backend();
}

int main(void)
{
    static worker workers[THREADS];
    int agree = 1;
    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++) {
        workers[i].first = i;
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            return 1;
    }
    for (size_t i = 0; i < THREADS; i++) {
        void *backend;
        pthread_join(workers[i].thread, &backend);
        agree &= strcmp(backend, qk_backend()) == 0 && !all_zero(workers[i].tag, sizeof workers->tag);
        agree &= equal(workers[i].c, workers->c, sizeof workers->c);
        agree &= equal(workers[i].tag, workers->tag, sizeof workers->tag);
    }
    printf("%s the threads agree\n", agree ? "ok" : "FAIL");
    return !agree;
}
