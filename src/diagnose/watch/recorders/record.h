// Included before a C or C++ program. It includes nothing, so that no name clashes with the author's.
#ifdef __cplusplus
extern "C" {
#endif
typedef __SIZE_TYPE__ teenshark_size;
// Spells one element of `size` bytes.
typedef void (*teenshark_speller)(const void *element, teenshark_size size);

// `slot` is a local variable's place among those in scope, or -1 for a global one.
void teenshark_declare(int slot, const char *name, const void *first, teenshark_size size,
                       teenshark_size count, teenshark_speller spell);
int teenshark_enter(int is_recursive);
void teenshark_leave(int *unused);
// Records what has changed among the globals and the first `locals` slots.
void teenshark_at(int line, int locals);

void teenshark_number(long long number);
void teenshark_mark(char mark);
void teenshark_integer(const void *element, teenshark_size size);
void teenshark_memory(const void *element, teenshark_size size);
#ifdef __cplusplus
}
#endif

#define TEENSHARK_ENTER(is_recursive) \
  int teenshark_frame __attribute__((cleanup(teenshark_leave))) = teenshark_enter(is_recursive)
#define TEENSHARK_DECLARE(slot, name, first, count) \
  teenshark_declare(slot, name, (const void *)&(first), sizeof(first), count, TEENSHARK_SPELLER(first))
// How many elements to look at behind a pointer: a table of fish, if that is not far.
#define TEENSHARK_SOME(first) (sizeof(first) > 32 ? 1 : 17)

#ifndef __cplusplus
#define TEENSHARK_SPELLER(first) \
  (__builtin_classify_type(first) == 1 ? teenshark_integer : teenshark_memory)
#else
#define TEENSHARK_SPELLER(first) teenshark::speller(first)

namespace teenshark {
// Of the overloads that fit a type, the one of the highest rank is chosen.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};

template <class T> void spell(const T &value);

template <class T>
auto spell(const T &value, Rank<3>) -> decltype((long long)(T(1) << 1), void()) {
  teenshark_number((long long)value);
}

template <class T>
auto spell(const T &items, Rank<2>) -> decltype(items.begin() != items.end(), void()) {
  teenshark_mark('[');
  int left = 64;
  for (auto item = items.begin(); item != items.end() && left-- > 0; ++item) spell(*item);
  teenshark_mark(']');
}

template <class T>
auto spell(const T &pair, Rank<1>) -> decltype((void)pair.first, (void)pair.second) {
  teenshark_mark('['), spell(pair.first), spell(pair.second), teenshark_mark(']');
}

// There is no way to list a struct's fields, but a plain one's memory holds them all.
template <class T> void spell(const T &value, Rank<0>) {
  if (__is_class(T) && __has_trivial_destructor(T)) {
    teenshark_mark('['), teenshark_memory((const void *)&value, sizeof value), teenshark_mark(']');
  } else {
    teenshark_mark('_');
  }
}

template <class T> void spell(const T &value) { spell(value, Rank<3>()); }

template <class T> teenshark_speller speller(const T &) {
  return [](const void *element, teenshark_size) { spell(*(const T *)element); };
}
}  // namespace teenshark
#endif
