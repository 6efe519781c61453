#include "runtime/span.h"

#include <limits.h>

enum { CHUNK = 1 << 30 };

Span span_create(int64_t bytes) {
    if (bytes <= INT_MAX)
        return (Span){(int)bytes, MPI_BYTE};
    MPI_Datatype chunk, whole;
    MPI_Type_contiguous(CHUNK, MPI_BYTE, &chunk);
    MPI_Type_create_struct(2, (int[]){(int)(bytes / CHUNK), (int)(bytes % CHUNK)},
                           (MPI_Aint[]){0, bytes - bytes % CHUNK},
                           (MPI_Datatype[]){chunk, MPI_BYTE}, &whole);
    MPI_Type_commit(&whole);
    MPI_Type_free(&chunk);
    return (Span){1, whole};
}

void span_free(Span *span) {
    if (span->count > 0 && span->type != MPI_BYTE)
        MPI_Type_free(&span->type);
    *span = (Span){0, MPI_BYTE};
}
