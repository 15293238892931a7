package literal

import "bytes"

// skipPortable is skip on top of bytes.IndexByte, which is vectorised everywhere.
func (f *Finder) skipPortable(buf []byte, at, starts int) int {
	// Short strides keep a search for the absent case of a letter from running
	// to the end of the buffer once for every occurrence of the other case.
	const stride = 1024
	rare := buf[f.rare.offset:]
	for at < starts {
		end := min(at+stride, starts)
		if i := bytes.IndexByte(rare[at:end], f.rare.want); i >= 0 {
			end = at + i
		}
		if f.rare.mask != 0 {
			if i := bytes.IndexByte(rare[at:end], f.rare.want&^f.rare.mask); i >= 0 {
				end = at + i
			}
		}
		if end == starts || buf[end+f.other.offset]|f.other.mask == f.other.want {
			return end
		}
		at = end + 1
	}
	return starts
}
