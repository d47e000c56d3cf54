#include "gateway/house.h"

#include "common/sim/dog.h"

BrainConfig house_brain(Seat seat, HouseRules rules, float leash_m) {
    /* Raiders and the rest are counted apart, so that each kind has every skill. */
    uint32_t raiders = seat * rules.raiders_percent / 100;
    bool raider = raiders > (seat - 1u) * rules.raiders_percent / 100;
    Skill dealt = (Skill)((raider ? raiders : seat - raiders) % SKILL_MIXED);
    return (BrainConfig){.seed = seat,
                         .skill = rules.skill == SKILL_MIXED ? dealt : rules.skill,
                         .raider = raider,
                         .leash_m = leash_m};
}

Guest *house_dog_create(Seat seat, HouseRules rules, float leash_m) {
    Guest *dog = NEW(Guest, 1);
    guest_start(dog, GUEST_WAITING);
    dog->kind = KIND_HOUSE;
    dog->brain = brain_create(house_brain(seat, rules, leash_m));
    return dog;
}

static Motion predict(const Guest *dog, const Layout *layout) {
    Motion motion = dog->dog;
    for (uint32_t number = dog->backlog.applied; number != dog->backlog.received;)
        dog_move(&motion, layout, backlog_input(&dog->backlog, ++number));
    return motion;
}

Sight house_dog_sight(const Guest *dog, const Album *album, const Bulletin *bulletin,
                      SeenChunks *chunks) {
    chunks->count = 0;
    LIST_EACH (pane, &dog->viewport.panes) {
        const SharedPicture *pictures = album->chunks.items[pane->chunk].pictures;
        *LIST_PUSH(chunks) =
            (SeenChunk){pane->chunk, pane->detailed ? &pictures[PICTURE_ANIMALS].picture : NULL,
                        &pictures[PICTURE_FLOCKS].picture};
    }
    const SeatNews *news = bulletin_seat(bulletin, dog->seat, dog->seated_at);
    return (Sight){.layout = &bulletin->layout,
                   .tick = dog->told.tick,
                   .seat = dog->seat,
                   .dog = predict(dog, &bulletin->layout),
                   .score = dog->told.score,
                   .day = dog->told.day,
                   .alert = news && news->has_alert ? &news->alert : NULL,
                   .chunks = chunks->items,
                   .chunk_count = chunks->count};
}

void house_dog_steer(Guest *dog, Input input, uint32_t ticks) {
    for (; ticks > 0 && backlog_room(&dog->backlog) > 0; ticks--) {
        backlog_push(&dog->backlog, input);
        input = input_again(input);
    }
}
