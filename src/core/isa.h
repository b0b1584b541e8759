// The choice of instruction set at run time.
//
// A file listed in per_isa_sources is compiled once for each set, and names what it exports
// ISA_SYMBOL(name). Its header declares all copies with ISA_DECLARE(type, name), and callers take
// the current one with ISA_PICK(name).
#ifndef FOV_CORE_ISA_H
#define FOV_CORE_ISA_H

#include "core/base.h"

typedef enum fov_isa {
    FOV_ISA_BASELINE,
    FOV_ISA_AVX2,
    FOV_ISA_AVX512,
    FOV_ISA_NEON,
    FOV_ISA_COUNT
} fov_isa;

fov_isa fov_isa_current(void);
const char *fov_isa_name(fov_isa isa);

// Instructions that only some CPUs of a set have. Code that uses one has a target attribute.
typedef enum fov_isa_extension {
    FOV_ISA_BYTE_PRODUCTS,  // AVX512-VNNI, or Arm's dot product.
    FOV_ISA_BIT_COUNTS,     // AVX512-VPOPCNTDQ.
} fov_isa_extension;

// False whenever a set was asked for by name, which is how to test and time that set alone.
bool fov_isa_has(fov_isa_extension extension);

// Fails if FOVEAL_ISA names a set that this CPU cannot run.
fov_status fov_isa_check_environment(void);

#define ISA_JOIN(name, isa) name##_##isa
#define ISA_EXPAND(name, isa) ISA_JOIN(name, isa)
#define ISA_SYMBOL(name) ISA_EXPAND(name, FOV_ISA_SUFFIX)

#if defined(__x86_64__)
#define ISA_DECLARE(type, name) extern type name##_baseline, name##_avx2, name##_avx512
#define ISA_PICK(name)                                                                             \
    (fov_isa_current() == FOV_ISA_AVX512 ? &name##_avx512                                          \
     : fov_isa_current() == FOV_ISA_AVX2 ? &name##_avx2                                            \
                                         : &name##_baseline)
#elif defined(__aarch64__)
#define ISA_DECLARE(type, name) extern type name##_baseline, name##_neon
#define ISA_PICK(name) (fov_isa_current() == FOV_ISA_NEON ? &name##_neon : &name##_baseline)
#else
#define ISA_DECLARE(type, name) extern type name##_baseline
#define ISA_PICK(name) (&name##_baseline)
#endif

#endif
