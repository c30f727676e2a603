// The states after the potential are stored BLOCK cells at a time, one state after another.

INLINE size_t placeOf(uint cell, int state) {
  return (size_t)(cell / BLOCK) * (BLOCK * (STATE_COUNT - 1)) + (state - 1) * BLOCK + cell % BLOCK;
}

// On a GPU, a kernel's own arguments can be operands, and so cost nothing to read.
#if UNIFORMS_BY_VALUE > 0
typedef struct {
  scalar values[UNIFORMS_BY_VALUE];
} UniformArgument;
#define UNIFORMS const scalar*
#define UNIFORMS_OF(argument) (argument).values
#else
#define UniformArgument __constant scalar*
#define UNIFORMS __constant scalar*
#define UNIFORMS_OF(argument) (argument)
#endif
