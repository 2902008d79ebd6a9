// Records the variables of a C or C++ program that record.h was included in.
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BYTES = 8 << 20, MOST_ITEMS = 1024, MOST_GLOBALS = 256, MOST_SLOTS = 1 << 16, DEEPEST = 1000 };
// Numbers are spelt in the same array as the marks, which lie below all of them.
enum { MARKS = -2000000000 };

struct variable {
  const char *name, *first;
  size_t size, count;
  teenshark_speller spell;
  unsigned long long hash;
};

static struct variable globals[MOST_GLOBALS], slots[MOST_SLOTS];
static int global_count, depth, first_slot[DEEPEST + 2], items[MOST_ITEMS], item_count;
static FILE *trace;
static long written;

static void cut_short(void) {
  fputs("!\n", trace);
  fflush(trace);
  _Exit(0);
}

void teenshark_number(long long number) {
  if (item_count < MOST_ITEMS) items[item_count++] = number < -999 || number > 9999 ? MARKS + '_' : (int)number;
}

void teenshark_mark(char mark) {
  if (item_count < MOST_ITEMS) items[item_count++] = MARKS + mark;
}

void teenshark_integer(const void *element, size_t size) {
  teenshark_number(size == 1 ? *(const signed char *)element
                   : size == 2 ? *(const short *)element
                   : size == 4 ? *(const int *)element
                               : *(const long long *)element);
}

void teenshark_memory(const void *element, size_t size) {
  size_t step = size % 4 ? 1 : 4;
  for (size_t at = 0; at < size && item_count < MOST_ITEMS; at += step)
    teenshark_integer((const char *)element + at, step);
}

void teenshark_declare(int slot, const char *name, const void *first, size_t size, size_t count,
                       teenshark_speller spell) {
  struct variable declared = {name, (const char *)first, size, first ? count : 0, spell, 0};
  if (slot < 0) {
    if (global_count < MOST_GLOBALS) globals[global_count++] = declared;
    return;
  }
  slot += first_slot[depth];
  if (slot >= MOST_SLOTS) cut_short();
  slots[slot] = declared;
  if (first_slot[depth + 1] <= slot) first_slot[depth + 1] = slot + 1;
}

int teenshark_enter(int is_recursive) {
  if (!trace && !(trace = fopen("teenshark.trace", "w"))) _Exit(0);
  if (++depth > DEEPEST) cut_short();
  first_slot[depth + 1] = first_slot[depth];
  written += fprintf(trace, is_recursive ? ">r\n" : ">\n");
  return 0;
}

void teenshark_leave(int *unused) {
  (void)unused;
  depth--;
  written += fprintf(trace, "<\n");
}

static void record(struct variable *variable, const char *mark) {
  item_count = 0;
  for (size_t at = 0; at < variable->count && item_count < MOST_ITEMS; at++)
    variable->spell(variable->first + at * variable->size, variable->size);
  unsigned long long hash = 1;
  for (int at = 0; at < item_count; at++) hash = (hash ^ (unsigned)items[at]) * 0x100000001b3 + (hash >> 29);
  if (hash == variable->hash) return;
  variable->hash = hash;
  int is_list = variable->count > 1 || (item_count > 1 && items[0] != MARKS + '[');
  written += fprintf(trace, "%s%s=%s", mark, variable->name, is_list ? "[" : "");
  for (int at = 0; at < item_count; at++)
    written += items[at] < -999 ? fprintf(trace, "%c", items[at] - MARKS) : fprintf(trace, "%d ", items[at]);
  written += fprintf(trace, is_list ? "]\n" : "\n");
  // The program may crash at any moment, and its last board must not be lost.
  if (item_count >= 16) fflush(trace);
}

void teenshark_at(int line, int locals) {
  written += fprintf(trace, "@%d\n", line);
  for (int slot = first_slot[depth]; slot < first_slot[depth] + locals && slot < first_slot[depth + 1]; slot++)
    record(&slots[slot], "");
  for (int at = 0; at < global_count; at++) record(&globals[at], "*");
  if (written > MOST_BYTES) cut_short();
}
