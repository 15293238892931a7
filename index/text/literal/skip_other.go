//go:build !amd64

package literal

// skip returns a position in [at, starts] before which the string cannot start.
func (f *Finder) skip(buf []byte, at, starts int) int {
	return f.skipPortable(buf, at, starts)
}
