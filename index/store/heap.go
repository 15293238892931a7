package store

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	// heapSlack is the garbage that may pile up between collections, at the least.
	heapSlack = 64 << 20
	// runtimeSlack is the same under Go's default setting.
	runtimeSlack = 4 << 20
)

// relaxCollector spares a query its collections, which would free little since
// facts are memoised, and a build most of them. Once the live heap outgrows the
// slack, the usual ratio applies again. A user's own GOGC is left alone.
var relaxCollector = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		paceCollector(0)
	}
})

// paceCollector sets the ratio for a live heap, and has itself called after the next collection.
func paceCollector(live uint64) {
	percent := max(100, 100*heapSlack/max(live, runtimeSlack))
	debug.SetGCPercent(int(percent))
	runtime.AddCleanup(new(*byte), func(percent uint64) {
		// runtime/metrics has the live heap itself, but its init would slow every start.
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		paceCollector(stats.NextGC * 100 / (100 + percent))
	}, percent)
}
