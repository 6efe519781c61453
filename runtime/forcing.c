#include "runtime/forcing.h"

#include <string.h>

#include "runtime/agree.h"

#define NO_SUCH_ALGORITHM "this MPI library has no such algorithm to select"

#if defined(MPICH_VERSION) || defined(OPEN_MPI)
void forcing_begin(void) {
    MPI_T_init_thread(MPI_THREAD_SINGLE, &(int){0});
}

void forcing_end(void) {
    MPI_T_finalize();
}

static void take_handles(const int *index, Forcing *forcing) {
    for (int i = 0; i < FORCED_VARIABLES; i++) {
        MPI_T_cvar_handle_alloc(index[i], NULL, &forcing->handle[i], &(int){0});
        MPI_T_cvar_read(forcing->handle[i], &forcing->usual[i]);
    }
}

void forcing_set(const Forcing *forcing, bool on) {
    for (int i = 0; i < FORCED_VARIABLES; i++)
        MPI_T_cvar_write(forcing->handle[i], on ? &forcing->forced[i] : &forcing->usual[i]);
}

static bool is_set(const Forcing *forcing) {
    for (int i = 0, value; i < FORCED_VARIABLES; i++)
        if (MPI_T_cvar_read(forcing->handle[i], &value) != MPI_SUCCESS ||
            value != forcing->forced[i])
            return false;
    return true;
}

void forcing_close(Forcing *forcing) {
    MPI_Comm_free(&forcing->comm);
    for (int i = 0; i < FORCED_VARIABLES; i++)
        MPI_T_cvar_handle_free(&forcing->handle[i]);
}
#endif

#if defined(MPICH_VERSION)
void forcing_allow(void) {
}

bool forcing_knows(const LibraryAlgorithm *algorithm) {
    return algorithm->mpich;
}

/* These variables are plain ints, whose meaning differs between versions. But the description lists
 * the values in order, each as "NAME - meaning", with or without a line break before the name.
 * Returns the position, or -1. */
static int position_in(const char *description, const char *wanted) {
    ptrdiff_t length = (ptrdiff_t)strlen(wanted);
    int position = 0;
    for (const char *dash = description; (dash = strstr(dash + 1, " - ")); position++) {
        const char *end = dash;
        while (end > description && end[-1] == ' ')
            end--;
        if (end - description > length && strncmp(end - length, wanted, (size_t)length) == 0 &&
            end[-length - 1] != '_')
            return position;
    }
    return -1;
}

/* Returns the variable's index, or -1. */
static int find_value(const char *variable, const char *wanted, int *value) {
    char description[8192];
    int index, length = sizeof description, unused;
    MPI_Datatype type;
    MPI_T_enum enumeration;
    if (MPI_T_cvar_get_index(variable, &index) != MPI_SUCCESS ||
        MPI_T_cvar_get_info(index, NULL, &(int){0}, &unused, &type, &enumeration, description,
                            &length, &unused, &unused) != MPI_SUCCESS ||
        type != MPI_INT)
        return -1;
    *value = position_in(description, wanted);
    return *value < 0 ? -1 : index;
}

static bool is_accepted(const Forcing *forcing) {
    char probe[4096] = {0};
    forcing_set(forcing, true);
    bool ok = MPI_Bcast(probe, sizeof probe, MPI_BYTE, 0, forcing->comm) == MPI_SUCCESS &&
              is_set(forcing);
    forcing_set(forcing, false);
    return ok;
}

/* The algorithm; no collectives of the device's own in its place; and an error, not a quiet
 * fall-back, where it does not apply. */
bool forcing_open(MPI_Comm comm, const LibraryAlgorithm *algorithm, Forcing *forcing,
                  Error *error) {
    const char *const settings[FORCED_VARIABLES][2] = {
        {"MPIR_CVAR_BCAST_INTRA_ALGORITHM", algorithm->mpich ? algorithm->mpich : "?"},
        {"MPIR_CVAR_DEVICE_COLLECTIVES", "none"},
        {"MPIR_CVAR_COLLECTIVE_FALLBACK", "error"}};
    int index[FORCED_VARIABLES];
    bool found = true;
    for (int i = 0; i < FORCED_VARIABLES; i++)
        found = (index[i] = find_value(settings[i][0], settings[i][1], &forcing->forced[i])) >= 0 &&
                found;
    if (!agree(comm, found || FAIL_INPUT(error, NO_SUCH_ALGORITHM), error))
        return false;

    take_handles(index, forcing);
    MPI_Comm_dup(comm, &forcing->comm);
    MPI_Comm_set_errhandler(forcing->comm, MPI_ERRORS_RETURN);
    if (agree(comm,
              is_accepted(forcing) ||
                  FAIL_INPUT(error, "the MPI library refuses it for this job's ranks"),
              error)) {
        MPI_Comm_set_errhandler(forcing->comm, MPI_ERRORS_ARE_FATAL);
        return true;
    }
    forcing_close(forcing);
    return false;
}
#elif defined(OPEN_MPI)
/* This only lets a choice be made. With none, coll_tuned decides as it always does. */
void forcing_allow(void) {
    setenv("OMPI_MCA_coll_tuned_use_dynamic_rules", "1", 0);
}

bool forcing_knows(const LibraryAlgorithm *algorithm) {
    return algorithm->open_mpi > 0;
}

/* Where a rules file, or a component that outranks coll_tuned, would quietly win. */
static const char *obstacle(void) {
    const char *dynamic = getenv("OMPI_MCA_coll_tuned_use_dynamic_rules");
    if (getenv("OMPI_MCA_coll_tuned_dynamic_rules_filename") || !dynamic ||
        strcmp(dynamic, "1") != 0)
        return "Open MPI's dynamic rules are set otherwise";
    return OMPI_MAJOR_VERSION > 4 && !getenv("OMPI_MCA_coll")
               ? "Open MPI's han would run instead; set OMPI_MCA_coll=^han"
               : NULL;
}

/* A communicator keeps the choice that held when it was made. */
bool forcing_open(MPI_Comm comm, const LibraryAlgorithm *algorithm, Forcing *forcing,
                  Error *error) {
    static const char *const names[FORCED_VARIABLES] = {"coll_tuned_bcast_algorithm",
                                                        "coll_tuned_bcast_algorithm_segmentsize",
                                                        "coll_tuned_bcast_algorithm_tree_fanout"};
    *forcing = (Forcing){.forced = {algorithm->open_mpi, algorithm->segment, DEFAULT_RADIX}};
    int index[FORCED_VARIABLES];
    bool found = forcing_knows(algorithm);
    for (int i = 0; i < FORCED_VARIABLES; i++)
        found = MPI_T_cvar_get_index(names[i], &index[i]) == MPI_SUCCESS && found;
    if (!agree(comm,
               (found && !obstacle()) ||
                   FAIL_INPUT(error, "%s", found ? obstacle() : NO_SUCH_ALGORITHM),
               error))
        return false;
    take_handles(index, forcing);
    forcing_set(forcing, true);
    bool ok = is_set(forcing);
    MPI_Comm_dup(comm, &forcing->comm);
    forcing_set(forcing, false);
    if (agree(comm, ok || FAIL_INPUT(error, NO_SUCH_ALGORITHM), error))
        return true;
    forcing_close(forcing);
    return false;
}
#else
void forcing_allow(void) {
}

bool forcing_knows(const LibraryAlgorithm *algorithm) {
    (void)algorithm;
    return false;
}

void forcing_begin(void) {
}

void forcing_end(void) {
}

bool forcing_open(MPI_Comm comm, const LibraryAlgorithm *algorithm, Forcing *forcing,
                  Error *error) {
    (void)comm, (void)algorithm, (void)forcing;
    return FAIL_INPUT(error, NO_SUCH_ALGORITHM);
}

void forcing_close(Forcing *forcing) {
    (void)forcing;
}

void forcing_set(const Forcing *forcing, bool on) {
    (void)forcing, (void)on;
}
#endif
