// The types and operations in which the solvers and generated cell code are written. A `real` holds
// the values of LANES neighbouring nodes: one on a GPU, eight or sixteen on a CPU.

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

#if DOUBLE_PRECISION
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SCALAR double
#define SCALAR_LITERAL(x) x
#else
#define SCALAR float
#define SCALAR_LITERAL(x) x##f
#endif

typedef SCALAR scalar;
typedef PASTE(SCALAR, 4) scalar4;

#if LANES == 1
typedef scalar real;
typedef int whole;
#define LOAD(pointer) (*(pointer))
#define STORE(value, pointer) (*(pointer) = (value))
#define TO_REAL(x) ((real)(x))
#define TO_WHOLE(x) ((whole)(x))
#define LOAD_LINKS(pointer) ((whole)(*(pointer)))
#define TO_FLOATS(x) ((float)(x))
#define ANY(condition) (condition)
#define SUM_OF_LANES(x) (x)
#else
typedef PASTE(SCALAR, LANES) real;
typedef PASTE(int, LANES) whole;
#define LOAD(pointer) PASTE(vload, LANES)(0, pointer)
#define STORE(value, pointer) PASTE(vstore, LANES)(value, 0, pointer)
#define TO_REAL PASTE(convert_, PASTE(SCALAR, LANES))
#define TO_WHOLE PASTE(convert_int, LANES)
#define LOAD_LINKS(pointer) TO_WHOLE(*(__global const PASTE(uchar, LANES)*)(pointer))
#define TO_FLOATS PASTE(convert_float, LANES)
#if defined(__x86_64__) && __clang_major__ >= 14
// PoCL's own any() branches on lane after lane.
#define ANY(condition) (__builtin_reduce_or(condition) < 0)
#else
#define ANY any
#endif

INLINE int sumOfEight(int8 x) {
  const int4 four = x.lo + x.hi;
  return (four.x + four.y) + (four.z + four.w);
}
#if LANES == 8
#define SUM_OF_LANES sumOfEight
#else
#define SUM_OF_LANES(x) sumOfEight((x).lo + (x).hi)
#endif
#endif

#define LOAD_WHOLE(pointer) TO_WHOLE(LOAD(pointer))

// For a pointer that is a multiple of LANES from the start of its buffer.
#define ALIGNED(pointer) (*(__global real*)(pointer))

#define NUMBER(x) ((real)(SCALAR_LITERAL(x)))
#define TRUTH(condition) ((condition) ? NUMBER(1.0) : NUMBER(0.0))
#define CHOOSE(truth, a, b) ((truth) != NUMBER(0.0) ? (a) : (b))

#if LANES == 1 && (defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll))
#define PTX 1
#endif

// NVIDIA's compiler wraps even its native functions in code for numbers that are too small to be normal.
#if PTX && DOUBLE_PRECISION
INLINE double reciprocal(double x) {
  double rough;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(x));
  const double error = fma(-x, rough, 1.0);
  return isnan(error) ? rough : fma(rough, fma(error, error, error), rough);
}
#elif PTX
#define PTX_FUNCTION(name, instruction)                                 \
  INLINE float name(float x) {                                          \
    float result;                                                       \
    asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x)); \
    return result;                                                      \
  }
PTX_FUNCTION(reciprocal, "rcp")
PTX_FUNCTION(powerOfTwo, "ex2")
PTX_FUNCTION(binaryLog, "lg2")
#endif

#if DOUBLE_PRECISION || LANES > 1
#define EXP exp
#define EXP2 exp2
#define LOG log
#elif PTX
#define EXP(x) powerOfTwo((x) * M_LOG2E_F)
#define EXP2 powerOfTwo
#define LOG(x) (binaryLog(x) * M_LN2_F)
#else
#define EXP native_exp
#define EXP2 native_exp2
#define LOG native_log
#endif

#if PTX
#define DIVIDE(a, b) ((a) * reciprocal(b))
#elif DOUBLE_PRECISION || LANES > 1
#define DIVIDE(a, b) ((a) / (b))
#else
#define DIVIDE native_divide
#endif
