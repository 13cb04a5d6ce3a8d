#define TIMES_GAIN(x) (GAIN * (x))
