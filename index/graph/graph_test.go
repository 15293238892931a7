package graph_test

import (
	"os"
	"testing"

	"golang.org/x/tools/txtar"

	"greppy/index/graph"
	"greppy/index/home"
	"greppy/index/store"
)

// open indexes the files of a txtar archive.
func open(t testing.TB, archive string) (*graph.Graph, *store.Snapshot) {
	t.Helper()
	t.Setenv(home.StoreEnv, t.TempDir())
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	root, err := home.Root(dir)
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := store.Open(root, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return graph.New(snapshot), snapshot
}

func one(t *testing.T, g *graph.Graph, name string) graph.Symbol {
	t.Helper()
	s, err := g.FindOne(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func ids(symbols []graph.Symbol) (list []string) {
	for _, s := range symbols {
		list = append(list, s.ID())
	}
	return list
}
