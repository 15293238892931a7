package intern

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// One table is used again, with names that share long prefixes and have NULs.
func TestAgreesWithAMapAndASort(t *testing.T) {
	var table Table
	random := rand.New(rand.NewPCG(1, 0))
	parts := []string{"", "\x00", "a", "b", "\xff", "Test", strings.Repeat("long", 20)}
	for _, count := range []int{0, 3, 70_000, 255, 256, 1000} {
		table.Reset()
		want := map[string]int32{}
		for len(want) < count {
			name := ""
			for range random.IntN(12) {
				name += parts[random.IntN(len(parts))]
			}
			if _, seen := want[name]; !seen {
				want[name] = int32(len(want))
			}
			if got := table.ID(name); got != want[name] {
				t.Fatalf("%q is number %d, want %d", name, got, want[name])
			}
		}
		var sorted []string
		for _, id := range table.Sorted(nil) {
			sorted = append(sorted, table.Names[id])
		}
		if !slices.Equal(sorted, slices.Sorted(slices.Values(table.Names))) || len(sorted) != count {
			t.Fatalf("%d names are not in order", count)
		}
	}
}
