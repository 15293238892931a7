// Parses and flattens in one call: a cgo call for each node would cost more than the parse.

#include "flatten.h"

#include <stdlib.h>
#include <time.h>

// A Go module's headers cannot be included from another module, so the part of
// tree-sitter's ABI that is needed is declared here.
typedef struct {
  uint32_t context[4];
  const void *id, *tree;
} ts_node;

typedef struct {
  const void *tree, *id;
  uint32_t context[3];
} ts_cursor;

void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
void ts_parser_set_timeout_micros(void *parser, uint64_t timeout);
void *ts_parser_parse_string(void *parser, const void *old_tree, const char *text, uint32_t size);
void ts_tree_delete(void *tree);
ts_node ts_tree_root_node(const void *tree);
uint32_t ts_node_descendant_count(ts_node node);
uint16_t ts_node_symbol(ts_node node);
uint32_t ts_node_start_byte(ts_node node);
uint32_t ts_node_end_byte(ts_node node);
bool ts_node_is_named(ts_node node);
bool ts_node_is_missing(ts_node node);
bool ts_node_has_error(ts_node node);
ts_cursor ts_tree_cursor_new(ts_node node);
void ts_tree_cursor_delete(ts_cursor *cursor);
ts_node ts_tree_cursor_current_node(const ts_cursor *cursor);
uint16_t ts_tree_cursor_current_field_id(const ts_cursor *cursor);
bool ts_tree_cursor_goto_first_child(ts_cursor *cursor);
bool ts_tree_cursor_goto_next_sibling(ts_cursor *cursor);
bool ts_tree_cursor_goto_parent(ts_cursor *cursor);

// flatten is iterative, so that no input can overflow the C stack.
static uint32_t flatten(ts_cursor *cursor, flat_node *nodes, uint32_t room) {
  uint32_t count = 1;
  uint32_t parent = 0;
  uint32_t previous = 0;
  while (count < room) {
    ts_node node = ts_tree_cursor_current_node(cursor);
    uint32_t at = count++;
    nodes[at] = (flat_node){
        .symbol = ts_node_symbol(node),
        .field = ts_tree_cursor_current_field_id(cursor),
        .start = ts_node_start_byte(node),
        .end = ts_node_end_byte(node),
        .parent = parent,
        .previous = previous,
        .named = ts_node_is_named(node),
        .missing = ts_node_is_missing(node),
        .broken = ts_node_has_error(node),
    };
    if (previous) {
      nodes[previous].next = at;
    } else if (parent) {
      nodes[parent].first = at;
    }
    if (ts_tree_cursor_goto_first_child(cursor)) {
      parent = at;
      previous = 0;
      continue;
    }
    previous = at;
    while (!ts_tree_cursor_goto_next_sibling(cursor)) {
      if (!ts_tree_cursor_goto_parent(cursor)) {
        return count;
      }
      previous = parent;
      parent = nodes[parent].parent;
    }
  }
  return count;
}

static uint64_t cpu_micros(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

flat_tree flat_parse(const void *language, const char *text, uint32_t size, uint64_t timeout_micros) {
  flat_tree flat = {0};
  void *parser = ts_parser_new();
  if (!ts_parser_set_language(parser, language)) {
    ts_parser_delete(parser);
    return flat;
  }
  // The parser's own limit is in wall time, which a busy machine uses up. It resumes
  // where it stopped, so it is given slices until this thread has had its CPU time.
  ts_parser_set_timeout_micros(parser, timeout_micros / 8);
  uint64_t deadline = cpu_micros() + timeout_micros;
  void *tree = NULL;
  do {
    tree = ts_parser_parse_string(parser, NULL, text, size);
  } while (!tree && cpu_micros() < deadline);
  ts_parser_delete(parser);
  if (!tree) {
    return flat;
  }
  ts_node root = ts_tree_root_node(tree);
  uint32_t room = ts_node_descendant_count(root) + 1;
  flat.nodes = calloc(room, sizeof(flat_node));
  if (flat.nodes) {
    ts_cursor cursor = ts_tree_cursor_new(root);
    flat.count = flatten(&cursor, flat.nodes, room);
    ts_tree_cursor_delete(&cursor);
  }
  ts_tree_delete(tree);
  return flat;
}
