package encoder

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

// tensors reads a safetensors file: the length of a JSON header, the header,
// and the data that its offsets point into. The first error sticks.
type tensors struct {
	header map[string]tensor
	data   []byte
	prefix string // of the names, in a model that was saved with a head
	biased bool   // each Linear and norm has a bias
	err    error
	// peaks are those of the inputs of the Linears that are still to be read, once known.
	peaks [][]float32
}

type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

func parseTensors(file []byte, prefix string) (*tensors, error) {
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return nil, errors.New("not a safetensors file")
	}
	end := 8 + binary.LittleEndian.Uint64(file)
	t := &tensors{data: file[end:], prefix: prefix}
	return t, json.Unmarshal(file[8:end], &t.header)
}

// floats returns the tensor of that name, or nil after an error.
func (t *tensors) floats(name string, shape ...int) []float32 {
	entry, ok := t.header[name]
	if !ok {
		entry, ok = t.header[t.prefix+name]
	}
	count := 1
	for _, n := range shape {
		count *= n
	}
	size := map[string]int{"F32": 4, "F16": 2, "BF16": 2}[entry.Type]
	start, end := entry.Offsets[0], entry.Offsets[1]
	var err error
	switch {
	case !ok:
		err = fmt.Errorf("no tensor %s", name)
	case size == 0:
		err = fmt.Errorf("%s is %s, not F32, F16 or BF16", name, entry.Type)
	case !slices.Equal(entry.Shape, shape):
		err = fmt.Errorf("%s has the shape %v, not %v", name, entry.Shape, shape)
	case start < 0 || end < start || end > len(t.data) || end-start != count*size:
		err = fmt.Errorf("%s is cut off", name)
	}
	t.err = cmp.Or(t.err, err)
	if t.err != nil {
		return nil
	}
	values := make([]float32, count)
	data := t.data[start:end]
	switch entry.Type {
	case "F32":
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	case "BF16":
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
	default:
		for i := range values {
			// Moving the fields into place and correcting the exponent's bias also gets subnormals right.
			half := uint32(binary.LittleEndian.Uint16(data[2*i:]))
			values[i] = math.Float32frombits(half&0x8000<<16|half&0x7fff<<13) * 0x1p112
		}
	}
	return values
}
