# `make build/ws-echo` builds an echo server on the gateway's WebSocket layer.

$(BUILD)/ws-echo: $(BUILD)/tests/gateway/ws_echo.o $(ARCHIVE)
	$(LINK) $^ $(LIBRARIES) -o $@

test-programs: $(BUILD)/ws-echo
$(BUILD)/tests/gateway/shell_test: | $(BUILD)/hirsel
