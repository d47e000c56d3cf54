# The sheep game's part of web.mk.

SHEEP_WEB := gateway/web/games/sheep
WEB_NAMES += index.html sheep.html style.css main.js play.wasm room.wasm \
             practice.html practice.css practice.js sheep.svg pasture.svg \
             $(addsuffix .valley,dale pasture tossing tossing-freely paper fjord merino get-out \
                                 collie-open collie-awkward collie-obstacles collie-farm)

# A static host opens with index.html.
$(WEB)/index.html $(WEB)/sheep.html: $(WASM)/sheep.html
$(WEB)/style.css: $(SHEEP_WEB)/style.css
$(WEB)/main.js: $(SHEEP_WEB)/main.ts
$(WEB)/practice.html: $(SHEEP_WEB)/practice/practice.html
$(WEB)/practice.css: $(SHEEP_WEB)/practice/practice.css
$(WEB)/practice.js: $(SHEEP_WEB)/practice/main.ts
$(WEB)/sheep.svg: $(SHEEP_WEB)/sheep.svg
$(WEB)/pasture.svg: $(SHEEP_WEB)/pasture.svg

SHEEP_OBJECTS := $(patsubst %.c,$(WASM)/%.o,$(wildcard $(SHEEP_WEB)/wasm/*.c))
$(WEB)/play.wasm: $(PLAY_OBJECTS) $(filter-out %/scalar_step_path.o,$(SHEEP_OBJECTS))
$(WEB)/room.wasm: $(filter %/scalar_step_path.o %/game_list.o,$(SHEEP_OBJECTS))
$(filter %/interpolation.o %/scene_output.o %/avoidance.o,$(SHEEP_OBJECTS)): WASM_TUNING := -O2

$(WASM)/pack_valley: $(SHEEP_WEB)/pack_valley.c common/games/sheep/sim/goal.c \
                     $(filter-out %/valley_text.c,$(wildcard common/games/sheep/valley/*.c)) \
                     $(addprefix common/games/sheep/world/,folds.c layout.c ways.c) \
                     $(addprefix common/games/sheep/world/,sheep_rules.c hand_rules.c)

$(WEB)/%.valley: $(WASM)/pack_valley
	@mkdir -p $(@D)
	$< $* > $@

$(WEB)/tossing-freely.valley: $(SHEEP_WEB)/valleys/no-minimum.ini
$(WEB)/tossing.valley $(WEB)/tossing-freely.valley: $(SHEEP_WEB)/valleys/tossing.ini $(WASM)/pack_valley
	@mkdir -p $(@D)
	@cat $(filter %.ini,$^) > $(WASM)/$(@F).ini
	$(WASM)/pack_valley $(WASM)/$(@F).ini > $@
