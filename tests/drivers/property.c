/* property SEED CASES: runs random collectives back to back, with changing data and a slow rank,
 * and compares each with the library's own. It prints the algorithms that ran, one a line. */
#include <string.h>

#include "tests/drivers/calls.h"
#include "tests/support/require.h"
#include "topo/loading.h"

enum { MOST_RANKS = 64, IN_A_ROW = 3, CASES_PER_LAYOUT = 6 };

#define ANY_OF(random, array) (array)[random_below(random, COUNT_OF(array))]

/* Every algorithm of every operation has its turn, and all else is drawn. */
static const Algorithm *algorithm_in_turn(int turn, const Operation **operation) {
    for (;;) {
        for (const Operation *const *each = OPERATIONS; *each; each++) {
            *operation = *each;
            for (const Algorithm *a = (*each)->algorithms; a->name; a++)
                if (a->kind != ALGORITHM_LIBRARY && turn-- == 0)
                    return a;
        }
    }
}

static Collective draw_collective(const Communicator *communicator, const Operation *operation,
                                  Random *random) {
    static const int64_t counts[] = {0, 1, 3, 1009, 20011, 20011, 70001};
    Collective collective = communicator_collective(communicator, operation);
    collective.root = operation->has_root ? random_below(random, collective.ranks) : 0;
    collective.count = ANY_OF(random, counts);
    collective.ports = random_below(random, 2) ? PORTS_ALL : PORTS_ONE;
    collective.radix = 2 + random_below(random, 3);
    collective.segment = random_below(random, 3) ? 9000 + random_below(random, 20000) : 0;
    collective.model.window = random_below(random, 2) ? 20000 : collective.model.window;
    return collective;
}

/* The last call repeats the first one's data with another rank slow, and must repeat its bits.
 * The library need not: MPICH 5 changes its algorithm inside a host after the first few calls. */
static void run_in_a_row(const Planned *planned, const Communicator *communicator, uint64_t seed,
                         const char *what) {
    Call calls[IN_A_ROW];
    for (int i = 0; i < IN_A_ROW; i++)
        calls[i] = call_create(planned, communicator->rank, seed + (uint64_t)i % (IN_A_ROW - 1));
    for (int i = 0; i < IN_A_ROW; i++) {
        uint64_t slow = (seed + (i == IN_A_ROW - 1)) % (uint64_t)communicator->ranks;
        setenv("SLOW_RANK", label_format("%d", (int)slow).text, true);
        REQUIRE(rank_plan_run(&planned->plan, (Buffers){calls[i].input, calls[i].result}) ==
                    MPI_SUCCESS,
                "%s fails", what);
    }
    unsetenv("SLOW_RANK");
    REQUIRE(!planned->plan.executor || memcmp(calls[0].result, calls[IN_A_ROW - 1].result,
                                              (size_t)calls[0].result_bytes) == 0,
            "%s does not repeat its bits under %s", what, planned->plan.algorithm->name);
    for (int i = 0; i < IN_A_ROW; i++)
        call_verify(planned, communicator, &calls[i], what);
}

static void try_case(Communicator *communicator, uint64_t seed, int turn) {
    static const char *const elements[][2] = {{"uint64", "sum"}, {"double", "sum"},
                                              {"double", "sum"}, {"uint8", "bxor"},
                                              {"int", "max"},    {"2int", "minloc"}};
    Random random = {random_mix(seed) + (uint64_t)turn};
    const Operation *operation;
    const Algorithm *algorithm = algorithm_in_turn(turn, &operation);
    const char *const *kind = algorithm->keeps_order && random_below(&random, 2)
                                  ? (const char *const[]){"uint64", "compose"}
                                  : ANY_OF(&random, elements);
    Label what = label_format("case %d, %s %s", turn, operation->name, algorithm->name);
    Planned planned;
    if (planned_create(communicator, draw_collective(communicator, operation, &random), algorithm,
                       kind[0], kind[1], &planned)) {
        run_in_a_row(&planned, communicator, random_next(&random), what.text);
        if (communicator->rank == 0)
            printf("%s %s\n", operation->name, algorithm->name);
    }
    planned_free(&planned);
}

static void try_layout(Random *random, uint64_t seed, int first_turn) {
    static const char *const networks[] = {"ring:1",     "linear:2", "complete:3",
                                           "complete:4", "ring:7",   "leafspine:2x2x1"};
    int rank, world, hosts[MOST_RANKS];
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world);
    REQUIRE(world <= MOST_RANKS, "too many ranks");
    Error error;
    Network network;
    REQUIRE(network_load(ANY_OF(random, networks), NULL, &network, &error), "%s", error.message);
    int ranks = max_int(1 + random_below(random, world), 1 + random_below(random, world));
    for (int r = 0; r < world; r++)
        hosts[r] = r % network.hosts;
    random_shuffle(random, hosts, ranks);

    MPI_Comm some;
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &some);
    if (some != MPI_COMM_NULL) {
        Communicator communicator;
        open_on(some, &network, hosts, &communicator);
        for (int turn = first_turn; turn < first_turn + CASES_PER_LAYOUT; turn++)
            try_case(&communicator, seed, turn);
        communicator_close(&communicator);
        MPI_Comm_free(&some);
    }
    network_free(&network);
}

int main(int count, char **words) {
    MPI_Init(&count, &words);
    REQUIRE(count == 3, "the arguments");
    uint64_t seed = strtoull(words[1], NULL, 10);
    Random random = {seed};
    for (int turn = 0; turn < strtol(words[2], NULL, 10); turn += CASES_PER_LAYOUT)
        try_layout(&random, seed, turn);
    MPI_Finalize();
    return 0;
}
