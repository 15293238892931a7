package speed

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	ort "github.com/yalue/onnxruntime_go"
	"golang.org/x/sync/errgroup"

	"greppy/index/meaning/download"
	"greppy/index/meaning/encoder"
	"greppy/index/meaning/kernel"
	"greppy/index/meaning/model"
)

// runtimeVariable names libonnxruntime, which `pip install onnxruntime` puts in onnxruntime/capi.
const runtimeVariable = "ONNXRUNTIME_LIB"

func init() {
	register(Group{"encoder", "tokens a second of each kernel set, beside ONNX Runtime if " + runtimeVariable + " names it", encoderGroup})
}

// A batch is as long as those of the embedding job, in passages of a typical length.
const (
	passageTokens = 48
	batchPassages = encoder.BatchTokens / passageTokens
)

// exported is all-MiniLM-L6-v2 for ONNX Runtime, in float32 and with dynamic int8. The
// default model has no such export in the same place, but layers of exactly this shape.
func exported() model.Release {
	return model.Release{Name: "Xenova/all-MiniLM-L6-v2", Revision: "751bff37182d3f1213fa05d7196b954e230abad9", Files: []model.File{
		{Name: "onnx/model.onnx", Size: 90387606, SHA256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"},
		{Name: "onnx/model_quantized.onnx", Size: 22972370, SHA256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"},
	}}
}

func (b *Bench) download(release model.Release) (string, error) {
	folder, err := b.Scratch()
	if err != nil {
		return "", err
	}
	if err := download.FromEnvironment(func(int64) {}).Fetch(context.Background(), release, folder); err != nil {
		return "", Skip("cannot download %s: %v", release.Name, err)
	}
	return folder, nil
}

func encoderGroup(b *Bench) error {
	release, _ := model.Find("sentence-transformers/all-MiniLM-L6-v2")
	folder, err := b.download(release)
	if err != nil {
		return err
	}
	packed, err := encoder.Convert(folder)
	if err != nil {
		return err
	}
	m, err := encoder.Load(packed)
	if err != nil {
		return err
	}
	passage := m.Tokens(strings.Repeat("read the next record and report a damaged one. ", 10), passageTokens)
	batch := slices.Repeat([][]int32{passage}, batchPassages)
	var ours float64
	for _, m.Kernels = range kernel.Supported() {
		rate, _ := tokenRate(func() error { m.Embed(batch...); return nil })
		b.Figure("greppy, "+m.Kernels.Name, rate, "tokens/s", Target{}, release.Name+" on all cores")
		ours = max(ours, rate)
	}
	if os.Getenv(runtimeVariable) == "" {
		return Skip("set %s to compare with ONNX Runtime", runtimeVariable)
	}
	return b.besideRuntime(slices.Concat(batch...), ours)
}

func (b *Bench) besideRuntime(tokens []int32, ours float64) error {
	ort.SetSharedLibraryPath(os.Getenv(runtimeVariable))
	if err := ort.InitializeEnvironment(); err != nil {
		return err
	}
	defer ort.DestroyEnvironment() //nolint:errcheck // It frees memory, and the figures are in.
	if err := ort.DisableTelemetry(); err != nil {
		return err
	}
	folder, err := b.download(exported())
	if err != nil {
		return err
	}
	ids := make([]int64, len(tokens))
	for i, token := range tokens {
		ids[i] = int64(token)
	}
	var inputs []ort.Value
	for _, values := range [][]int64{ids, slices.Repeat([]int64{1}, len(ids)), make([]int64, len(ids))} {
		tensor, err := ort.NewTensor(ort.NewShape(batchPassages, passageTokens), values)
		if err != nil {
			return err
		}
		inputs = append(inputs, tensor)
	}
	for i, precision := range []string{"float32", "int8"} {
		rate, err := runtimeRate(filepath.Join(folder, exported().Files[i].Name), inputs)
		if err != nil {
			return err
		}
		b.Figure("greppy over ONNX Runtime "+precision, ours/rate, "x", Target{}, fmt.Sprintf("%.0f tokens/s with version %s", rate, ort.GetVersion()))
	}
	return nil
}

// runtimeRate gives each core batches of its own, as greppy does.
func runtimeRate(path string, inputs []ort.Value) (float64, error) {
	options, err := ort.NewSessionOptions()
	if err == nil {
		err = options.SetIntraOpNumThreads(1)
	}
	if err != nil {
		return 0, err
	}
	session, err := ort.NewDynamicAdvancedSession(path, []string{"input_ids", "attention_mask", "token_type_ids"}, []string{"last_hidden_state"}, options)
	if err != nil {
		return 0, err
	}
	defer session.Destroy() //nolint:errcheck // It only frees memory.
	return tokenRate(func() error {
		outputs := []ort.Value{nil}
		if err := session.Run(inputs, outputs); err != nil {
			return err
		}
		return outputs[0].Destroy()
	})
}

// tokenRate runs batches on every core for two seconds, after one that warms up.
func tokenRate(batch func() error) (float64, error) {
	var group errgroup.Group
	rates := make([]float64, runtime.GOMAXPROCS(0))
	for i := range rates {
		group.Go(func() error {
			err := batch()
			for began, n := time.Now(), 1; err == nil && time.Since(began) < 2*time.Second; n++ {
				err = batch()
				rates[i] = float64(n*encoder.BatchTokens) / time.Since(began).Seconds()
			}
			return err
		})
	}
	err := group.Wait()
	var total float64
	for _, rate := range rates {
		total += rate
	}
	return total, err
}
