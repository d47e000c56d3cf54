# Trials are declared weak, and a weak name alone takes nothing from an archive.
$(BUILD)/tests/loadtest/trials/fields_test: private LDFLAGS += -Wl,-u,trial_paper,-u,trial_fjord
