package study

import (
	"math"
	"math/big"
)

// tally is the outcome of some pairs, by task.
type tally struct{ wins, losses, ties int }

// count gives a task to the arm that was right more often. Repetitions of one task are not
// independent, so counting each as a trial of its own would overstate the evidence.
func count(pairs []pair) (t tally) {
	lead := map[string]float64{}
	for _, p := range pairs {
		lead[p[0].Task] += correct(p[1]) - correct(p[0])
	}
	for _, by := range lead {
		switch {
		case by > 0:
			t.wins++
		case by < 0:
			t.losses++
		default:
			t.ties++
		}
	}
	return t
}

// atMost is the exact chance of at most k heads in n tosses of a fair coin.
func atMost(k, n int) float64 {
	ways := new(big.Int)
	for i := range k + 1 {
		ways.Add(ways, new(big.Int).Binomial(int64(n), int64(i)))
	}
	p, _ := new(big.Rat).SetFrac(ways, new(big.Int).Lsh(big.NewInt(1), uint(n))).Float64()
	return p
}

// twoSided is the p-value of the exact sign test, which is McNemar's for single repetitions.
func (t tally) twoSided() float64 { return min(1, 2*atMost(min(t.wins, t.losses), t.wins+t.losses)) }

// regression is the one-sided p-value for greppy being worse.
func (t tally) regression() float64 { return atMost(t.wins, t.wins+t.losses) }

// breakEven is how many tasks repay a one-time cost, or 0 if none ever do.
func breakEven(cost, savedEach float64) int {
	if savedEach <= 0 {
		return 0
	}
	return max(1, int(math.Ceil(cost/savedEach)))
}

// A metric is a number in a record.
type metric func(Record) float64

func correct(r Record) float64 {
	if r.Correct {
		return 1
	}
	return 0
}
func calls(r Record) float64          { return float64(r.ToolCalls) }
func opened(r Record) float64         { return float64(r.FilesOpened) }
func contextBytes(r Record) float64   { return float64(r.ContextBytes) }
func variableTokens(r Record) float64 { return float64(r.VariableInputTokens) }
func inputTokens(r Record) float64    { return float64(r.Usage.Input()) }
func outputTokens(r Record) float64   { return float64(r.Usage.OutputTokens) }
func cachedTokens(r Record) float64   { return float64(r.Usage.CacheReadTokens) }
func allTokens(r Record) float64      { return inputTokens(r) + outputTokens(r) }
func seconds(r Record) float64        { return float64(r.WallMS) / 1000 }
func indexSeconds(r Record) float64   { return float64(r.IndexMS) / 1000 }
func money(r Record) float64 {
	if r.Cost == nil {
		return 0
	}
	return *r.Cost
}

// means returns the mean of a metric in the baseline and with greppy.
func means(pairs []pair, of metric) (m [2]float64) {
	for arm := range m {
		for _, p := range pairs {
			m[arm] += of(p[arm])
		}
		m[arm] /= float64(max(1, len(pairs)))
	}
	return m
}

func where(pairs []pair, keep func(Cell) bool) (kept []pair) {
	for _, p := range pairs {
		if keep(p[0].Cell) {
			kept = append(kept, p)
		}
	}
	return kept
}
