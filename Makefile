# make          builds build/hirsel
# make run      installs what is missing, builds, and starts a valley
# make test     installs what is missing, and runs every test, plain and under sanitizers
# make web      builds build/web, the game as a folder for any static host
# make bench    measures Hirsel beside its peers, which it installs under build/
# make fuzz     runs each fuzzer for ten minutes
# make install  installs under PREFIX and DESTDIR; `make deb` builds a package instead
# make lint     checks format, layers, C, TypeScript and shell; `make format` mends the first

BUILD ?= build
DEBUG_INFO ?= -g
CFLAGS ?= -O2 $(DEBUG_INFO)
JOBS ?= $(shell nproc)
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

# Without -ffp-contract=off, compilers fuse multiplies and adds, and the valley's bits differ.
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wshadow $(if $(WERROR),-Werror)
ON_X86 := $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null))
LIBRARIES := -luv -lnng -lwslay -lsodium -lmd -ljansson -linih -lutf8proc -lsqlite3 \
             -lcurl -lssl -lcrypto -lm -pthread

ifdef SANITIZE
INSTRUMENT := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
else
# No symbol of jemalloc's own is used, so the linker has to be told to keep it.
ALLOCATOR := -Wl,--push-state,--no-as-needed -ljemalloc -Wl,--pop-state
# In the plain build, so that what is installed is what was tested and measured.
HARDENING := -fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
HARDENED_LINK := -Wl,-z,relro,-z,now
endif

# Older Debian and Ubuntu ship llhttp only as C sources.
ifeq ($(wildcard /usr/include/llhttp.h),)
LANGUAGE += -isystem /usr/share/include/llhttp
LLHTTP := $(patsubst /usr/share/%.c,$(BUILD)/%.o,$(wildcard /usr/share/llhttp/*.c))
else
LIBRARIES += -lllhttp
endif

find = $(sort $(shell find $(1) -name node_modules -prune -o -name '$(2)' -print))
FOLDERS := proto common shard gateway loadtest deploy
MAIN := deploy/cli/main.c
SOURCES := $(filter-out $(MAIN) gateway/web/%,$(call find,$(FOLDERS),*.c))
EMBEDDED := $(sort $(wildcard common/games/*/valleys/*.ini))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o $(LLHTTP)
ARCHIVE := $(BUILD)/libhirsel.a

SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(call find,tests/support,*.c))
TESTS := $(patsubst %.c,%,$(call find,tests,*_test.c))
TEST_SCRIPTS := $(call find,tests,*_test.sh)

C_FILES := $(call find,$(FOLDERS) tests,*.[ch])
SCRIPTS = $(sort $(call find,$(FOLDERS) tests,*.sh) \
    $(shell grep -rlIE --exclude-dir=node_modules '^.!/(usr/)?bin/(env )?(ba)?sh' .ci $(FOLDERS) tests))
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(INSTRUMENT) $(HARDENING) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(INSTRUMENT) $(HARDENED_LINK) $(CFLAGS) $(LDFLAGS)

.PHONY: all objects test-programs run test lint tidy format clean always
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/hirsel
objects: $(OBJECTS)
test-programs: $(BUILD)/hirsel $(TESTS:%=$(BUILD)/%)

include $(call find,$(FOLDERS) tests,*.mk)

$(BUILD)/hirsel: $(MAIN:%.c=$(BUILD)/%.o) $(OBJECTS)
	$(LINK) $^ $(ALLOCATOR) $(LIBRARIES) -o $@

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(BUILD)/libsupport.a $(ARCHIVE)
	$(LINK) $(if $(SANITIZE),-fuse-ld=lld) $^ -lcmocka $(LIBRARIES) -o $@

$(addprefix $(BUILD)/,$(filter tests/deploy/%,$(TESTS))): | $(BUILD)/hirsel

# The same program under the next rules version, for the test of an upgrade.
NEXT_RULES := $(shell awk '/define HIRSEL_RULES_VERSION/ { print $$3 + 1 }' proto/cluster/control.h)
VERSIONED := $(shell grep -l RULES_VERSION $(MAIN) $(SOURCES))
$(BUILD)/tests/deploy/cli/failover_test: | $(BUILD)/next-rules/hirsel
$(BUILD)/next-rules/hirsel: $(VERSIONED:%.c=$(BUILD)/next-rules/%.o) $(ARCHIVE)
	$(LINK) $^ $(ALLOCATOR) $(LIBRARIES) -o $@
$(BUILD)/next-rules/%.o: %.c $(BUILD)/%.o
	@mkdir -p $(@D)
	$(COMPILE) -DHIRSEL_RULES_VERSION=$(NEXT_RULES) -c $< -o $@

$(ARCHIVE): $(OBJECTS)
$(BUILD)/libsupport.a: $(SUPPORT)
$(BUILD)/%.a:
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/%.o: HARDENING :=
$(BUILD)/%_avx2.o $(BUILD)/%_avx2.tidy: LANGUAGE += $(if $(ON_X86),-mavx2)
$(BUILD)/%_avx512.o $(BUILD)/%_avx512.tidy: LANGUAGE += $(if $(ON_X86),-mavx512dq -mavx512vl)
$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/llhttp/%.o: /usr/share/llhttp/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(HARDENING) $(CFLAGS) -w -c $< -o $@

# Written afresh each time, so that a removed file is noticed, but replaced only if it differs.
$(BUILD)/embedded_files.c: always $(WEB_GZIPPED) $(ADMIN_FILES)
	@mkdir -p $(@D)
	@deploy/embed.sh $(EMBEDDED) $(WEB_EMBEDDED) > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/embedded_files.o: $(BUILD)/embedded_files.c
	$(COMPILE) -c $< -o $@

run:
	@deploy/install-packages.sh build
	@test -x $(BUILD)/hirsel || echo "Building Hirsel. The first build takes a minute or so."
	@$(SUBMAKE) -s all
	@exec $(BUILD)/hirsel up --shards 2 --house-dogs 12 $(ARGS)

test:
	@deploy/install-packages.sh build test
	@echo "Building the tests: plain, and with clang under sanitizers."
	@$(SUBMAKE) -s test-programs
	@$(SUBMAKE) -s test-programs $(SANITIZED)
	@tests/run.sh $(BUILD) $(TESTS) $(TEST_SCRIPTS)

lint:
	@deploy/install-packages.sh build test lint
	@clang-format --dry-run --Werror $(C_FILES)
	shellcheck -x $(SCRIPTS)
	tests/lint/layers.sh
	@$(SUBMAKE) -k web-lint tidy

tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(C_FILES)))
$(BUILD)/%.tidy: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) > $@ 2>&1 || { cat $@; exit 1; }

format:
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD)

-include $(patsubst %.c,$(BUILD)/%.d,$(filter %.c,$(C_FILES)) embedded_files.c)
