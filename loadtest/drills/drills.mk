# make aarch64-test  builds for aarch64, and compares its hashes under qemu-user with this machine's
# make failover-test  loses leads, standbys and etcd under load; FAILOVER_DRILLS chooses among them
# make scale-test  sets 50,000 dogs against 10,000, and measures what a large valley costs its lead

.PHONY: aarch64-test
aarch64-test:
	@deploy/install-packages.sh build aarch64
	@$(SUBMAKE) -s all
	@loadtest/drills/aarch64.sh $(BUILD)

FAILOVER_DRILLS ?= kill-lead freeze-lead cut-lead lose-etcd lose-standby hand-over cost
.PHONY: failover-test
failover-test:
	@deploy/install-packages.sh build test
	@$(SUBMAKE) -s all
	@for drill in $(FAILOVER_DRILLS); do \
	    echo "== $$drill"; HIRSEL=$(BUILD)/hirsel loadtest/drills/failover.sh $$drill || exit 1; \
	done

$(BUILD)/tests/shard/lead/join_bench: $(BUILD)/tests/shard/lead/join_bench.o $(ARCHIVE)
	$(LINK) $^ $(ALLOCATOR) $(LIBRARIES) -o $@

.PHONY: scale-test
scale-test:
	@deploy/install-packages.sh build test
	@$(SUBMAKE) -s all $(BUILD)/tests/shard/lead/join_bench
	@failed=0; for drill in scale.sh $(patsubst %,'lead.sh %',checkpoint players restart join); do \
	    echo "== $$drill"; HIRSEL=$(BUILD)/hirsel loadtest/drills/$$drill || failed=1; \
	done; exit $$failed
