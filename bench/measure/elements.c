#include "bench/measure/elements.h"

#include <string.h>

#include "base/spelling.h"
#include "base/text.h"

#define IS_FLOATING(Type) ((Type)0.5 == 0.5)
#define NUMBER(name, handle, Type, group)                                                          \
    { name, #handle, handle, group, sizeof(Type), sizeof(Type), IS_FLOATING(Type) }
#define COMPLEX(name, handle, Type)                                                                \
    { name, #handle, handle, GROUP_COMPLEX, 2 * sizeof(Type), sizeof(Type), true }
#define PAIR(name, handle, Type)                                                                   \
    {                                                                                              \
        name, #handle, handle, GROUP_PAIR, sizeof(struct {                                         \
            Type value;                                                                            \
            int index;                                                                             \
        }),                                                                                        \
            sizeof(Type), IS_FLOATING(Type)                                                        \
    }

const ElementType ELEMENT_TYPES[] = {
    NUMBER("int8", MPI_INT8_T, int8_t, GROUP_SIGNED),
    NUMBER("int16", MPI_INT16_T, int16_t, GROUP_SIGNED),
    NUMBER("int32", MPI_INT32_T, int32_t, GROUP_SIGNED),
    NUMBER("int64", MPI_INT64_T, int64_t, GROUP_SIGNED),
    NUMBER("uint8", MPI_UINT8_T, uint8_t, GROUP_UNSIGNED),
    NUMBER("uint16", MPI_UINT16_T, uint16_t, GROUP_UNSIGNED),
    NUMBER("uint32", MPI_UINT32_T, uint32_t, GROUP_UNSIGNED),
    NUMBER("uint64", MPI_UINT64_T, uint64_t, GROUP_UNSIGNED),
    NUMBER("signed-char", MPI_SIGNED_CHAR, signed char, GROUP_SIGNED),
    NUMBER("short", MPI_SHORT, short, GROUP_SIGNED),
    NUMBER("int", MPI_INT, int, GROUP_SIGNED),
    NUMBER("long", MPI_LONG, long, GROUP_SIGNED),
    NUMBER("long-long", MPI_LONG_LONG, long long, GROUP_SIGNED),
    NUMBER("unsigned-char", MPI_UNSIGNED_CHAR, unsigned char, GROUP_UNSIGNED),
    NUMBER("unsigned-short", MPI_UNSIGNED_SHORT, unsigned short, GROUP_UNSIGNED),
    NUMBER("unsigned", MPI_UNSIGNED, unsigned, GROUP_UNSIGNED),
    NUMBER("unsigned-long", MPI_UNSIGNED_LONG, unsigned long, GROUP_UNSIGNED),
    NUMBER("unsigned-long-long", MPI_UNSIGNED_LONG_LONG, unsigned long long, GROUP_UNSIGNED),
    NUMBER("float", MPI_FLOAT, float, GROUP_FLOATING),
    NUMBER("double", MPI_DOUBLE, double, GROUP_FLOATING),
    NUMBER("long-double", MPI_LONG_DOUBLE, long double, GROUP_FLOATING),
    COMPLEX("float-complex", MPI_C_FLOAT_COMPLEX, float),
    COMPLEX("double-complex", MPI_C_DOUBLE_COMPLEX, double),
    COMPLEX("long-double-complex", MPI_C_LONG_DOUBLE_COMPLEX, long double),
    NUMBER("bool", MPI_C_BOOL, bool, GROUP_LOGICAL),
    NUMBER("byte", MPI_BYTE, unsigned char, GROUP_BYTE),
    PAIR("short-int", MPI_SHORT_INT, short),
    PAIR("2int", MPI_2INT, int),
    PAIR("long-int", MPI_LONG_INT, long),
    PAIR("float-int", MPI_FLOAT_INT, float),
    PAIR("double-int", MPI_DOUBLE_INT, double),
    PAIR("long-double-int", MPI_LONG_DOUBLE_INT, long double),
    {0},
};

enum { INTEGERS = GROUP_SIGNED | GROUP_UNSIGNED, REALS = INTEGERS | GROUP_FLOATING };

const ElementOp ELEMENT_OPS[] = {
    {"sum", MPI_SUM, OP_SUM, REALS | GROUP_COMPLEX},
    {"prod", MPI_PROD, OP_PROD, REALS | GROUP_COMPLEX},
    {"min", MPI_MIN, OP_MIN, REALS},
    {"max", MPI_MAX, OP_MAX, REALS},
    {"minloc", MPI_MINLOC, OP_MIN, GROUP_PAIR},
    {"maxloc", MPI_MAXLOC, OP_MAX, GROUP_PAIR},
    {"land", MPI_LAND, OP_LAND, INTEGERS | GROUP_LOGICAL},
    {"lor", MPI_LOR, OP_LOR, INTEGERS | GROUP_LOGICAL},
    {"lxor", MPI_LXOR, OP_LXOR, INTEGERS | GROUP_LOGICAL},
    {"band", MPI_BAND, OP_BAND, INTEGERS | GROUP_BYTE},
    {"bor", MPI_BOR, OP_BOR, INTEGERS | GROUP_BYTE},
    {"bxor", MPI_BXOR, OP_BXOR, INTEGERS | GROUP_BYTE},
    {"compose", MPI_OP_NULL, OP_COMPOSE, GROUP_UNSIGNED},
    {0},
};

static bool takes(const ElementOp *op, const ElementType *type) {
    return op->groups & type->group &&
           (op->arithmetic != OP_COMPOSE || type->bytes == sizeof(uint64_t));
}

bool elements_find(const char *type, const char *op, Elements *elements, Error *error) {
    const ElementType *t = ELEMENT_TYPES;
    Speller speller = {.word = type};
    while (t->name && !is_same_name(type, t->name) && !is_same_name(type, t->mpi_name))
        speller_offer(&speller, t++->name);
    if (!t->name)
        return FAIL_INPUT(error,
                          "--type: '%.60s' is not a type that MPI can reduce, such as int or "
                          "double; --help lists them%s",
                          type, speller_hint(&speller).text);
    Label fitting = {""};
    for (const ElementOp *o = ELEMENT_OPS; o->name; o++) {
        if (!takes(o, t))
            continue;
        *elements = (Elements){t, o};
        if (is_same_name(op, o->name) || is_same_name(op, label_format("MPI_%s", o->name).text))
            return true;
        label_list(&fitting, o->name);
    }
    return FAIL_INPUT(error, "--op: %s does not take '%.60s'; it takes %s%s", t->name, op,
                      fitting.text, spelling_hint(op, fitting.text).text);
}

/* The halves of a word are a and b of the map x -> a x + b, modulo 2^32. Composing such maps is
 * exact and associative, and does not commute. */
/* NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the prototype */
static void compose(void *outer_maps, void *inner_maps, int *count, MPI_Datatype *type) {
    (void)type;
    const uint64_t *outer = outer_maps;
    uint64_t *inner = inner_maps;
    for (int i = 0; i < *count; i++) {
        uint64_t slope = outer[i] >> 32;
        inner[i] = slope * (inner[i] >> 32) << 32 | (uint32_t)(slope * inner[i] + outer[i]);
    }
}

Reduction reduction_create(Elements elements) {
    Reduction reduction = {elements.type->handle, elements.op->handle};
    if (!elements_commute(elements))
        MPI_Op_create(compose, false, &reduction.op);
    return reduction;
}

void reduction_free(Elements elements, Reduction *reduction) {
    if (!elements_commute(elements))
        MPI_Op_free(&reduction->op);
}
