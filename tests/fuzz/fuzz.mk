# make fuzz                           runs each fuzzer for ten minutes
# make fuzz FUZZ=player SECONDS=60    runs one, for a minute
# The fuzzers are part of the sanitized build, which is clang's.

FUZZ ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
# `make bench` has its own default for SECONDS.
FUZZ_SECONDS := $(if $(filter command,$(origin SECONDS)),$(SECONDS),600)
FUZZERS := $(FUZZ:%=$(BUILD)/tests/fuzz/%_fuzz)
SANITIZED := BUILD=$(BUILD)/sanitized SANITIZE=1 CC=clang CFLAGS='-O1 $(DEBUG_INFO)'

.PHONY: fuzz fuzzers
fuzzers: $(FUZZERS)

fuzz:
	@deploy/install-packages.sh build test
	@$(SUBMAKE) -s fuzzers $(SANITIZED)
	@for name in $(FUZZ); do \
	    tests/fuzz/run.sh $(BUILD)/sanitized/tests/fuzz/$${name}_fuzz $(BUILD)/corpus/$$name \
	        -max_total_time=$(FUZZ_SECONDS) || exit 1; \
	done

# Tracing comparisons helps a fuzzer through a decoder, and only slows the simulation.
ifeq ($(SANITIZE)$(findstring clang,$(CC)),1clang)
$(BUILD)/%.o: COVERAGE := -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth,trace-cmp
$(addprefix $(BUILD)/,$(addsuffix /%.o,proto $(SHELL_FOLDERS) common/cluster gateway/transport gateway/recording)): COVERAGE := \
    -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth
CPPFLAGS += $(COVERAGE)
test-programs: fuzzers
endif

$(BUILD)/tests/fuzz/player_fuzz: $(BUILD)/tests/fuzz/admin_requests.o
$(BUILD)/tests/fuzz/player_fuzz: WRAPPED := gateway_create http_respond http_respond_static seat_views_answer \
    io_worker_run io_worker_confirm io_worker_takes_changes lead_drain
$(BUILD)/tests/fuzz/socket_fuzz: WRAPPED := listener_start tcp_dial randombytes_buf
$(BUILD)/tests/fuzz/cluster_fuzz $(BUILD)/tests/fuzz/standby_fuzz: $(BUILD)/tests/fuzz/spoiling.o
$(BUILD)/tests/fuzz/cluster_fuzz $(BUILD)/tests/fuzz/standby_fuzz: WRAPPED := mesh_receive
$(BUILD)/tests/fuzz/codec_fuzz: WRAPPED := mesh_receive
$(BUILD)/tests/fuzz/store_fuzz: $(BUILD)/tests/fuzz/records.o
$(BUILD)/tests/fuzz/query_fuzz: WRAPPED := worker_add mesh_send http_defer http_deferred_respond \
    http_resume http_respond_range public_http_refuse http_respond_text mesh_now
$(BUILD)/tests/fuzz/text_fuzz: WRAPPED := getaddrinfo
$(BUILD)/tests/fuzz/%_fuzz: $(addprefix $(BUILD)/tests/fuzz/,%_fuzz.o fuzz.o short_game.o) \
                            $(BUILD)/libsupport.a $(ARCHIVE)
	$(LINK) -fsanitize=fuzzer $(WRAPPED:%=-Wl,--wrap=%) $(filter %.o,$^) $(filter %.a,$^) \
	    -lcmocka $(LIBRARIES) -o $@
