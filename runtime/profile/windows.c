/* One-sided transfers, and the calls that complete them. */
#include "runtime/profile/intercept.h"

/* Either length may be negative, for no message that way. */
static void transfers(Call *call, MPI_Win window, int peer, int64_t sent, int64_t fetched) {
    const Group *group = group_of_window(window);
    int64_t bytes = peer == MPI_PROC_NULL ? 0 : (sent > 0 ? sent : 0) + (fetched > 0 ? fetched : 0);
    call_has_size(call, group, bytes, bytes);
    if (sent >= 0)
        call_sends(call, group, peer, sent);
    if (fetched >= 0)
        call_fetches(call, group, peer, fetched);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): types and parameters cannot be bracketed */
#define TARGET(Count) int peer, MPI_Aint start, Count far_count, MPI_Datatype far_type
#define TARGET_ peer, start, far_count, far_type
#define NEAR bytes_of(count, type)
#define OPERAND (op == MPI_NO_OP ? -1 : NEAR)

#define TRANSFER(name, with_request, c, parameters, arguments, sent, fetched)                      \
    PROFILE(name, c, (UNPACK parameters, MPI_Win window), (UNPACK arguments, window), ,            \
            transfers(&call, window, peer, sent, fetched))                                         \
    PROFILE(with_request, c, (UNPACK parameters, MPI_Win window, MPI_Request * request),           \
            (UNPACK arguments, window, request), , transfers(&call, window, peer, sent, fetched))

#define TRANSFERS(c, Count, Offset)                                                                \
    TRANSFER(Put, Rput, c, (const void *data, Count count, MPI_Datatype type, TARGET(Count)),      \
             (data, count, type, TARGET_), NEAR, -1)                                               \
    TRANSFER(Get, Rget, c, (void *room, Count count, MPI_Datatype type, TARGET(Count)),            \
             (room, count, type, TARGET_), -1, NEAR)                                               \
    TRANSFER(Accumulate, Raccumulate, c,                                                           \
             (const void *data, Count count, MPI_Datatype type, TARGET(Count), MPI_Op op),         \
             (data, count, type, TARGET_, op), NEAR, -1)                                           \
    TRANSFER(Get_accumulate, Rget_accumulate, c,                                                   \
             (const void *data, Count count, MPI_Datatype type, void *room, Count room_count,      \
              MPI_Datatype room_type, TARGET(Count), MPI_Op op),                                   \
             (data, count, type, room, room_count, room_type, TARGET_, op), OPERAND,               \
             bytes_of(far_count, far_type))
/* NOLINTEND(bugprone-macro-parentheses) */

IN_BOTH_WIDTHS(TRANSFERS)

PROFILE(Fetch_and_op, ,
        (const void *data, void *room, MPI_Datatype type, int peer, MPI_Aint start, MPI_Op op,
         MPI_Win window),
        (data, room, type, peer, start, op, window), ,
        transfers(&call, window, peer, op == MPI_NO_OP ? -1 : bytes_of(1, type), bytes_of(1, type)))
PROFILE(Compare_and_swap, ,
        (const void *data, const void *expected, void *room, MPI_Datatype type, int peer,
         MPI_Aint start, MPI_Win window),
        (data, expected, room, type, peer, start, window), ,
        transfers(&call, window, peer, bytes_of(2, type), bytes_of(1, type)))

TIMED(Win_fence, (int hints, MPI_Win window), (hints, window))
TIMED(Win_start, (MPI_Group group, int hints, MPI_Win window), (group, hints, window))
TIMED(Win_post, (MPI_Group group, int hints, MPI_Win window), (group, hints, window))
TIMED(Win_complete, (MPI_Win window), (window))
TIMED(Win_wait, (MPI_Win window), (window))
TIMED(Win_lock, (int kind, int peer, int hints, MPI_Win window), (kind, peer, hints, window))
TIMED(Win_lock_all, (int hints, MPI_Win window), (hints, window))
TIMED(Win_unlock, (int peer, MPI_Win window), (peer, window))
TIMED(Win_unlock_all, (MPI_Win window), (window))
TIMED(Win_flush, (int peer, MPI_Win window), (peer, window))
TIMED(Win_flush_all, (MPI_Win window), (window))
TIMED(Win_flush_local, (int peer, MPI_Win window), (peer, window))
TIMED(Win_flush_local_all, (MPI_Win window), (window))
