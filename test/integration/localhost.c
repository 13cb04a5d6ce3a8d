// Slurm's daemons listen on every address, or on that of the machine's name. Preloaded, this makes the
// name `localhost`, so that they listen on loopback alone.

#include <stdio.h>

int gethostname(char *name, size_t room) {
  snprintf(name, room, "localhost");
  return 0;
}
