#include "../include/twice.h"
typedef float real;
