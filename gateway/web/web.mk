# The game in the browser. $(WEB) is a folder that any static host can serve, and is also built into
# the executable. It does not depend on the compiler or its flags, so a make within a make shares it.

export WEB_BUILD ?= $(BUILD)
WEB := $(WEB_BUILD)/web
WASM := $(WEB_BUILD)/wasm
SERVER_OBJECTS := $(addprefix $(WASM)/gateway/web/wasm/,local_server.o host.o)
PLAY_OBJECTS := $(patsubst %.c,$(WASM)/%.o,$(filter-out %/local_server.c %/viewer.c,$(wildcard gateway/web/wasm/*.c)))
# Each game adds the names of the files that it serves, and the rules that make them.
WEB_NAMES := worker.js version.txt about.js lobby.html lobby.css lobby.js hills.svg \
             results.html results.css results.js viewer.js viewer.css viewer.wasm
include $(wildcard gateway/web/games/*/rules.make)
WEB_FILES := $(WEB_NAMES:%=$(WEB)/%)
WEB_GZIPPED := $(WEB_NAMES:%=$(WASM)/gzipped/%)
WEB_EMBEDDED := $(foreach name,$(WEB_NAMES),web/$(name)=$(WEB)/$(name) \
                                            web/$(name).gz=$(WASM)/gzipped/$(name))
# The admin page is served by the lead, and is no part of that folder.
ADMIN := $(WEB_BUILD)/admin
ADMIN_FILES := $(addprefix $(ADMIN)/,index.html admin.css admin.js)
WEB_EMBEDDED += $(foreach file,$(ADMIN_FILES),admin/$(notdir $(file))=$(file))

WASM_CC := clang --target=wasm32-wasi -flto -mnontrapping-fptoint -msign-ext -mbulk-memory
# Cores do no I/O, so they are the files that include none of the folders that do.
SHELL_FOLDERS := common/os common/net common/http common/config common/observe common/text
NOT_CORES := $(SHELL_FOLDERS:%=%/%) loadtest/% deploy/% gateway/transport/% gateway/lobby/% \
             shard/admin/% shard/disk_io/% shard/storage/scores/% shard/storage/backup/% \
             gateway/recording/% shard/recordings/% %/moments.c \
             common/cluster/channel.c common/cluster/link.c common/cluster/mesh_shell.c \
             common/cluster/secret.c %/data_dir.c %/data_files.c %/unicode.c %/step_path.c \
             %_portable.c %_avx2.c %_avx512.c common/games/list.c
CORES := $(shell grep -LF $(SHELL_FOLDERS:%=-e %/) $(filter-out $(NOT_CORES),$(SOURCES)))

.PHONY: web web-bench web-lint
web: $(WEB_FILES)

# Small, except for what runs for every entity in every frame or snapshot.
WASM_TUNING := -Oz
$(addprefix $(WASM)/gateway/web/wasm/,snapshot_buffer.o figure.o): WASM_TUNING := -O2
$(WASM)/%.o: %.c
	@mkdir -p $(@D)
	$(WASM_CC) $(WASM_TUNING) $(LANGUAGE) $(WARNINGS) -fvisibility=hidden -MMD -MP -c $< -o $@

# A game has two modules: its client, and the server for ?local, whose name ends in room.wasm.
WEB_ROOMS := $(filter %room.wasm,$(WEB_FILES))
$(WEB_ROOMS): $(SERVER_OBJECTS)
$(WEB_ROOMS): SHRINK = wasm-opt -Os --enable-nontrapping-float-to-int --enable-sign-ext \
                                --enable-bulk-memory $@ -o $@
# The viewer's module reads recordings, and is the same for every game.
VIEWER_SOURCES := $(addprefix gateway/,web/wasm/viewer.c web/wasm/host.c recording/format.c \
                                       recording/playback.c) $(filter proto/%,$(CORES))
$(WEB)/viewer.wasm: $(VIEWER_SOURCES:%.c=$(WASM)/%.o)
$(filter-out %/viewer.wasm,$(filter %.wasm,$(WEB_FILES))): $(CORES:%.c=$(WASM)/%.o)
$(WEB)/%.wasm:
	@mkdir -p $(@D)
	@$(WASM_CC) -mexec-model=reactor -Wl,--export-dynamic,--strip-all,--compress-relocations \
	    -Wl,--stack-first,-z,stack-size=1048576 $^ -o $@
	@$(SHRINK)

# A packer writes a valley for ?local. Its game names its own sources. Unused code is dropped, so that
# it need not link the network libraries.
$(WASM)/pack_%: $(addprefix common/config/,ini_file.c setting.c) common/net/address.c \
                $(addprefix common/text/,error.c name.c text_file.c) proto/base/memory.c \
                proto/base/wire.c $(EMBEDDED) $(call find,proto common/games,*.h)
	@mkdir -p $(@D)
	@deploy/embed.sh $(EMBEDDED) > $@_files.c
	$(CC) $(LANGUAGE) $(WARNINGS) -ffunction-sections -Wl,--gc-sections $(filter %.c,$^) \
	    $@_files.c -linih -lutf8proc -lm -o $@

# The version is a digest of everything that goes into the game. Addresses carry it, so a browser
# can keep what they name for good, and a page can tell when the server has a newer one.
WEB_SOURCES := $(foreach kind,html css ts svg,$(call find,gateway/web,*.$(kind)))
WEB_VERSION = $$(cat $(WEB)/version.txt)
ESBUILD := esbuild --bundle --minify --target=es2020 --log-level=warning

$(WEB)/version.txt: $(WEB_SOURCES) $(filter %.wasm %.valley,$(WEB_FILES))
	@cat $^ | sha256sum | head -c 12 > $@

# A served file's one source of its kind is named as a prerequisite, here or by its game.
$(WEB)/worker.js: gateway/web/src/worker.ts
$(WEB)/about.js: gateway/web/src/lobby/about_valley.ts
$(WEB)/about.js: ESBUILD += --format=esm
$(WEB)/lobby.html: gateway/web/lobby.html
$(WEB)/lobby.css: gateway/web/lobby.css
$(WEB)/lobby.css: ESBUILD += '--external:*.svg'
$(WEB)/lobby.js: gateway/web/src/lobby/main.ts
$(WEB)/hills.svg: gateway/web/hills.svg
$(WEB)/results.html: gateway/web/results.html
$(WEB)/results.css: gateway/web/results.css
$(WEB)/results.js: gateway/web/src/results/main.ts
$(WEB)/viewer.js: gateway/web/src/viewer/main.ts
$(WEB)/viewer.js: private ESBUILD += --format=esm
$(WEB)/viewer.css: gateway/web/viewer.css

$(WASM)/%.html: gateway/web/fill_page.awk gateway/web/games/%/parts.html gateway/web/page.html
	@mkdir -p $(@D)
	@awk -f $^ > $@

$(WEB)/%.html: $(WEB)/version.txt
	@sed -E "s/([a-z]+\.(js|css|wasm))\"/\1?v=$(WEB_VERSION)\"/" $(filter %.html,$^) > $@

$(WEB)/%.svg:
	@install -D -m 644 $^ $@

$(WEB)/%.css: $(WEB)/version.txt
	$(ESBUILD) $(filter %.css,$^) --outfile=$@

# Only shaders span lines once it is minified, and sed takes out their indents and comments.
$(WEB)/%.js: $(WEB)/version.txt
	$(ESBUILD) --define:VERSION=\"$(WEB_VERSION)\" $(filter %.ts,$^) --outfile=$@
	@sed -i -E 's/^ +//; s,(^| )// [^`]*$$,,' $@

$(ADMIN)/index.html: gateway/web/admin.html
	@install -D -m 644 $< $@
$(ADMIN)/admin.css: gateway/web/admin.css gateway/web/paper.css
	$(ESBUILD) $< --outfile=$@
$(ADMIN)/admin.js: gateway/web/src/admin/main.ts $(WEB_SOURCES)
	$(ESBUILD) $< --outfile=$@

$(WASM)/gzipped/%: $(WEB)/%
	@mkdir -p $(@D)
	@gzip -9 --no-name < $< > $@

# Only the checks need npm.
WEB_TOOLS := gateway/web/node_modules/.package-lock.json
$(WEB_TOOLS): gateway/web/package-lock.json
	cd gateway/web && npm ci --silent --no-audit --no-fund --ignore-scripts

WEB_TESTING := $(addprefix $(BUILD)/tests/gateway/web/client/,native_cluster bench_snapshots)
$(filter %/native_cluster,$(WEB_TESTING)): $(BUILD)/gateway/web/wasm/local_server.o $(BUILD)/gateway/web/wasm/host.o
$(WEB_TESTING): %: %.o $(ARCHIVE)
	$(LINK) $(filter %.o,$^) $(ARCHIVE) $(LIBRARIES) -o $@

test-programs: $(WEB_TESTING) $(WEB_TOOLS)

web-bench: $(filter %/bench_snapshots,$(WEB_TESTING)) $(WEB)/play.wasm | $(WEB_TOOLS)
	@node tests/gateway/web/client/bench.mjs $^

web-lint: $(WEB_TOOLS)
	tests/lint/web_imports.sh
	cd gateway/web && npm run --silent lint

-include $(patsubst %.c,$(WASM)/%.d,$(CORES) $(call find,gateway/web,*.c))
