// Package hugepages, once linked, has Linux back Go's heap with huge pages.
//
// A query lives for milliseconds, and would spend a quarter of them on the faults of touching its heap 4 KiB at a time.
// Systems that give huge pages only to programs that ask, as Ubuntu does, then act as those that always give them.
// GODEBUG=disablethp=1 turns it off.
package hugepages
