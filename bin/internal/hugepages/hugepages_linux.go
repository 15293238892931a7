package hugepages

// #cgo LDFLAGS: -Wl,--wrap=mmap
import "C"
