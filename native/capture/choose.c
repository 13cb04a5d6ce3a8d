// Which commands to keep in full.

#include "capture.h"
#include <inttypes.h>
#include <unistd.h>

/** A sequence of more commands is no benchmark. */
enum { LONGEST_SEQUENCE = 5000 };

/** An integer below this may be a switch, and so each of its values makes a shape. */
enum { SWITCHES = 4 };

Shape shape_of(const Command *command) {
  uint64_t parts[] = {0, 0, 0, 0, 0, 0, 0}, items = 1;
  for (Count side = 0; side < command->dimensions; side++) {
    items *= parts[side] = command->global[side];
    parts[3 + side] = command->local ? command->local[side] : 0;
  }
  for (Count at = 0; at < command->kernel->count; at++) {
    const Argument *argument = &command->kernel->arguments[at];
    const Memory *memory = find(MEMORY, handle_in(argument));
    uint32_t value = 0;
    if (argument->kind == BYTES && argument->size <= sizeof value) memcpy(&value, argument->bytes, argument->size);
    parts[6] = parts[6] * 31 + (memory ? memory->size : value < SWITCHES ? value : SWITCHES);
  }
  // It is to fit a double.
  return (Shape){number_in(hash_of(parts, sizeof parts)) >> 12 | 1, items, 0, 0};
}

/** Once the table is full, only a much larger shape gets a place, which is that of the smallest. */
static Shape *place_of(Tally *tally, Shape shape) {
  Shape *smallest = tally->shapes;
  for (Shape *each = tally->shapes; each < tally->shapes + SHAPES; each++) {
    if (each->key == shape.key) return each;
    if (each->items < smallest->items) smallest = each;
  }
  if (shape.items < 2 * smallest->items) return NULL;
  shape.kept = smallest->kept;
  return memcpy(smallest, &shape, sizeof shape);
}

static bool is_listed(uint64_t number) {
  char word[24];
  snprintf(word, sizeof word, " %" PRIu64 " ", number);
  return strstr(settings.launches, word);
}

/** Nobody knows which launch will be the last. So of each shape the 1st, 2nd, 4th, 8th and so on are kept, each in place of the one before. */
static Choice choose_launch(const Command *command, uint64_t number) {
  const Kernel *kernel = command->kernel;
  Tally *tally = kernel->tally;
  if (!kernel->wanted || !*kernel->origin->source.text) return (Choice){0};
  Shape shape = command->shape, *place = tally->shapes;
  Choice choice = {0, shape.key, false, NULL};
  bool due = is_listed(number);
  if (*settings.launches && !due) due = strstr(settings.launches, " last ");
  else if (*settings.launches) place = NULL;
  else if ((place = place_of(tally, shape))) {
    uint64_t count = ADD(place->launches, 1);
    due = (count & (count - 1)) == 0;
  }
  if (!due) return choice;
  choice.number = number;
  // The first launch stays, unless only the last is wanted.
  choice.further = *settings.launches ? place != NULL : SWAP(tally->first_kept, 1);
  choice.place = choice.further ? &place->kept : NULL;
  return choice;
}

/** A sequence begins at a launch, and is of the first process that has one. `launches` may have its first and its last launch. */
static Choice choose_for_sequence(const Command *command) {
  Shared *all = shared();
  uint64_t none = 0, first = 1, last = UINT64_MAX, process = getpid();
  if (!command->kernel && !all->process) return (Choice){0};
  __atomic_compare_exchange_n(&all->process, &none, process, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  if (all->process != process || all->broken) return (Choice){0};
  sscanf(settings.launches, "%" SCNu64 " %" SCNu64, &first, &last);
  uint64_t launches = ADD(all->launches, command->kernel != NULL);
  if (launches < first || launches > last) return (Choice){0};
  uint64_t number = ADD(all->commands, 1);
  return (Choice){.number = number <= LONGEST_SEQUENCE ? number : 0};
}

Choice choose(const Command *command) {
  uint64_t number = command->kernel ? ADD(command->kernel->tally->launches, 1) : 0;
  if (settings.mode == SEQUENCE) return choose_for_sequence(command);
  return settings.mode == LAUNCHES && number ? choose_launch(command, number) : (Choice){0};
}
