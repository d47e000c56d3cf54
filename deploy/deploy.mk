# make install      puts Hirsel under PREFIX (/usr/local), staged in DESTDIR if that is given
# make uninstall    takes it out again, and leaves the settings and the data
# make deb          builds a Debian package in the build folder
# make deploy-test  runs the drills that prove the deployment files; see docs/testing.md
# make lobby-test   runs three valleys behind Caddy and nginx, with 300 visitors at once
# make node-test    runs the chart on a real Kubernetes node, in an emulated machine

DEPLOY_DRILLS ?= validators clouds api_server installed hosting three_machines containers systemd docker
PLACES = PREFIX='$(PREFIX)' DESTDIR='$(DESTDIR)' SYSCONFDIR='$(SYSCONFDIR)'

.PHONY: install uninstall deb deploy-test lobby-test node-test

install:
	@deploy/install-packages.sh build
	@$(SUBMAKE) -s all
	@$(PLACES) deploy/package/files.sh install $(BUILD)/hirsel

uninstall:
	@$(PLACES) deploy/package/files.sh uninstall

deb:
	@deploy/install-packages.sh build deb
	@$(SUBMAKE) -s all
	@deploy/package/deb.sh $(BUILD)/hirsel $(BUILD)

deploy-test: $(BUILD)/hirsel $(BUILD)/tests/shard/record_store_test \
             gateway/web/node_modules/.package-lock.json
	@for drill in $(DEPLOY_DRILLS); do \
	    echo "== $$drill" && HIRSEL=$(abspath $<) tests/deploy/drills/$$drill.sh || exit; \
	done

lobby-test: $(BUILD)/hirsel gateway/web/node_modules/.package-lock.json
	@HIRSEL=$(abspath $<) tests/deploy/drills/lobby.sh

node-test: $(BUILD)/hirsel $(BUILD)/node-guest.tar
	@HIRSEL=$(abspath $<) tests/deploy/drills/node.sh $(BUILD)/node-guest.tar

$(BUILD)/node-guest.tar:
	@mkdir -p $(@D)
	tests/deploy/drills/node.sh --download $@
