package vectors

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// FuzzLog checks that whatever a log holds, what is appended to it is found, and survives compaction.
func FuzzLog(f *testing.F) {
	v := Vector{0.5, []int8{1, -2, 3, 4, 5, 6, 7, 8}}
	sound := Record(Record(nil, KeyOf("a"), Vector{1, make([]int8, 8)}), KeyOf("b"), v)
	f.Add(sound, "a")
	f.Add(sound[:30], "b")
	path := filepath.Join(f.TempDir(), "log")
	f.Fuzz(func(t *testing.T, stored []byte, text string) {
		key := KeyOf(text)
		if err := os.WriteFile(path, stored, 0o600); err != nil {
			t.Fatal(err)
		}
		for i, step := range []func(*Log) error{
			func(l *Log) error { return l.Append(Record(nil, key, v)) },
			func(l *Log) error { return l.Compact(func(k Key) bool { return k == key }, 1) },
			func(*Log) error { return nil },
		} {
			l, err := Open(path, len(v.values))
			if err != nil {
				t.Fatal(err)
			}
			if got, ok := l.Get(key); i > 0 && (!ok || got.scale != v.scale || !slices.Equal(got.values, v.values)) {
				t.Errorf("after step %d: %v, %t", i, got, ok)
			}
			if err := step(l); err != nil {
				t.Error(err)
			}
			l.Close()
		}
	})
}
