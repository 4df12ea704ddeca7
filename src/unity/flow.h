/* Where control can go, and whether a value is still wanted there. */
#pragma once

#include "unity/syntax.h"

enum { FLOW_NEXT = 1, FLOW_BREAK = 2, FLOW_CONTINUE = 4 };

/* The ways out of a statement, but for `return`. */
int flow_exits(Import *import, const Stmt *stmt);

/* Whether what a variable holds after a statement may be read. With `member`, only that part of it counts. */
bool flow_is_read_after(Import *import, const Stmt *stmt, const Variable *variable, const char *member);

/* Whether it is at most changed, and never used. */
bool flow_is_wasted_after(Import *import, const Stmt *stmt, const Variable *variable);

/* As flow_is_read_after, from the start of a function's body. */
bool flow_is_read_in(Import *import, const Stmt *body, const Variable *variable, const char *member);

bool flow_writes(Import *import, const Stmt *stmt, const Variable *variable);

/* What an item uses, directly or not, each after what it uses in turn; and last the item itself. */
Items flow_reach(Import *import, Item *item);

/* Whether the item, or what it uses, names a member; or with `is_write` sets it. */
bool flow_touches(Import *import, Item *item, const Member *member, bool is_write);
