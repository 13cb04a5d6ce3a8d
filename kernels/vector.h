// Names for code that is written once for every vector width. The suite defines WIDTH.

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

// VECTOR(float) is float4 where WIDTH is 4, and float where it is 1.
#if WIDTH == 1
#define VECTOR(scalar) scalar
#else
#define VECTOR(scalar) PASTE(scalar, WIDTH)
#endif

// LANES(uint) is the vector (0, 1, 2, ...).
#define LANES(scalar) ((VECTOR(scalar))(PASTE(LANES_, WIDTH)))
#define LANES_1 0
#define LANES_2 0, 1
#define LANES_4 LANES_2, 2, 3
#define LANES_8 LANES_4, 4, 5, 6, 7
#define LANES_16 LANES_8, 8, 9, 10, 11, 12, 13, 14, 15

// TOTAL(v) adds up the components of a variable.
#define TOTAL(v) PASTE(TOTAL_, WIDTH)(v)
#define TOTAL_1(v) (v)
#define TOTAL_2(v) (v.x + v.y)
#define TOTAL_4(v) (TOTAL_2(v.lo) + TOTAL_2(v.hi))
#define TOTAL_8(v) (TOTAL_4(v.lo) + TOTAL_4(v.hi))
#define TOTAL_16(v) (TOTAL_8(v.lo) + TOTAL_8(v.hi))

// A device without a fused instruction emulates `fma`, many times more slowly.
#ifdef FP_FAST_FMAF
#define MULTIPLY_ADD fma
#else
#define MULTIPLY_ADD mad
#endif
