# make recording-test  records days of 1,000 dogs, one minute and ten minutes long, and seeks in the
#                      second in Chromium; SHEEP keeps that many loose

LONG_DAY := $(BUILD)/tests/gateway/recording/long_day
$(LONG_DAY): $(LONG_DAY).o $(BUILD)/libsupport.a $(ARCHIVE)
	$(LINK) $^ -lcmocka $(LIBRARIES) -o $@

.PHONY: recording-test
recording-test:
	@deploy/install-packages.sh build test
	@$(SUBMAKE) -s all $(LONG_DAY) $(WEB_TOOLS)
	@for seconds in 60 600; do \
	    $(LONG_DAY) $(BUILD)/hirsel $(BUILD) arena 1000 $$seconds $(or $(SHEEP),0) || exit 1; \
	done
	@HIRSEL=$(BUILD)/hirsel RECORDING=$(BUILD)/600.hirsel \
	    tests/gateway/web/page/viewer_test.sh --test-name-pattern=download

$(BUILD)/tests/gateway/recording/commands_test: | $(BUILD)/hirsel
