// A program's numbers, as the host stores them and a kernel receives them.
#ifndef FOV_POINTWISE_NUMBER_H
#define FOV_POINTWISE_NUMBER_H

#include "gpu/dialect.h"

// Already in the type that its step works in.
typedef union step_number {
    uint64_t bits;
    int32_t integer;
    float single;
#if HAS_F64
    double real;
#endif
} step_number;

#define NUMBER_AS(type, number) (type)(number).JOIN(MEMBER_FOR_, type)
#define MEMBER_FOR_small_int integer
#define MEMBER_FOR_int8_t integer
#define MEMBER_FOR_uint8_t integer
#define MEMBER_FOR_int16_t integer
#define MEMBER_FOR_uint16_t integer
#define MEMBER_FOR_int32_t integer
#define MEMBER_FOR_float single
#define MEMBER_FOR_double real

#endif
