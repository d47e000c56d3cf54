#include "loadtest/peers/film.h"

#include <stdio.h>

enum { CHUNK_UNITS = CHUNK_M * ANIMAL_UNITS_PER_M };

static void put(Film *film, size_t word) {
    *LIST_PUSH(&film->words) = (uint32_t)word;
}

/* A count of words comes before them, so it is filled in afterwards. */
static size_t open_count(Film *film) {
    put(film, 0);
    return film->words.count;
}

static void close_count(Film *film, size_t opened) {
    film->words.items[opened - 1] = (uint32_t)(film->words.count - opened);
}

static void put_view(Film *film, const Client *client) {
    size_t view = open_count(film);
    LIST_EACH (seen, &client->mirror.chunks) {
        if (!seen->animals)
            continue;
        put(film, seen->chunk);
        film->shown.items[seen->chunk] = seen->animals;
    }
    close_count(film, view);
}

static void put_animals(Film *film, const Tracks *tracks, bool dogs, size_t column, size_t row) {
    LIST_EACH (track, tracks) {
        put(film, 2 * (size_t)track->id + dogs);
        put(film, (column * CHUNK_UNITS + track->x) | (row * CHUNK_UNITS + track->y) << 16);
    }
}

void film_shoot(Film *film, const Client *const *clients, size_t count) {
    if (film->frames == FILM_FRAMES_MAX)
        return;
    film->frames++;
    size_t frame = open_count(film), side = 0;
    LIST_ZERO(&film->shown, CHUNKS_MAX);
    put(film, count);
    for (size_t i = 0; i < count; i++) {
        put_view(film, clients[i]);
        side = MAX(side, clients[i]->layout.side);
    }
    for (size_t chunk = 0; chunk < side * side; chunk++) {
        const Picture *animals = film->shown.items[chunk];
        if (!animals)
            continue;
        put(film, chunk);
        put(film, animals->sheep.count + animals->dogs.count);
        put_animals(film, &animals->sheep, false, chunk % side, chunk / side);
        put_animals(film, &animals->dogs, true, chunk % side, chunk / side);
    }
    close_count(film, frame);
}

bool film_save(const Film *film, const char *path) {
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    size_t count = film->words.count;
    bool written = count == 0 || fwrite(film->words.items, sizeof(uint32_t), count, file) == count;
    return fclose(file) == 0 && written;
}
