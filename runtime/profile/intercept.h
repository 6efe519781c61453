/* Standing in front of MPI, for every language.
 *
 * Most Fortran bindings call PMPI_X and never MPI_X, so the profiler defines both. The program's
 * call goes on to the next MPI_X, which may be the preload layer's: that layer then serves Fortran
 * too. A call from inside another goes straight to the library's PMPI_X. */
#pragma once

#include <stdatomic.h>

#include "runtime/profile/call.h"
#include "runtime/profile/ledger.h"

typedef void AnyFunction(void);

/* `name` starts with PMPI_. */
AnyFunction *intercept_find(const char *name, bool is_nested);

static inline AnyFunction *intercept_next(AnyFunction *_Atomic known[2], const char *name,
                                          bool is_nested) {
    AnyFunction *next = atomic_load_explicit(&known[is_nested], memory_order_relaxed);
    if (!next)
        atomic_store(&known[is_nested], next = intercept_find(name, is_nested));
    return next;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and parameters cannot be bracketed */
#define UNPACK(...) __VA_ARGS__

/* Defines both names. `body` runs for the program's own calls: it sets `code` from `next`. */
#define INTERPOSE(symbol, parameters, arguments, body)                                             \
    static int through_##symbol parameters {                                                       \
        static AnyFunction *_Atomic known[2];                                                      \
        int code, (*next)parameters =                                                              \
                      (int(*) parameters)intercept_next(known, "PMPI_" #symbol, call_is_nested);   \
        if (call_is_nested)                                                                        \
            return next arguments;                                                                 \
        call_is_nested = true;                                                                     \
        body;                                                                                      \
        call_is_nested = false;                                                                    \
        return code;                                                                               \
    }                                                                                              \
    EXPORTED int MPI_##symbol parameters {                                                         \
        return through_##symbol arguments;                                                         \
    }                                                                                              \
    EXPORTED int PMPI_##symbol parameters {                                                        \
        return through_##symbol arguments;                                                         \
    }

#define TIMING(title, arguments, before, after)                                                    \
    if (ledger.header && ledger.header->state == RANK_RUNNING) {                                   \
        Call call = {.name = "MPI_" #title, .began = nanoseconds_now()};                           \
        before;                                                                                    \
        if (call_stop(&call, code = next arguments)) {                                             \
            after;                                                                                 \
            call_record(&call);                                                                    \
        }                                                                                          \
    } else {                                                                                       \
        code = next arguments;                                                                     \
    }

/* Times MPI_name with its `suffix`, which is _c or nothing. `before` and `after` may use `call`.
 * `after` runs only on success, so it may trust the arguments. */
#define PROFILE(name, suffix, parameters, arguments, before, after)                                \
    INTERPOSE(name##suffix, parameters, arguments, TIMING(name, arguments, before, after))

#define TIMED(name, parameters, arguments) PROFILE(name, , parameters, arguments, , )

/* MPI-4 gives each call a twin that takes large counts. */
#if MPI_VERSION >= 4
#define IN_BOTH_WIDTHS(LIST) LIST(, int, int) LIST(_c, MPI_Count, MPI_Aint)
#else
#define IN_BOTH_WIDTHS(LIST) LIST(, int, int)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* Open MPI 5 has these of MPI-4's calls, though it claims MPI-3. */
#if MPI_VERSION >= 4 || (defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION >= 5)
#define HAS_PERSISTENT_COLLECTIVES
#endif
