package schema

import (
	"encoding/json"
	"reflect"
	"testing"
)

// FuzzRender gives each registered type any JSON, as `greppy show` does.
func FuzzRender(f *testing.F) {
	for i, r := range registry {
		value := reflect.New(r.shape)
		populate(value.Elem(), 0)
		seed, err := json.Marshal(value.Interface())
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), seed)
		f.Add(uint8(i), []byte("{}"))
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		record, ok := Decode(registry[int(which)%len(registry)].name, data)
		if !ok {
			return
		}
		text := Text{Style: Style{Hints: true, Kinds: true}}
		record.Render(&text)
		if out := text.Bytes(); len(out) > 0 && out[len(out)-1] != '\n' || len(out) > 1000*(len(data)+1) {
			t.Errorf("%T from %s renders as %.200q", record, data, out)
		}
	})
}

// populate sets every field, so that a seed spells each name for the fuzzer.
func populate(v reflect.Value, depth int) {
	switch {
	case !v.CanSet() || depth > 6 || v.Type() == reflect.TypeFor[json.RawMessage]():
	case v.CanInt():
		v.SetInt(1)
	case v.CanFloat():
		v.SetFloat(1)
	case v.Kind() == reflect.String:
		v.SetString("a")
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem(), depth+1)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		populate(v.Index(0), depth+1)
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			populate(field, depth+1)
		}
	}
}
