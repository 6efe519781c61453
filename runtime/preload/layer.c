#include "runtime/preload/layer.h"

#include "runtime/agree.h"

Layer layer;
_Thread_local bool layer_is_busy;

void *layer_require(void *memory) {
    if (!memory) {
        fputs("topocast: the preload layer is out of memory\n", stderr);
        PMPI_Abort(MPI_COMM_WORLD, 1);
        abort();
    }
    return memory;
}

void layer_warn(const char *what, const Error *error) {
    fprintf(stderr, "topocast: warning: %s: %s\n", what, error->message);
}

static int forget(MPI_Comm comm, int keyval, void *attribute, void *extra) {
    (void)comm, (void)keyval, (void)extra;
    Known *known = attribute;
    broadcasts_free(known->broadcasts);
    free(known->world_rank);
    free(known);
    return MPI_SUCCESS;
}

Known *layer_know(MPI_Comm comm) {
    Known *known = NULL;
    int found = false, is_inter;
    if (comm == MPI_COMM_NULL ||
        PMPI_Comm_get_attr(comm, layer.keyval, &known, &found) != MPI_SUCCESS || found)
        return known;
    MPI_Group peers, world;
    PMPI_Comm_test_inter(comm, &is_inter);
    (is_inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &peers);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    known = layer_require(calloc(1, sizeof *known));
    PMPI_Group_size(peers, &known->ranks);
    known->world_rank = layer_require(calloc(2 * (size_t)known->ranks, sizeof(int)));
    int *own = known->world_rank + known->ranks;
    for (int rank = 0; rank < known->ranks; rank++)
        own[rank] = rank;
    PMPI_Group_translate_ranks(peers, known->ranks, own, world, known->world_rank);
    known->is_ordinary = !is_inter;
    for (int rank = 0; rank < known->ranks; rank++)
        known->is_ordinary = known->is_ordinary && known->world_rank[rank] != MPI_UNDEFINED;
    PMPI_Group_free(&peers);
    PMPI_Group_free(&world);
    PMPI_Comm_set_attr(comm, layer.keyval, known);
    return known;
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool read_tuning(const char *path) {
    Text text;
    Error error;
    bool ok = text_read(path, &text, &error) && tuning_parse(&text, &layer.tuning, &error);
    if (!ok)
        layer_warn("TOPOCAST_TUNING is not followed", &error);
    text_free(&text);
    return ok;
}

/* A bad setting costs one warning, and the program runs as it would without it. */
static void begin(void) {
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *source = setting("TOPOCAST_NETWORK"), *tuning = setting("TOPOCAST_TUNING");
    if (rank == 0) {
        layer.records = setting("TOPOCAST_RECORD");
        layer.reorders = source;
        layer.tunes = tuning && read_tuning(tuning);
    }
    PMPI_Bcast(&layer, offsetof(Layer, tuning.rules), MPI_BYTE, 0, MPI_COMM_WORLD);
    PMPI_Bcast(layer.tuning.rules, layer.tuning.count * (int)sizeof(Rule), MPI_BYTE, 0,
               MPI_COMM_WORLD);
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget, &layer.keyval, NULL);
    if (!source && layer.tuning.network.text[0])
        source = layer.tuning.network.text;

    Error error;
    layer_is_busy = true;
    if ((layer.reorders || layer.tunes) &&
        !site_load(MPI_COMM_WORLD, source, &layer.site, &error)) {
        layer.reorders = layer.tunes = false;
        if (rank == 0)
            layer_warn("nothing is reordered or tuned, for want of TOPOCAST_NETWORK", &error);
    }
    layer_is_busy = false;
    if (layer.records)
        record_begin();
}

EXPORTED int MPI_Init(int *argc, char ***argv) {
    int status = PMPI_Init(argc, argv);
    if (status == MPI_SUCCESS)
        begin();
    return status;
}

EXPORTED int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int status = PMPI_Init_thread(argc, argv, required, provided);
    if (status == MPI_SUCCESS)
        begin();
    return status;
}

EXPORTED int MPI_Finalize(void) {
    layer_is_busy = true;
    if (layer.records)
        record_finish();
    if (layer.tunes && layer_know(MPI_COMM_WORLD))
        PMPI_Comm_delete_attr(MPI_COMM_WORLD, layer.keyval);
    network_free(&layer.site.network);
    return PMPI_Finalize();
}
