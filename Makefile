# `make` builds the four programs into build/. man/greppy-contributing.md describes the other targets.

GO ?= go
PREFIX ?= /usr/local

PROGRAMS = greppy greppy-agent greppy-model greppy-web
# The benchmarks are a module of their own, which ./... does not reach from here.
MODULES = . bin/greppy-bench
PAGES = $(patsubst man/%.md,%.1,$(wildcard man/greppy*.md))

bindir = $(DESTDIR)$(PREFIX)/bin
datadir = $(DESTDIR)$(PREFIX)/share
bash_completion = $(datadir)/bash-completion/completions
zsh_completion = $(datadir)/zsh/site-functions
fish_completion = $(datadir)/fish/vendor_completions.d

.PHONY: all demo test lint tidy build/greppy-bench bench fuzz soak man install uninstall dist clean

all:
	$(GO) build -o build/ ./bin/...

# The store is under build/, so that a demo leaves nothing in the user's cache.
demo: export PATH := $(CURDIR)/build:$(PATH)
demo: export GREPPY_STORE_DIR = $(CURDIR)/build/demo
demo: export GREPPY_WAIT = 1
demo: SHELL = bash
demo:
	$(GO) build -o build/ ./bin/greppy
	build/greppy where-am-i
	@echo
	grep -n 'Charge(' man/example/ride.go
	greppy who-calls Card.Charge --path man
	@echo
	greppy who-calls Card.Charge --path man --json
	@echo
	set -o pipefail; greppy who-calls Card.Charge --path man --json | greppy read -
	@echo
	set -o pipefail; greppy rename Card.Charge Bill --dry-run | grep '^+'

# go test is silent about skips, and a missing browser skips a whole family.
test:
	status=0; for module in $(MODULES); do $(GO) test -C $$module ./... || status=1; done; exit $$status
	@$(GO) test -v -run '^TestBrowserIsInstalled$$' ./filters/web | grep SKIPPED || true

lint:
	for module in $(MODULES); do \
		(cd $$module && $(GO) mod tidy -diff && golangci-lint run --allow-parallel-runners ./... && $(GO) vet ./...) || exit 1; \
	done

# The benchmarks import the product, so a change to its go.mod changes theirs too.
tidy:
	for module in $(MODULES); do $(GO) mod tidy -C $$module || exit 1; done

# It measures the greppy that is beside it.
build/greppy-bench: all
	$(GO) build -C bin/greppy-bench -o "$(CURDIR)/build/" .

# TREE names another source tree to measure; ONLY names the groups to run.
bench: build/greppy-bench
	build/greppy-bench speed $(if $(TREE),--tree "$(TREE)") $(foreach group,$(ONLY),--only $(group)) $(BENCH_FLAGS)

# go test fuzzes one target at a time. Left alone, it spends a short run on minimising its inputs.
FUZZ_TIME ?= 10s
fuzz:
	@git grep --untracked -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		echo "$$name in $$file"; \
		$(GO) test -C "$${file%/*}" -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 50x || exit 1; \
	done

SOAK_TIME ?= 10m
soak:
	$(GO) build -race -o build/race/ ./bin/greppy
	GREPPY_SOAK=$(SOAK_TIME) GREPPY_SOAK_BINARY="$(CURDIR)/build/race/greppy" \
		$(GO) test -count=1 -timeout 0 -v -run '^TestSoak$$' ./bin/greppy

man:
	$(GO) run ./man/roff man man/man1

install: all man
	mkdir -p "$(bindir)" "$(datadir)/man/man1" "$(bash_completion)" "$(zsh_completion)" "$(fish_completion)"
	install -m 755 $(addprefix build/,$(PROGRAMS)) "$(bindir)"
	install -m 644 $(addprefix man/man1/,$(PAGES)) "$(datadir)/man/man1"
	for shell in bash zsh fish; do build/greppy completion $$shell >build/greppy.$$shell || exit 1; done
	install -m 644 build/greppy.bash "$(bash_completion)/greppy"
	install -m 644 build/greppy.zsh "$(zsh_completion)/_greppy"
	install -m 644 build/greppy.fish "$(fish_completion)/greppy.fish"

uninstall:
	rm -f $(foreach program,$(PROGRAMS),"$(bindir)/$(program)")
	rm -f $(foreach page,$(PAGES),"$(datadir)/man/man1/$(page)")
	rm -f "$(bash_completion)/greppy" "$(zsh_completion)/_greppy" "$(fish_completion)/greppy.fish"

dist:
	GO="$(GO)" MAKE="$(MAKE)" .ci/dist

clean:
	rm -rf build man/man1
