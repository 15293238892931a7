package speed

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

func init() {
	register(Group{"watch", "queries with the watcher, on the tree and on ten copies, beside rg -nw", watchedQueries})
}

func watchedQueries(b *Bench) error {
	if err := b.Need("rg"); err != nil {
		return err
	}
	subjects, err := b.subjects(b.Tree)
	if err != nil {
		return err
	}
	if err := b.watched(b.Tree, subjects.ordinary, func(s subject) string { return s.name }, "", AtMost(0.06)); err != nil {
		return err
	}
	large, err := b.tenfold()
	if err != nil {
		return err
	}
	inFirstCopy := func(s subject) string { return "0/" + s.id }
	return b.watched(large, subjects.ordinary[:1], inFirstCopy, ", ten copies", AtMost(0.02))
}

// watched measures the queries while a watcher runs for root.
func (b *Bench) watched(root string, subjects []subject, operand func(subject) string, remark string, target Target) error {
	out, err := b.Output(b.ask(root, "index", "--watch", "--json"))
	if err != nil {
		return err
	}
	defer b.Once(b.ask(root, "index", "--unwatch")) //nolint:errcheck // It also exits when the run's store is removed.
	if state := gjson.Get(out, `..#(name=="watcher")`); state.Get("state").String() != "ready" {
		return Skip("%s", state.Get("detail"))
	}
	for _, s := range subjects {
		peer := b.rg(root, s.name)
		commands := []Cmd{peer, b.ask(root, "who-calls", operand(s)), b.ask(root, "read", operand(s)), b.Greppy(peer.Args...).In(root)}
		samples, err := b.Compare(commands...)
		if err != nil {
			return err
		}
		if samples[3].Output != samples[0].Output {
			return fmt.Errorf("greppy %s differs from the real tool", strings.Join(peer.Args, " "))
		}
		for i, verb := range []string{"who-calls", "read", "rg"} {
			b.Ratio(verb+" "+s.name+remark, samples[i+1], samples[0], target)
		}
	}
	return nil
}
