#include "tests/cluster/threads.h"

#include "runtime/cluster/transport.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum { LONGEST_MESSAGE = 1 << 20 };

enum channel { DATA, LETTERS, CHANNELS };

/* One direction between two ranks. */
struct wire {
    const void *data;
    size_t bytes;
    sem_t offered;
    sem_t taken;
};

struct rank {
    size_t number;
    size_t ranks;
    const char *obstacle;
    struct wire inbound[CHANNELS][MOST_RANKS]; /* By sender. */
    pthread_t thread;
};

static struct rank all_ranks[MOST_RANKS];

/* What the ranks are to do. Without a function, they expect that the cluster does not open. */
static struct {
    rank_function *function;
    const void *context;
    const char *refusal;
} plan;

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void offer(const struct rank *own, enum channel channel, size_t receiver, const void *data,
                  size_t bytes)
{
    if (receiver >= own->ranks || receiver == own->number || bytes > LONGEST_MESSAGE)
        ck_abort_msg("rank %zu sends %zu bytes to rank %zu", own->number, bytes, receiver);
    struct wire *wire = &all_ranks[receiver].inbound[channel][own->number];
    wire->data = data;
    wire->bytes = bytes;
    sem_post(&wire->offered);
    await(&wire->taken);
}

static void take(struct rank *own, enum channel channel, size_t sender, void *data, size_t bytes)
{
    struct wire *wire = &own->inbound[channel][sender];
    await(&wire->offered);
    if (wire->bytes != bytes)
        ck_abort_msg("rank %zu expects %zu bytes, not %zu", own->number, bytes, wire->bytes);
    memcpy(data, wire->data, bytes);
    sem_post(&wire->taken);
}

static void send_data(void *own, size_t rank, const void *data, size_t bytes)
{
    offer(own, DATA, rank, data, bytes);
}

static void receive_data(void *own, size_t rank, void *data, size_t bytes)
{
    take(own, DATA, rank, data, bytes);
}

static void send_letter(void *own, size_t rank, const void *data, size_t bytes)
{
    offer(own, LETTERS, rank, data, bytes);
}

static void receive_letter(void *own, size_t rank, void *data, size_t bytes)
{
    take(own, LETTERS, rank, data, bytes);
}

static bool peek(void *context, size_t *rank, size_t *bytes)
{
    struct rank *own = context;
    for (size_t sender = 0; sender < own->ranks; sender++) {
        struct wire *wire = &own->inbound[LETTERS][sender];
        if (sem_trywait(&wire->offered) != 0)
            continue;
        *rank = sender;
        *bytes = wire->bytes;
        sem_post(&wire->offered);
        return true;
    }
    return false;
}

static pcell_status open_cluster(struct rank *own, pcell_cluster **cluster)
{
    pcell_transport transport;
    pcell_private_transport_init(&transport);
    transport.context = own;
    transport.rank = own->number;
    transport.ranks = own->ranks;
    transport.obstacle = own->obstacle;
    transport.data = (pcell_channel){send_data, receive_data};
    transport.letters = (pcell_channel){send_letter, receive_letter};
    transport.peek = peek;

    pcell_lease_options options;
    pcell_lease_options_init(&options);
    options.devices = PCELL_DEVICE_CPU;
    options.workers = 1;
    options.isa = (pcell_isa)(PCELL_ISA_AVX512 - own->number % ISA_COUNT);
    return pcell_private_cluster_create(&transport, &options, cluster);
}

static void *be_rank(void *own)
{
    pcell_cluster *cluster = NULL;
    const pcell_status status = open_cluster(own, &cluster);
    if (plan.function) {
        assert_ok(status);
        plan.function(cluster, plan.context);
    } else {
        assert_error(status, PCELL_ERROR_SYSTEM, plan.refusal);
        ck_assert_ptr_null(cluster);
    }
    pcell_cluster_free(cluster);
    return NULL;
}

static void wire_up(size_t ranks)
{
    ck_assert_uint_le(ranks, MOST_RANKS);
    for (size_t number = 0; number < ranks; number++) {
        struct rank *rank = &all_ranks[number];
        *rank = (struct rank){.number = number, .ranks = ranks};
        for (enum channel channel = 0; channel < CHANNELS; channel++) {
            for (size_t sender = 0; sender < ranks; sender++) {
                sem_init(&rank->inbound[channel][sender].offered, 0, 0);
                sem_init(&rank->inbound[channel][sender].taken, 0, 0);
            }
        }
    }
}

static void follow_plan(size_t ranks)
{
    for (struct rank *rank = all_ranks; rank < all_ranks + ranks; rank++)
        ck_assert_int_eq(pthread_create(&rank->thread, NULL, be_rank, rank), 0);
    for (struct rank *rank = all_ranks; rank < all_ranks + ranks; rank++)
        pthread_join(rank->thread, NULL);
}

void run_on_ranks(size_t ranks, rank_function *function, const void *context)
{
    wire_up(ranks);
    plan.function = function;
    plan.context = context;
    follow_plan(ranks);
}

void assert_obstacle_stops_all(size_t ranks, size_t hindered_rank, const char *words)
{
    wire_up(ranks);
    all_ranks[hindered_rank].obstacle = words;
    plan.function = NULL;
    plan.refusal = words;
    follow_plan(ranks);
}

pcell_traffic traffic_of(const pcell_cluster *cluster)
{
    pcell_traffic traffic;
    pcell_traffic_init(&traffic);
    assert_ok(pcell_cluster_traffic(cluster, &traffic));
    return traffic;
}
