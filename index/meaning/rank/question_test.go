package rank

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"greppy/index/meaning/corpus"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text, words, names string
		style              style
	}{
		{"merge two sorted lists", "merge two sorted lists", "", description},
		{"Retry the upload if it fails", "retry upload fails", "", description},
		{"job scheduling", "job scheduling", "", topic},
		{"how is a job retried, or retrying", "retried job", "", topic},
		{"Queue and Worker with read_all over HTTP", "queue worker read all over http", "Worker read_all", topic},
		{"mail.Outbox", "mail outbox", "Outbox", topic},
		{"if", "if", "if", topic},
		{"fix the crash in `flush` when close() is called", "crash flush close called", "flush close", report},
		{
			"### Description\r\n<!-- Say what happened -->\r\nUploads hang forever\r\n\r\nSee https://example.com/a_b. Maybe it is just that the Pool is never drained?\r\n- [x] I searched",
			"uploads hang forever maybe pool never drained", "Pool", report,
		},
	} {
		q, names := parse(c.text), map[uint32]bool{}
		for name := range strings.FieldsSeq(c.names) {
			for _, sigil := range []string{"", "_", "$"} {
				names[corpus.NameHash(sigil+name)] = true
			}
		}
		var words []string
		for _, word := range q.words {
			words = append(words, word.word)
		}
		hasNames := slices.Equal(slices.Sorted(maps.Keys(q.names)), slices.Sorted(maps.Keys(names)))
		if strings.Join(words, " ") != c.words || !hasNames || q.style[c.style] <= 0.5 {
			t.Errorf("%q: got %+v", c.text, q)
		}
	}
}

func TestNamesFile(t *testing.T) {
	for text, want := range map[string]bool{
		"it is in cart.py somewhere":             true,
		"see shop/cart.py":                       true,
		`see C:\work\src\shop\cart.py`:           true,
		"shop.cart.total is too high":            true,
		"the cart is empty":                      false,
		"cart.total is too high":                 false,
		"see /usr/lib/python3/otherlib/cart.py.": false,
	} {
		if q := parse(text); q.namesFile("src/shop/cart.py") != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

// A candidate without a vector must neither win nor lose by that.
func TestEstimateUnknown(t *testing.T) {
	pool := make([]candidate, 6)
	for i, v := range [][2]float32{{1, 0.8}, {0.5, 0.5}, {0, 0.2}, {1, unknown}, {0.5, unknown}, {0, unknown}} {
		pool[i].signals[wordLead], pool[i].signals[closeness] = v[0], v[1]
	}
	estimateUnknown(pool, closeness)
	for i := range 3 {
		if gap := pool[i].signals[closeness] - pool[i+3].signals[closeness]; max(gap, -gap) > 0.05 {
			t.Errorf("the estimate for candidate %d is off by %v", i+3, gap)
		}
	}
}

func TestIsAside(t *testing.T) {
	for path, want := range map[string]bool{
		"examples/a.go": true, "pkg/_examples/x/a.go": true, "vendor/x/a.go": true, "demo/src/main/java/A.java": true,
		"example.go": false, "app/src/main/java/com/example/A.java": false, "documents/a.py": false,
	} {
		if isPeripheral(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}
