package rank

import (
	"flag"
	"fmt"
	"go/format"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"greppy/index/meaning"
)

var refit = flag.Bool("refit", false, "fit the weights, and write them into weights.go")

const (
	// The fit pulls a signal's mean weight toward 0, and its weight for each style toward that mean.
	pullToZero, pullToMean, pullOfRare = 0.08, 0.15, 5
	// ownSetWeight is what a question in testdata counts for, as they are many, and alike.
	ownSetWeight = 0.5
)

// TestFit fits the weights by words alone and with vectors. It reports the figures of
// each repository under weights that were fitted without it.
func TestFit(t *testing.T) {
	if !*refit {
		t.Skip("run with -refit")
	}
	var examples [evidences][]example
	var repos []string
	eachSet(t, func(group string, x *meaning.Index, options Options, rows []row) {
		repos = append(repos, rows[0].Repo)
		for _, r := range rows[1:] {
			for by := range evidences {
				e, _ := newExample(x, options, r, by)
				e.group, e.repo = group, rows[0].Repo
				examples[by] = append(examples[by], e)
			}
		}
	})
	if !slices.ContainsFunc(examples[byWords], func(e example) bool { return e.style[report] == 1 }) {
		t.Fatal("there are no reports to fit; name sets of commit messages in GREPPY_TEST_SETS")
	}
	fitted := weights
	for by := range evidences {
		fit(&fitted, by, examples[by], 12)
		f := figures{}
		for _, repo := range slices.Compact(slices.Sorted(slices.Values(repos))) {
			isLeftOut, without := func(e example) bool { return e.repo == repo }, fitted
			fit(&without, by, slices.DeleteFunc(slices.Clone(examples[by]), isLeftOut), 5)
			for _, e := range examples[by] {
				if isLeftOut(e) {
					order(e.pool, without.blend(by, e.style), e.style)
					f.judge(e)
				}
			}
		}
		t.Logf("left out, by %s:", [...]string{"words", "words and vectors"}[by])
		f.log(t)
		f = figures{}
		for _, e := range examples[by] {
			order(e.pool, fitted.blend(by, e.style), e.style)
			f.judge(e)
		}
		t.Log("fitted on all:")
		f.log(t)
	}
	writeWeights(&fitted)
}

// writeWeights replaces the rows of the table, which stand in the order of the signals.
func writeWeights(w *table) {
	next := 0
	source := regexp.MustCompile(`\{\{[-\d., ]+\}, \{[-\d., ]+\}\}`).ReplaceAllFunc(must(os.ReadFile("weights.go")), func([]byte) []byte {
		next++
		return []byte(strings.NewReplacer("[", "{", "]", "}", " ", ", ", "-0.0", "0", ".0", "").Replace(fmt.Sprintf("%.1f", w[next-1])))
	})
	must(0, os.WriteFile("weights.go", must(format.Source(source)), 0o644))
}

// The unknowns of the fit are numbered by style, then by signal.
const free, unknowns = int(firstJudged), int(styles) * int(firstJudged)

// fit takes Newton steps toward the weights under which a softmax over each pool gives its answers the greatest chance.
func fit(w *table, by evidence, examples []example, steps int) {
	for taken := range steps {
		// Each row has the second derivatives, and then the first.
		system := make([][unknowns + 1]float64, unknowns)
		for i := range system {
			toMean := pullToMean
			if i%free >= int(firstRare) {
				toMean = pullOfRare
			}
			for other := range int(styles) {
				pull := (pullToZero-toMean)/float64(styles) + toMean*float64(indicator(other == i/free))
				system[i][other*free+i%free] += pull
				system[i][unknowns] += pull * float64(w[i%free][by][other])
			}
		}
		for _, e := range examples {
			if len(e.answers) > 0 {
				e.addDerivatives(system, w.blend(by, e.style))
			}
		}
		step := solve(system)
		// The derivatives hold only nearby, and a full step overshoots where a file's best candidate changes.
		damping := min(4/float64(5+taken), 2/max(slices.Max(step), -slices.Min(step)))
		for i, v := range step {
			w[i%free][by][i/free] -= float32(damping * v)
		}
	}
}

func (e example) addDerivatives(system [][unknowns + 1]float64, blended *[signals]float32) {
	blended[leadingType] = 0 // or the fit would raise the functions to match
	// A topic is answered by files, so each file is its best candidate.
	best := map[int32]*candidate{}
	for i := range e.pool {
		c, key := &e.pool[i], e.pool[i].number
		if c.score = dot(blended[:], c.signals[:]); e.Files != nil {
			key = c.file
		}
		if best[key] == nil || c.score > best[key].score {
			best[key] = c
		}
	}
	var all, right float64
	var mean, wanted [free]float64
	for _, c := range best {
		odds, share := math.Exp(float64(c.score)), 0.0
		// Any one of the right definitions will do, but every right file is wanted.
		if _, ok := e.answers[c.number]; ok && e.Files != nil {
			share = 1
		} else if ok {
			share = odds
		}
		all, right = all+odds, right+share
		for i, v := range c.signals[:free] {
			mean[i], wanted[i] = mean[i]+odds*float64(v), wanted[i]+share*float64(v)
		}
	}
	for i := range free {
		mean[i], wanted[i] = mean[i]/all, wanted[i]/right
	}
	var covariance [free][free]float64
	for _, c := range best {
		chance := math.Exp(float64(c.score)) / all
		for i := 0; i < free && chance > 1e-3; i++ {
			scale := chance * (float64(c.signals[i]) - mean[i])
			for j := range free {
				covariance[i][j] += scale * (float64(c.signals[j]) - mean[j])
			}
		}
	}
	for i := range unknowns {
		part := float64(e.style[i/free])
		if strings.HasPrefix(e.group, "testdata") {
			part *= ownSetWeight
		}
		system[i][unknowns] += part * (mean[i%free] - wanted[i%free])
		for j := 0; j < unknowns && part > 0; j++ {
			system[i][j] += part * float64(e.style[j/free]) * covariance[i%free][j%free]
		}
	}
}

// solve eliminates without pivoting, as the system is positive definite.
func solve(system [][unknowns + 1]float64) []float64 {
	for i := range system {
		for other := range system {
			factor := system[other][i] / system[i][i]
			for j := i; j <= unknowns && other != i; j++ {
				system[other][j] -= factor * system[i][j]
			}
		}
	}
	solution := make([]float64, unknowns)
	for i := range solution {
		solution[i] = system[i][unknowns] / system[i][i]
	}
	return solution
}
