package vectors

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const dimensions = 16

func axis(i int) Vector {
	unit := make([]float32, dimensions)
	unit[i] = 1
	return Quantize(unit)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open checks that the log has exactly the wanted letters, each with its own vector.
func open(t *testing.T, path, want string) *Log {
	t.Helper()
	log, err := Open(path, dimensions)
	must(t, err)
	t.Cleanup(log.Close)
	for i, letter := range "abcd" {
		v, ok := log.Get(KeyOf(string(letter)))
		if ok != strings.ContainsRune(want, letter) || ok && math.Abs(float64(v.Cosine(axis(i)))-1) > 1e-6 {
			t.Fatalf("%c: found %v, want only %q", letter, ok, want)
		}
	}
	return log
}

func records(letters string) (data []byte) {
	for _, letter := range letters {
		data = Record(data, KeyOf(string(letter)), axis(int(letter-'a')))
	}
	return data
}

func TestATornRecordLosesOnlyItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, open(t, path, "").Append(records("ad")[:headerSize+dimensions+headerSize+2]))
	must(t, open(t, path, "a").Append(records("c")))
	must(t, open(t, path, "ac").Append(records("d")))
	open(t, path, "acd")
}

func TestAnyFlippedBitIsNoticed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for at := range headerSize + dimensions {
		data := records("ab")
		data[at] ^= 4
		must(t, os.WriteFile(path, data, 0o600))
		open(t, path, "b")
	}
}

func TestCompactKeepsWhatIsUsedAndTheNewest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, open(t, path, "").Append(records("aabcd")))
	must(t, open(t, path, "abcd").Compact(func(key Key) bool { return key == KeyOf("a") }, 1))
	if n := open(t, path, "ad").Len(); n != 2 {
		t.Fatalf("%d records", n)
	}
}
