#include <stdbool.h>
#include <stdint.h>

// One node of a flattened tree. Links are array positions, and 0 means none.
typedef struct {
  uint16_t symbol, field;
  uint32_t start, end;
  uint32_t parent, first, next, previous;
  uint8_t named, missing, broken;
} flat_node;

typedef struct {
  flat_node *nodes;
  uint32_t count;
} flat_tree;

// flat_parse returns no nodes if it runs out of time or memory. The caller frees them.
flat_tree flat_parse(const void *language, const char *text, uint32_t size, uint64_t timeout_micros);

uint32_t ts_language_symbol_count(const void *language);
uint32_t ts_language_field_count(const void *language);
const char *ts_language_symbol_name(const void *language, uint16_t symbol);
const char *ts_language_field_name_for_id(const void *language, uint16_t field);
