# A weak reference does not bring its trial out of the archive.
$(BUILD)/tests/loadtest/trials/arena_test: LDFLAGS += -Wl,-u,trial_solo
