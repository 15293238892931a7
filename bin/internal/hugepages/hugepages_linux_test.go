package hugepages

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unsafe"
)

var onHeap []byte

// This fails if a new Go maps its heap in another way.
func TestTheHeapAsksForHugePages(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("this kernel has no huge pages")
	}
	onHeap = make([]byte, 10<<20)
	address := uintptr(unsafe.Pointer(&onHeap[len(onHeap)-1]))
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	inHeap := false
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x ", &from, &to); err == nil {
			inHeap = from <= address && address < to
		} else if inHeap && strings.HasPrefix(line, "VmFlags:") && strings.Contains(line, " hg") {
			return
		}
	}
	t.Errorf("the mapping at %#x is not marked for huge pages", address)
}
