# make bench        measures Hirsel beside its peers; PLAYERS= and SECONDS= change the size
# make bench-types  checks the bench's TypeScript against the peers' own types
# Only these two install the peers, and only into $(PEERS).

PLAYERS := 1000
SECONDS := 10
PEERS := $(BUILD)/peers
PEER_OBJECTS := $(filter $(BUILD)/loadtest/peers/%,$(OBJECTS))
OBJECTS := $(filter-out $(PEER_OBJECTS),$(OBJECTS))
PEER_SCRIPTS := $(wildcard loadtest/peers/*.ts)
PEERS_INSTALLED := $(PEERS)/node_modules/.package-lock.json
WITH_NODE = found=$$(loadtest/peers/find-node.sh $(abspath $(PEERS))/node) && PATH=$$found:$$PATH &&
BUN = $(PEERS)/node_modules/@oven/bun-linux-$(subst x86_64,x64,$(shell uname -m))/bin/bun

$(PEERS)/floor: $(filter %/floor.o,$(PEER_OBJECTS)) $(ARCHIVE)
$(PEERS)/crowd: $(filter-out %/floor.o,$(PEER_OBJECTS)) $(ARCHIVE)
$(PEERS)/floor $(PEERS)/crowd:
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARIES) -o $@

$(PEERS)/%.mjs: loadtest/peers/%.ts $(PEER_SCRIPTS)
	esbuild --bundle --platform=node --format=esm --packages=external --log-level=warning \
	    $< --outfile=$@

$(PEERS_INSTALLED): $(addprefix loadtest/peers/,package.json package-lock.json .npmrc)
	@mkdir -p $(PEERS)
	@cp $^ $(PEERS)
	@echo "Installing Bun and Colyseus in $(PEERS)."
	@$(WITH_NODE) cd $(PEERS) && npm ci --loglevel=error --no-audit --no-fund --ignore-scripts

test-programs: $(addprefix $(PEERS)/,floor crowd figures.mjs)

.PHONY: bench bench-types
bench:
	@deploy/install-packages.sh build
	@$(SUBMAKE) -s all $(PEERS_INSTALLED) \
	    $(addprefix $(PEERS)/,floor crowd bench.mjs bun.mjs colyseus.mjs)
	@$(WITH_NODE) exec node $(PEERS)/bench.mjs $(BUILD)/hirsel $(BUN) '$(PLAYERS)' '$(SECONDS)'

bench-types: $(PEERS_INSTALLED)
	@cp $(PEER_SCRIPTS) loadtest/peers/tsconfig.json $(PEERS)
	@$(WITH_NODE) $(PEERS)/node_modules/.bin/tsc --project $(PEERS)
