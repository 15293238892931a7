package speed

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"greppy/index/meaning/download"
	"greppy/index/meaning/encoder"
	"greppy/index/meaning/kernel"
	"greppy/index/meaning/model"
)

// pythonVariable names a Python that has torch, transformers, onnx and onnxruntime.
const pythonVariable = "PEER_PYTHON"

//go:embed encoder_peers.py
var peersScript string

func init() {
	register(Group{"encoder", "each kernel set on the default model, beside the ONNX Runtime and PyTorch of " + pythonVariable, encoderGroup})
}

// passageTokens is the length of a typical passage.
const passageTokens = 96

func encoderGroup(b *Bench) error {
	release, _ := model.Find(model.Default)
	folder, err := b.Scratch()
	if err != nil {
		return err
	}
	if err := download.FromEnvironment(func(int64) {}).Fetch(b.ctx, release, folder); err != nil {
		return Skip("cannot download %s: %v", release.Name, err)
	}
	packed, err := encoder.Convert(folder)
	if err != nil {
		return err
	}
	m, err := encoder.Load(packed)
	if err != nil {
		return err
	}
	passage := m.Tokens(strings.Repeat("read the next record and report a damaged one. ", 20), passageTokens)
	rates := map[string]float64{}
	for _, m.Kernels = range kernel.Supported() {
		rates[m.Kernels.Name] = tokenRate(m, passage)
		b.Figure("greppy, "+m.Kernels.Name, rates[m.Kernels.Name], "tokens", Target{}, "a CPU-second")
	}

	python := cmp.Or(os.Getenv(pythonVariable), "python3")
	if _, err := b.Once(b.Tool(python, "-c", "import onnx, onnxruntime, torch, transformers")); err != nil {
		return Skip("set %s to a Python that has torch, transformers, onnx and onnxruntime", pythonVariable)
	}
	peers := func(scratch string) Cmd {
		args := append([]string{"-c", peersScript, folder, scratch}, strings.Fields(strings.Trim(fmt.Sprint(passage), "[]"))...)
		return b.Tool(python, args...).In(folder)
	}
	best := kernel.Best().Name
	if err := b.besidePeers(best, rates[best], peers(folder)); err != nil || best == "avx2" || rates["avx2"] == 0 {
		return err
	}
	return b.besidePeers("avx2", rates["avx2"], peers("-").With(
		"ATEN_CPU_CAPABILITY=avx2", "FBGEMM_ENABLE_INSTRUCTIONS=AVX2", "MKL_ENABLE_INSTRUCTIONS=AVX2", "ONEDNN_MAX_CPU_ISA=AVX2"))
}

func (b *Bench) besidePeers(kernels string, ours float64, peers Cmd) error {
	lines, err := b.Output(peers)
	if err != nil {
		return err
	}
	for line := range strings.Lines(lines) {
		figure, peer, _ := strings.Cut(strings.TrimSpace(line), " ")
		theirs, err := strconv.ParseFloat(figure, 64)
		if err != nil {
			return err
		}
		b.Figure(kernels+" over "+peer, ours/theirs, "x", AtLeast(1), fmt.Sprintf("%.0f / %.0f tokens a CPU-second", ours, theirs))
	}
	return nil
}

// tokenRate runs batches as long as the job's for a CPU-second, after one that warms up.
func tokenRate(m *encoder.Model, passage []int32) float64 {
	batch := slices.Repeat([][]int32{passage}, encoder.BatchTokens/len(passage))
	m.Embed(batch...)
	began, tokens := ownCPU(), 0
	for ; ownCPU()-began < time.Second; tokens += len(batch) * len(passage) {
		m.Embed(batch...)
	}
	return float64(tokens) / (ownCPU() - began).Seconds()
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for other arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
