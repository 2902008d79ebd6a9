// Included before a C or C++ program, to record its variables. It takes in only one header, since
// each brings names that may clash with the author's.
#include <stdio.h>

enum {
  TEENSHARK_MOST_LINES = 100000,
  TEENSHARK_MOST_BYTES = 6 << 20,
  TEENSHARK_MOST_CALLS = 500,
  TEENSHARK_MOST_NAMES = 256,
  TEENSHARK_MOST_ITEMS = 40,
  TEENSHARK_VALUE_BYTES = 4096
};

// For each open call, each variable as it was last seen. The first row is for global ones.
static struct teenshark_variable {
  const char *start;
  size_t size;
  unsigned long long hash;
} teenshark_known[TEENSHARK_MOST_CALLS + 2][TEENSHARK_MOST_NAMES];
static FILE *teenshark_file;
static char teenshark_value[TEENSHARK_VALUE_BYTES];
static long teenshark_length, teenshark_calls, teenshark_lines, teenshark_bytes;
// Named, so that `#define int long long` leaves it alone.
typedef int teenshark_call;

static int teenshark_line(int line) {
  fprintf(teenshark_file, "@%d\n", line);
  if (++teenshark_lines > TEENSHARK_MOST_LINES || teenshark_bytes > TEENSHARK_MOST_BYTES ||
      teenshark_calls >= TEENSHARK_MOST_CALLS) {
    fputs("!\n", teenshark_file);
    __builtin_exit(0);
  }
  return 1;
}

static teenshark_call teenshark_enter(int line) {
  if (!teenshark_file && !(teenshark_file = fopen("teenshark.trace", "w"))) __builtin_exit(1);
  if (teenshark_calls >= TEENSHARK_MOST_CALLS) teenshark_line(line);
  __builtin_memset(teenshark_known[++teenshark_calls], 0, sizeof *teenshark_known);
  return fprintf(teenshark_file, ">%d\n", line);
}

static void teenshark_leave(teenshark_call *unused) {
  teenshark_calls--;
  fputs("<\n", teenshark_file);
}

static void teenshark_mark(char mark) {
  if (teenshark_length < TEENSHARK_VALUE_BYTES) teenshark_value[teenshark_length++] = mark;
}

static void teenshark_number(long long number) {
  if (number < -9999 || number > 9999) {
    teenshark_mark('_');
    return;
  }
  if (number < 0) teenshark_mark('-'), number = -number;
  for (int unit = 1000; unit > 0; unit /= 10)
    if (number >= unit || unit == 1) teenshark_mark('0' + number / unit % 10);
  teenshark_mark(' ');
}

// How far a pointer may be read: to the end of the variable that it points into, if any.
static size_t teenshark_extent(const void *pointer) {
  const char *start = (const char *)pointer;
  for (long call = teenshark_calls; call >= 0; call--)
    for (int name = 0; name < TEENSHARK_MOST_NAMES; name++) {
      struct teenshark_variable *known = &teenshark_known[call][name];
      if (known->start <= start && start < known->start + known->size)
        return known->start + known->size - start;
    }
  return 0;
}

// Records the value that has just been spelt, if it is new.
static void teenshark_record(int number, const char *name, const void *start, size_t size) {
  struct teenshark_variable *known = &teenshark_known[*name == '*' ? 0 : teenshark_calls][number];
  unsigned long long hash = 1;
  for (long at = 0; at < teenshark_length; at++) hash = (hash ^ teenshark_value[at]) * 0x100000001b3;
  if (hash != known->hash) {
    teenshark_bytes += fprintf(teenshark_file, "%s=%.*s\n", name, (int)teenshark_length, teenshark_value);
    // The program may crash at any moment, and its last board must not be lost.
    if (teenshark_length > 16) fflush(teenshark_file);
  }
  known->start = (const char *)start, known->size = size, known->hash = hash;
  teenshark_length = 0;
}

#define TEENSHARK_ENTER(line) \
  teenshark_call teenshark_open __attribute__((cleanup(teenshark_leave))) = teenshark_enter(line)
#define TEENSHARK_SEE(number, name, value) \
  TEENSHARK_SPELL(value), teenshark_record(number, name, (const void *)&(value), sizeof(value))

#ifndef __cplusplus
// C cannot list a type's parts, so an array or a struct is read as a row of `char` or of `int`.
static void teenshark_spell(const void *start, size_t size, int type_class, int is_array, size_t step) {
  enum { INTEGER = 1, POINTER = 5 };
  if (type_class == INTEGER) {
    if (size < sizeof(int)) teenshark_mark('_');
    else teenshark_number(size == sizeof(int) ? *(const int *)start : *(const long long *)start);
    return;
  }
  if (type_class == POINTER && !is_array) size = teenshark_extent(start = *(const void *const *)start);
  teenshark_mark('[');
  for (size_t at = 0; at < size / step && teenshark_length < TEENSHARK_VALUE_BYTES; at++)
    teenshark_number(step == 1 ? ((const signed char *)start)[at] : ((const int *)start)[at]);
  teenshark_mark(']');
}

#define TEENSHARK_SPELL(value)                                                                \
  teenshark_spell(&(value), sizeof(value), __builtin_classify_type(value),                    \
                  !__builtin_types_compatible_p(__typeof__(value), __typeof__((0, (value)))), \
                  _Generic((value), char *: 1, char (*)[]: 1, default: sizeof(int)))
#else
#define TEENSHARK_SPELL(value) ::teenshark::spell_variable(value, ::teenshark::Rank<1>())

namespace teenshark {
// Of the overloads that fit a type, the one of the highest rank is chosen.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};

template <class T> void spell(const T &value);
inline void spell(bool) { teenshark_mark('_'); }

template <class Iterator> void spell_items(Iterator item, Iterator end) {
  teenshark_mark('[');
  for (int left = TEENSHARK_MOST_ITEMS; item != end && left-- && teenshark_length < TEENSHARK_VALUE_BYTES; ++item)
    ::teenshark::spell(*item);
  teenshark_mark(']');
}

// The watcher adds this function to each of the author's structs.
template <class T> auto spell(const T &value, Rank<6>) -> decltype(value.teenshark_fields()) {
  teenshark_mark('['), value.teenshark_fields(), teenshark_mark(']');
}

template <class T> auto spell(const T &value, Rank<5>) -> decltype((void)(value % 2), (void)(long long)value) {
  teenshark_number((long long)value);
}

template <class T, size_t N> void spell(const T (&items)[N], Rank<4>) { spell_items(items + 0, items + N); }

template <class T> auto spell(const T &map, Rank<3>) -> decltype((void)sizeof(typename T::mapped_type)) {
  teenshark_mark('{');
  for (const auto &entry : map)
    teenshark_mark('('), ::teenshark::spell(entry.first), teenshark_mark(')'), ::teenshark::spell(entry.second);
  teenshark_mark('}');
}

template <class T> auto spell(const T &items, Rank<2>) -> decltype((void)(items.begin() != items.end())) {
  spell_items(items.begin(), items.end());
}

template <class T> auto spell(const T &pair, Rank<1>) -> decltype((void)pair.first, (void)pair.second) {
  teenshark_mark('['), ::teenshark::spell(pair.first), ::teenshark::spell(pair.second), teenshark_mark(']');
}

template <class T> void spell(const T &, Rank<0>) { teenshark_mark('_'); }
template <class T> void spell(const T &value) { ::teenshark::spell(value, Rank<6>()); }

// Only a variable that is itself a pointer is followed, and only to plain data.
template <class T> struct Pointer {};
template <class T> struct Pointer<T *> { typedef T Item; };
template <class T, class Item = typename Pointer<T>::Item, size_t SIZE = sizeof(Item)>
auto spell_variable(const T &pointer, Rank<1>) -> decltype((void)(pointer + 1)) {
  spell_items(pointer + 0, pointer + (__has_trivial_destructor(Item) ? teenshark_extent(pointer) / SIZE : 0));
}

template <class T> void spell_variable(const T &value, Rank<0>) { ::teenshark::spell(value); }
}  // namespace teenshark
#endif
