package graph_test

import (
	"slices"
	"sync"
	"testing"

	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/store"
)

// watchedSource notes the files whose text is read.
type watchedSource struct {
	*store.Snapshot
	mu   sync.Mutex
	read []string
}

func (s *watchedSource) Read(id facts.FileID) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.read = append(s.read, s.Path(id))
	return s.Snapshot.Read(id)
}

func TestImportersReadOnlyTheirCandidates(t *testing.T) {
	_, snapshot := open(t, `
-- tsconfig.json --
{"compilerOptions": {"paths": {"@money": ["web/price.ts"]}}}
-- web/price.ts --
export const price = 1
-- web/named.ts --
import { price } from "@money"
-- web/effect.ts --
import "@money"
-- web/empty.ts --
import {} from "@money"
-- web/lazy.ts --
export const load = () => import(
  "@money"
)
-- web/other.ts --
import { load } from "./lazy"
-- pkg/__init__.py --
-- pkg/sub/__init__.py --
-- pkg/sub/near.py --
from . import x
-- dotted.py --
import pkg.sub
-- other.py --
import os
-- go.mod --
module m
-- tax/tax.go --
package tax

func Rate() {}
-- bill.go --
package m

import "m/tax"

func Bill() { tax.Rate() }
-- other.go --
package m
`)
	for file, want := range map[string][]string{
		"web/price.ts":        {"web/effect.ts", "web/empty.ts", "web/lazy.ts", "web/named.ts"},
		"pkg/sub/__init__.py": {"dotted.py", "pkg/sub/near.py"},
		"tax/tax.go":          {"bill.go"},
	} {
		source := &watchedSource{Snapshot: snapshot}
		id, _ := snapshot.Lookup(file)
		var got []string
		for _, use := range graph.New(source).Symbol(facts.Sym{File: id, Def: facts.NoDef}).Importers() {
			got = append(got, use.In.Path())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s is imported by %q, want %q", file, got, want)
		}
		for _, other := range []string{"web/other.ts", "other.py", "other.go"} {
			if slices.Contains(source.read, other) {
				t.Errorf("%s was read for %s", other, file)
			}
		}
	}
}
