# Piano Movers' part of web.mk.

PIANO_WEB := gateway/web/games/piano
WEB_NAMES += piano.html piano.css piano.js piano.wasm piano-room.wasm piano.valley piano.svg

$(WEB)/piano.html: $(WASM)/piano.html
$(WEB)/piano.css: $(PIANO_WEB)/style.css
$(WEB)/piano.js: $(PIANO_WEB)/main.ts
$(WEB)/piano.svg: $(PIANO_WEB)/piano.svg

$(WEB)/piano.wasm: $(PLAY_OBJECTS) $(patsubst %.c,$(WASM)/%.o,$(wildcard $(PIANO_WEB)/wasm/*.c))
$(WEB)/piano-room.wasm: $(WASM)/$(PIANO_WEB)/wasm/game_list.o
$(WASM)/common/games/piano/play/%.o: WASM_TUNING := -O2

$(WASM)/pack_course: $(PIANO_WEB)/pack_valley.c common/game.c \
                     $(addprefix common/games/piano/,course_file.c play/planner.c world/level.c world/load.c)
$(WEB)/piano.valley: $(WASM)/pack_course
	@mkdir -p $(@D)
	$< common/games/piano/valleys/piano.ini > $@
