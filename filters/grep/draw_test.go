package grep_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A dialect draws patterns for "-G", "-E" or "rg".
type dialect struct {
	*rand.Rand
	name string
}

var (
	operators     = regexp.MustCompile(`[(){}|+?]`)
	basicSpecials = regexp.MustCompile(`[.*[\\$]`)
)

// op spells operators, which in basic syntax have a backslash.
func (d dialect) op(text string) string {
	if d.name != "-G" {
		return text
	}
	return operators.ReplaceAllString(text, `\$0`)
}

func (d dialect) word() string {
	word := pick(d.Rand, rareWords...)
	if d.IntN(5) == 0 {
		word = pick(d.Rand, commonWords...)
	}
	if runes := []rune(word); d.IntN(4) == 0 {
		word = string(runes[d.IntN(len(runes)):])
	}
	return word
}

func (d dialect) quoted() string {
	if d.name == "-G" {
		return basicSpecials.ReplaceAllString(d.word(), `\$0`)
	}
	return regexp.QuoteMeta(d.word())
}

func (d dialect) char() string {
	chars := []string{".", ".", "a", "b", " ", `\w`, `\W`, `\s`, `\S`, "[a-f]", "[^a-z ]", "[0-9]", "[[:upper:]]", "[[:alpha:]_]", "[^[:alnum:]]", "[]a-]", "[éß]", "[Gg]"}
	if d.name == "rg" {
		chars = append(chars, `\d`, `\pL`, `[\w&&[^a]]`, `\x61`, `(?i:f)`, `\t`)
	}
	return pick(d.Rand, chars...)
}

// piece draws something that takes at least one character.
func (d dialect) piece(depth int) string {
	switch n := d.IntN(10); {
	case n < 5:
		return d.quoted()
	case n < 8 || depth == 0:
		return d.char() + d.op(pick(d.Rand, "", "", "+", "{2}", "{1,3}"))
	}
	return d.op("(") + d.sequence(depth-1) + d.op("|") + d.sequence(depth-1) + d.op(")"+pick(d.Rand, "", "", "+"))
}

func (d dialect) sequence(depth int) string {
	pattern := d.piece(depth)
	for range pick(d.Rand, 0, 0, 0, 1, 1, 2) {
		more := d.piece(depth)
		if d.IntN(2) == 0 {
			more = d.char() + d.op(pick(d.Rand, "*", "*", "?", "{0,2}"))
			if d.name == "rg" && d.IntN(4) == 0 {
				more += "?"
			}
		}
		pattern = pick(d.Rand, pattern+more, more+pattern)
	}
	return pattern
}

// selective draws a pattern that the index can help with.
func (d dialect) selective() string {
	word := d.quoted()
	return pick(d.Rand, word, word, "^"+word, `\b`+word, word+".*"+d.piece(1), d.char()+"*"+word, word+d.char()+d.op("+"))
}

func (d dialect) pattern() string {
	switch d.IntN(50) {
	case 0:
		return pick(d.Rand, "", "^", "$", "^$", "a*", ".*", "^ *$")
	case 1:
		return pick(d.Rand, d.op("(a"), "[a", `a\`, "[z-a]", d.op("a{2,1}"))
	case 2:
		if d.name != "rg" {
			return d.op("(") + pick(d.Rand, "ab", "[a-z]", "foo") + d.op(")") + pick(d.Rand, "", " ", ".*") + `\1`
		}
	}
	before, after := []string{"^", `\b`, `\B`}, []string{"$", `\b`}
	if d.name != "rg" {
		before, after = append(before, `\<`), append(after, `\>`)
	}
	pattern := d.sequence(1)
	if d.IntN(6) == 0 {
		pattern = pick(d.Rand, before...) + pattern
	}
	if d.IntN(6) == 0 {
		pattern += pick(d.Rand, after...)
	}
	if d.IntN(8) == 0 {
		pattern += d.op("|") + d.sequence(0)
	}
	return pattern
}

var (
	sharedFlags = []string{
		"-i", "-i", "-v", "-w", "-w", "-x", "-c", "-l", "-m1", "-m 2", "-o", "-o", "-q", "-n", "-n", "-b", "-H", "-a",
		"-A1", "-B 2", "-C1", "--context=2", "-A0", "--color=always", "--color=never", "--line-buffered", "--null",
	}
	grepFlags = append([]string{
		"-L", "-s", "-h", "-R", "-I", "-Z", "-2", "-m0", "-nH", "--include=*.go", "--include *.[ct]*", "--exclude=*.txt", "--exclude=a.go",
		"--exclude-dir=deep", "--exclude-dir=.*", "--exclude-dir src/", "--color", "--binary-files=without-match",
	}, sharedFlags...)
	rgFlags = append([]string{
		"-S", "-s", "-g *.go", "-g !*.txt", "-g src/**", "-g !deep", "-g *.{c,h}", "-tgo", "-t py", "-Tmd", "-tc", "-u", "-uu", "-uuu", "-U",
		"-r <$0>", "-r ${1}x$$", "--hidden", "--no-ignore", "--no-ignore-vcs", "--json", "--column", "--heading", "--no-heading", "--vimgrep",
		"--files-without-match", "--count-matches", "-I", "-N", "-L", "--no-messages", "--max-depth 2", "--binary",
	}, sharedFlags...)
)

func drawFlags(r *rand.Rand, from []string) (flags []string) {
	for range pick(r, 0, 1, 1, 2, 2, 3, 4, 5) {
		flags = append(flags, strings.Fields(pick(r, from...))...)
	}
	return flags
}

func drawPatterns(d dialect, w *world) []string {
	one := d.pattern
	var args []string
	switch n := d.IntN(30); {
	case n == 0:
		return []string{"-f", w.dir + "/../patterns"}
	case n < 6:
		args, one = []string{"-F"}, d.word
	case d.name == "-E":
		args = []string{"-E"}
	}
	if d.IntN(2) == 0 && !slices.Contains(args, "-F") {
		one = d.selective
	}
	for range pick(d.Rand, 1, 1, 1, 1, 1, 2, 3) {
		args = append(args, "-e", one())
	}
	return args
}

// drawOperands adds the operands to a call, and reports whether any may be a directory.
func drawOperands(r *rand.Rand, w *world, c *call) bool {
	c.args = append(c.args, "--")
	switch n := r.IntN(20); {
	case n == 0:
		c.stdin = pick(r, w.files...)
		c.args = append(c.args, pick(r, nil, []string{"-"})...)
		return false
	case n < 4:
		for range 1 + r.IntN(3) {
			c.args = append(c.args, pick(r, append([]string{"missing", "link"}, w.files...)...))
		}
		return false
	case n < 6:
		c.dir = "src"
		c.args = append(c.args, pick(r, nil, nil, []string{"deep"}, []string{".."})...)
	default:
		c.args = append(c.args, pick(r, nil, nil, nil, []string{"."}, []string{"./"}, []string{"src"}, []string{"./src/"}, []string{w.dir},
			[]string{"src/deep", w.files[0]}, []string{"linked"})...)
	}
	return true
}

func drawGrep(r *rand.Rand, w *world) call {
	c := call{tool: "grep", args: append(drawFlags(r, grepFlags), drawPatterns(dialect{r, pick(r, "-G", "-E")}, w)...)}
	if drawOperands(r, w, &c) && r.IntN(30) > 0 {
		c.args = append([]string{"-r"}, c.args...)
	}
	c.env = []string{pick(r, "LC_ALL=C", "LC_ALL=C.UTF-8", "LC_ALL=C.UTF-8", "LC_ALL=no_SUCH.UTF-8")}
	if r.IntN(3) == 0 {
		c.env = append(c.env, "GREP_COLORS="+pick(r, "sl=1:cx=2:mc=4", "mt=7:ne:se=", "rv:sl=33:fn=:ms="))
	}
	return c
}

// unanswerable reports whether ripgrep 13 fails on the flags, whatever the files hold.
// TestFaultsOfRipgrep13 has the right answers.
func unanswerable(flags []string) bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(names, flag) })
	}
	secondReplacement := slices.Contains(flags[slices.Index(flags, "-r")+1:], "-r")
	return secondReplacement || has("-U") && has("-v") && has("-c", "-l", "-q", "--count-matches", "--files-without-match")
}

func drawRg(r *rand.Rand, w *world) call {
	c := call{tool: "rg", args: drawFlags(r, rgFlags)}
	for unanswerable(c.args) {
		c.args = drawFlags(r, rgFlags)
	}
	switch patterns := drawPatterns(dialect{r, "rg"}, w); {
	case r.IntN(25) == 0 && !slices.Contains(c.args, "--json"):
		c.args = append(c.args, "--files")
	case slices.Contains(c.args, "-U") && r.IntN(2) == 0:
		d := dialect{r, "rg"}
		c.args = append(c.args, "-e", d.piece(0)+pick(r, `\n`, `.*\n.*`, `\s+`, `(?s:.{0,9})`)+d.piece(0))
	default:
		c.args = append(c.args, patterns...)
	}
	if r.IntN(3) > 0 {
		c.args = append(c.args, "--sort", "path")
	}
	drawOperands(r, w, &c)
	if r.IntN(10) == 0 {
		c.env = []string{"RIPGREP_CONFIG_PATH=" + w.dir + "/../rgrc"}
	}
	return c
}
