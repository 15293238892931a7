# `make` builds every binary into build/.

GO ?= go

.PHONY: all test lint bench clean

all:
	$(GO) build -o build/ ./bin/...

test:
	$(GO) test ./...

lint:
	golangci-lint run ./...
	$(GO) vet ./...

# TREE names another source tree to measure; ONLY names the groups to run.
bench: all
	build/greppy-bench speed $(if $(TREE),--tree "$(TREE)") $(foreach group,$(ONLY),--only $(group))

clean:
	rm -rf build
