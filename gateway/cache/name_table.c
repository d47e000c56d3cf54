#include "gateway/cache/name_table.h"

enum { TENANCY_AT, KIND_AT, NAME_AT };

static const uint8_t *record_of(const NameTable *table, Seat seat) {
    uint32_t start = seat < table->starts.count ? table->starts.items[seat] : 0;
    return start ? &table->records.items[start - 1] : NULL;
}

static size_t record_size(const uint8_t *record) {
    return record ? NAME_AT + strlen((const char *)&record[NAME_AT]) + 1 : 0;
}

static void drop_replaced(NameTable *table) {
    Bytes kept = {0};
    for (size_t seat = 0; seat < table->starts.count; seat++) {
        const uint8_t *record = record_of(table, (Seat)seat);
        table->starts.items[seat] = record ? (uint32_t)kept.count + 1 : 0;
        bytes_append(&kept, record, record_size(record));
    }
    SWAP(table->records, kept);
    LIST_FREE(&kept);
    table->replaced_bytes = 0;
}

void name_table_put(NameTable *table, const SeatName *name) {
    table->replaced_bytes += record_size(record_of(table, name->seat));
    *LIST_AT(&table->starts, name->seat) = (uint32_t)table->records.count + 1;
    uint8_t head[NAME_AT] = {[TENANCY_AT] = name->tenancy, [KIND_AT] = (uint8_t)name->kind};
    bytes_append(&table->records, head, sizeof head);
    bytes_append(&table->records, name->name, strlen(name->name) + 1);
    if (table->replaced_bytes > table->records.count / 2)
        drop_replaced(table);
}

SeatName name_table_find(const NameTable *table, Seat seat) {
    const uint8_t *record = record_of(table, seat);
    if (!record)
        return (SeatName){0};
    SeatName name = {.seat = seat, .tenancy = record[TENANCY_AT], .kind = record[KIND_AT]};
    text_copy(name.name, sizeof name.name, (const char *)&record[NAME_AT]);
    return name;
}

void name_table_free(NameTable *table) {
    LIST_FREE(&table->starts);
    LIST_FREE(&table->records);
    table->replaced_bytes = 0;
}
