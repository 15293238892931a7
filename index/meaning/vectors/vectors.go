// Package vectors stores quantised embeddings by the hash of the text they stand for.
//
// A log is a file of fixed-size records, in the machine's byte order:
//
//	key u64, scale f32, check u32, values [dimensions]i8
//
// It is only ever appended to or replaced by rename, so readers take no lock,
// and a killed writer loses nothing that it had written. A record whose check
// fails counts as missing, and a later record for its key takes its place.
package vectors

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/meaning/hashed"
	"greppy/index/meaning/kernel"
)

const headerSize = 16

// A Key names a text. It is never zero.
type Key uint64

// KeyOf returns the key of a text.
func KeyOf(text string) Key { return Key(xxh3.HashString(text) | 1) }

// A Vector is a unit vector in eight bits a dimension.
type Vector struct {
	scale  float32
	values []int8
}

// Quantize converts what the encoder returns.
func Quantize(unit []float32) Vector {
	values := make([]int8, len(unit))
	return Vector{kernel.Symmetric(values, unit), values}
}

// Cosine is the similarity of two vectors of one model.
func (v Vector) Cosine(other Vector) float32 {
	return float32(kernel.Best().Dot(v.values, other.values)) * v.scale * other.scale
}

func (v Vector) check(key Key) uint32 {
	return uint32(xxh3.Hash(flat.Bytes(v.values))) ^ uint32(key) ^ uint32(key>>32) ^ math.Float32bits(v.scale)
}

// Record appends the stored form of a vector to records.
func Record(records []byte, key Key, v Vector) []byte {
	records = binary.NativeEndian.AppendUint64(records, uint64(key))
	records = binary.NativeEndian.AppendUint32(records, math.Float32bits(v.scale))
	records = binary.NativeEndian.AppendUint32(records, v.check(key))
	return append(records, flat.Bytes(v.values)...)
}

// A Log is a view of a file as it was when opened. Reading is safe for concurrent use.
type Log struct {
	path string
	size int // of a record
	data []byte
	// rows finds the intact records.
	rows *hashed.Table[Key]
	// below are the read-only logs, which Get falls back on.
	below []*Log
	// unsaved is what was appended to a log without a path.
	unsaved []byte
}

func (l *Log) record(row int) (key Key, v Vector, check uint32) {
	record := l.data[row*l.size:][:l.size]
	v = Vector{math.Float32frombits(binary.NativeEndian.Uint32(record[8:])), flat.Records[int8](record[headerSize:])}
	return Key(binary.NativeEndian.Uint64(record)), v, binary.NativeEndian.Uint32(record[12:])
}

// Open maps the log at path. One that does not exist is empty.
func Open(path string, dimensions int) (*Log, error) {
	data, err := home.Map(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	l := &Log{path: path, size: headerSize + dimensions}
	l.view(data)
	return l, nil
}

// OpenLayers opens the writable log over the read-only ones. Without a writable one, what is appended stays in memory.
func OpenLayers(paths home.Layers, dimensions int) (*Log, error) {
	l, err := Open(paths.Own, dimensions)
	if err != nil {
		return nil, err
	}
	for _, path := range paths.ReadOnly {
		// The vectors of one that cannot be read are merely missing.
		if lower, err := Open(path, dimensions); err == nil {
			l.below = append(l.below, lower)
		}
	}
	return l, nil
}

// Refresh shows what has been appended since, and ends every vector from Get.
func (l *Log) Refresh() (err error) {
	data := l.unsaved
	if l.path != "" {
		if data, err = home.Map(l.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	home.Unmap(l.data)
	l.view(data)
	return nil
}

func (l *Log) view(data []byte) {
	l.data = data
	l.rows = hashed.New[Key](l.Len())
	for row := range l.Len() {
		if key, v, check := l.record(row); check == v.check(key) {
			l.rows.Add(key, row)
		}
	}
}

// Close releases the view, and with it every vector from Get.
func (l *Log) Close() {
	home.Unmap(l.data)
	l.data, l.rows = nil, nil
	for _, lower := range l.below {
		lower.Close()
	}
}

// Len is the number of records, in use or not.
func (l *Log) Len() int { return len(l.data) / l.size }

// Total is Len with the read-only logs.
func (l *Log) Total() int {
	total := l.Len()
	for _, lower := range l.below {
		total += lower.Len()
	}
	return total
}

// Get returns the vector for a key, if the log has an intact one.
func (l *Log) Get(key Key) (Vector, bool) {
	if row, ok := l.rows.Find(key); ok {
		_, v, _ := l.record(row)
		return v, true
	}
	for _, lower := range l.below {
		if v, ok := lower.Get(key); ok {
			return v, true
		}
	}
	return Vector{}, false
}

// Has reports whether Get would succeed.
func (l *Log) Has(key Key) bool {
	_, ok := l.rows.Find(key)
	return ok || slices.ContainsFunc(l.below, func(lower *Log) bool { return lower.Has(key) })
}

// Append adds records to the file, which shows them at the next Open or Refresh. Other
// processes may do so too. What is added during another's Compact is lost, and merely missing.
func (l *Log) Append(records []byte) error {
	if len(records) == 0 || l.path == "" {
		l.unsaved = append(l.unsaved, records...)
		return nil
	}
	lock, err := home.Lock(l.path)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		// A torn record is filled up, not cut off, as a reader may have it mapped.
		torn := (l.size - int(info.Size()%int64(l.size))) % l.size
		_, err = file.Write(append(make([]byte, torn), records...))
	}
	return errors.Join(err, file.Close())
}

// Compact rewrites the file with the vectors in use and the newest spare ones of the rest.
func (l *Log) Compact(used func(Key) bool, spare int) error {
	var keys []Key
	for row := l.Len() - 1; row >= 0; row-- {
		key, _, _ := l.record(row)
		if !used(key) {
			spare--
			if spare < 0 {
				continue
			}
		}
		if last, ok := l.rows.Find(key); ok && last == row {
			keys = append(keys, key)
		}
	}
	records := make([]byte, 0, len(keys)*l.size)
	for _, key := range slices.Backward(keys) {
		if v, ok := l.Get(key); ok {
			records = Record(records, key, v)
		}
	}
	return home.WriteFile(l.path, records)
}
